@tool
extends ConfirmationDialog
## "Make breakable": asks how, shows the progress, and adds the bodies in one action.

const SceneEdits := preload("scene_edits.gd")
## More would not fit on the screen. The rest are counted.
const MOST_REFUSALS := 8

var _plugin: EditorPlugin
var _conversion: RefCounted
var _scene: Node
var _form := GridContainer.new()
var _preset := OptionButton.new()
var _voxel_size := SpinBox.new()
var _progress := ProgressBar.new()
var _message := Label.new()


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	title = "Make Breakable"
	dialog_hide_on_ok = false
	_preset.add_item("Guess from name and size")
	for preset: String in plugin.get_preset_names():
		_preset.add_item(preset.capitalize())
	_voxel_size.step = 0.001
	_voxel_size.custom_arrow_step = 0.01
	_voxel_size.suffix = "m"
	_form.columns = 2
	_add_row("Preset", _preset)
	_add_row("Voxel size (0 fits each object)", _voxel_size)
	var column := VBoxContainer.new()
	[_form, _message, _progress].map(column.add_child)
	add_child(column)
	confirmed.connect(_confirm)
	canceled.connect(func() -> void: _conversion = null)


func _process(_delta: float) -> void:
	if not _conversion:
		return
	if not is_instance_valid(_scene) or _scene != EditorInterface.get_edited_scene_root():
		_conversion = null
		hide()
		return
	var left: int = _conversion.advance()
	var total: int = _conversion.total
	if left == 0:
		_finish()
		return
	_message.text = "Making voxels of object %d of %d…" % [total - left + 1, total]
	_progress.indeterminate = total == 1
	_progress.value = 100.0 * (total - left) / total


func open() -> void:
	ok_button_text = "Make breakable"
	_show_only([_form, get_ok_button(), get_cancel_button()])


func _add_row(text: String, control: Control) -> void:
	var label := Label.new()
	label.text = text
	control.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	_form.add_child(label)
	_form.add_child(control)


func _show_only(controls: Array[Control]) -> void:
	for control: Control in [_form, _message, _progress, get_ok_button(), get_cancel_button()]:
		control.visible = control in controls
	_progress.editor_preview_indeterminate = true
	reset_size()
	popup_centered(Vector2(420, 0) * EditorInterface.get_editor_scale())


func _confirm() -> void:
	if not _form.visible:
		hide()
		return
	_voxel_size.apply()
	_scene = EditorInterface.get_edited_scene_root()
	var nodes := EditorInterface.get_selection().get_selected_nodes()
	_conversion = _plugin.convert(_scene, nodes, _preset.text.to_snake_case(), _voxel_size.value)
	_message.text = "Reading the meshes…"
	_progress.value = 0.0
	_show_only([_message, _progress, get_cancel_button()])


func _finish() -> void:
	var parents: Dictionary = _conversion.take_bodies(_scene)
	var refusals: PackedStringArray = _conversion.refusals
	_conversion = null
	for body: DestructibleVoxel in parents:
		var error := _store(body.model, body.name)
		if error:
			refusals.append(
				"The model of %s is kept in the scene: %s" % [body.name, error_string(error)]
			)
	if not parents.is_empty():
		SceneEdits.add_nodes("Make Breakable", parents)
	elif refusals.is_empty():
		refusals.append("The selection has no visible mesh that is not breakable already")
	if refusals.is_empty():
		hide()
		return
	_message.text = ".\n".join(refusals.slice(0, MOST_REFUSALS)) + "."
	if refusals.size() > MOST_REFUSALS:
		_message.text += "\nAnd %d more." % (refusals.size() - MOST_REFUSALS)
	ok_button_text = "Close"
	_show_only([_message, get_ok_button()])


## Gives a model a new file beside the scene, which stays small.
func _store(model: DestructibleModel, body_name: String) -> Error:
	var folder := "res://voxels"
	if _scene.scene_file_path:
		folder = _scene.scene_file_path.get_basename() + "_voxels"
	var stem := folder.path_join(
		body_name.trim_suffix("Voxels").to_snake_case().validate_filename()
	)
	var path := stem + ".res"
	var number := 1
	while FileAccess.file_exists(path):
		number += 1
		path = "%s_%d.res" % [stem, number]
	var error := DirAccess.make_dir_recursive_absolute(folder)
	if not error:
		error = ResourceSaver.save(model, path)
	if not error:
		model.take_over_path(path)
		EditorInterface.get_resource_filesystem().scan_sources.call_deferred()
	return error
