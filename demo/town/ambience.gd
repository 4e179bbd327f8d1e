extends AudioStreamPlayer
## The surf, and a bird now and then.

var _bird := AudioStreamPlayer.new()
var _seconds_to_song := 2.0


func _ready() -> void:
	stream = Sounds.surf()
	volume_db = -20.0
	Sounds.play(self)
	_bird.stream = Sounds.birdsong()
	add_child(_bird)


func _process(delta: float) -> void:
	_seconds_to_song -= delta
	if _seconds_to_song < 0.0:
		_seconds_to_song = randf_range(1.5, 7.0)
		_bird.pitch_scale = randf_range(0.75, 1.2)
		_bird.volume_db = randf_range(-38.0, -30.0)
		Sounds.play(_bird)
