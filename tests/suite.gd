@tool
extends RefCounted
## Runs the tests of a folder and prints events, which `cargo xtask test` reads along with the log.

const TestCase := preload("res://test_case.gd")

var options := {"filter": "", "suite": "jolt", "timeout": "120"}
var _tree: SceneTree = Engine.get_main_loop()


class Call:
	var has_returned := false

	func start(method: Callable) -> void:
		await method.call()
		has_returned = true


func _init() -> void:
	for argument in OS.get_cmdline_user_args():
		var parts := argument.trim_prefix("--").split("=", true, 1)
		options[parts[0]] = parts[-1]


func run(folder: String, prefix: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.begins_with("test_") and file.ends_with(".gd"):
			await _run_file(folder.path_join(file), prefix + file)
	TestCase.report_event("finished")


func _run_file(path: String, file: String) -> void:
	var script := load(path) as GDScript
	if script == null or not script.can_instantiate():
		fail("%s does not compile, or runs in the editor and lacks @tool" % file)
		return
	if not _extends_test_case(script):
		fail("%s does not extend test_case.gd" % file)
		return
	var methods := _test_methods(script)
	if methods.is_empty():
		fail("%s has no test" % file)
	for method in methods:
		var test_name := "%s::%s" % [file, method]
		if options.filter.is_empty() or test_name.contains(options.filter):
			TestCase.report_event("begin", {"name": test_name})
			await _run_test(script, method)
			TestCase.report_event("end")


func _run_test(script: GDScript, method: String) -> void:
	var test: TestCase = script.new()
	_tree.root.add_child(test)
	# By the wall clock, because a fixed step makes game time run at any speed.
	var deadline := Time.get_ticks_msec() + int(options.timeout) * 1000
	var running := Call.new()
	running.start(Callable(test, method))
	while not running.has_returned and Time.get_ticks_msec() < deadline:
		await _tree.process_frame

	if not running.has_returned:
		fail("timed out after %s s" % options.timeout)
	elif test.get_flaw():
		fail(test.get_flaw())
	await test.tear_down()
	test.free()
	# What the teardown defers or logs still belongs to this test.
	await _tree.process_frame


func _extends_test_case(script: Script) -> bool:
	return script != null and (script == TestCase or _extends_test_case(script.get_base_script()))


func _test_methods(script: GDScript) -> PackedStringArray:
	var names := PackedStringArray()
	for method in script.get_script_method_list():
		if method.name.begins_with("test_") and method.name not in names:
			names.append(method.name)
	return names


func fail(message: String) -> void:
	TestCase.report_event("fail", {"message": message})
