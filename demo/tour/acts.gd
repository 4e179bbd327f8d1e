class_name Acts
extends RefCounted
## What the tour does in some scenes, and what must come of it. A method has its scene's name.

const LOOSE := DestructibleVoxel.STATE_DISCONNECTED

var _visit: Visit


func _init(visit: Visit) -> void:
	_visit = visit


## Whether nothing lies within 2 m of a point along x.
func _is_clear(point: Vector3) -> bool:
	var reach := Vector3.RIGHT * 2.0
	return _visit.exhibit.world.raycast(point - reach, point + reach).is_empty()


func _is_below(node: Node3D, height: float) -> bool:
	return node.global_position.y < height
