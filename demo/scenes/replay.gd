extends Exhibit
## A recording brings back the same holes, the same pieces and their flight.

var _recording := PackedByteArray()


func _ready() -> void:
	add_body(House.new().to_model(), Vector3.ZERO)
	world.start_recording()
	world.replay_finished.connect(stage.say.bind("That was all."))
	stage.offer(KEY_X, "Blast", world.blast.bind(Vector3(-2.6, 2.4, 3.2), 3.0, 500.0))
	stage.offer(KEY_C, "Replay", _play.bind(1.0))
	stage.offer(KEY_B, "Replay slowly", _play.bind(0.25))


func _play(speed: float) -> void:
	if _recording.is_empty():
		_recording = world.stop_recording()
	world.stop_replay()
	if world.replay(_recording, speed) == OK:
		stage.say("Playing %s." % String.humanize_size(_recording.size()))
