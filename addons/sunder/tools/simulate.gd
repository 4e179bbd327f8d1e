extends "command.gd"
## Runs a scene with scheduled blasts and reports what broke and what fell.

const Witness := preload("witness.gd")
const USAGE := """Runs a scene with scheduled blasts and prints what broke and fell as JSON.

godot --headless --no-header --fixed-fps 60 --script
   addons/sunder/tools/simulate.gd -- SCENE [OPTIONS]

  SCENE            A .tscn or .scn file
  --frames N       How many physics frames to run, 300 by default
  --blast FRAME:X,Y,Z:RADIUS[:DAMAGE]
                   A blast in that frame, counted from 0. May be repeated.
                   Without DAMAGE it takes out every breakable voxel that it reaches
  --seed N         The world's seed
"""


class Blast:
	var frame: int
	var position: Vector3
	var radius: float
	var damage := INF
	var result: DestructionResult
	var targets: Array


var _frames := 300
var _blasts: Array[Blast] = []
var _seed: Variant = null


func _usage() -> String:
	return USAGE


func _take_option(option: String, text: String) -> bool:
	match option:
		"--frames":
			_frames = read_integer(option, text)
			read_positive(option, text)
		"--blast":
			_blasts.append(_read_blast(text))
		"--seed":
			_seed = read_integer(option, text)
		_:
			return false
	return true


func _run(path: String) -> Dictionary:
	for blast in _blasts:
		if blast.frame < 0 or blast.frame >= _frames:
			refuse(
				"a blast is in frame %d, and the frames are 0 to %d" % [blast.frame, _frames - 1]
			)
	var packed: PackedScene = null if has_failed() else read_resource(path, "PackedScene")
	if not packed:
		return {}
	var scene := packed.instantiate()
	root.add_child(scene)
	current_scene = scene
	if _seed != null:
		DestructionWorld.of(root).seed = _seed

	var witness := Witness.new(scene)
	for frame in _frames:
		await physics_frame
		_play_frame(frame, witness)
		if has_failed():
			return {}
	var stats := DestructionWorld.of(root).get_stats()
	stats.erase("frame_usec")
	return {
		"scene": path,
		"frames": _frames,
		"blasts": _blasts.map(_describe),
		"broke": witness.broken(),
		"fell": witness.fallen(),
		"stats": stats,
	}


## Finishes each frame's work, so that the report does not depend on the machine's speed.
func _play_frame(frame: int, witness: Witness) -> void:
	var world := DestructionWorld.of(root)
	world.flush()
	witness.observe(world, frame)
	for blast in _blasts:
		if blast.frame == frame:
			blast.result = world.blast(blast.position, blast.radius, blast.damage)
			blast.targets = blast.result.targets.filter(is_instance_valid).map(witness.source_of)
			if blast.result.error:
				refuse(blast.result.error)
			world.flush()
			witness.observe(world, frame)
	# At thousands of steps a second, Jolt runs out of job slots unless its threads get to run.
	WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(func() -> void: pass, true))


func _read_blast(text: String) -> Blast:
	var blast := Blast.new()
	var parts := text.split(":")
	if parts.size() not in [3, 4]:
		refuse('--blast must be FRAME:X,Y,Z:RADIUS[:DAMAGE], not "%s"' % text)
		return blast
	blast.frame = read_integer("a blast's frame", parts[0])
	blast.position = read_vector("a blast's position", parts[1])
	blast.radius = read_positive("a blast's radius", parts[2])
	if parts.size() == 4:
		blast.damage = read_positive("a blast's damage", parts[3])
	return blast


static func _describe(blast: Blast) -> Dictionary:
	return {
		"frame": blast.frame,
		"position": to_list(blast.position),
		"radius": blast.radius,
		"targets": blast.targets,
		"removed_voxels": blast.result.removed_voxels,
		"dust_voxels": blast.result.dust_voxels,
		"fragments": blast.result.fragments.size(),
		"islands": blast.result.islands.size(),
	}
