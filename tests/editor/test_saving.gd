@tool
extends "res://editor_fixtures.gd"


func test_a_million_voxels_save_in_under_two_kilobytes() -> void:
	var model := DestructibleModel.create(Vector3i(100, 100, 100))
	model.fill_box(Vector3i.ZERO, Vector3i(100, 100, 100), 1)
	check_eq(model.save_vox("res://million.vox"), OK)
	await rescan()
	await new_scene()
	var body := add(DestructibleVoxel.new(), {"model": load("res://million.vox")})
	await select([body])
	check_eq(body.model.get_voxel_count(), 1_000_000)
	await settle()
	check(drawn_tiles(body).size() > 1, "it is drawn")
	var text := save_scene()
	check(text.length() < 2000, text)
	check(text.contains("million.vox") and not text.contains("sub_resource"), text)
	await frames(5)
	check_eq(save_scene(), text, "the second save")


func test_a_duplicate_has_one_set_of_meshes_and_a_life_of_its_own() -> void:
	var scene := await new_scene()
	var table := add_table()
	await select([table])
	await click(on_screen(Vector3(0.5, 1.5, 0.6)))
	await press_shortcut(KEY_D)
	await settle()
	if not check_eq(scene.get_child_count(), 2):
		return
	var copy := scene.get_child(1)
	check_eq(copy.get_child_count(true), table.get_child_count(true))
	check_eq(drawn_tiles(copy).size(), 1)
	copy.position.x = 3
	copy.material_overrides[9] = DestructibleMaterial.new()
	check_eq(table.material_overrides, {})
	add(DestructionCaller.new(), {"position": Vector3(3, 0.6, 0), "show_preview": true})
	await settle()
	check_eq([drawn_tiles(table).size(), drawn_tiles(copy).size()], [1, 0], "a hit on the copy")
	check_eq(save_scene().count("[node "), 4)


## The library is never swapped under its running workers.
func test_reloading_is_off_and_a_reopened_scene_is_as_it_was() -> void:
	var manifest := ConfigFile.new()
	manifest.load("res://addons/sunder/sunder.gdextension")
	check_eq(manifest.get_value("configuration", "reloadable"), false)
	var path := (await new_scene()).scene_file_path
	add_table().voxel_size = 0.05
	add(DestructionCaller.new(), {"position": Vector3(0, 0.3, 0), "show_preview": true})
	await settle()
	var preview := plugin.get_node("Preview")
	var count := preview.get_child_count()
	var text := save_scene()
	await new_scene()
	await settle()
	check_eq(preview.get_child_count(), 0, "in another tab")
	await open_scene(path)
	EditorInterface.reload_scene_from_path(path)
	await settle()
	check(count > 1)
	check_eq(preview.get_child_count(), count)
	check_eq(save_scene(), text)
