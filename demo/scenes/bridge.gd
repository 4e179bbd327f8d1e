extends Exhibit
## What rests on a structure loads it: the bridge carries a crate, but not a block of iron.

## The last load.
var cargo: DestructibleVoxel


func _ready() -> void:
	add_body(Structures.bridge(), Vector3.ZERO)
	stage.offer(KEY_X, "Add a light load", _add_load.bind(Props.crate(10), -2.0))
	var iron := Props.block(Stuff.IRON, Vector3i(20, 18, 18))
	stage.offer(KEY_C, "Add a heavy load", _add_load.bind(iron, 0.0))


## Sets it down gently, so that its weight acts and not its fall.
func _add_load(model: DestructibleModel, x: float) -> void:
	var top := world.raycast(Vector3(x, 100, 0), Vector3(x, -1, 0))
	cargo = add_body(model, top.position + Vector3.UP * 0.02)
	cargo.support = DestructibleVoxel.SUPPORT_NONE
	stage.say("Added %.1f t." % (cargo.mass / 1000.0))
