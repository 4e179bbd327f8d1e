@tool
extends EditorProperty
## The colors that a body's model uses. A click on one picks its material, which goes into the
## body's `material_overrides`.

## The mouse is on a color, or with an index of zero on none.
signal pointed(body: DestructibleVoxel, index: int)

const SWATCH_SIZE := Vector2(44, 28)

var _plugin: EditorPlugin
var _swatches := HFlowContainer.new()
var _menu := PopupMenu.new()
## The palette indices that the next choice is for.
var _chosen: Array[int] = []


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	add_child(_swatches)
	add_child(_menu)
	set_bottom_editor(_swatches)
	_menu.index_pressed.connect(func(item: int) -> void: _menu.get_item_metadata(item).call())
	# Unless a choice follows, the colors are let go.
	_menu.popup_hide.connect(update_property, CONNECT_DEFERRED)


func _exit_tree() -> void:
	pointed.emit(null, 0)


func _update_property() -> void:
	var body: DestructibleVoxel = get_edited_object()
	_chosen.clear()
	for swatch in _swatches.get_children():
		_swatches.remove_child(swatch)
		swatch.queue_free()
	if not body.model:
		return
	if not body.model.changed.is_connected(update_property):
		body.model.changed.connect(update_property, CONNECT_DEFERRED)
	var counts: PackedInt64Array = _plugin.count_indices(body.model)
	for index in counts.size():
		if counts[index]:
			_swatches.add_child(_swatch(body, index, counts[index]))


func _swatch(body: DestructibleVoxel, index: int, count: int) -> Button:
	var color := Color(body.model.get_color(index), 1.0)
	var material: Variant = body.material_overrides.get(index)
	if material is not DestructibleMaterial:
		material = body.model.get_material(index)
	var swatch := Button.new()
	swatch.name = "Color%d" % index
	swatch.text = _name_of(material) if material else ""
	swatch.tooltip_text = (
		"Color %d, %d voxels: %s\nClick to choose its material. Shift-click to gather several colors."
		% [index, count, swatch.text if material else "the body's Voxel Material"]
	)
	swatch.toggle_mode = true
	swatch.disabled = read_only
	swatch.custom_minimum_size = SWATCH_SIZE * EditorInterface.get_editor_scale()
	var ink := Color.BLACK if color.get_luminance() > 0.5 else Color.WHITE
	for state: String in ["normal", "hover", "pressed", "hover_pressed", "disabled"]:
		swatch.add_theme_stylebox_override(state, _style(color, state))
		swatch.add_theme_color_override("font_%s_color" % state, ink)
	swatch.add_theme_color_override("font_color", ink)
	swatch.add_theme_color_override("font_focus_color", ink)
	swatch.mouse_entered.connect(pointed.emit.bind(body, index))
	swatch.mouse_exited.connect(pointed.emit.bind(null, 0))
	swatch.pressed.connect(_click.bind(swatch, index))
	return swatch


func _style(color: Color, state: String) -> StyleBoxFlat:
	var scale := EditorInterface.get_editor_scale()
	var style := StyleBoxFlat.new()
	style.bg_color = color
	style.set_corner_radius_all(roundi(3 * scale))
	style.set_content_margin_all(4 * scale)
	style.border_color = get_theme_color("accent_color", "Editor")
	if state.ends_with("pressed"):
		style.set_border_width_all(roundi(3 * scale))
	elif state == "hover":
		style.set_border_width_all(roundi(scale))
	return style


func _click(swatch: Button, index: int) -> void:
	_chosen.erase(index)
	if Input.is_key_pressed(KEY_SHIFT):
		if swatch.button_pressed:
			_chosen.append(index)
		return
	_chosen.append(index)
	swatch.set_pressed_no_signal(true)
	_fill_menu()
	_menu.popup(Rect2(swatch.get_screen_position() + Vector2(0, swatch.size.y), Vector2.ZERO))


func _fill_menu() -> void:
	var indices := _chosen.duplicate()
	var folder: String = get_script().resource_path.get_base_dir().get_base_dir()
	var materials := []
	for preset: String in _plugin.get_material_names():
		materials.append(load(folder.path_join("materials/%s.tres" % preset)))
	for material: Variant in get_edited_object().material_overrides.values():
		if material is DestructibleMaterial and material not in materials:
			materials.append(material)
	_menu.clear()
	for material: DestructibleMaterial in materials:
		_add_item(_name_of(material), _assign.bind(material, indices))
	_menu.add_separator()
	_add_item("New material", func() -> void: _assign(DestructibleMaterial.new(), indices))
	_add_item(
		"Load…",
		EditorInterface.popup_quick_open.bind(
			_assign_file.bind(indices), [&"DestructibleMaterial"] as Array[StringName]
		)
	)
	_add_item("Clear", _assign.bind(null, indices))
	_menu.reset_size()


func _add_item(text: String, action: Callable) -> void:
	_menu.add_item(text)
	_menu.set_item_metadata(-1, action)


func _assign_file(path: String, indices: Array[int]) -> void:
	if path:
		_assign(load(path), indices)


func _assign(material: DestructibleMaterial, indices: Array[int]) -> void:
	var overrides: Dictionary = get_edited_object().material_overrides.duplicate()
	for index in indices:
		if material:
			overrides[index] = material
		else:
			overrides.erase(index)
	emit_changed(get_edited_property(), overrides)


static func _name_of(material: DestructibleMaterial) -> String:
	if material.resource_name:
		return material.resource_name.capitalize()
	if material.is_built_in():
		return "Custom"
	return material.resource_path.get_file().get_basename().capitalize()
