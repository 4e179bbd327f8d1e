extends SceneTree
## Writes the help pages that the library holds. Godot's dump of the API leaves them out.


func _initialize() -> void:
	var pages: PackedStringArray = ClassDB.class_call_static(&"SunderHelp", &"get_pages")
	FileAccess.open("res://help.json", FileAccess.WRITE).store_string(JSON.stringify(pages))
	quit()
