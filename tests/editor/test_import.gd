@tool
extends "res://editor_case.gd"

const Vox := preload("res://vox_files.gd")


## The importer of some other addon.
class OtherImporter:
	extends EditorImportPlugin

	func _get_importer_name():
		return "other.vox"

	func _get_visible_name():
		return "Other"

	func _get_recognized_extensions():
		return ["vox"]

	func _get_save_extension():
		return "res"

	func _get_resource_type():
		return "Resource"

	func _get_preset_count():
		return 0

	func _get_import_options(_path, _preset):
		return []

	func _import(_source, save_path, _options, _variants, _generated):
		return ResourceSaver.save(Resource.new(), save_path + ".res")


## As MagicaVoxel would, while the editor is in the background.
func save_from_outside(path: String, bytes: PackedByteArray) -> void:
	var before := FileAccess.get_modified_time(path) if FileAccess.file_exists(path) else 0
	await until(func(): return Time.get_unix_time_from_system() > before + 1.1, "a later second")
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_buffer(bytes)
	file.close()
	await rescan()


## As the Import dock does.
func reimport(path: String, options: Dictionary, importer := "sunder.model") -> void:
	var config := settings_of(path)
	config.set_value("remap", "importer", importer)
	for key in options:
		config.set_value("params", key, options[key])
	config.save(path + ".import")
	files.reimport_files([path])
	await frames()


func settings_of(path: String) -> ConfigFile:
	var config := ConfigFile.new()
	config.load(path + ".import")
	return config


func importer_of(path: String) -> String:
	return settings_of(path).get_value("remap", "importer")


func drawn_bounds(body: Node) -> AABB:
	var meshes := body.get_children(true).filter(func(it): return it is MeshInstance3D and it.mesh)
	return meshes[0].global_transform * meshes[0].mesh.get_aabb()


func test_the_options_shape_the_model():
	await save_from_outside("res://options.vox", Vox.table())
	var model: DestructibleModel = load("res://options.vox")
	check_eq([model.get_size(), model.pivot], [Vector3i(10, 6, 2), Vector3(5, 0, 1)])
	await reimport("res://options.vox", {"pivot": 1, "subdivision": 2, "voxel_size": 0.5})
	check_eq([model.get_size(), model.pivot], [Vector3i(20, 12, 4), Vector3(10, 6, 2)])
	check_eq([model.get_voxel_count(), model.voxel_size], [72 * 8, 0.25])
	await reimport("res://options.vox", {"subdivision": 1, "include_hidden": true})
	check_eq(model.get_voxel_count(), 88)

	await save_from_outside("res://walk.svox", Vox.file([Vox.box([1, 1, 1]), Vox.box([1, 1, 3])]))
	await reimport("res://walk.svox", {"frame": 1}, "sunder.svox_model")
	check_eq(load("res://walk.svox").get_voxel_count(), 3)


func test_saving_the_file_updates_the_open_scene_and_keeps_the_materials():
	await save_from_outside("res://live.vox", Vox.table())
	var shared := load("res://addons/sunder/materials/wood.tres")
	await reimport(
		"res://live.vox", {"materials": {1: shared, 2: DestructibleMaterial.preset("metal")}}
	)
	await new_scene()
	var body := add(DestructibleVoxel.new(), {"model": load("res://live.vox")})
	check_near(drawn_bounds(body).size.y, 0.6, 0.001)
	await save_from_outside("res://live.vox", Vox.table(8))
	check_near(drawn_bounds(body).size.y, 1.0, 0.001)
	check_eq(body.model.get_material(1), shared)
	check_eq(body.model.get_material(2).density, DestructibleMaterial.preset("metal").density)
	await reimport("res://live.vox", {"voxel_size": 0.2, "materials": {}})
	check_near(drawn_bounds(body).size.y, 2.0, 0.001)
	check_eq(body.model.get_material(1), null)
	check("voxel_size" not in save_scene(), "the size is still the import's")


func test_a_scene_keeps_names_groups_instances_and_pivots_and_follows_its_file():
	await save_from_outside("res://low_table.vox", Vox.table())
	await reimport("res://low_table.vox", {"subdivision": 2}, "sunder.scene")
	var level := await new_scene()
	var table := add(load("res://low_table.vox").instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE))
	var paths := table.find_children("*").map(func(it): return str(table.get_path_to(it)))
	check_eq([str(table.name), paths], ["LowTable", ["west", "west/post", "top_plate", "Part"]])
	check_eq(table.get_node("west/post").model, table.get_node("Part").model)
	check_near(table.get_node("west/post").global_position, Vector3(-0.4, 0.2, 0), 0.001)
	check_near(drawn_bounds(table.get_node("top_plate")).position, Vector3(-0.5, 0.4, -0.1), 0.001)
	check(save_scene().length() < 500, "the level holds only the instance")

	await save_from_outside("res://low_table.vox", Vox.table(8))
	await frames(4)
	level = EditorInterface.get_edited_scene_root()
	check_near(drawn_bounds(level.get_node("LowTable/top_plate")).position.y, 0.8, 0.001)
	check_near(drawn_bounds(level.get_node("LowTable/Part")).size.y, 0.8, 0.001)


func test_a_bad_file_fails_with_its_name_and_cause_and_the_editor_carries_on():
	await save_from_outside("res://fragile.vox", Vox.table())
	await new_scene()
	var body := add(DestructibleVoxel.new(), {"model": load("res://fragile.vox")})
	expect_error("res://fragile.vox: the file is cut short in its XYZI chunk")
	expect_error("Error importing 'res://fragile.vox'")
	expect_error("Failed loading resource: res://fragile.vox")
	await save_from_outside("res://fragile.vox", Vox.table().slice(0, 70))
	check_eq(settings_of("res://fragile.vox").get_value("remap", "valid", true), false)
	check_near(drawn_bounds(body).size.y, 0.6, 0.001, "the open scene keeps what it had")
	await save_from_outside("res://fragile.vox", Vox.table(8))
	await until(func(): return drawn_bounds(body).size.y > 0.9, "the mended file is imported")

	expect_error("res://fragile.vox: in its import options, `subdivision` is 0")
	expect_error("Error importing 'res://fragile.vox'")
	expect_error("Failed loading resource: res://fragile.vox")
	await reimport("res://fragile.vox", {"subdivision": 0})
	await reimport("res://fragile.vox", {"subdivision": 2})
	check_eq(body.model.get_size().y, 20)


func test_beside_another_importer_each_file_keeps_its_own():
	await save_from_outside("res://ours.vox", Vox.table())
	var plugin := EditorPlugin.new()
	var other := OtherImporter.new()
	plugin.add_import_plugin(other)
	await save_from_outside("res://theirs.vox", Vox.table())
	await save_from_outside("res://only_ours.svox", Vox.table())
	await save_from_outside("res://ours.vox", Vox.table(8))
	await save_from_outside("res://theirs.vox", Vox.table(8))
	var importers := ["res://ours.vox", "res://only_ours.svox", "res://theirs.vox"].map(importer_of)
	check_eq(importers, ["sunder.model", "sunder.svox_model", "other.vox"])

	EditorInterface.get_file_system_dock().navigate_to_path("res://theirs.vox")
	var dock := EditorInterface.get_base_control().find_children("*", "ImportDock", true, false)[0]
	var list: OptionButton = dock.find_children("*", "OptionButton", true, false)[0]
	var offered := func(): return range(list.item_count).map(list.get_item_text)
	await until(func(): return "Other" in offered.call(), "the dock shows the file")
	check("Destructible Model" in offered.call() and "Destructible Scene" in offered.call())
	await reimport("res://theirs.vox", {})
	check(load("res://theirs.vox") is DestructibleModel)
	plugin.remove_import_plugin(other)
	plugin.free()
