extends RefCounted
## At thousands of steps a second, Jolt runs out of job slots if its threads never get to run.


## Makes the main thread wait for the engine's workers now and then.
static func keep_workers_abreast(tree: SceneTree) -> void:
	tree.physics_frame.connect(
		func():
			if Engine.get_physics_frames() % 16 == 0:
				var task := WorkerThreadPool.add_task(func(): pass, true)
				WorkerThreadPool.wait_for_task_completion(task)
	)
