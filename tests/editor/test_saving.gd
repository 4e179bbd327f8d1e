@tool
extends "res://editor_case.gd"


func test_a_million_voxels_save_in_under_two_kilobytes() -> void:
	var model := DestructibleModel.create(Vector3i(100, 100, 100))
	model.fill_box(Vector3i.ZERO, Vector3i(100, 100, 100), 1)
	check_eq(model.save_vox("res://million.vox"), OK)
	await rescan()
	await new_scene()
	var body := add(DestructibleVoxel.new(), {"model": load("res://million.vox")})
	await select([body])
	check_eq(body.model.get_voxel_count(), 1_000_000)
	await screenshot("million")
	var text := save_scene()
	check(text.length() < 2000, text)
	check(text.contains("million.vox") and not text.contains("sub_resource"), text)
	await frames(5)
	check_eq(save_scene(), text, "the second save")
