extends "res://game_fixtures.gd"

const CUBE := Vector3i(4, 4, 4)


func test_a_fine_turned_prop_sits_on_a_coarse_wall_and_falls_with_it():
	add_floor()
	var wall = add_block(Vector3i(4, 6, 2), Vector3.ZERO, {"voxel_size": 0.5})
	var turned := {"voxel_size": 0.02, "rotation": Vector3(0, 0.7, 0)}
	var prop = add_block(Vector3i(10, 10, 10), Vector3(1, 3, 0.5), turned)
	var leaning = add_block(CUBE, Vector3(0.3, 3, 0.2), {"rotation": Vector3(0, 0, 0.6)})
	await ticks(3)
	check_eq(states_of([wall, prop, leaning]), [ANCHORED, CONNECTED, CONNECTED])
	var top := cut_box(Vector3(1, 1.25, 0.5), Vector3(3, 0.5, 3)).islands[0]
	check_eq(states_of([prop, leaning]), [DISCONNECTED, DISCONNECTED])
	var seat: Transform3D = top.global_transform.inverse() * prop.global_transform
	await ticks(60)
	check_near(prop.global_position.y, 2.5, 0.05)
	check_near((top.global_transform * seat).origin, prop.global_position, 0.001)
	check_valid()


func test_leniency_is_the_widest_gap():
	for leniency in [0.01, 0.06]:
		world.connection_leniency = leniency
		var base = add_block(CUBE, Vector3.ZERO)
		var near = add_block(CUBE, Vector3(0.405, 0, 0), HELD)
		var far = add_block(CUBE, Vector3(0, 0.45, 0), HELD)
		var expected := [CONNECTED, CONNECTED if leniency > 0.05 else DISCONNECTED]
		await ticks(3)
		check_eq(states_of([near, far]), expected)
		for body in [base, near, far]:
			body.free()


func test_diagonal_connections_hold_by_an_edge():
	for is_on in [false, true]:
		world.diagonal_connections = is_on
		var body := add_body(block(Vector3i(2, 3, 1)))
		var corner = add_block(CUBE, Vector3(0.2, 0.3, 0), HELD)
		await ticks(3)
		check_eq(corner.get_state(), CONNECTED if is_on else DISCONNECTED)
		body.set_voxel(Vector3i(0, 1, 0), 0)
		body.set_voxel(Vector3i(1, 2, 0), 0)
		check_eq(body.get_voxel_count(), 4 if is_on else 3)
		world.clear_pieces()
		body.free()
		corner.free()


func test_nothing_falls_without_collapse():
	world.collapse_enabled = false
	var pillar := add_body(block(PILLAR))
	var prop = add_block(CUBE, Vector3(0, 2, 0))
	check_eq(sever(pillar).islands, [])
	pillar.free()
	await ticks(10)
	check_eq(prop.position, Vector3(0, 2, 0))


func test_attach_only_to_leaves_out_all_others():
	var left = add_block(CUBE, Vector3.ZERO, FIXED)
	var right = add_block(CUBE, Vector3(0.8, 0, 0), FIXED)
	var plate = add_block(CUBE, Vector3(0.4, 0, 0), HELD.merged({"attach_only_to": [left]}))
	await ticks(3)
	check_eq(plate.get_state(), CONNECTED)
	plate.attach_only_to = [right]
	destroy(left)
	check_eq(plate.get_state(), CONNECTED, "it follows a new list")
	add_block(CUBE, Vector3(0.4, 0.4, 0), FIXED)
	await ticks(3)
	destroy(right)
	check_eq(plate.get_state(), DISCONNECTED)


func test_a_body_that_is_not_structural_holds_nothing():
	add_block(CUBE, Vector3.ZERO, FIXED)
	var middle = add_block(CUBE, Vector3(0.4, 0, 0), HELD)
	var end = add_block(CUBE, Vector3(0.8, 0, 0), HELD)
	await ticks(3)
	check_eq(states_of([middle, end]), [CONNECTED, CONNECTED])
	middle.structural = false
	check_eq(states_of([middle, end]), [CONNECTED, DISCONNECTED])


func test_freeing_moving_or_releasing_a_support_drops_what_it_held():
	var ways := {
		"free": func(base): base.free(),
		"queue_free": func(base): base.queue_free(),
		"move": func(base): base.position.x += 3,
		"move its parent": func(base): base.get_parent().position.x += 3,
		"release": func(base): base.support = DestructibleVoxel.SUPPORT_NONE,
	}
	for way in ways:
		var parent := add_node(Node3D.new())
		var base = add_block(CUBE, Vector3.ZERO, {}, parent)
		var prop = add_block(CUBE, Vector3(0, 0.4, 0))
		var heard := []
		prop.state_changed.connect(heard.append)
		await ticks(3)
		ways[way].call(base)
		await ticks(20)
		check(prop.position.y < 0.2, way)
		check_eq(heard, [DISCONNECTED], way)
		parent.free()
		prop.free()


func test_a_level_that_moves_as_one_keeps_standing():
	var level := add_node(Node3D.new())
	var bodies := [0, 1, 2].map(func(i): return add_block(CUBE, Vector3.UP * 0.4 * i, {}, level))
	await ticks(3)
	for step in 10:
		level.position.x += 0.5
		level.rotation.y += 0.1
		await ticks(1)
	check_eq(states_of(bodies), [ANCHORED, CONNECTED, CONNECTED])


func test_bodies_that_fall_together_are_one_rigid_whole_until_it_is_cut():
	add_floor()
	var base = add_block(PILLAR, Vector3.ZERO)
	var beam = add_block(Vector3i(20, 4, 4), Vector3(0, 2, 0))
	var weight = add_block(CUBE, Vector3(1.6, 1.6, 0))
	await ticks(3)
	base.free()
	await ticks(150)
	check_near(beam.to_local(weight.global_position), Vector3(1.6, -0.4, 0), 0.001)
	check(beam.position.y < 0.2 and weight.position.y > -0.1, "it rests on the weight's collider")
	check_near(beam.mass, 384 * CONCRETE_VOXEL_MASS, 0.1)
	destroy(beam)
	weight.linear_velocity = Vector3.UP * 5
	await ticks(20)
	check(center_of(weight).y > 1, "it moves by itself")
	check_valid()


func test_a_ray_names_the_part_of_a_whole_that_it_hits():
	var beam = add_block(Vector3i(20, 4, 4), Vector3.ZERO, HELD.merged({"gravity_scale": 0.0}))
	var weight = add_block(CUBE, Vector3(0, 0.4, 0), HELD)
	await ticks(3)
	check_eq(states_of([beam, weight]), [DISCONNECTED, DISCONNECTED])
	check_eq(world.raycast(Vector3(0.2, 3, 0.2), Vector3(0.2, -1, 0.2)).body, weight)
	check_near(physics_ray(Vector3(0.2, 3, 0.2), Vector3(0.2, -1, 0.2)).position.y, 0.8, 0.01)


func test_a_hit_among_many_bodies_drops_only_its_own_column():
	var model := block(CUBE)
	var bodies := []
	for index in 400:
		var at := Vector3(index / 10 * 0.5, index % 10 * 0.4, 0)
		bodies.append(add_body(model, {"position": at}))
	await ticks(3)
	destroy(bodies[204])
	var loose := bodies.filter(func(body): return body.get_state() == DISCONNECTED)
	check_eq(loose, bodies.slice(204, 210))
	check_valid()


func test_what_stood_only_by_a_setting_falls_when_that_changes():
	var steps := model_of(
		[[Vector3i.ZERO, Vector3i(3, 2, 2)], [Vector3i(2, 2, 0), Vector3i(2, 2, 2)]]
	)
	for setting in [["collapse_enabled", false], ["diagonal_connections", true]]:
		world.set(setting[0], setting[1])
		var body := add_body(steps)
		await ticks(3)
		for cell in [Vector3i(2, 1, 0), Vector3i(2, 1, 1), Vector3i(2, 0, 0), Vector3i(2, 0, 1)]:
			body.set_voxel(cell, 0)
		await ticks(3)
		check_eq(body.get_voxel_count(), 16, setting[0])
		world.set(setting[0], not setting[1])
		await ticks(3)
		check_eq(body.get_voxel_count(), 8, setting[0])
		check_valid()
		world.clear_pieces()
		body.free()
