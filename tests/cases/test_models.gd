extends "res://fixtures.gd"

const Vox := preload("res://vox_files.gd")


func test_a_model_is_made_edited_and_stored():
	var model := DestructibleModel.from_data(Vector3i(2, 2, 2), [1, 0, 2, 0, 0, 0, 0, 3])
	check_eq(model.get_voxel(Vector3i(0, 1, 0)), 2)
	model.set_color(3, Color.RED)
	model.set_material(2, DestructibleMaterial.preset("wood"))
	model.pivot = Vector3(1, 0, 1)
	for path in ["user://model.tres", "user://model.res"]:
		check_eq(ResourceSaver.save(model, path), OK)
		var loaded: DestructibleModel = ResourceLoader.load(
			path, "", ResourceLoader.CACHE_MODE_IGNORE
		)
		check_eq([loaded.get_size(), loaded.get_voxel_count()], [Vector3i(2, 2, 2), 3])
		check_eq([loaded.get_color(3), loaded.pivot], [Color.RED, Vector3(1, 0, 1)])
		check_eq(loaded.get_material(2).density, 600)
	check_eq(model.save_vox("user://model.vox"), OK)
	var reread := DestructibleModel.load_vox("user://model.vox")
	check_eq(reread.get_color(reread.get_voxel(Vector3i.ONE)), Color.RED)


func test_an_imported_file_is_a_model():
	var imported = load("res://models/steps.vox")
	check(imported is DestructibleModel)
	check_eq([imported.get_size(), imported.get_voxel_count()], [Vector3i(6, 3, 4), 48])
	check_eq(imported.pivot, Vector3(3, 0, 2))


func test_an_intact_body_follows_its_model():
	var model := block(Vector3i(4, 4, 4))
	var body := add_body(model)
	await ticks(2)
	model.fill_box(Vector3i(0, 2, 0), Vector3i(4, 2, 4), 0)
	check_eq(body.get_voxel_count(), 32)
	await ticks(1)
	check_near(physics_ray(Vector3(0.2, 2, 0.2), Vector3(0.2, -1, 0.2)).position.y, 0.2, 0.001)


func test_instances_follow_their_model_together_and_are_hit_alone():
	var model := block(Vector3i(80, 20, 40))
	var bodies := range(4).map(
		func(row): return add_body(model, {position = Vector3(0, 0, 5 * row)})
	)
	var height := func(row):
		return physics_ray(Vector3(1, 5, 2 + 5 * row), Vector3(1, -1, 2 + 5 * row)).position.y
	await ticks(2)
	bodies[2].model = block(Vector3i(80, 20, 40))
	bodies[3].free()
	model.fill_box(Vector3i(0, 15, 0), Vector3i(80, 5, 40), 0)
	await ticks(2)
	check_near(Vector3(height.call(0), height.call(1), height.call(2)), Vector3(1.5, 1.5, 2), 0.001)
	cut(Vector3(1, 1.5, 2), 0.8)
	await ticks(3)
	check(height.call(0) < 1.4, "the one that was hit has a hole")
	check_near(height.call(1), 1.5, 0.001)
	check_eq(bodies[1].get_voxel_count(), model.get_voxel_count())


func test_a_list_of_a_body_is_its_own_and_changes_in_place():
	var bodies := [add_body(block(Vector3i.ONE)), add_body(block(Vector3i.ONE))]
	for list in ["followers", "attach_only_to", "required_parts"]:
		bodies[0].get(list).append(bodies[1])
		check_eq([bodies[0].get(list), bodies[1].get(list)], [[bodies[1]], []], list)


func test_bad_models_are_refused_with_their_cause():
	check_eq(DestructibleModel.load_vox("user://absent.vox"), null)
	check("absent.vox" in DestructibleModel.get_load_error())
	check_eq(DestructibleModel.from_vox_bytes("not a model".to_utf8_buffer()), null)
	check("VOX" in DestructibleModel.get_load_error())
	expect_error("limit of 16384")
	check_eq(DestructibleModel.create(Vector3i(1, 20000, 1)), null)
	expect_error("outside its size")
	block(Vector3i.ONE).set_voxel(Vector3i.UP, 1)
	expect_error("palette index is 256")
	block(Vector3i.ONE).set_voxel(Vector3i.ZERO, 256)


func test_every_generated_case_has_its_outcome():
	var folder := vox_folder()
	if folder.is_empty():
		return
	var output := ProjectSettings.globalize_path("user://cases")
	check_eq(OS.execute("python3", [folder.path_join("make_cases.py"), output]), 0)
	var cases: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(output + "/cases.json"))
	for file in cases:
		var case: Dictionary = cases[file]
		if case.outcome == "warn":
			expect_warning(file)
		var model := DestructibleModel.load_vox(output.path_join(file))
		if case.outcome == "refuse":
			check(model == null and file in DestructibleModel.get_load_error(), file)
		else:
			check_eq(model.get_voxel_count(), case.merged_voxels, file)


func test_every_public_model_loads_stands_and_takes_small_hits():
	var folder := vox_folder()
	if folder.is_empty():
		return
	world.stress_enabled = false
	var text := FileAccess.get_file_as_string(folder + "/public/expected.json")
	var expected: Dictionary = JSON.parse_string(text)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for file in expected:
		var model := DestructibleModel.load_vox(folder + "/public/" + file)
		var size: Array = expected[file].size
		check_eq(model.get_size(), Vector3i(size[0], size[1], size[2]), file)
		var body := add_body(model)
		await ticks(10)
		check_eq(body.get_voxel_count(), expected[file].merged_voxels, file)
		check_eq([world.get_bodies(), body.transform], [[body], Transform3D.IDENTITY], file)
		for shot in 5:
			check_small_hit(body, random, file)
		check_valid()
		body.free()


## What falls must have lain against the cut, and must no longer share a face with the rest.
func check_small_hit(body: DestructibleVoxel, random: RandomNumberGenerator, file: String):
	var size := Vector3(body.model.get_size())
	var hit := {}
	while hit.is_empty() and body.get_voxel_count() > 0:
		var aim := body.cell_to_world(
			size * Vector3(random.randf(), random.randf(), random.randf())
		)
		var away := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()
		hit = body.raycast(aim + away * 200, aim - away * 200)
	if hit.is_empty():
		return
	var before := body.get_voxel_count()
	var result := cut(body.cell_to_world(hit.cell), 0.12)
	check_eq(before, body.get_voxel_count() + voxels_in(result.islands) + result.dust_voxels, file)
	for island in result.islands:
		var was_cut_loose := false
		for offset in 125:
			@warning_ignore("integer_division")
			var cell: Vector3i = hit.cell + Vector3i(offset % 5, offset / 5 % 5, offset / 25)
			cell -= Vector3i(2, 2, 2)
			if island.get_voxel(cell) > 0:
				was_cut_loose = true
				for step in [Vector3i.RIGHT, Vector3i.UP, Vector3i.BACK]:
					check_eq(body.get_voxel(cell + step) + body.get_voxel(cell - step), 0, file)
		check(was_cut_loose, "%s: an island away from the cut at %s" % [file, hit.cell])
	world.clear_pieces()


func test_a_body_follows_the_voxel_size_of_its_model_until_it_has_its_own():
	var model := block(Vector3i(2, 2, 2))
	model.voxel_size = 0.5
	var bodies := [0.5, 0.1, 0.3].map(func(_size): return add_body(model))
	bodies[1].voxel_size = 0.1
	bodies[2].voxel_size = 0.3
	var scenes := bodies.map(func(_body): return PackedScene.new())
	for index in 3:
		check_eq(scenes[index].pack(bodies[index]), OK)
	model.voxel_size = 0.25
	await ticks(2)
	var copies := (
		scenes.map(func(scene): return scene.instantiate())
		+ bodies.map(func(it): return it.duplicate())
	)
	copies.map(add_child)
	var all := bodies + copies
	for index in all.size():
		check_near(
			all[index].cell_to_world(Vector3i.ZERO).x * 2, [0.25, 0.1, 0.3][index % 3], 0.001
		)
	check_near(bodies[2].to_model().voxel_size, 0.3, 0.001)


func test_f26_turned_and_flipped_parts_of_odd_and_even_sizes_are_not_off_by_one():
	var sizes := [Vector3(3, 4, 5), Vector3(2, 7, 6), Vector3(1, 1, 2)]
	var chunks := [Vox.place(0, 1), Vox.group(1, range(100, 148))]
	for index in 3:
		var size: Vector3 = sizes[index]
		var ends := [[0, 0, 0, 1], [size.x - 1, size.y - 1, size.z - 1, 2]]
		chunks += [Vox.part([size.x, size.y, size.z], ends), Vox.shape(2 + index, index)]
	var codes := range(128).filter(
		func(it): return it & 3 != 3 and it >> 2 & 3 != 3 and it & 3 != it >> 2 & 3
	)
	var expected := {}
	for index in 48:
		var code: int = codes[index]
		var size: Vector3 = sizes[index % 3]
		var move := Vector3(index * 11 - 200, index % 5, -3)
		var frame := {"_r": code, "_t": "%d %d %d" % [move.x, move.y, move.z]}
		chunks.append(Vox.place(100 + index, 2 + index % 3, frame))
		var columns := [code & 3, code >> 2 & 3, 3 - (code & 3) - (code >> 2 & 3)]
		for end in 2:
			var center := (size - Vector3.ONE) * end + Vector3.ONE * 0.5 - (size / 2).floor()
			var placed := move
			for row in 3:
				placed[row] += center[columns[row]] * (-1 if code >> 4 + row & 1 else 1)
			expected[Vector3i(Vector3(placed.x, placed.z, -placed.y).floor())] = end + 1
	var model := DestructibleModel.from_vox_bytes(Vox.file(chunks))
	var first: Vector3i = expected.keys().reduce(func(least, cell): return least.min(cell))
	check_eq(model.get_voxel_count(), 96)
	check_eq(
		expected.keys().map(func(cell): return model.get_voxel(cell - first)), expected.values()
	)


func test_the_parts_of_an_imported_scene_hold_each_other_up():
	add_floor()
	var table: Node3D = load("res://models/table.svox").instantiate()
	add_child(table)
	await ticks(3)
	var top: DestructibleVoxel = table.get_node("top_plate")
	check_eq(top.get_state(), DestructibleVoxel.STATE_CONNECTED)
	cut(Vector3(0.4, 0.2, 0), 0.19)
	check_eq(top.get_state(), DestructibleVoxel.STATE_CONNECTED)
	cut(Vector3(-0.4, 0.2, 0), 0.19)
	check_eq(top.get_state(), DestructibleVoxel.STATE_DISCONNECTED)
