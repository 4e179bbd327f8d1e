extends RefCounted
## Follows every body of a world from frame to frame, also those that are gone by the end.

const Command := preload("command.gd")


class Record:
	## The path of the scene's body that it is, or came from.
	var source: String
	var is_piece: bool
	var voxels_before: int
	var voxels: int
	var voxel_size: float
	var is_destroyed: bool
	## When it was first seen loose, or -1, and what it was then.
	var loose_frame := -1
	var loose_voxels: int
	var mass: float
	var start: Vector3
	## Where its center of mass was last seen.
	var end: Vector3
	var last_frame: int


var _scene_path: String
var _frame := 0
var _records: Dictionary[int, Record] = {}
var _sources: Dictionary[int, String] = {}


func _init(scene: Node) -> void:
	_scene_path = str(scene.get_path()) + "/"


func observe(world: DestructionWorld, frame: int) -> void:
	_frame = frame
	for body: DestructibleVoxel in world.get_bodies():
		if not body.is_inside_tree():
			continue
		var record: Record = _records.get(body.get_id())
		if not record:
			record = _begin_record(body)
		record.last_frame = frame
		record.voxels = body.get_voxel_count()
		record.is_destroyed = body.is_destroyed()
		if record.voxels > 0 and body.get_state() == DestructibleVoxel.STATE_DISCONNECTED:
			record.end = Command.center_of(body)
			if record.loose_frame < 0:
				record.mass = body.mass
				record.loose_voxels = record.voxels
				record.loose_frame = frame
				record.start = record.end


func source_of(body: DestructibleVoxel) -> String:
	if body.get_lineage_id() not in _sources:
		_sources[body.get_lineage_id()] = str(body.get_path()).trim_prefix(_scene_path)
	return _sources[body.get_lineage_id()]


## The scene's bodies that have lost voxels.
func broken() -> Array[Dictionary]:
	var bodies: Array[Dictionary] = []
	for record: Record in _records.values():
		if record.is_piece or (record.voxels >= record.voxels_before and not record.is_destroyed):
			continue
		var is_its_piece := func(other: Record) -> bool:
			return other.is_piece and other.source == record.source
		var body := {
			"body": record.source,
			"voxels_before": record.voxels_before,
			"voxels": record.voxels,
			"destroyed": record.is_destroyed,
			"pieces": _records.values().filter(is_its_piece).size(),
		}
		bodies.append(body)
	return bodies


## The bodies and pieces that ended over a voxel lower than they came loose, the heaviest first.
func fallen() -> Array[Dictionary]:
	var bodies: Array[Dictionary] = []
	for record: Record in _records.values():
		if record.start.y - record.end.y <= record.voxel_size:
			continue
		var body := {
			"body": record.source,
			"piece": record.is_piece,
			"frame": record.loose_frame,
			"voxels": record.loose_voxels,
			"mass": Command.rounded(record.mass),
			"from": Command.to_list(record.start),
			"to": Command.to_list(record.end),
			"gone": record.last_frame < _frame or record.voxels == 0,
		}
		bodies.append(body)
	bodies.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.mass > b.mass)
	return bodies


func _begin_record(body: DestructibleVoxel) -> Record:
	var record := Record.new()
	record.source = source_of(body)
	record.is_piece = body.is_in_group(&"sunder_pieces")
	record.voxels_before = body.get_voxel_count()
	record.voxel_size = body.voxel_size
	_records[body.get_id()] = record
	return record
