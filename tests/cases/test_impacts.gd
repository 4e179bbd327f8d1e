extends "res://fixtures.gd"

const FIXED := {"support": DestructibleVoxel.SUPPORT_FIXED}


func drop(size: Vector3i, at: Vector3, properties := {}) -> DestructibleVoxel:
	var loose := {"support": DestructibleVoxel.SUPPORT_NONE, "position": at}
	return add_body(block(size), properties.merged(loose))


func add_ground() -> DestructibleVoxel:
	return add_body(block(Vector3i(100, 10, 100)), FIXED.merged({"position": Vector3(-5, -1, -5)}))


func test_a_falling_slab_breaks_and_dents_the_floor():
	var ground := add_ground()
	var slab := drop(Vector3i(15, 3, 15), Vector3(0, 6, 0))
	var speeds := []
	slab.impacted.connect(func(_position, speed): speeds.append(speed))
	await ticks(75)
	check_near(speeds[0], sqrt(2 * 9.8 * 6), 0.8)
	check(
		slab.get_voxel_count() < 600 and world.get_stats().pieces > 1,
		"it broke: %s" % [[slab.get_voxel_count(), world.get_stats().pieces, speeds]]
	)
	check(ground.get_voxel_count() < 100000, "the floor is dented")
	check(world.get_stats().puffs > 0, "dust rises")
	await ticks(400)
	var voxels: int = world.get_stats().voxels
	await ticks(200)
	world.flush()
	check_eq(world.get_stats().voxels, voxels, "the cascade has ended")
	check_valid()


func test_child_threshold_scale_decides_whether_a_piece_breaks_again():
	add_floor()
	for factor in [1.0, 1000.0]:
		var settings := frag(
			{"child_threshold_scale": factor, "max_fragments": 2, "break_depth": 3}
		)
		var slab := drop(Vector3i(30, 3, 30), Vector3(0, 6, 0), {"frag_settings": settings})
		await ticks(150)
		world.flush()
		var left := slab.get_voxel_count()
		check(left < 0.8 * 2700, "the first landing breaks it")
		slab.position += Vector3(20, 12, 0)
		slab.sleeping = false
		await ticks(150)
		world.flush()
		# Dents take a little either way. A break takes about half.
		check_eq(slab.get_voxel_count() < 0.7 * left, factor == 1.0, "a scale of %d" % factor)
		slab.free()
		world.clear_pieces()


func test_the_settings_turn_breaking_off():
	add_floor()
	var sturdy := drop(
		Vector3i(15, 3, 15), Vector3(0, 6, 0), {"frag_settings": frag({"break_depth": 0})}
	)
	await ticks(90)
	world.flush()
	check_eq(sturdy.get_voxel_count(), 675, "break_depth")
	world.impact_damage = 0
	var spared := drop(Vector3i(15, 3, 15), Vector3(5, 6, 0))
	await ticks(90)
	world.flush()
	check_eq(spared.get_voxel_count(), 675, "impact_damage")


func test_resting_and_walking_do_no_damage():
	var ground := add_ground()
	var weight := drop(Vector3i(20, 20, 20), Vector3(0, 0.05, 0))
	var person := add_box(RigidBody3D.new(), Vector3(0.5, 1.8, 0.5), Vector3(-3, 2.5, -3))
	configured(person, {"mass": 90, "lock_rotation": true})
	for hop in 4:
		await ticks(70)
		person.linear_velocity = Vector3(0.5, 5, 0)
	check_eq([ground.get_voxel_count(), weight.get_voxel_count()], [100000, 8000])
	check_eq(ground.get_damage(ground.world_to_cell(Vector3(-3, -0.05, -3))), 0)


func test_a_games_own_body_breaks_what_it_is_thrown_at():
	world.stress_enabled = false
	var wall := add_body(block(Vector3i(40, 40, 3)), FIXED)
	var heard := []
	wall.impacted.connect(func(position, speed): heard.append([position, speed]))
	var ram := add_box(RigidBody3D.new(), Vector3.ONE * 0.6, Vector3(2, 2, 3))
	configured(ram, {"mass": 2000, "gravity_scale": 0, "linear_velocity": Vector3(0, 0, -12)})
	await ticks(25)
	check_near(heard[0][0], Vector3(2, 2, 0.3), 0.45)
	check_near(heard[0][1], 12, 0.7)
	check(wall.get_voxel_count() < 4800 - 50)


func test_a_vase_breaks_when_dropped_and_a_bomb_goes_off():
	add_floor()
	var things := {}
	for case in [["vase", 0.02], ["vase", 1.5], ["bomb", 0.02], ["bomb", 1.5]]:
		things[case] = drop(Vector3i(4, 4, 4), Vector3(20 * things.size(), case[1], 0))
		things[case].apply_preset(case[0])
	var crate := drop(Vector3i(8, 8, 8), Vector3(62, 0, 0))
	crate.apply_preset("crate")
	await ticks(60)
	for case in things:
		check_eq(things[case].is_destroyed(), case[1] > 1, str(case))
	check(crate.is_destroyed(), "the bomb's blast")


func test_a_speed_limit_tells_a_hard_landing_from_a_soft_one():
	add_floor()
	var pots := [3.0, 8.0].map(
		func(limit):
			return drop(Vector3i(4, 4, 4), Vector3(limit, 1.5, 0), {"impact_break_speed": limit})
	)
	await ticks(60)
	check_eq(pots.map(func(pot): return pot.is_destroyed()), [true, false], "at 5.4 m/s")


func test_an_impulse_limit_tells_a_heavy_blow_from_a_light_one():
	for mass in [1.0, 50.0]:
		var pane := add_body(
			block(Vector3i(20, 20, 2)), FIXED.merged({"impact_break_impulse": 100.0})
		)
		var ball := add_box(RigidBody3D.new(), Vector3.ONE * 0.3, Vector3(1, 1, 1))
		configured(ball, {"mass": mass, "gravity_scale": 0, "linear_velocity": Vector3(0, 0, -5)})
		await ticks(20)
		check_eq(pane.is_destroyed(), mass > 10)
		ball.free()
		pane.free()
