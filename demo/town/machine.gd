class_name Machine
extends VoxelGroup
## A moving part that runs while one voxel of another body stands, and then drops.

var _mount: DestructibleVoxel
var _bearing: Vector3i
var _move: Callable
var _seconds := 0.0


## `move(machine, seconds)` poses it.
func _init(mount: DestructibleVoxel, bearing: Vector3i, move: Callable) -> void:
	_mount = mount
	_bearing = bearing
	_move = move
	move.call(self, 0.0)


func _physics_process(delta: float) -> void:
	if _stands(_mount) and _mount.get_voxel(_bearing) != 0:
		_seconds += delta
		_move.call(self, _seconds)
	elif get_bodies().any(_stands):
		ragdoll()


static func _stands(body: DestructibleVoxel) -> bool:
	return body.get_state() != DestructibleVoxel.STATE_DISCONNECTED
