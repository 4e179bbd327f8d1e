@tool
extends "res://editor_fixtures.gd"


func dialog() -> ConfirmationDialog:
	var toolbar := EditorInterface.get_base_control().find_child("SunderToolbar", true, false)
	return toolbar.find_children("*", "ConfirmationDialog", false, false)[0]


func message() -> String:
	return dialog().find_children("*", "VBoxContainer", false, false)[0].get_child(1).text


func add_mesh(mesh: PrimitiveMesh, properties := {}, parent: Node = null) -> MeshInstance3D:
	mesh.material = StandardMaterial3D.new()
	mesh.material.albedo_color = Color.ORANGE
	return add(MeshInstance3D.new(), properties.merged({"mesh": mesh}), parent)


func start(nodes: Array, voxel_size := 0.0) -> void:
	await select(nodes)
	await click_on(toolbar_button("Make breakable"))
	dialog().find_children("*", "SpinBox", true, false)[0].value = voxel_size
	await screenshot("make_breakable")
	dialog().get_ok_button().pressed.emit()


## Returns the scene's bodies once it is done.
func make_breakable(nodes: Array) -> Array:
	await start(nodes)
	await until(func(): return not dialog().get_cancel_button().is_visible_in_tree(), "it ends")
	await settle()
	return EditorInterface.get_edited_scene_root().find_children("*", "DestructibleVoxel")


func test_meshes_convert_in_one_action_and_save_small() -> void:
	var scene := await new_scene()
	var wall := add(StaticBody3D.new(), {"name": "Wall", "position": Vector3(-1, 0.5, 0)})
	wall.collision_layer = 4
	add_mesh(BoxMesh.new(), {}, wall)
	add(CollisionShape3D.new(), {"shape": BoxShape3D.new()}, wall)
	var ball := add_mesh(SphereMesh.new(), {"name": "Ball", "position": Vector3(1, 0.5, 0)})
	var before := save_scene()
	var bodies := await make_breakable([wall, ball])
	await screenshot("made_breakable")
	check_eq(bodies.map(func(body): return body.original), [wall, ball])
	check_eq(bodies[0].model.get_voxel_count(), 16 * 16 * 16)
	check_eq(bodies[0].collision_layer, 4)
	check_eq(bodies[0].position, wall.position)
	check_near(
		plugin.get_voxels(bodies[0], "anchors").get_aabb().size.y, 0.0625, 0.01, "not its original"
	)
	var after := save_scene()
	check("_voxels/ball.res" in after and after.length() < before.length() + 2000, after)
	await undo()
	await settle()
	check_eq(save_scene(), before, "after undo")
	check(color_at(ball.position).r > 2 * color_at(ball.position).b, "the mesh is drawn again")
	await redo()
	check_eq(scene.get_child_count(), 4)

	await make_breakable([ball])
	check("not breakable already" in message(), message())
	dialog().hide()
	var path := scene.scene_file_path
	save_scene()
	await close_scene()
	scene = await open_scene(path)
	check_eq(scene.get_node("BallVoxels").original, scene.get_node("Ball"))
	check_eq(drawn_tiles(scene.get_node("BallVoxels")).size(), 1)


func test_a_body_and_its_original_move_as_one() -> void:
	await new_scene()
	var box := add_mesh(BoxMesh.new(), {"scale": Vector3(1, 2, 1)})
	var body: DestructibleVoxel = (await make_breakable([box]))[0]
	body.position.x = 2
	body.rotation.y = 1
	await settle()
	check_near(box.position, body.position, 1e-4)
	check_near(box.rotation.y, 1, 1e-4)
	check_near(box.scale, Vector3(1, 2, 1), 1e-4)
	box.position.z = 3
	await settle()
	check_near(body.position, Vector3(2, 0, 3), 1e-4)
	var copy := add(body.duplicate(), {"position": Vector3.ZERO, "original": box})
	await settle()
	check_near(box.position, body.position, 1e-4)
	check("same `original`" in plugin.get_warnings(copy)[0])


func test_an_instanced_scene_converts_and_a_skinned_mesh_is_named() -> void:
	var prop := await new_scene()
	var path := prop.scene_file_path
	add_mesh(BoxMesh.new(), {"name": "Crate"}, add(Node3D.new()))
	add_mesh(BoxMesh.new(), {"name": "Hero", "skin": Skin.new(), "position": Vector3(2, 0, 0)})
	save_scene()
	await close_scene()
	await new_scene()
	var instance := add(
		load(path).instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE), {"name": "Prop"}
	)
	var bodies := await make_breakable([instance])
	check(message().begins_with("Prop/Hero is left as it was, as it is a skinned mesh"), message())
	await screenshot("make_breakable_refusal")
	dialog().get_ok_button().pressed.emit()
	check_eq(bodies.map(func(body): return body.get_parent()), [instance])
	check('original = NodePath("../Node3D/Crate")' in save_scene())


func test_long_work_shows_progress_and_can_be_canceled() -> void:
	var scene := await new_scene()
	for number in 40:
		add_mesh(SphereMesh.new(), {"position": Vector3(number, 0, 0)})
	await start([scene], 0.008)
	var bar: ProgressBar = dialog().find_children("*", "ProgressBar", true, false)[0]
	await until(func(): return bar.is_visible_in_tree() and bar.value > 0, "progress shows")
	await screenshot("make_breakable_progress")
	check("of 40" in message(), message())
	dialog().get_cancel_button().pressed.emit()
	await frames(5)
	check(not dialog().visible)
	check_eq(scene.get_child_count(), 40)
	check(not history().has_undo())
