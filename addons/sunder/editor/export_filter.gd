@tool
extends EditorExportPlugin
## Leaves what only a developer uses out of exported games.

const FOLDERS: Array[String] = ["editor", "icons", "tools"]


func _get_name() -> String:
	# Plugins run in the order of their names, and "GDScript" would export the scripts first.
	return "Destruction"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var addon: String = get_script().resource_path.get_base_dir().get_base_dir()
	if path.get_base_dir().trim_prefix(addon + "/") in FOLDERS:
		skip()
