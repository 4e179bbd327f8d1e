extends Exhibit
## Caps and lifetimes bound the debris. What stays freezes into rubble until it is hit.

const REMOVALS: PackedStringArray = ["stay", "sink", "shrink", "go once out of view"]

var _small := Props.block(Stuff.BRICK, Vector3i(3, 2, 2))
var _large := Props.block(Stuff.STONE, Vector3i(6, 4, 5))


func _ready() -> void:
	world.max_pieces = 150
	world.debris_lifetime = 4.0
	_set_removal(DestructionWorld.REMOVAL_SINK)
	stage.offer(KEY_X, "Pour 60 pieces", _pour)
	stage.offer(KEY_C, "Next removal", func() -> void: _set_removal(world.removal + 1))
	stage.offer(KEY_B, "Clear", world.clear_pieces)


func _pour() -> void:
	for number in 60:
		var piece := world.take_piece(_large if number % 4 == 0 else _small)
		piece.position = Vector3(1.2, 1.0 + 0.06 * number, 0).rotated(Vector3.UP, 2.4 * number)
		piece.angular_velocity = Vector3(randf(), randf(), randf()) * 4.0
		add_child(piece)


func _set_removal(removal: int) -> void:
	world.removal = removal % REMOVALS.size()
	var settings := [world.max_pieces, world.debris_lifetime, REMOVALS[world.removal]]
	stage.say("At most %d pieces. After %d s the small ones %s." % settings)
