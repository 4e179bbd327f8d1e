extends "res://flat_fixtures.gd"

var _network := preload("res://loopback.gd").new()


func _exit_tree() -> void:
	_network.close(get_tree())


## In a world of its own, as each run of a game would have.
func add_level() -> Node2D:
	var viewport := SubViewport.new()
	add_child(viewport)
	var level := configured(Node2D.new(), {"name": "Level"})
	viewport.add_child(level)
	add_sprite(slab(1400, 900), {"name": "Ground", "position": Vector2(0, 200)}, level)
	add_sprite(slab(30, 200), {"name": "Tower", "position": Vector2(600, 0)}, level)
	add_caller_2d({"name": "Caller", "radius": 30}, level)
	return level


func world_of(level: Node) -> DestructionWorld2D:
	return DestructionWorld2D.of(level)


func bombard(level: Node) -> void:
	for at in [Vector2(300, 200), Vector2(610, 150), Vector2(900, 230)]:
		level.get_node("Caller").explode_at(at)
		await ticks(10)


func top_of(level: Node2D, x: float) -> float:
	var query := PhysicsRayQueryParameters2D.create(Vector2(x, 190), Vector2(x, 900))
	query.exclude = world_of(level).get_bodies().slice(2).map(func(it): return it.get_rid())
	return level.get_world_2d().direct_space_state.intersect_ray(query).position.y


func check_same(copy: Node, original: Node, tolerance: float) -> void:
	check_eq(world_of(copy).validate(), "")
	check_eq(world_of(copy).get_state_hash(), world_of(original).get_state_hash())
	var twins := world_of(copy).get_bodies()
	for body in world_of(original).get_bodies():
		var twin: DestructibleSprite = twins.pop_front()
		check_close(twin.global_position, body.global_position, tolerance, body.name)
		check(twin.texture != null)
	check_near(top_of(copy, 300), 230, 1.5, "the crater")


func test_a_save_loads_to_the_same_hash() -> void:
	var original := add_level()
	var whole := world_of(original).get_state_hash()
	var start := world_of(original).save_state()
	await bombard(original)
	var copy := add_level()
	check_eq(world_of(copy).load_state(world_of(original).save_state()), OK)
	check(world_of(copy).get_state_hash() != whole and world_of(copy).get_stats().pieces > 5)
	check_same(copy, original, 0.1)
	check_eq(world_of(original).load_state(start), OK)
	check_eq([world_of(original).get_state_hash(), top_of(original, 300)], [whole, 200.0])


func test_a_save_of_the_other_dimension_is_refused() -> void:
	var level := add_level()
	await ticks(2)
	add_body(block(Vector3i(4, 4, 4)))
	await ticks(2)
	add_body(block(Vector3i(4, 4, 4)), {"position": Vector3(5, 0, 0)})
	var before := world_of(level).get_state_hash()
	expect_error("the save is refused")
	check(world_of(level).load_state(world.save_state()) != OK)
	check_eq(world_of(level).get_state_hash(), before)


func test_a_recording_replays_to_the_same_hash() -> void:
	var original := add_level()
	world_of(original).start_recording()
	await bombard(original)
	var copy := add_level()
	check_eq(world_of(copy).replay(world_of(original).stop_recording()), OK)
	check_same(copy, original, 0.1)


func test_a_late_client_follows_and_asks() -> void:
	var server := _network.host(add_level())
	var asked := []
	server.get_node("Replicator").accept_request = func(_peer, request: DestructionRequest2D):
		asked.append(request.transform.origin)
		return true
	await bombard(server)
	var client := _network.connect_client(add_level())
	await client.get_node("Replicator").synchronized
	var result: DestructionResult2D = client.get_node("Caller").explode_at(Vector2(100, 200))
	await result.completed
	check_close(asked[0], Vector2(100, 200), 0.001)
	check_near(result.removed_voxels, PI * 450, 20)
	await ticks(400)
	world_of(server).enabled = false
	await ticks(12)
	check_same(client, server, 3.0)
