@tool
extends EditorInspectorPlugin
## Puts the palette view into the inspector of a body.

const BodyGizmos := preload("body_gizmos.gd")
const PaletteView := preload("palette_view.gd")

var _plugin: EditorPlugin
var _gizmos: BodyGizmos


func _init(plugin: EditorPlugin, gizmos: BodyGizmos) -> void:
	_plugin = plugin
	_gizmos = gizmos


func _can_handle(object: Object) -> bool:
	return object is DestructibleVoxel


func _parse_property(
	object: Object,
	_type: Variant.Type,
	name: String,
	_hint: PropertyHint,
	_hint_string: String,
	_usage: int,
	_wide: bool
) -> bool:
	if name == "material_overrides" and object.model:
		var view := PaletteView.new(_plugin)
		view.pointed.connect(_gizmos.light)
		add_property_editor(name, view, false, "Palette")
	return false
