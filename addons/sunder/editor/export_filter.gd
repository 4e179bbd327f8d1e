@tool
extends EditorExportPlugin
## Leaves what only the editor uses out of exported games.


func _get_name() -> String:
	# Plugins run in the order of their names, and "GDScript" would export the scripts first.
	return "Destruction"


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	var editor: String = get_script().resource_path.get_base_dir()
	if path.get_base_dir() in [editor, editor.get_base_dir().path_join("icons")]:
		skip()
