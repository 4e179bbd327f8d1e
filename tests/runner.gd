extends SceneTree
## Runs the tests in res://cases. `cargo xtask test` gives the verdicts, so the exit code says
## nothing about the tests.

const Suite := preload("res://suite.gd")


func _initialize() -> void:
	preload("res://pacing.gd").keep_workers_abreast(self)
	# The root enters the tree only after this method returns.
	await process_frame
	var suite := Suite.new()
	if Suite.TestCase.is_jolt_world(root.find_world_3d()) != (suite.options.suite == "jolt"):
		suite.fail("the physics engine is not %s" % suite.options.suite)
	else:
		await suite.run("res://cases", "")
	quit()
