extends SceneTree
## Writes what Godot's dump of the API leaves out: the help pages, and each property's default.


func _initialize() -> void:
	var defaults := {}
	for title in ClassDB.get_class_list():
		if ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION:
			defaults[title] = _defaults_of(title)
	var pages: PackedStringArray = ClassDB.class_call_static(&"SunderHelp", &"get_pages")
	var text := JSON.stringify({"pages": pages, "defaults": defaults})
	FileAccess.open("res://description.json", FileAccess.WRITE).store_string(text)
	quit()


func _defaults_of(title: String) -> Dictionary:
	var defaults := {}
	if title.begins_with("Sunder") or not ClassDB.can_instantiate(title):
		return defaults
	var object: Object = ClassDB.instantiate(title)
	for property in ClassDB.class_get_property_list(title, true):
		var hint: String = property.hint_string
		var unit := hint.get_slice("suffix:", 1).get_slice(",", 0) if "suffix:" in hint else ""
		defaults[property.name] = {"value": _literal(object.get(property.name)), "unit": unit}
	if object is not RefCounted:
		object.free()
	return defaults


## Empty for nothing, and for an empty text or container.
func _literal(value: Variant) -> String:
	match typeof(value):
		TYPE_BOOL, TYPE_INT:
			return str(value)
		TYPE_FLOAT:
			# Without the digits that widening from single precision adds.
			return "INF" if is_inf(value) else String.num(value, 5)
		TYPE_VECTOR2, TYPE_VECTOR3, TYPE_COLOR:
			return var_to_str(value)
		TYPE_STRING, TYPE_STRING_NAME:
			return '"%s"' % value if value else ""
	return ""
