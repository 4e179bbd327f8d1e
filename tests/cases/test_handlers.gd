extends "res://game_fixtures.gd"
## What handlers and scripts do to pieces, groups and worlds in the middle of things.


func test_a_retiring_handler_may_hit_free_and_pool():
	var wall := add_wall()
	var acts := [
		func(piece): cut(center_of(piece), 0.3, {"frag_settings": null}),
		func(piece): piece.queue_free(),
		func(piece): piece.return_to_pool(),
		func(piece): piece.reparent(wall),
		func(_piece): world.clear_pieces(),
	]
	for act in acts:
		var piece := add_piece(PILLAR, Vector3.BACK * 5)
		var heard := []
		piece.retiring.connect(act.bind(piece), CONNECT_ONE_SHOT)
		piece.retiring.connect(func(): heard.append("retiring"))
		world.clear_pieces()
		await ticks(3)
		check_eq([heard, is_instance_valid(piece)], [["retiring"], false], str(acts.find(act)))
		world.clear_pieces()
	check_conserved(2700 + 5 * 320)


func test_each_piece_may_be_freed_pooled_or_moved_as_it_spawns():
	var heap := add_node(Node3D.new())
	for act: Callable in [
		func(piece): piece.free(),
		func(piece): piece.return_to_pool(),
		func(piece): piece.reparent(heap),
	]:
		var wall := add_wall()
		world.piece_spawned.connect(act)
		var result := add_caller({"radius": 1.0}).explode_at(WALL_CENTER)
		await result.completed
		world.piece_spawned.disconnect(act)
		check_eq(result.fragments, heap.get_children())
		check_eq(world.get_stats().pieces, heap.get_child_count())
		check_conserved(2700)
		wall.free()
	check(heap.get_child_count() > 5)


func test_a_handler_may_free_the_viewport_of_a_hit():
	for signal_name in ["destruction_started", "objects_detected"]:
		var viewport := add_node(SubViewport.new(), {"own_world_3d": true})
		add_wall({}, viewport)
		var caller := add_caller({}, viewport)
		var leave := func(_argument):
			caller.reparent(self)
			viewport.free()
		caller.connect(signal_name, leave)
		await ticks(2)
		expect_error("has freed its viewport")
		await caller.explode_at(WALL_CENTER).completed


func test_a_detached_member_may_ragdoll_or_free_its_group():
	for method in ["ragdoll", "queue_free"]:
		var group := add_node(VoxelGroup.new())
		var mast := add_body(block(PILLAR), {}, group)
		var flag = add_block(Vector3i(2, 2, 2), Vector3(0, 2, 0), {}, group)
		group.member_detached.connect(Callable(group, method).unbind(1))
		await ticks(3)
		sever(mast)
		await ticks(3)
		if method == "ragdoll":
			check_eq(states_of([mast, flag]), [DISCONNECTED, DISCONNECTED])
			group.free()
		check_eq(world.get_bodies(), [])


func test_a_trigger_may_hit_from_a_contact_callback():
	var wall := add_wall()
	var properties := {"contact_monitor": true, "max_contacts_reported": 1, "gravity_scale": 0.0}
	var ball: RigidBody3D = configured(RigidBody3D.new(), properties)
	add_box(ball, Vector3.ONE * 0.2, WALL_CENTER + Vector3.BACK)
	ball.linear_velocity = Vector3.FORWARD * 5
	var caller := add_caller({}, ball)
	var strike := func(_body):
		caller.explode()
		world.flush()
	ball.body_entered.connect(strike, CONNECT_ONE_SHOT)
	await ticks(30)
	check(wall.get_voxel_count() < 2700 and world.get_stats().pieces > 0)
	check_conserved(2700)


func test_an_impulse_pushes_the_games_bodies_on_the_masks_layers():
	var crates := [1, 2].map(
		func(layer): return configured(RigidBody3D.new(), {"collision_layer": layer, "mass": 10})
	)
	add_box(crates[0], Vector3.ONE * 0.2, Vector3.RIGHT * 0.3)
	add_box(crates[1], Vector3.ONE * 0.2, Vector3.LEFT * 0.3)
	await ticks(2)
	add_caller({"impulse": 50.0, "collision_mask": 1}).explode()
	await ticks(3)
	check_near(crates[0].linear_velocity.x, 5.0, 0.1)
	check_near(crates[1].linear_velocity.x, 0.0, 0.001)


func test_the_world_tells_of_each_hit_and_of_the_games_own_bodies_alone():
	var heard := []
	world.hit_completed.connect(func(result): heard.append(result.request.damage_kind))
	world.body_destroyed.connect(heard.append)
	var drum := add_body(block(PILLAR), {"explosion_radius": 0.3})
	destroy(add_piece(PILLAR, Vector3.RIGHT * 9))
	var caller := add_caller({"radius": 3.0, "damage_kind": DestructionRequest.DAMAGE_MELEE})
	caller.explode()
	caller.free()
	world.clear_pieces()
	await ticks(5)
	var kinds := [DestructionRequest.DAMAGE_GENERIC, drum, DestructionRequest.DAMAGE_MELEE]
	check_eq(heard, kinds + [DestructionRequest.DAMAGE_BLAST])
	check_eq([DestructionRequest.SHAPE_BOX, DestructionRequest2D.SHAPE_CAPSULE], [1, 2])
