@tool
extends HBoxContainer
## The buttons above the 3D view. Each shows while the selection has something for it.

const BodyGizmos := preload("body_gizmos.gd")
const ConversionDialog := preload("conversion_dialog.gd")
const Rehearsal := preload("rehearsal.gd")

var _gizmos: BodyGizmos
var _rehearsal: Rehearsal
var _break_button := Button.new()
var _convert_button := Button.new()
var _gizmo_menu := MenuButton.new()


func _init(plugin: EditorPlugin, gizmos: BodyGizmos) -> void:
	name = "SunderToolbar"
	_gizmos = gizmos
	_rehearsal = Rehearsal.new(plugin)
	_rehearsal.ended.connect(_update)
	var dialog := ConversionDialog.new(plugin)

	_break_button.tooltip_text = "Plays the break of the selection, and puts all back."
	_break_button.pressed.connect(_toggle_rehearsal)
	_convert_button.text = "Make breakable"
	_convert_button.tooltip_text = "Makes a voxel body of each mesh in the selection."
	_convert_button.pressed.connect(dialog.open)
	_gizmo_menu.text = "Voxels"
	_gizmo_menu.tooltip_text = "What is drawn on the selected bodies."
	_gizmo_menu.flat = false
	_gizmo_menu.switch_on_hover = true
	var popup := _gizmo_menu.get_popup()
	popup.hide_on_checkable_item_selection = false
	for part: String in BodyGizmos.PARTS:
		popup.add_check_item(part.capitalize())
		popup.set_item_checked(-1, gizmos.is_shown(part))
	popup.index_pressed.connect(_toggle_part)

	for button: Button in [_gizmo_menu, _break_button, _convert_button]:
		button.theme_type_variation = "FlatMenuButton" if button is MenuButton else "FlatButton"
		add_child(button)
	plugin.connect("drafted", _update)
	add_child(dialog)
	add_child(_rehearsal)
	EditorInterface.get_selection().selection_changed.connect(_update)


func _ready() -> void:
	_update()


func _update() -> void:
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	var is_playing := _rehearsal.is_playing()
	_gizmos.marks_selection = not is_playing
	_break_button.text = "Put it back" if is_playing else "Break it now"
	_break_button.icon = get_theme_icon("Stop" if is_playing else "Play", "EditorIcons")
	_break_button.visible = is_playing or nodes.any(Rehearsal.can_play)
	_gizmo_menu.visible = nodes.any(func(node: Node) -> bool: return node is DestructibleVoxel)
	_convert_button.visible = nodes.any(_has_mesh)
	visible = _break_button.visible or _gizmo_menu.visible or _convert_button.visible


func _toggle_rehearsal() -> void:
	if _rehearsal.is_playing():
		_rehearsal.stop()
	else:
		_rehearsal.play(EditorInterface.get_selection().get_selected_nodes())
	_update()


func _toggle_part(index: int) -> void:
	var popup := _gizmo_menu.get_popup()
	popup.toggle_item_checked(index)
	_gizmos.set_shown(BodyGizmos.PARTS.keys()[index], popup.is_item_checked(index))


static func _has_mesh(node: Node) -> bool:
	if node is DestructibleVoxel:
		return false
	return node is MeshInstance3D or node is CSGShape3D or node.get_children().any(_has_mesh)
