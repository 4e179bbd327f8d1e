class_name Arguments
## The user arguments: those after `--` on Godot's command line.


static func has(option: String) -> bool:
	return option in OS.get_cmdline_user_args()


## What follows an option, or an empty string.
static func value_of(option: String) -> String:
	var arguments := OS.get_cmdline_user_args()
	var place := arguments.find(option) + 1
	return arguments[place] if place > 0 and place < arguments.size() else ""
