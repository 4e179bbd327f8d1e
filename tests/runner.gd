extends SceneTree
## Runs the tests in res://cases and prints events. `cargo xtask test` reads them along with the
## log and gives the verdicts, so the exit code says nothing about the tests.

const TestCase := preload("res://test_case.gd")
const CASES := "res://cases"

var _options := {"filter": "", "physics": "jolt", "timeout": "120"}


class Call:
	var has_returned := false

	func start(method: Callable) -> void:
		await method.call()
		has_returned = true


func _initialize() -> void:
	preload("res://pacing.gd").keep_workers_abreast(self)
	for argument in OS.get_cmdline_user_args():
		var parts := argument.trim_prefix("--").split("=", true, 1)
		_options[parts[0]] = parts[-1]
	# The root enters the tree only after this method returns.
	await process_frame
	if TestCase.is_jolt_world(root.find_world_3d()) != (_options.physics == "jolt"):
		_fail("the physics engine is not %s" % _options.physics)
	elif DirAccess.dir_exists_absolute(CASES):
		for file in DirAccess.get_files_at(CASES):
			if file.begins_with("test_") and file.ends_with(".gd"):
				await _run_file(file)
	TestCase.report_event("finished")
	quit()


func _run_file(file: String) -> void:
	var script := load(CASES.path_join(file)) as GDScript
	if script == null or not script.can_instantiate():
		_fail("%s does not compile" % file)
		return
	if not _extends_test_case(script):
		_fail("%s does not extend test_case.gd" % file)
		return
	var methods := _test_methods(script)
	if methods.is_empty():
		_fail("%s has no test" % file)
	for method in methods:
		var test_name := "%s::%s" % [file, method]
		if _options.filter.is_empty() or test_name.contains(_options.filter):
			TestCase.report_event("begin", {"name": test_name})
			await _run_test(script, method)
			TestCase.report_event("end")


func _run_test(script: GDScript, method: String) -> void:
	var test: TestCase = script.new()
	root.add_child(test)
	# By the wall clock, because a fixed step makes game time run at any speed.
	var deadline := Time.get_ticks_msec() + int(_options.timeout) * 1000
	var running := Call.new()
	running.start(Callable(test, method))
	while not running.has_returned and Time.get_ticks_msec() < deadline:
		await process_frame

	if not running.has_returned:
		_fail("timed out after %s s" % _options.timeout)
	elif test.get_flaw():
		_fail(test.get_flaw())
	test.free()
	# What the teardown defers or logs still belongs to this test.
	await process_frame


func _extends_test_case(script: Script) -> bool:
	return script != null and (script == TestCase or _extends_test_case(script.get_base_script()))


func _test_methods(script: GDScript) -> PackedStringArray:
	var names := PackedStringArray()
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	return names


func _fail(message: String) -> void:
	TestCase.report_event("fail", {"message": message})
