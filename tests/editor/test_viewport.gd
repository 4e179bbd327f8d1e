@tool
extends "res://editor_fixtures.gd"

const STEPS := "res://models/steps.vox"


func selected() -> Array:
	return EditorInterface.get_selection().get_selected_nodes()


## Drags a file as the file dock does, and holds it over a point of the window.
func drag_file(path: String, point: Vector2) -> void:
	var dock := EditorInterface.get_file_system_dock()
	await move_mouse(dock.get_global_rect().get_center())
	dock.force_drag({"type": "files", "files": PackedStringArray([path]), "from": dock}, null)
	await frames()
	await move_mouse(point, true)


## The box around a gizmo's voxels, in the body's space.
func marked(body: DestructibleVoxel, part: String) -> AABB:
	var mesh: Mesh = plugin.get_voxels(body, part)
	return mesh.get_aabb() if mesh else AABB()


func test_a_dropped_vox_becomes_a_body_and_can_be_undone() -> void:
	var scene := await new_scene()
	add_block(Vector3i(10, 5, 10), {"position": Vector3(-1, 0, 1)})
	await settle()
	for place in [Vector3(1, 0, -1), Vector3(-1, 0.5, 1)]:
		await drag_file(STEPS, on_screen(place))
		await screenshot("drop")
		await press_mouse(on_screen(place), false)
		var body := scene.get_child(-1) as DestructibleVoxel
		check_eq(body.model, load(STEPS))
		check_near(body.position, place, 0.02, "on the ground, or on the body under the mouse")
		check_eq(selected(), [body])
	check_eq(scene.get_child(1).name, "Steps")
	check_eq(save_scene().count('type="DestructibleVoxel"'), 3)
	await undo()
	check_eq(scene.get_child_count(), 2)
	await redo()
	check_eq(save_scene().count('type="DestructibleVoxel"'), 3)
	check_eq(plugin.find_children("*", "DestructibleVoxel", true, false), [], "no ghost is left")


func test_a_drop_starts_a_scene_where_there_is_none() -> void:
	EditorInterface.set_main_screen_editor("3D")
	var point: Vector2 = view.get_parent().get_global_rect().get_center()
	await drag_file(STEPS, point)
	await press_mouse(point, false)
	check(EditorInterface.get_edited_scene_root().get_child(0) is DestructibleVoxel)


func test_a_click_selects_the_voxels_under_it() -> void:
	await new_scene()
	var table := add_table()
	await settle()
	await click(on_screen(Vector3(0.5, 1.5, 0.6)))
	check_eq(selected(), [table])
	await select([])
	await click(on_screen(Vector3(-0.55, 0.4, 0.55)))
	check_eq(selected(), [], "inside its bounds, but beside the post")
	table.voxel_size = 0.05
	await settle()
	await click(on_screen(Vector3(0.5, 1.5, 0.6)))
	check_eq(selected(), [], "where it was")


func test_gizmos_show_what_the_game_will_find() -> void:
	await new_scene()
	var ground := add_floor(Vector3(0.2, 1, 5))
	var table := add_table()
	var shelf := add_block(Vector3i(8, 2, 4), {"position": Vector3(1, 1.4, 0)})
	await select([table])
	await settle()
	check_near(marked(table, "anchors").size, Vector3(0.2, 0.1, 0.6), 0.01, "on a narrow floor")
	check_near(marked(table, "connections").get_center(), Vector3(0.55, 1.5, 0), 0.01)
	check_near(plugin.get_lines(table, "connections")[-1], Vector3(1, 1.5, 0), 0.01)
	check_eq(marked(shelf, "anchors"), AABB())
	check_eq(plugin.get_lines(table, "bounds").size(), 24)
	check_eq(plugin.get_lines(shelf, "grid").size(), 2 * 2 * (12 + 8 + 14), "rulings of six faces")
	check_eq(plugin.get_lines(shelf, "colliders").size(), 24)
	check(plugin.get_lines(table, "colliders").size() >= 48)
	await screenshot("gizmos")
	var menu: PopupMenu = toolbar_button("Voxels").get_popup()
	var before := view.get_texture().get_image().get_data()
	for part in [0, 4]:
		menu.index_pressed.emit(part)
	await screenshot("gizmos_all")
	check(view.get_texture().get_image().get_data() != before, "the menu shows more")

	for case in [[DestructibleVoxel.COLLIDER_BOX, 24], [DestructibleVoxel.COLLIDER_NONE, 0]]:
		table.collider_mode = case[0]
		check_eq(plugin.get_lines(table, "colliders").size(), case[1])
	table.collider_mode = DestructibleVoxel.COLLIDER_CONVEX
	check(plugin.get_lines(table, "colliders").size() > 24)
	for part in [0, 4]:
		menu.index_pressed.emit(part)
	ground.position.x = 0.2
	await until(func(): return marked(table, "anchors").get_center().x > 0.15, "anchors follow")


func test_a_handle_resizes_the_caller_and_can_be_undone() -> void:
	await new_scene()
	var caller: DestructionCaller = add(DestructionCaller.new(), {"radius": 1.2, "length": 2.6})
	caller.size = Vector3(2.4, 1, 1)
	await select([caller])
	for case in [
		[DestructionCaller.SHAPE_SPHERE, Vector3.RIGHT * 1.2, "radius", 1.5],
		[DestructionCaller.SHAPE_BOX, Vector3.RIGHT * 1.2, "size:x", 3.0],
		[DestructionCaller.SHAPE_CAPSULE, Vector3.UP * 1.3, "length", 3.0],
	]:
		caller.shape = case[0]
		var before: float = caller.get_indexed(case[2])
		var end := on_screen(case[1].normalized() * 1.5)
		await move_mouse(on_screen(case[1]))
		await press_mouse(on_screen(case[1]), true)
		await move_mouse(end, true)
		await press_mouse(end, false)
		check_near(caller.get_indexed(case[2]), case[3], 0.03, case[2])
		await undo()
		check_eq(caller.get_indexed(case[2]), before)
	await screenshot("handles")


func test_a_model_has_a_thumbnail() -> void:
	var model := model_of([[Vector3i.ZERO, Vector3i(4, 4, 4), 1]])
	model.set_color(1, Color.RED)
	model.save_vox("res://red.vox")
	await rescan()
	EditorInterface.get_resource_previewer().queue_resource_preview(
		"res://red.vox", self, "keep", 0
	)
	if await until(has_meta.bind("thumbnail"), "a thumbnail comes"):
		var image: Image = get_meta("thumbnail").get_image()
		var middle := image.get_pixelv(image.get_size() / 2)
		check(middle.r > 0.5 and middle.g == 0 and middle.a == 1, "red in the middle")
		check_eq(image.get_pixel(0, 0).a, 0, "clear in the corner")


func keep(_path: String, thumbnail: Texture2D, _small: Texture2D, _data: Variant) -> void:
	set_meta("thumbnail", thumbnail)
