extends RefCounted
## Runs a script of this folder in a Godot of its own, for a test that must read its log.

## How an error of the addon begins: with the class or the file that it names.
const OWN_ERROR := "^(ERROR|WARNING): (Destruct|Voxel|Frag|make_|\\S+: frame 0)"
const FAULT := 'ERROR|WARNING|panic|crash|leaked|"event":"fail"'


## Gives its exit `code` and its `log`. [param wrapper] is a command that runs the rest.
static func run(script: String, arguments: Array, wrapper := []) -> Dictionary:
	var project := ProjectSettings.globalize_path("res://")
	var command := wrapper + [OS.get_executable_path(), "--headless", "--fixed-fps", "60"]
	command += (
		["--path", project, "--script", "peers/" + script, "--"]
		+ arguments.map(func(it): return str(it))
	)
	var output := []
	var code := OS.execute(command[0], command.slice(1), output, true)
	return {"code": code, "log": output[0]}


## The first entries of its log that are not the addon's own refusals, each with its place.
static func faults_in(outcome: Dictionary) -> Array:
	var own := RegEx.create_from_string(OWN_ERROR)
	var fault := RegEx.create_from_string(FAULT)
	var lines: PackedStringArray = outcome.log.split("\n")
	var faults := [] if outcome.code == 0 else ["exit code %d" % outcome.code]
	for index in lines.size():
		if fault.search(lines[index]) and not own.search(lines[index]) and faults.size() < 5:
			faults.append("\n".join(lines.slice(index, index + 5)))
	return faults
