extends "res://game_fixtures.gd"
## A body of many boxes has a physics body for each tile, which no script should have to know.


## 8 m square and 0.2 m thick, with 1,600 studs.
func _studded() -> DestructibleModel:
	var model := model_of(
		[[Vector3i.ZERO, Vector3i(80, 3, 80)], [Vector3i.UP * 2, Vector3i(80, 1, 80), 0]]
	)
	for stud in 1600:
		model.set_voxel(Vector3i(stud % 40 * 2, 2, stud / 40 * 2), 2)
	return model


func _is_blocked(walker: CharacterBody3D) -> bool:
	return walker.move_and_collide(Vector3.DOWN * 2, true) != null


func test_an_exception_counts_from_either_side_and_through_any_type():
	var ground: PhysicsBody3D = add_body(_studded(), FIXED)
	var walker := add_box(CharacterBody3D.new(), Vector3.ONE * 0.4, Vector3(5, 1, 5))
	for pair: Array[PhysicsBody3D] in [
		[walker, ground] as Array[PhysicsBody3D], [ground, walker] as Array[PhysicsBody3D]
	]:
		await ticks(2)
		check(_is_blocked(walker))
		pair[0].add_collision_exception_with(pair[1])
		await ticks(1)
		check(not _is_blocked(walker))
		pair[0].remove_collision_exception_with(pair[1])
	await ticks(1)
	check(_is_blocked(walker))


func test_a_projectile_never_touches_what_it_excepts_however_many_bodies_there_are():
	var ground := add_body(_studded(), FIXED)
	for index in 100:
		add_node(RigidBody3D.new(), {"freeze": true})
	await ticks(2)
	var shot: RigidBody3D = add_box(RigidBody3D.new(), Vector3.ONE * 0.4, Vector3(5, 0.5, 5))
	shot.add_collision_exception_with(ground)
	shot.linear_velocity = Vector3.DOWN * 6
	await ticks(12)
	check(shot.linear_velocity.y < -7, str(shot.linear_velocity))


func test_an_exception_lasts_as_a_body_grows_large_and_beside_one_with_a_freed_body():
	var ground := add_body(block(Vector3i(80, 3, 80)), FIXED)
	var walker := add_box(CharacterBody3D.new(), Vector3.ONE * 0.4, Vector3(5, 1, 5))
	var grenade := add_node(RigidBody3D.new())
	walker.add_collision_exception_with(grenade)
	await ticks(2)
	grenade.free()
	walker.add_collision_exception_with(ground)
	await ticks(2)
	for pit in 400:
		ground.set_voxel(Vector3i(pit % 20 * 4, 2, pit / 20 * 4), 0)
	world.flush()
	check(world.get_stats().shapes > 256 and not _is_blocked(walker))


func test_a_pooled_piece_is_on_nobodys_list_of_exceptions():
	add_wall()
	var piece := add_piece(Vector3i.ONE, Vector3.UP * 9)
	var walker := add_node(CharacterBody3D.new())
	walker.add_collision_exception_with(piece)
	await ticks(2)
	piece.return_to_pool()
	await ticks(2)
	check_eq(walker.get_collision_exceptions(), [])


func test_chipping_a_body_of_many_boxes_in_each_tick_falls_behind_in_none():
	world.frame_budget_ms = 2
	var ground := add_body(_studded(), FIXED)
	var caller := add_caller(
		{"radius": 0.06, "frag_settings": frag({"pattern": FragSettings.PATTERN_NONE})}
	)
	var shapes_of := func(rid):
		return range(PhysicsServer3D.body_get_shape_count(rid)).map(
			func(index): return PhysicsServer3D.body_get_shape_transform(rid, index)
		)
	await ticks(2)
	var far: RID = physics_ray(Vector3(7.85, 1, 7.85), Vector3(7.85, -1, 7.85)).rid
	var untouched: Array = shapes_of.call(far)
	for tick in 300:
		var stud := ground.cell_to_world(Vector3i(tick % 20 * 2, 2, tick / 20 * 2))
		await caller.explode_at(stud).completed
		await ticks(1)
		check_near(physics_ray(stud + Vector3.UP, stud + Vector3.DOWN).position.y, 0.2, 0.001)
	check(shapes_of.call(far) == untouched, "the rest of the body is not built again")


func test_large_bodies_leave_the_game_room_under_jolts_limit_of_bodies():
	var model := DestructibleModel.create(Vector3i(32 * 60, 1, 32 * 60))
	for tile in 3600:
		model.set_voxel(Vector3i(tile % 60, 0, tile / 60) * 32, 1)
	var layers := [0, 1, 2].map(
		func(y): return add_body(model, FIXED.merged({"position": Vector3.UP * y}))
	)
	add_floor().position.y -= 2
	var crate := add_box(RigidBody3D.new(), Vector3.ONE, Vector3(-3, -1, -3))
	await ticks(40)
	check_near(crate.position.y, -1.5, 0.03)
	for body in layers:
		var voxel: Vector3 = body.cell_to_world(Vector3i(32, 0, 32))
		check_eq(physics_ray(voxel + Vector3.UP * 0.5, voxel).get("collider"), body)
		cut(voxel, 0.1)
		await ticks(1)
		check_eq(physics_ray(voxel + Vector3.UP * 0.5, voxel), {})
