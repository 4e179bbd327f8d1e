extends "res://fixtures.gd"

const WALL := Vector3i(30, 30, 3)
const MIDDLE := Vector3(1.5, 1.5, 0.15)


func test_the_first_use_works_in_one_frame():
	var wall := add_body(block(WALL))
	var result := add_caller().explode_at(MIDDLE)
	check_eq(result.targets, [wall])
	check_eq(result.removed_voxels, 232, "centers within 0.5 m")
	check_eq(wall.get_voxel_count(), 2700 - 232)
	check_eq(wall.get_voxel(Vector3i(15, 15, 1)), 0)
	check_eq(wall.model.get_voxel_count(), 2700, "the model")
	check(not result.is_completed())
	await result.completed
	check(result.fragments.size() >= 3)
	check_eq(voxels_in(result.fragments) + result.dust_voxels, 232)
	check_eq(voxels_in(world.get_bodies()) + world.get_stats().dust_voxels, 2700)
	check(world.get_stats().chips > 0)
	check_valid()


func test_rays_pass_through_a_hole_and_stop_at_the_rest():
	for size in [WALL, Vector3i(100, 100, 3)]:
		var wall := add_body(block(size))
		check_eq(physics_ray(MIDDLE + Vector3.BACK, MIDDLE + Vector3.FORWARD).get("collider"), wall)
		cut(MIDDLE, 0.5)
		await ticks(1)
		for step in 40:
			var point := Vector3(0.33 + step * 0.06, 1.53, 0.15)
			var is_solid: bool = wall.get_voxel(wall.world_to_cell(point)) > 0
			var hit := physics_ray(point + Vector3.BACK, point + Vector3.FORWARD)
			check_eq(hit.get("collider"), wall if is_solid else null, str(point))
			check_eq(
				world.raycast(point + Vector3.BACK, point + Vector3.FORWARD).is_empty(),
				not is_solid
			)
		wall.free()


func test_bodies_fall_through_a_hole_and_stop_on_the_rest():
	add_body(block(Vector3i(40, 2, 40)), {"support": DestructibleVoxel.SUPPORT_FIXED})
	var over_hole := add_box(RigidBody3D.new(), Vector3.ONE * 0.3, Vector3(1, 0.4, 1))
	var beside := add_box(RigidBody3D.new(), Vector3.ONE * 0.3, Vector3(3, 0.4, 3))
	await ticks(90)
	check(over_hole.sleeping)
	cut(Vector3(1, 0.1, 1), 0.6)
	await ticks(45)
	check(over_hole.position.y < -1.0, "it woke and fell")
	check_near(beside.position.y, 0.35, 0.03)


func test_a_hit_is_felt_in_the_next_tick_without_a_flush():
	add_body(block(WALL))
	await ticks(2)
	add_caller({"frag_settings": frag({"max_fragments": 0})}).explode_at(MIDDLE)
	await ticks(1)
	check_eq(physics_ray(MIDDLE + Vector3.BACK, MIDDLE + Vector3.FORWARD), {})


func test_a_body_with_many_boxes_collides_as_one_node():
	var model := DestructibleModel.create(Vector3i(80, 4, 80))
	model.fill_box(Vector3i.ZERO, Vector3i(80, 2, 80), 1)
	for x in 40:
		for z in 40:
			model.set_voxel(Vector3i(x * 2, 2, z * 2), 2)
	var ground := add_body(model)
	var walker := add_box(CharacterBody3D.new(), Vector3.ONE * 0.4, Vector3(5, 1, 5))
	await ticks(2)
	check(world.get_stats().shapes > 1600)
	var collision: KinematicCollision3D = walker.move_and_collide(Vector3.DOWN, true)
	check_eq(collision.get_collider(), ground)
	check_eq(collision.get_collider_shape(), ground)
	ground.add_collision_exception_with(walker)
	check_eq(walker.move_and_collide(Vector3.DOWN, true), null, "an exception")
	cut(Vector3(2, 0.1, 2), 0.6)
	ground.position.x = 100
	await ticks(2)
	check_eq(physics_ray(Vector3(102, 1, 2), Vector3(102, -1, 2)), {})
	check_eq(
		physics_ray(Vector3(104.02, 1, 2.02), Vector3(104.02, -1, 2.02)).get("collider"), ground
	)
	ground.collision_layer = 0
	await ticks(2)
	check_eq(physics_ray(Vector3(104.02, 1, 2.02), Vector3(104.02, -1, 2.02)), {})


func test_box_and_capsule_cuts():
	add_body(block(Vector3i(40, 40, 40)), {"support": DestructibleVoxel.SUPPORT_FIXED})
	var box := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.4, 0.6, 0.8)}
	check_eq(cut(Vector3.ONE, 0, box).removed_voxels, 4 * 6 * 8)
	var capsule := {"shape": DestructionCaller.SHAPE_CAPSULE, "length": 3.0}
	var volume := PI * 25 * 20 + 4.0 / 3.0 * PI * 125
	check_near(cut(Vector3(3, 2, 3), 0.5, capsule).removed_voxels, volume, volume * 0.04)


func test_turned_and_scaled_bodies_lose_the_same_voxels():
	var plain := add_body(block(WALL))
	cut(plain.cell_to_world(Vector3i(12, 14, 1)), 0.5)
	var parent := Node3D.new()
	add_child(parent)
	var turned := add_body(block(WALL), {}, parent)
	var basis_of_parent := Basis(Vector3(1, 2, 3).normalized(), 0.65).scaled(Vector3.ONE * 2)
	parent.transform = Transform3D(basis_of_parent, Vector3(50, 3, -20))
	cut(turned.cell_to_world(Vector3i(12, 14, 1)), 1.0)
	for x in 30:
		for y in 30:
			var cell := Vector3i(x, y, 1)
			check_eq(turned.get_voxel(cell), plain.get_voxel(cell), str(cell))


func test_bodies_share_a_model_until_they_are_hit():
	var model := block(WALL)
	var first := add_body(model)
	var second := add_body(model, {"position": Vector3(10, 0, 0)})
	check_eq(first.get_child(0, true).mesh, second.get_child(0, true).mesh)
	cut(MIDDLE, 0.5)
	var copy: DestructibleVoxel = first.duplicate()
	copy.position.x = 20
	add_child(copy)
	check_eq([first, second, copy].map(func(it): return it.get_voxel_count()), [2468, 2700, 2700])
	check_eq(copy.get_child_count(true), 1)
	check(not physics_ray(MIDDLE + Vector3(10, 0, 1), MIDDLE + Vector3(10, 0, -1)).is_empty())


func test_a_body_keeps_its_damage_under_a_new_parent():
	var wall := add_body(block(WALL))
	cut(MIDDLE, 0.5)
	var parent := Node3D.new()
	add_child(parent)
	wall.reparent(parent)
	await ticks(2)
	check_eq(wall.get_voxel_count(), 2468)
	check_eq(physics_ray(MIDDLE + Vector3.BACK, MIDDLE + Vector3.FORWARD), {})
	wall.restore()
	check_eq(wall.get_voxel_count(), 2700)
	check_valid()


func test_bad_requests_are_refused_with_their_cause():
	var wall := add_body(block(WALL))
	var cases := [
		["radius", -1.0, "`radius` is -1"],
		["radius", 1001.0, "from 0 to 1000"],
		["radius", NAN, "`radius` is NaN"],
		["shape", 7, "`shape` is 7"],
		["impulse", INF, "`impulse` is inf"],
		["frag_settings", frag({"min_size": -1}), "`min_size` is -1"],
	]
	for case in cases:
		expect_error(case[2])
		var result := add_caller({case[0]: case[1]}).explode_at(MIDDLE)
		await result.completed
		check(case[2] in result.error)
	expect_error("`position` is")
	add_caller().explode_at(Vector3(NAN, 0, 0))
	check_eq(wall.get_voxel_count(), 2700)


func test_fragments_fly_clear_of_their_hole():
	configured(world, {"stress_enabled": false, "frame_budget_ms": 100.0})
	add_floor()
	var fragments := []
	for index in 12:
		var wall := add_body(
			block(Vector3i(30, 30, 2 + index % 3)), {"position": Vector3(4 * index, 0, 0)}
		)
		var caller := add_caller({"radius": 0.5 + 0.1 * (index % 4)})
		var result := caller.explode_at(wall.position + Vector3(1.5, 1.8, 0))
		world.flush()
		fragments.append_array(result.fragments)
	await ticks(150)
	var stuck := fragments.filter(
		func(piece): return is_instance_valid(piece) and piece.position.y > 0.9
	)
	check(stuck.size() < 0.05 * fragments.size(), "%d of %d" % [stuck.size(), fragments.size()])
