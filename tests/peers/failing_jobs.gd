extends SceneTree
## Wrecks a level while jobs panic, and goes on without. Prints what came of it as its last line.

const Level := preload("res://peers/level.gd")


func _initialize() -> void:
	preload("res://pacing.gd").keep_workers_abreast(self)
	await process_frame
	var level := Level.new()
	root.add_child(level)
	var results := []
	var faults := ""
	level.world.call("_fail_one_job_in", int(OS.get_cmdline_user_args()[0]))
	results.append(level.fell_tower())
	for count in 12:
		results.append(level.hit_somewhere())
		await physics_frame
		await physics_frame
		faults += level.world.validate()
	level.world.flush()
	level.world.call("_fail_one_job_in", 0)
	var late := level.add_block("Late", Vector3i(20, 20, 20), Vector3(20, 0, 0))
	results.append(level.hit(Vector3(21, 2, 1)))
	level.world.flush()
	var report := {
		"faults": faults + level.world.validate(),
		"all_completed": results.all(func(result): return result.is_completed()),
		"goes_on": results[-1].fragments.size() > 0 and late.get_triangle_count() > 12,
	}
	level.free()
	await process_frame
	print(JSON.stringify(report))
	quit()
