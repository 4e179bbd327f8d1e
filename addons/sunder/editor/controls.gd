@tool
extends Node
## Sunder's controls in the editor. The extension adds this node under its own plugin, which
## answers all questions about voxels.

const BodyGizmos := preload("body_gizmos.gd")
const CallerGizmos := preload("caller_gizmos.gd")
const Dropping := preload("dropping.gd")
const ExportFilter := preload("export_filter.gd")
const HelpWaiter := preload("help_waiter.gd")
const PaletteInspector := preload("palette_inspector.gd")
const Toolbar := preload("toolbar.gd")

var _plugin: EditorPlugin
var _body_gizmos: BodyGizmos
var _caller_gizmos := CallerGizmos.new()
var _export_filter := ExportFilter.new()
var _inspector: PaletteInspector
var _toolbar: Toolbar


func _enter_tree() -> void:
	_plugin = get_parent()
	_body_gizmos = BodyGizmos.new(_plugin)
	_inspector = PaletteInspector.new(_plugin, _body_gizmos)
	_toolbar = Toolbar.new(_plugin, _body_gizmos)
	_plugin.add_node_3d_gizmo_plugin(_body_gizmos)
	_plugin.add_node_3d_gizmo_plugin(_caller_gizmos)
	_plugin.add_inspector_plugin(_inspector)
	_plugin.add_export_plugin(_export_filter)
	_plugin.add_control_to_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, _toolbar)
	_plugin.add_undo_redo_inspector_hook_callback(_remember_before_preset)
	add_child(Dropping.new(_plugin))
	if DisplayServer.get_name() == "headless":
		add_child(HelpWaiter.new())
	for change: Signal in [
		EditorInterface.get_editor_undo_redo().history_changed,
		EditorInterface.get_editor_undo_redo().version_changed,
		EditorInterface.get_selection().selection_changed,
		EditorInterface.get_resource_filesystem().filesystem_changed,
		ProjectSettings.settings_changed,
	]:
		change.connect(Callable(_plugin, "stir"), CONNECT_DEFERRED)
	_plugin.scene_changed.connect(Callable(_plugin, "stir").unbind(1), CONNECT_DEFERRED)


func _exit_tree() -> void:
	_plugin.remove_node_3d_gizmo_plugin(_body_gizmos)
	_plugin.remove_node_3d_gizmo_plugin(_caller_gizmos)
	_plugin.remove_inspector_plugin(_inspector)
	_plugin.remove_export_plugin(_export_filter)
	_plugin.remove_control_from_container(EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU, _toolbar)
	_toolbar.free()
	_plugin.remove_undo_redo_inspector_hook_callback(_remember_before_preset)


## A preset sets other properties, which its undo must put back.
func _remember_before_preset(
	history: Object, body: Object, property: String, _new: Variant
) -> void:
	if body is DestructibleVoxel and property == "preset":
		for entry in ClassDB.class_get_property_list("DestructibleVoxel", true):
			if entry.usage & PROPERTY_USAGE_STORAGE:
				history.add_undo_property(body, entry.name, body.get(entry.name))
		history.add_undo_method(body, "notify_property_list_changed")
