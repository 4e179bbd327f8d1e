extends "res://manual_fixtures.gd"
## The first pages that a user reads: the README and the quick start.


func click(view: SubViewport, button: MouseButton, target: Vector3) -> void:
	var at := view.get_camera_3d().unproject_position(target)
	var properties := {"button_index": button, "pressed": true, "position": at}
	view.push_input(configured(InputEventMouseButton.new(), properties))


func test_the_first_example_makes_a_hole():
	var lines := snippet("README.md", "Sunder").replace(MODEL, "res://models/steps.vox")
	var wall: DestructibleVoxel = (await run(lines)).get_child(0)
	var whole := wall.model.get_voxel_count()
	var left := wall.get_voxel_count()
	check(left > 0 and left < whole, "%d voxels are left" % left)
	world.flush()
	check_conserved(whole)


func test_clicks_shoot_and_blast_and_the_score_counts():
	var wall := add_wall()
	var view := add_node(SubViewport.new())
	var camera := node_of(snippet("docs/quick-start.md", "Shoot it"), view)
	var label := node_of(snippet("docs/quick-start.md", "Keep score"))
	camera.position = WALL_CENTER + Vector3.BACK * 6
	click(view, MOUSE_BUTTON_LEFT, Vector3.UP * 20)
	check_eq(wall.get_voxel_count(), 2700, "a miss")
	click(view, MOUSE_BUTTON_LEFT, Vector3(0.5, 0.5, 0.3))
	var shot := 2700 - wall.get_voxel_count()
	await ticks(3)
	check(shot > 0)
	check_eq(label.text, "Score: %d" % shot)
	click(view, MOUSE_BUTTON_RIGHT, WALL_CENTER)
	check(wall.get_voxel_count() < 2700 - 2 * shot, "a blast takes out more")
	await ticks(3)
	var before: int = label.score
	var crate = add_block(Vector3i.ONE, Vector3.RIGHT * 50)
	destroy(crate)
	await ticks(3)
	check_eq(label.score, before + 101, "a body of one voxel")


func test_materials_and_the_shots_that_they_take():
	var house := add_body(model_of([[Vector3i.ZERO, WALL], [Vector3i.ZERO, Vector3i.ONE, 12]]))
	await run(snippet("docs/quick-start.md", "Choose materials"), {"house": house})
	var materials := cut(Vector3.ZERO, 0.5).removed_by_material.keys()
	var names := materials.map(func(material): return material.resource_name)
	check(names.size() == 2 and "glass" in names and "wood" in names, str(names))

	var shots := {"wood": 1, "concrete": 2, "metal": 5}
	for material in shots:
		house.voxel_material = DestructibleMaterial.preset(material)
		house.restore()
		var count := 1
		while cut(WALL_CENTER, 0.3, {"damage": 100.0}).removed_voxels == 0 and count < 9:
			count += 1
		check_eq(count, shots[material], material)


func test_a_drum_lies_loose_and_explodes():
	var wall := add_wall({"position": Vector3(1.5, 0, 1)})
	var drum = (await run(snippet("docs/quick-start.md", "Add a prop"))).get_child(0)
	check_eq(drum.get_state(), DISCONNECTED)
	drum.apply_damage(60)
	world.flush()
	check(drum.is_destroyed() and wall.get_voxel_count() < 2700)
