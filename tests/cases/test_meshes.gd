extends "res://fixtures.gd"


func box_mesh(size: Vector3, color := Color.WHITE) -> BoxMesh:
	var material: Material = configured(StandardMaterial3D.new(), {"albedo_color": color})
	return configured(BoxMesh.new(), {"size": size, "material": material})


func add_mesh(mesh: Mesh, properties := {}, parent: Node = self) -> MeshInstance3D:
	var instance: MeshInstance3D = configured(
		MeshInstance3D.new(), properties.merged({"mesh": mesh})
	)
	parent.add_child(instance)
	return instance


func add_solid(body: PhysicsBody3D, size: Vector3, center: Vector3) -> PhysicsBody3D:
	add_mesh(box_mesh(size), {}, body)
	return add_box(body, size, center)


func color_at(model: DestructibleModel, cell: Vector3i) -> Color:
	return model.get_color(model.get_voxel(cell))


func test_a_sphere_and_a_box_keep_their_volume():
	var sphere := DestructibleModel.from_mesh(SphereMesh.new(), 0.02)
	check_near(sphere.get_voxel_count(), PI / 6 * 125000, 0.03 * PI / 6 * 125000)
	var box := DestructibleModel.from_mesh(box_mesh(Vector3(1, 0.6, 0.4), Color.ORANGE), 0.02)
	check_eq([box.get_voxel_count(), box.pivot], [50 * 30 * 20, Vector3(25, 15, 10)])
	check_eq(color_at(box, Vector3i(25, 15, 10)).to_html(), Color.ORANGE.to_html())
	check_eq(DestructibleModel.from_mesh(PlaneMesh.new(), 0.1).get_voxel_count(), 400, "a shell")


func test_a_textured_gltf_keeps_its_colors():
	var image := Image.create(16, 16, false, Image.FORMAT_RGB8)
	image.fill(Color.RED)
	image.fill_rect(Rect2i(0, 8, 16, 8), Color.BLUE)
	var texture := {"albedo_texture": ImageTexture.create_from_image(image)}
	var ball := configured(
		SphereMesh.new(), {"material": configured(StandardMaterial3D.new(), texture)}
	)
	var document := GLTFDocument.new()
	var written := GLTFState.new()
	var original := add_mesh(ball, {"name": "Ball"})
	document.append_from_scene(original, written)
	original.free()
	var read := GLTFState.new()
	check_eq(document.append_from_buffer(document.generate_buffer(written), "", read), OK)
	var scene := document.generate_scene(read)
	add_child(scene)
	var model := world.make_breakable(scene, "wall", 0.05)[0].model
	check_eq(color_at(model, Vector3i(10, 19, 10)), Color.RED)
	check_eq(color_at(model, Vector3i(10, 0, 10)), Color.BLUE)


func test_vertex_colors_are_kept():
	var arrays := BoxMesh.new().get_mesh_arrays()
	var green_above := func(point): return Color.GREEN if point.y > 0 else Color.BLACK
	arrays[Mesh.ARRAY_COLOR] = PackedColorArray(Array(arrays[Mesh.ARRAY_VERTEX]).map(green_above))
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	var model := DestructibleModel.from_mesh(mesh, 0.1)
	check_eq(
		[9, 0].map(func(y): return color_at(model, Vector3i(5, y, 5))), [Color.GREEN, Color.BLACK]
	)


func test_the_original_shows_until_the_first_damage():
	var placed := {"position": Vector3(5, 1, 0), "rotation": Vector3(0, 0.5, 0), "layers": 4}
	var mesh := add_mesh(box_mesh(Vector3.ONE), placed.merged({"scale": Vector3(3, 2, 0.4)}))
	var transform_before := mesh.global_transform
	var body := world.make_breakable(mesh, "brick_wall")[0]
	await ticks(3)
	check_eq([body.get_voxel_count(), body.render_layers], [30 * 20 * 4, 4])
	check_near(body.cell_to_world(Vector3i(15, 10, 2)), mesh.position, 0.1)
	check(mesh.global_transform.is_equal_approx(transform_before))
	check_eq([mesh.visible, world.get_stats().meshes], [true, 0])
	cut(mesh.position, 0.5)
	check_eq([mesh.visible, world.get_stats().meshes > 0], [false, true])
	body.restore()
	check(mesh.visible)


func test_physics_bodies_keep_their_layers_and_looseness():
	add_floor()
	var wall := add_solid(StaticBody3D.new(), Vector3(3, 3, 0.3), Vector3(0, 1.5, 0))
	configured(wall, {"collision_layer": 5, "collision_mask": 3})
	var crate := add_solid(RigidBody3D.new(), Vector3.ONE, Vector3(5, 0.8, 0))
	crate.mass = 40
	var voxel_wall := world.make_breakable(wall, "wall")[0]
	var voxel_crate := world.make_breakable(crate, "wood")[0]
	check_eq([voxel_wall.collision_layer, voxel_wall.collision_mask], [5, 3])
	check_eq(voxel_wall.get_state(), DestructibleVoxel.STATE_ANCHORED)
	check_near(voxel_crate.mass, 40, 0.01)
	cut(Vector3(0, 1.5, 0), 0.5)
	await ticks(60)
	check_eq(physics_ray(Vector3(0, 1.5, 1), Vector3(0, 1.5, -1)), {}, "the old collider is gone")
	check_near(crate.position, Vector3(5, 0.5, 0), 0.03, "the original follows")


func test_a_csg_node_is_converted_in_the_frame_it_was_added():
	var shape: CSGBox3D = configured(
		CSGBox3D.new(), {"size": Vector3(2, 2, 1), "use_collision": true}
	)
	var door := {"size": Vector3(1, 1, 2), "operation": CSGShape3D.OPERATION_SUBTRACTION}
	shape.add_child(configured(CSGBox3D.new(), door))
	add_child(shape)
	check_eq(voxels_in(world.make_breakable(shape, "wall")), 3000)
	check(not shape.use_collision)


func test_a_level_is_converted_and_what_cannot_be_is_named():
	var level := Node3D.new()
	add_child(level)
	add_mesh(box_mesh(Vector3(2, 2, 0.1)), {"name": "ShopWindow"}, level)
	add_mesh(box_mesh(Vector3(3, 3, 0.3)), {"position": Vector3(9, 0, 0)}, level)
	var skinned := add_mesh(BoxMesh.new(), {"name": "Hero", "skin": Skin.new()}, level)
	level.add_child(configured(Area3D.new(), {"name": "Trigger"}))
	expect_warning("Hero is left as it was, as it is a skinned mesh")
	expect_warning("Trigger is left as it was, as it is an area")
	var bodies := world.make_breakable(level)
	check_eq(
		bodies.map(func(body): return body.voxel_material.resource_name), ["glass", "concrete"]
	)
	check(skinned.visible)


func test_everything_breaks():
	add_solid(StaticBody3D.new(), Vector3(2, 2, 0.3), Vector3(0, 1, 0))
	add_mesh(BoxMesh.new(), {"position": Vector3(-9, 0, 0)})
	world.everything_breaks = true
	await ticks(2)
	check_eq(world.get_bodies().size(), 1, "only what is solid")
	add_solid(StaticBody3D.new(), Vector3(2, 2, 0.3), Vector3(9, 1, 0))
	await ticks(2)
	check(cut(Vector3(9, 1, 0), 0.5).removed_voxels > 100, "what came later")


func test_bad_input_is_refused_and_the_scene_is_unchanged():
	var wall := add_solid(StaticBody3D.new(), Vector3(3, 3, 0.3), Vector3.ZERO)
	var empty := add_mesh(ArrayMesh.new())
	var count := get_tree().get_node_count()
	expect_error("no preset `cheese`")
	check_eq(world.make_breakable(wall, "cheese"), [])
	expect_error("16384")
	check_eq(world.make_breakable(wall, "wall", 0.0001), [])
	expect_error("no triangles")
	check_eq(world.make_breakable(empty), [])
	expect_error("voxel size")
	check_eq(DestructibleModel.from_mesh(BoxMesh.new(), -1), null)
	check_eq([get_tree().get_node_count(), wall.collision_layer], [count, 1])
