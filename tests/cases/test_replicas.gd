extends "res://game_of_peers.gd"


func accept_all() -> void:
	replicator_of(server).accept_request = func(_peer, _request): return true


func check_in_step(client: Level, what := "") -> void:
	server.world.enabled = false
	await ticks(12)
	check_same_state(client, server, what)
	server.world.enabled = true


func test_a_client_sees_holes_pieces_and_signals() -> void:
	host()
	var client := await join()
	var heard := []
	client.wall.hit.connect(func(request): heard.append(["hit", request.radius, request.user_data]))
	client.wall.fragments_created.connect(func(_pieces): heard.append("fragments"))
	client.roof.state_changed.connect(func(state): heard.append(state))
	client.drum.destroyed.connect(func(): heard.append("destroyed"))
	var request := server.caller.build_request()
	request.transform.origin = Vector3(4, 2, -2.7)
	request.user_data = {"shooter": 5}
	server.world.apply(request)
	await ticks(10)
	check_eq(heard, [["hit", 0.5, {"shooter": 5}], "fragments"])
	server.drum.apply_damage(INF)
	server.fell_tower()
	await ticks(200)
	check(DestructibleVoxel.STATE_DISCONNECTED in heard and "destroyed" in heard, str(heard))
	check(collider_on(client, Vector3(4, 2.2, 0), Vector3(4, 2.2, -5)) != client.wall)
	check(client.world.get_stats().chips > 0 or client.world.get_stats().puffs > 0)
	await check_in_step(client)


func test_a_second_replicator_of_a_world_is_idle_and_says_so() -> void:
	host()
	var client := await join()
	var second := DestructionReplicator.new()
	expect_error("has another DestructionReplicator")
	replicator_of(server).add_sibling(second)
	server.fell_tower()
	await ticks(40)
	second.free()
	server.drum.apply_damage(INF)
	await ticks(100)
	await check_in_step(client)


func test_a_piece_moves_smoothly_and_rests_where_the_servers_does() -> void:
	host()
	var client := await join()
	server.crate.position.y = 20.0
	await ticks(30)
	var last := client.crate.position.y
	for tick in 40:
		await ticks(1)
		var step := last - client.crate.position.y
		check(step > 0.0 and step < 0.3, "a step of %s m" % step)
		last = client.crate.position.y
	await ticks(600)
	check_same_places(client, server, 0.02)


func test_a_prop_that_is_destroyed_in_flight_ends_where_the_servers_does() -> void:
	host()
	var client := await join()
	server.crate.position.y = 20.0
	await ticks(40)
	server.crate.fracture(null)
	await ticks(60)
	check_near(client.crate.position, server.crate.position, 0.02)


func test_a_client_asks_and_the_authority_decides() -> void:
	host()
	var client := await join()
	var result := client.hit(Vector3(0, 2, -2.7))
	await result.completed
	check("no `accept_request`" in result.error, result.error)
	var asked := []
	replicator_of(server).accept_request = func(peer, request):
		asked.append(peer)
		request.radius = 0.3
		return request.transform.origin.x > 0.0
	result = client.hit(Vector3(-2, 2, -2.7))
	await result.completed
	check_eq([result.removed_voxels, server.wall.get_voxel_count()], [0, 28800])
	var damaged := []
	client.caller.object_damaged.connect(func(body, _request): damaged.append(body))
	result = client.hit(Vector3(2, 2, -2.7))
	check_eq(client.wall.get_voxel_count(), 28800, "not before the answer")
	await result.completed
	check_eq([result.error, result.targets, damaged], ["", [client.wall], [client.wall]])
	check_eq(result.removed_voxels, 28800 - server.wall.get_voxel_count())
	check(result.removed_voxels < 200 and result.fragments, "as the authority has changed it")
	check_eq(asked, [client.multiplayer.get_unique_id(), client.multiplayer.get_unique_id()])


func test_requests_have_limits_and_all_else_is_the_authoritys() -> void:
	host()
	var client := await join()
	accept_all()
	replicator_of(server).max_requests_per_second = 3.0
	var results := [client.hit(Vector3.ZERO, 6.0)]
	results += range(5).map(func(i): return client.hit(Vector3(i, 3, -2.7), 0.1))
	await ticks(20)
	check("limit of 5 m" in results[0].error and "limit of 3 requests" in results[5].error)
	check_eq(results.filter(func(it): return it.is_completed() and not it.error).size(), 3)
	var changes := [
		func(): client.wall.set_voxel(Vector3i.ZERO, 0),
		func(): client.wall.fracture(null),
		func(): client.wall.apply_damage(500.0),
		func(): client.roof.ignite(Vector3(0, 5.3, 1)),
		func(): client.wall.restore(),
		func(): client.world.dig(Vector3.ZERO, 1.0, 1.0),
		func(): client.world.load_state(client.world.save_state()),
	]
	for change in changes:
		expect_error("only the multiplayer authority")
		change.call()
	await check_in_step(client)


func test_a_late_joiner_gets_the_wreck() -> void:
	host()
	await ticks(2)
	server.fell_tower()
	server.crate.free()
	server.roof.ignite(Vector3(0, 5.3, 1))
	await ticks(30)
	var client := connect_client()
	for count in 30:
		server.hit_somewhere()
		await ticks(2)
	while not replicator_of(client).is_synchronized():
		await ticks(1)
	await check_in_step(client)
	check_eq(client.crate.get_voxel_count(), 0)


func test_a_client_that_differs_is_repaired() -> void:
	host()
	var client := await join()
	var replicator := replicator_of(client)
	expect_error("checksum")
	replicator._to_replica(PackedByteArray([1, 2, 3, 4, 5, 6]))
	check(not replicator.is_synchronized())
	server.hit(Vector3(0, 2, -2.7))
	await replicator.repaired
	await check_in_step(client)


func test_bodies_that_come_and_go_during_play() -> void:
	host()
	var client := await join()
	var small := server.add_block("Small", Vector3i(5, 5, 5), Vector3(8, 0, 8))
	await ticks(10)
	check_eq(body_with_id(client, small.get_id()).get_voxel_count(), 125, "a stand-in")
	small.set_voxel(Vector3i(4, 4, 4), 0)
	var own := client.add_block("Small", Vector3i(5, 5, 5), Vector3(8, 0, 8))
	await ticks(10)
	check_eq([body_with_id(client, small.get_id()), own.get_voxel_count()], [own, 124])
	server.add_block("Large", Vector3i(64, 64, 64), Vector3(20, 0, 0))
	server.hit(Vector3(20, 3, 3))
	await ticks(30)
	var large := client.add_block("Large", Vector3i(64, 64, 64), Vector3(20, 0, 0))
	var local := client.add_block("Local", Vector3i(5, 5, 5), Vector3(-20, 0, 0))
	small.free()
	await check_in_step(client)
	check(large.get_voxel_count() < 64 ** 3, "the stream has waited for its node")
	check_eq([own.get_voxel_count(), local.get_voxel_count()], [0, 125])
	check_eq(collider_on(client, Vector3(8.2, 2, 8.2), Vector3(8.2, 0.1, 8.2)), null)


func test_a_load_and_a_restore_on_the_authority_reach_clients() -> void:
	host()
	var client := await join()
	var whole := server.world.save_state()
	server.fell_tower()
	server.hit(Vector3(0, 2, -2.7))
	await ticks(30)
	server.wall.restore()
	await check_in_step(client)
	check_eq(client.wall.get_voxel_count(), 28800)
	server.world.load_state(whole)
	await replicator_of(client).synchronized
	await check_in_step(client)
	check_near(client.roof.global_position, Vector3(-0.6, 5, 0.4), 1e-4)


func test_a_client_goes_on_alone_when_the_server_has_gone() -> void:
	host()
	var client := await join()
	server.crate.position.y = 30.0
	await ticks(30)
	server.multiplayer.multiplayer_peer.close()
	var result := client.hit(Vector3(0, 2, -2.7))
	await result.completed
	check("authority has gone" in result.error, result.error)
	await ticks(300)
	check(client.crate.position.y < 1.0)
	check(client.hit(Vector3(0, 2, -2.7)).removed_voxels > 0)
	check_eq(client.world.validate(), "")


func test_a_server_without_a_display_builds_no_meshes() -> void:
	if DisplayServer.get_name() != "headless":
		return skip("there is a display")
	host()
	var client := await join()
	var before: int = server.world.get_stats().triangles
	server.add_block("Late", Vector3i(5, 5, 5), Vector3(8, 0, 8))
	var result := server.hit(Vector3(0, 2, -2.7))
	await ticks(10)
	var stats := server.world.get_stats()
	check(result.fragments and stats.triangles <= before and stats.chips + stats.puffs == 0)
	check(client.world.get_stats().triangles > before + 100)
	check(collider_on(server, Vector3(8.2, 2, 8.2), Vector3(8.2, 0.1, 8.2)) != null)


func test_a_bad_packet_from_a_client_is_named_once() -> void:
	host()
	var client := await join()
	accept_all()
	expect_error("a packet of peer")
	for packet in [PackedByteArray([1, 0]), var_to_bytes_with_objects(Resource.new()), "text"]:
		replicator_of(client).rpc_id(1, "_to_authority", packet)
	await check_in_step(client)
	check_eq(server.wall.get_voxel_count(), 28800)


func test_a_light_piece_tells_a_client_of_its_landing() -> void:
	host()
	var client := await join()
	var piece := server.world.take_piece(block(Vector3i.ONE * 2))
	piece.position = Vector3(8, 3, 8)
	server.add_child(piece)
	await ticks(10)
	var heard := [[], []]
	piece.impacted.connect(func(at, speed): heard[0].append([at, speed]))
	body_with_id(client, piece.get_id()).impacted.connect(
		func(at, speed): heard[1].append([at, speed])
	)
	await ticks(120)
	check(heard[0] and heard[0] == heard[1], str(heard))


func test_a_clients_navigation_follows_holes_and_rubble() -> void:
	host()
	var client := await join()
	var region := NavigationRegion3D.new()
	region.navigation_mesh = configured(
		NavigationMesh.new(),
		{
			"filter_baking_aabb": AABB(Vector3(-8, -1, -8), Vector3(16, 8, 16)),
			"geometry_parsed_geometry_type": NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		}
	)
	client.add_child(region)
	client.get_child(2).reparent(region)
	var navigation := DestructionNavigation.new()
	region.add_child(navigation)
	var is_open := func():
		navigation.flush()
		var mesh := region.navigation_mesh
		var corners := func(index):
			return Array(mesh.get_polygon(index)).map(func(it): return mesh.vertices[it])
		var covers := func(points):
			return (
				points[0].y < 1
				and Geometry2D.is_point_in_polygon(
					Vector2(3.01, -2.7), points.map(func(it): return Vector2(it.x, it.z))
				)
			)
		return range(mesh.get_polygon_count()).map(corners).any(covers)
	check(not is_open.call(), "the wall is in the way")
	server.caller.frag_settings = frag({"pattern": FragSettings.PATTERN_NONE})
	server.hit(Vector3(3, 1, -2.7), 1.8)
	await ticks(20)
	check(is_open.call(), "the hole is a way")
	var rubble := server.world.take_piece(block(Vector3i(15, 15, 4)))
	rubble.position = Vector3(2.25, 0.1, -2.9)
	server.add_child(rubble)
	await ticks(300)
	check(not is_open.call(), "rubble blocks it")


func test_a_fault_in_every_packet_is_named_once() -> void:
	host()
	var client := await join()
	expect_error("newer than this Sunder reads")
	for count in 20:
		replicator_of(client)._to_replica_unreliably(PackedByteArray([200, 0, 0, 0, 0, 0]))
	await check_in_step(client)
