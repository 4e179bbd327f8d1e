extends "res://game_fixtures.gd"
## Ways in which other voxel and destruction addons have failed their users.


func _drawn_bounds(body: Node3D) -> AABB:
	var meshes := body.get_children(true).filter(func(node): return node.get("mesh"))
	var all := meshes.map(func(mesh): return mesh.global_transform * mesh.get_aabb())
	return all.reduce(func(sum, bounds): return sum.merge(bounds))


func _counts_of(pieces: Array) -> Array:
	return pieces.map(func(piece): return piece.get_voxel_count())


## The cells that a seeded hit leaves of a wall, and the sizes of its fragments.
func _blast_wall(wall: DestructibleVoxel) -> Array:
	var seeded := {"frag_settings": null, "seed": 5}
	var result := cut(wall.cell_to_world(Vector3i(15, 15, 1)), 0.65, seeded)
	for piece in result.fragments:
		var cell := cells_of(piece, WALL)[0]
		check_near(piece.cell_to_world(cell), wall.cell_to_world(cell), 0.002)
	return [cells_of(wall, WALL), _counts_of(result.fragments)]


func test_a_hit_on_one_user_of_an_imported_file_leaves_the_others_whole():
	var model: DestructibleModel = load("res://models/steps.vox")
	var first := add_body(model, FIXED)
	var second := add_body(model, FIXED.merged({"position": Vector3.RIGHT * 20}))
	var cell := cells_of(first, model.get_size())[0]
	var is_felt := func(body):
		var point := configured(
			PhysicsPointQueryParameters3D.new(), {"position": body.cell_to_world(cell)}
		)
		return not get_world_3d().direct_space_state.intersect_point(point).is_empty()
	var describe := func(body):
		return [
			body.get_voxel_count(), body.get_child(0, true).mesh.get_faces(), is_felt.call(body)
		]
	await ticks(2)
	var whole: Array = describe.call(first)
	cut(first.cell_to_world(cell), 0.05)
	var third := add_body(model, FIXED.merged({"position": Vector3.RIGHT * 40}))
	await ticks(2)
	for aspect in whole.size():
		check(describe.call(first)[aspect] != whole[aspect], str(aspect))
	check_eq([describe.call(second), describe.call(third)], [whole, whole])
	check_eq(model.get_voxel_count(), whole[0])


func test_a_turned_wall_loses_the_same_voxels():
	var turned := {"basis": Basis(Vector3(1, 2, 3).normalized(), deg_to_rad(37))}
	var parent := add_node(Node3D.new(), turned.merged({"position": Vector3.RIGHT * 9}))
	check(_blast_wall(add_wall())[0] == _blast_wall(add_wall({}, parent))[0])


func test_a_scaled_top_keeps_its_size_on_every_tick():
	var pillar := add_body(block(PILLAR), {}, add_node(Node3D.new(), {"scale": Vector3.ONE * 2}))
	var result := cut_box(Vector3(0.4, 1.0, 0.4), Vector3(2, 0.4, 2))
	check_eq(result.removed_voxels, 32, "the cut is in meters of the world")
	pillar.free()
	for tick in 20:
		await ticks(1)
		var drawn := _drawn_bounds(result.islands[0])
		check_near(drawn.size, Vector3(0.8, 2.8, 0.8), 0.001)
		var from := drawn.get_center() + Vector3.RIGHT
		check_near(physics_ray(from, drawn.get_center()).position.x, 0.8, 0.01)


func test_rays_hit_what_is_drawn_under_a_mirrored_or_uneven_parent():
	var ell := model_of([[Vector3i.ZERO, PILLAR], [Vector3i(0, 16, 0), Vector3i(20, 4, 4)]])
	for stretch: Vector3 in [Vector3(-1, 1, 1), Vector3(1, 2, 1)]:
		var parent := add_node(Node3D.new(), {"scale": stretch})
		var body := add_body(ell, {"gravity_scale": 0.0}, parent)
		var arm := cut_box(Vector3(0.8, 1.8, 0.2) * stretch, Vector3(0.2, 2, 2)).islands[0]
		await ticks(5)
		check_near(_drawn_bounds(arm).get_center(), Vector3(1.45, 1.8, 0.2) * stretch, 0.001)
		for target in [[body, 0.2], [arm, 1.5]]:
			var top := Vector3(target[1], 2, 0.2) * stretch
			var ray := physics_ray(top + Vector3.UP, top + Vector3.DOWN)
			check_eq(ray.get("collider"), target[0], str(stretch))
			check_near(ray.get("position"), top, 0.01, str(stretch))
			check_near(ray.get("normal"), Vector3.UP, 0.01, str(stretch))
		parent.free()


func test_freeing_in_the_frame_of_a_blast_leaves_nothing_behind():
	# Both grow to their caps as frames allow.
	configured(world, {"pool_size": 0, "max_voices": 0})
	var model := block(Vector3i(100, 100, 40))
	var counts := []
	# Effects make their nodes in the first frames that have time for it.
	var first := add_wall()
	await ticks(60)
	first.free()
	for round_index in 51:
		var level := add_node(Node3D.new())
		var body := add_body(model, {}, level)
		var result := add_caller({"radius": 4.0}, level).explode_at(Vector3(5, 3, 2))
		[body.queue_free, body.free, level.queue_free][round_index % 3].call()
		await result.completed
		if is_instance_valid(level):
			level.queue_free()
		await ticks(3)
		check_eq([world.get_bodies(), get_child_count()], [[], 1])
		counts.append(Performance.get_monitor(Performance.OBJECT_NODE_COUNT))
		counts.append(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
		counts.append(Performance.get_monitor(Performance.OBJECT_COUNT))
	check_eq(counts.slice(-3, -1), counts.slice(0, 2))
	check_eq(counts.slice(-9), counts.slice(9, 18), "once sounds and shapes have been made")


func test_nothing_of_a_blast_appears_in_the_next_scene():
	var level: Node = add_node(Node3D.new(), {}, get_tree().root)
	get_tree().current_scene = level
	add_wall({}, level)
	var result := add_caller({}, level).explode_at(WALL_CENTER)
	var next := PackedScene.new()
	var empty := Node3D.new()
	next.pack(empty)
	empty.free()
	get_tree().change_scene_to_packed(next)
	await ticks(5)
	check(result.is_completed())
	check_eq([get_tree().current_scene.get_child_count(true), world.get_stats().chips], [0, 0])
	check_eq(get_tree().get_node_count_in_group("sunder_pieces"), 0)
	get_tree().current_scene.free()


func test_a_duplicate_starts_whole_and_shares_nothing():
	var wall := add_wall({"custom_data": {"tag": 1}})
	for step in [1, 2]:
		var copy: DestructibleVoxel = add_node(
			wall.duplicate(), {"position": Vector3.BACK * 3 * step}
		)
		check_eq([copy.get_voxel_count(), copy.get_shape_owners().size()], [2700, 1])
		check_eq(copy.get_child_count(true), 1)
		var before := wall.get_voxel_count()
		cut(copy.to_global(WALL_CENTER), 0.5)
		copy.custom_data.tag = 2
		check_eq([wall.get_voxel_count(), wall.custom_data], [before, {"tag": 1}])
		cut(Vector3.ZERO, 0.5 * step)
	check_conserved(3 * 2700)


func test_debris_neither_moves_nor_ages_in_a_pause():
	configured(world, {"debris_lifetime": 2.0, "island_lifetime": 2.0, "sink_duration": 0.0})
	var wall := add_wall()
	var caller := add_caller()
	var first := caller.explode_at(WALL_CENTER)
	await ticks(10)
	get_tree().paused = true
	await ticks(2)
	var piece := first.fragments[0]
	var place := piece.position
	await ticks(300)
	var second := caller.explode_at(Vector3.ZERO)
	await ticks(5)
	check_eq(piece.position, place)
	get_tree().paused = false
	await ticks(60)
	check(is_instance_valid(piece) and second.is_completed())
	check_eq(wall.get_voxel_count(), 2700 - first.removed_voxels - second.removed_voxels)
	await ticks(70)
	check(not is_instance_valid(piece))


func test_two_blasts_in_one_frame_both_count_and_nothing_comes_twice():
	var pillar := add_body(block(Vector3i(4, 40, 4)), {"destroyed_below": 0.0})
	var caller := add_caller({"frag_settings": frag({"pattern": FragSettings.PATTERN_NONE})})
	var heard := []
	world.piece_spawned.connect(func(_piece): heard.append("piece"))
	pillar.destroyed.connect(func(): heard.append("destroyed"))
	var results := [1.5, 1.7].map(func(y): return caller.explode_at(Vector3(0.2, y, 0.2)))
	await ticks(2)
	check(results[1].removed_voxels > 0)
	check_eq(
		voxels_in(world.get_bodies()), 640 - results[0].removed_voxels - results[1].removed_voxels
	)
	caller.radius = 9
	caller.explode()
	caller.explode()
	await ticks(2)
	check_eq(heard, ["piece", "destroyed"])
	check_eq(world.get_stats().dust_voxels, 640)


func test_sleepers_wake_when_the_voxels_under_them_go():
	var slab = add_block(Vector3i(30, 2, 10), Vector3(0, -0.2, 0), FIXED)
	var crate: RigidBody3D = add_box(RigidBody3D.new(), Vector3.ONE * 0.4, Vector3(0.5, 0.2, 0.5))
	var piece := add_piece(Vector3i(4, 4, 4), Vector3(2, 0, 0.3))
	await ticks(90)
	check(crate.sleeping and piece.sleeping)
	for x in [0.5, 2.2]:
		cut_box(Vector3(x, -0.1, 0.5), Vector3(0.8, 0.2, 2), {"whitelist": [slab.get_id()]})
	await ticks(10)
	check(crate.position.y < 0.13 and piece.position.y < -0.07)


func test_a_block_freed_in_a_tight_socket_stays_still():
	var socket := [
		[Vector3i.ZERO, Vector3i(12, 12, 12)], [Vector3i(1, 1, 1), Vector3i(10, 10, 10), 0]
	]
	var core := [[Vector3i(2, 2, 2), Vector3i(8, 8, 8)], [Vector3i(5, 1, 5), Vector3i.ONE]]
	var body := add_body(model_of(socket + core), {"gravity_scale": 0.0})
	await ticks(3)
	var freed := cut(body.cell_to_world(Vector3i(5, 1, 5)), 0.05).islands[0]
	await ticks(30)
	check_near(center_of(freed), Vector3.ONE * 0.6, 0.002)
	check_near(freed.linear_velocity, Vector3.ZERO, 0.002)


func test_the_smallest_pieces_do_not_fall_through_a_thin_floor():
	for size: float in [0.1, 0.02]:
		var side := roundi(6 / size)
		var sized := {"voxel_size": size}
		var ground = add_block(Vector3i(side, 1, side), Vector3(-3, -size, -3), FIXED.merged(sized))
		var pieces := []
		for index in 8:
			var at := Vector3(index * 0.3 - 1, 10 + index * 0.03, 0)
			pieces.append(add_piece(Vector3i.ONE, at, sized))
		await ticks(180)
		for piece in pieces:
			check_near(center_of(piece).y, size / 2, 0.025, "voxels of %s m" % size)
		world.clear_pieces()
		ground.free()


func test_ten_thousand_loose_parts_keep_to_the_cap():
	add_floor()
	var model := model_of(
		[[Vector3i.ZERO, Vector3i(200, 2, 200)], [Vector3i.ZERO, Vector3i(1, 4, 1)]]
	)
	for index in 10000:
		model.fill_box(Vector3i(index % 100 * 2, 2, index / 100 * 2), Vector3i(1, 2, 1), 1)
	add_body(model)
	var crate := add_box(RigidBody3D.new(), Vector3.ONE, Vector3(-3, 1, 0))
	cut_box(Vector3(10, 0.1, 10), Vector3(21, 0.2, 21))
	for tick in 60:
		await ticks(1)
		check(world.get_stats().awake_pieces <= 400)
	check(world.get_stats().pieces > 300)
	check_near(crate.position.y, 0.5, 0.03)
	check_conserved(100000)


func test_a_scene_loaded_on_a_thread_breaks_the_same():
	var level := Node3D.new()
	add_wall({}, level).owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	var paths := [0, 1, 2].map(func(index): return "user://level_%d.tscn" % index)
	paths.map(func(path): return ResourceSaver.save(packed, path))
	ResourceLoader.load_threaded_request(paths[1])
	var thread := Thread.new()
	thread.start(func(): return load(paths[2]).instantiate())
	while thread.is_alive():
		await ticks(1)
	var requested: PackedScene = ResourceLoader.load_threaded_get(paths[1])
	var outcomes := []
	for scene in [load(paths[0]).instantiate(), requested.instantiate(), thread.wait_to_finish()]:
		outcomes.append(_blast_wall(add_node(scene).get_child(0)))
		world.clear_pieces()
		await ticks(2)
		check_eq(physics_ray(WALL_CENTER + Vector3.BACK, WALL_CENTER + Vector3.FORWARD), {})
		check(physics_ray(Vector3(0.2, 0.2, 1), Vector3(0.2, 0.2, -1)).has("collider"))
		scene.free()
	check(outcomes[0] == outcomes[1] and outcomes[0] == outcomes[2])


func test_every_generation_keeps_layers_and_materials():
	var properties := {
		"collision_layer": 6,
		"collision_mask": 12,
		"render_layers": 5,
		"render_material": StandardMaterial3D.new(),
		"physics_material_override": PhysicsMaterial.new(),
	}
	var pillar := add_body(block(PILLAR), properties)
	var used := add_piece(Vector3i.ONE, Vector3.RIGHT, {"render_layers": 8})
	used.return_to_pool()
	await ticks(2)
	var top := sever(pillar).islands[0]
	check_eq(top, used)
	for piece in [top, sever(top, 16).islands[0]]:
		for property in properties:
			check_eq(piece.get(property), properties[property], property)
		var mesh: MeshInstance3D = piece.get_child(0, true)
		check_eq([mesh.layers, mesh.material_override], [5, properties.render_material])


func test_a_cut_ten_kilometers_away_is_the_same_and_comes_to_rest():
	var far := Vector3(10000, 0, 0)
	add_floor()
	add_floor().position += far
	check(_blast_wall(add_wall()) == _blast_wall(add_wall({"position": far})))
	await ticks(600)
	check(world.get_stats().pieces > 10)
	var moving := world.get_bodies().filter(func(body): return not body.freeze)
	var motions := moving.map(
		func(it): return [it.position, it.linear_velocity, it.angular_velocity]
	)
	check_eq(world.get_stats().awake_pieces, 0, str(motions))


func test_a_viewports_own_world_keeps_its_damage_and_debris():
	var main := add_wall()
	var viewport := add_node(SubViewport.new(), {"own_world_3d": true})
	var inner := add_wall({}, viewport)
	var caller := add_caller({}, viewport)
	var result := caller.explode_at(WALL_CENTER)
	await result.completed
	check_eq([result.targets, world.get_bodies()], [[inner], [main]])
	check_eq(result.fragments[0].get_world_3d(), inner.get_world_3d())
	check_eq(physics_ray(WALL_CENTER + Vector3.BACK, WALL_CENTER).collider, main)
	result = caller.explode_at(Vector3.ZERO)
	viewport.free()
	await result.completed
	check_eq(cut(WALL_CENTER, 0.5).targets, [main])
	check_conserved(2700)


func test_a_buildings_own_weight_never_adds_up_to_damage():
	world.stress_enabled = true
	var hall := [
		[Vector3i.ZERO, Vector3i(40, 30, 30)], [Vector3i(3, 0, 3), Vector3i(34, 27, 24), 0]
	]
	var building := add_body(model_of(hall))
	await ticks(3)
	cut(Vector3(2, 1, 0.15), 0.5)
	var before := world.get_state_hash()
	check(building.get_bonds().any(func(bond): return bond.stress > 0.01), "it bears a load")
	await ticks(10000)
	world.flush()
	check_eq(world.get_state_hash(), before)
