extends SceneTree
## The base of the headless tools: reads the arguments after `--`, and prints a report as JSON.

enum Exit { DONE, FAILED, BAD_ARGUMENTS }

const COMMON_USAGE := """  --output FILE    Write the report there instead of printing it
  --help           Print this

Relative paths start at the project's folder."""

var _exit := Exit.DONE
var _has_ended := false
var _output := ""


func _initialize() -> void:
	# What the game prints would spoil the JSON. Errors still go to stderr.
	Engine.print_to_stdout = false
	var arguments := OS.get_cmdline_user_args()
	if "--help" in arguments:
		_print(_usage() + COMMON_USAGE)
	else:
		var subject := _read_arguments(Array(arguments))
		# The autoloads are ready by then.
		await process_frame
		if not has_failed():
			@warning_ignore("redundant_await")
			_deliver(await _run(subject))
	_has_ended = true
	quit(_exit)


## A game that quits early would otherwise look like success.
func _finalize() -> void:
	if not _has_ended:
		fail("the game quit before the report")
		quit(_exit)


func _usage() -> String:
	return ""


## Returns whether the tool has an option of that name.
func _take_option(_option: String, _text: String) -> bool:
	return false


## Returns the report on the file at [param _path].
func _run(_path: String) -> Dictionary:
	return {}


func has_failed() -> bool:
	return _exit != Exit.DONE


func fail(cause: String, exit := Exit.FAILED) -> void:
	if not has_failed():
		_exit = exit
		printerr("error: ", cause)
		if exit == Exit.BAD_ARGUMENTS:
			printerr("\n", _usage(), COMMON_USAGE)


func refuse(cause: String) -> void:
	fail(cause, Exit.BAD_ARGUMENTS)


func read_integer(what: String, text: String) -> int:
	# Longer ones may overflow.
	if not text.is_valid_int() or text.length() > 18:
		refuse('%s must be a whole number, not "%s"' % [what, text])
		return 0
	return text.to_int()


func read_number(what: String, text: String) -> float:
	if not text.is_valid_float() or not is_finite(text.to_float()):
		refuse('%s must be a number, not "%s"' % [what, text])
	return text.to_float()


func read_positive(what: String, text: String) -> float:
	var number := read_number(what, text)
	if number <= 0.0:
		refuse("%s must be above zero, not %s" % [what, text])
	return number


func read_vector(what: String, text: String) -> Vector3:
	var parts := text.split(",")
	var vector := Vector3.ZERO
	if parts.size() != 3:
		refuse('%s must be X,Y,Z, not "%s"' % [what, text])
		return vector
	for axis in 3:
		vector[axis] = read_number(what, parts[axis])
	return vector


## Gives null, after a failure, unless the file holds a resource of that class.
func read_resource(path: String, type: String) -> Resource:
	if not ResourceLoader.exists(path) and not FileAccess.file_exists(path):
		refuse("there is no file %s" % path)
		return null
	var resource: Resource = load(path) if ResourceLoader.exists(path) else null
	if not resource or not resource.is_class(type):
		fail("%s does not load as a %s" % [path, type])
		return null
	return resource


static func to_list(vector: Vector3) -> Array[float]:
	return [rounded(vector.x), rounded(vector.y), rounded(vector.z)]


## Drops the digits that single precision does not have.
static func rounded(number: float) -> float:
	return snappedf(number, 10.0 ** maxf(floorf(log(absf(number)) / log(10.0)) - 5.0, -12.0))


static func center_of(body: DestructibleVoxel) -> Vector3:
	return body.to_global(body.center_of_mass)


## Returns the one argument that is no option.
func _read_arguments(arguments: Array) -> String:
	var subjects := PackedStringArray()
	while arguments and not has_failed():
		var argument: String = arguments.pop_front()
		if not argument.begins_with("--"):
			subjects.append(argument)
			continue
		var parts := argument.split("=", true, 1)
		if parts.size() == 1 and arguments.is_empty():
			refuse("%s needs a value" % argument)
			break
		var text: String = parts[1] if parts.size() == 2 else arguments.pop_front()
		if parts[0] == "--output":
			_output = text
		elif not _take_option(parts[0], text):
			refuse("there is no option %s" % parts[0])
	if subjects.size() != 1:
		refuse("name one file after --, not %d" % subjects.size())
	return "".join(subjects)


func _deliver(report: Dictionary) -> void:
	if report.is_empty():
		fail("the run was cut short")
	if has_failed():
		return
	var text := JSON.stringify(report, "  ", false)
	if _output.is_empty():
		_print(text)
		return
	var file := FileAccess.open(_output, FileAccess.WRITE)
	if not file or not file.store_line(text):
		fail("cannot write %s" % _output)


func _print(text: String) -> void:
	Engine.print_to_stdout = true
	print(text)
	Engine.print_to_stdout = false
