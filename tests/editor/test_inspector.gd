@tool
extends "res://editor_fixtures.gd"

var inspector := EditorInterface.get_inspector()


func editor_of(property: String) -> EditorProperty:
	for editor: EditorProperty in inspector.find_children("*", "EditorProperty", true, false):
		if editor.get_edited_property() == property and not editor.is_queued_for_deletion():
			return editor
	return null


func is_listed(object: Object, property: String) -> bool:
	var entries := object.get_property_list().filter(func(entry): return entry.name == property)
	return entries[0].usage & PROPERTY_USAGE_EDITOR != 0


## Checks that a node has just one warning, with these words, or none.
func check_warns(node: Node, words: String) -> void:
	await settle()
	var warnings: PackedStringArray = plugin.get_warnings(node)
	check(
		warnings.size() == 1 and words in warnings[0] if words else warnings.is_empty(),
		str(warnings)
	)


func choose_material(text: String) -> void:
	var menu: PopupMenu = (
		editor_of("material_overrides").find_children("*", "PopupMenu", false, false)[0]
	)
	check(menu.visible, "the menu of materials is open")
	for item in menu.item_count:
		if menu.get_item_text(item) == text:
			menu.index_pressed.emit(item)
	menu.hide()
	await frames()


func swatch(index: int) -> Button:
	return inspector.find_child("Color%d" % index, true, false)


func test_a_click_on_a_color_assigns_its_material() -> void:
	await new_scene()
	var table := add_table()
	await select([table])
	for section in inspector.find_children("*", "EditorInspectorSection", true, false):
		if section.is_ancestor_of(swatch(9)):
			section.unfold()
	await settle()
	check_eq(inspector.find_children("Color*", "Button", true, false).size(), 2, "colors in use")
	check("864 voxels" in swatch(9).tooltip_text)
	var plain := color_at(Vector3(0.3, 1.6, 0.6))
	await move_mouse(swatch(9).get_global_rect().get_center())
	check(color_at(Vector3(0.3, 1.6, 0.6)) != plain, "the color under the mouse lights up")
	await click_on(swatch(9))
	await screenshot("palette_menu")
	await choose_material("Wood")
	check_eq(table.material_overrides, {9: load("res://addons/sunder/materials/wood.tres")})
	check_eq(swatch(9).text, "Wood")
	await screenshot("palette")
	check("wood.tres" in save_scene())
	await undo()
	await until(func(): return swatch(9).text == "", "the view follows an undo")
	check_eq(table.material_overrides, {})

	hold_key(KEY_SHIFT, true)
	await click_on(swatch(9))
	hold_key(KEY_SHIFT, false)
	await click_on(swatch(88))
	await choose_material("Glass")
	check_eq(table.material_overrides.keys(), [9, 88])
	await click_on(swatch(88))
	await choose_material("Clear")
	check_eq(table.material_overrides.keys(), [9])


func test_properties_show_only_where_they_apply() -> void:
	for case in [
		["DestructibleVoxel", "break_mode", 1, "max_health", "destroyed_below"],
		["DestructibleVoxel", "breakable", false, "", "frag_settings"],
		["DestructibleVoxel", "support", 5, "", "structural"],
		["DestructibleVoxel", "collider_mode", 1, "", "collider_tightness"],
		["DestructionCaller", "shape", 1, "size", "radius"],
		["DestructionCaller", "shape", 2, "length", ""],
		["DestructionCaller", "trigger_on_contact", true, "min_contact_speed", ""],
		["DestructionWorld", "removal", 0, "", "sink_duration"],
		["DestructionWorld", "fire_enabled", false, "", "fire_seconds"],
		["FragSettings", "pattern", 9, "points", "impact_focus"],
		["DestructibleMaterial", "behavior", 4, "falls_with_voxel_below", "strength"],
	]:
		var object: Object = ClassDB.instantiate(case[0])
		for is_switched in [false, true]:
			check(not case[3] or is_listed(object, case[3]) == is_switched, str(case))
			check(not case[4] or is_listed(object, case[4]) != is_switched, str(case))
			object.set(case[1], case[2])
		if object is Node:
			add_child(object)


func test_the_inspector_follows_a_switch_and_its_undo() -> void:
	await new_scene()
	await select([add_table()])
	check(not editor_of("freeze") and not editor_of("mass"), "the addon owns these")
	await select([add(DestructionCaller.new())])
	editor_of("shape").emit_changed("shape", DestructionCaller.SHAPE_BOX)
	await until(func(): return editor_of("size") and not editor_of("radius"), "a box has a size")
	await undo()
	await until(func(): return editor_of("radius") and not editor_of("size"), "a sphere has none")


func test_a_preset_can_be_undone() -> void:
	await new_scene()
	var table := add_table()
	await select([table])
	var before := save_scene()
	editor_of("preset").emit_changed("preset", "fuel_drum")
	check(table.explosion_radius > 0)
	await undo()
	check_eq(save_scene(), before)


func test_each_mistake_on_a_body_has_its_warning() -> void:
	await new_scene()
	await check_warns(add(DestructibleVoxel.new()), "Set `model`")
	var table := add_table()
	await check_warns(table, "")
	var shelf := add_block(Vector3i(8, 2, 4), {"position": Vector3(1.2, 1.4, 0), "support": 4})
	await check_warns(shelf, "Nothing holds it")
	await until(func(): return "Nothing holds it" in dock_warning(shelf), "the dock shows it")
	await screenshot("warnings")
	shelf.position.x = 1
	await until(func(): return dock_warning(shelf) == "", "and drops it")
	await check_warns(shelf, "")
	table.structural = false
	await check_warns(shelf, "Nothing holds it")
	table.structural = true
	shelf.required_parts = [add_block(Vector3i.ONE, {"position": Vector3(5, 0, 0)})]
	await check_warns(shelf, "`required_parts`")

	var parent := add(Node3D.new(), {"position": Vector3(-5, 0, 0), "scale": Vector3(1, 2, 1)})
	var body := add_block(Vector3i.ONE, {}, parent)
	await check_warns(body, "scale is uneven")
	parent.scale = Vector3(2, 2, -2)
	await check_warns(body, "")
	var mesh := add(MeshInstance3D.new(), {"skin": Skin.new(), "name": "Hero"}, body)
	await check_warns(body, "Hero is a skinned mesh")
	mesh.free()
	body.model = DestructibleModel.create(Vector3i.ONE)
	await check_warns(body, "model is empty")
	add(CollisionShape3D.new(), {"shape": BoxShape3D.new()}, table)
	await check_warns(table, "never breaks")
	var frag := FragSettings.new()
	frag.pattern = FragSettings.PATTERN_POINTS
	await check_warns(add_block(Vector3i.ONE, {"frag_settings": frag}, parent), "points.size()")


func test_callers_groups_and_worlds_have_warnings() -> void:
	await new_scene()
	for case in [
		[{}, ""],
		[{"trigger_on_contact": true}, "needs a RigidBody3D"],
		[{"collision_mask": 0}, "hits nothing"],
		[{"scale": Vector3.ONE * 2}, "scale does not"],
		[{"radius": 2000.0}, "`radius` is 2000"],
	]:
		await check_warns(add(DestructionCaller.new(), case[0]), case[1])
	await check_warns(add(VoxelGroup.new()), "no bodies")
	var first := add(DestructionWorld.new())
	var second := add(DestructionWorld.new(), {"everything_breaks": true})
	await check_warns(first, "Keep only one")
	await check_warns(second, "")
	add(MeshInstance3D.new(), {"skin": Skin.new()})
	await check_warns(second, "skinned mesh")


func test_every_public_class_has_an_icon() -> void:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/sunder/sunder.gdextension")
	for type in ClassDB.get_class_list():
		var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		if is_ours and not type.begins_with("Sunder"):
			var path: String = manifest.get_value("icons", type, "")
			check(ResourceLoader.exists("res://addons/sunder/" + path, "Texture2D"), type)


func test_project_settings_list_the_defaults_and_apply_here() -> void:
	const LENIENCY := "sunder/support/connection_leniency"
	check_near(ProjectSettings.get_setting(LENIENCY), 0.01, 1e-6)
	check_eq(ProjectSettings.get_setting("sunder/effects/dust_scene"), "")
	ProjectSettings.save()
	check("[sunder]" not in FileAccess.get_file_as_string("res://project.godot"), "none is saved")
	await new_scene()
	add_table()
	var shelf := add_block(Vector3i(8, 2, 4), {"position": Vector3(1.05, 1.4, 0), "support": 4})
	await check_warns(shelf, "Nothing holds it")
	ProjectSettings.set_setting(LENIENCY, 0.1)
	await check_warns(shelf, "")
	ProjectSettings.set_setting(LENIENCY, ProjectSettings.property_get_revert(LENIENCY))
