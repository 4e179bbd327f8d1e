extends "res://navigation_fixtures.gd"

const HALF_A_SECOND := 30


func add_agent(place: Vector3, target: Vector3) -> NavigationAgent3D:
	var walker := Node3D.new()
	var agent := NavigationAgent3D.new()
	walker.add_child(agent)
	walker.position = place + Vector3.UP * 0.5
	add_child(walker)
	agent.target_position = target + Vector3.UP * 0.5
	return agent


## Walks at 6 m/s until the agent stops, and returns the bounds of its track.
func walk(agent: NavigationAgent3D) -> AABB:
	var walker: Node3D = agent.get_parent()
	var track := AABB(walker.position, Vector3.ZERO)
	for tick in 600:
		walker.position = walker.position.move_toward(agent.get_next_path_position(), 0.1)
		track = track.expand(walker.position)
		if agent.is_navigation_finished():
			break
		await ticks(1)
	return track


func widest(agent: NavigationAgent3D) -> float:
	agent.get_next_path_position()
	var points := Array(agent.get_current_navigation_path())
	return points.reduce(func(most, point): return maxf(most, absf(point.z)), 0.0)


func test_an_agent_walks_through_the_hole_within_half_a_second() -> void:
	add_level()
	add_wall({})
	await baked()
	var first := add_agent(WEST, EAST)
	check((await walk(first)).size.z > 7.5 and first.is_target_reached(), "around the wall")
	var agent := add_agent(WEST, EAST)
	check(widest(agent) > 8)
	world.blast(Vector3(0, 1.2, 0), 2.0, INF)
	var taken := await ticks_until(func(): return widest(agent) < 1.5, HALF_A_SECOND)
	check(taken >= 0, "its path leads through the hole")
	check((await walk(agent)).size.z < 1.5 and agent.is_target_reached(), "and so does its walk")
	world.clear_pieces()
	var rubble := world.take_piece(block(Vector3i(10, 15, 50)))
	rubble.position = Vector3(0.25, 0, -2.5)
	add_child(rubble)
	await ticks(180)
	await baked()
	check(way() > 16, "until large rubble has come to rest at the hole")
	navigation.min_rubble_size = 6
	await baked()
	check(way() < 10, "unless those do not count")


func test_the_way_follows_a_loaded_save() -> void:
	add_level()
	add_wall()
	await baked()
	var whole := world.save_state()
	cut(Vector3(0, 1.2, 0), 2.0)
	var holed := world.save_state()
	for state in [[whole, false], [holed, true], [whole, false]]:
		world.load_state(state[0])
		await baked()
		check_eq(way() < 10, state[1])


func test_an_agent_no_longer_crosses_a_fallen_bridge() -> void:
	add_region()
	for x in [-6, 6]:
		add_scenery(Vector3(6, 6, 8), Vector3(x, -3, 0))
	add_scenery(Vector3(6, 1, 8), Vector3(0, -6.5, 0))
	add_body(block(Vector3i(60, 4, 30)), {"position": Vector3(-3, -0.4, -1.5)})
	await baked()
	var first := add_agent(WEST, EAST)
	await walk(first)
	check(first.is_target_reached(), "over the bridge")
	for x in [-2.6, 2.6]:
		cut(Vector3(x, 0, 0), 1, {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.6, 2, 4)})
	var is_gone := func(): return way() == INF and not is_walkable(Vector3.ZERO)
	check(await ticks_until(is_gone, HALF_A_SECOND) >= 0, "the span has gone too")
	var agent := add_agent(WEST, EAST)
	check((await walk(agent)).end.x < -3 and not agent.is_target_reached(), "it stays on its bank")


func test_only_the_changed_tiles_are_baked() -> void:
	add_level(62)
	add_wall().position.x = 3.8
	await baked()
	check_eq(navigation.get_stats().tiles, 64)
	var before: int = navigation.get_stats().baked_tiles
	await ticks(30)
	navigation.flush()
	check_eq(navigation.get_stats().baked_tiles, before, "none while nothing happens")
	cut(Vector3(4, 1, 4), 1, DOOR)
	navigation.flush()
	check_eq(navigation.get_stats().baked_tiles, before + 1, "in the middle of a tile")
	cut(Vector3(4, 1, 0), 1, DOOR)
	navigation.flush()
	check_eq(navigation.get_stats().baked_tiles, before + 3, "on a seam")
	add_scenery(Vector3.ONE * 2, Vector3(-12, 1, -12))
	navigation.rebake()
	await baked()
	check_eq(navigation.get_stats().baked_tiles, before + 4, "new scenery")
	check(not is_walkable(Vector3(-12, 0, -10.9)))


func test_paths_cross_seams_with_any_cells_and_in_a_turned_region() -> void:
	for cell in [0.25, 0.3]:
		add_level(
			40, {"cell_size": cell, "agent_radius": 0.4, "agent_height": 1.8}, {"tile_size": 5}
		)
		region.use_edge_connections = false
		region.transform = Transform3D(Basis(Vector3.UP, 0.4), Vector3(1.3, 0, 0.7))
		await baked()
		for turn in 12:
			var end := Vector3(17, 0, 0).rotated(Vector3.UP, turn * 0.27)
			check_near(way(-end, end), 34, 0.01, "turn %d" % turn)
		region.free()


## Each seam must join what a bake in one tile joins.
func test_seams_over_rough_ground_join_what_one_tile_does() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.012
	noise.fractal_octaves = 2
	var model := DestructibleModel.from_heightmap(noise.get_image(160, 160), 16)
	model.pivot = Vector3.ZERO
	add_body(model, FIXED.merged({"voxel_size": 0.2, "position": Vector3(0.1, 0, 0.1)}))
	var random := RandomNumberGenerator.new()
	random.seed = 3
	for pillar in 25:
		var place := Vector3(random.randf() * 32, 0, random.randf() * 32)
		var pose := {"position": place, "rotation": Vector3(0, random.randf() * 3, 0)}
		add_body(block(Vector3i(20, 70, 5)), FIXED.merged(pose))
	add_region({"agent_max_climb": 0.5}, {"tile_size": 64})
	region.use_edge_connections = false
	await baked()
	var trips := []
	for trip in 60:
		var ends := [0, 1].map(
			func(_end):
				var point := Vector3(random.randf() * 32, 1.5, random.randf() * 32)
				return NavigationServer3D.map_get_closest_point(region.get_navigation_map(), point)
		)
		trips.append(ends + [way(ends[0], ends[1])])
	trips = trips.filter(func(trip): return trip[2] < INF)
	check(trips.size() > 50)
	navigation.tile_size = 4
	await baked()
	check(navigation.get_stats().tiles >= 64)
	for trip in trips:
		check(way(trip[0], trip[1]) < trip[2] * 1.3 + 2, "%s: %s" % [trip, way(trip[0], trip[1])])


func test_floors_over_each_other_stay_apart_and_nothing_is_walkable_inside_a_block() -> void:
	add_level(40)
	add_body(block(Vector3i(200, 2, 40)), FIXED.merged({"position": Vector3(-10, 2.2, -2)}))
	add_body(block(Vector3i(64, 64, 64)), FIXED.merged({"position": Vector3(5, 0, 5)}))
	var mirrored := {"position": Vector3(-5, 0, 5), "scale": Vector3(-1, 1, 1)}
	add_body(block(Vector3i(64, 64, 64)), FIXED.merged(mirrored))
	await baked()
	var up := Vector3.UP * 2.4
	check_near(way(), 8, 0.5, "below")
	check_near(way(WEST + up, EAST + up), 8, 0.5, "above")
	check_eq(way(WEST, EAST + up), INF)
	for x in [-8, 8]:
		check(is_walkable(Vector3(x, 6.4, 8)), "the top")
		for y in 11:
			check(not is_walkable(Vector3(x, y * 0.5, 8)), "inside, at %s" % (y * 0.5))


func test_rubble_blocks_once_it_rests_and_until_it_goes() -> void:
	add_level()
	await baked()
	for settles in [true, false]:
		world.settle_rubble = settles
		var slab := world.take_piece(block(Vector3i(10, 10, 60)))
		var crumb := world.take_piece(block(Vector3i(4, 4, 4)))
		slab.position = Vector3(-0.5, 1, -3)
		crumb.position = Vector3(-8, 0.1, 0)
		add_child(slab)
		add_child(crumb)
		var before: int = navigation.get_stats().baked_tiles
		await ticks(40)
		navigation.flush()
		check_eq(navigation.get_stats().baked_tiles, before, "not while it falls")
		await ticks(200)
		check_eq(slab.freeze, settles)
		check(await ticks_until(func(): return way() > 10 and way() < 20) >= 0, "around the slab")
		check(is_walkable(crumb.position * Vector3(1, 0, 1)), "over the crumb")
		if settles:
			world.clear_pieces()
		else:
			slab.linear_velocity = Vector3(0, 15, 0)
		check(await ticks_until(func(): return way() < 9) >= 0, "straight again")


func test_bodies_that_come_move_change_and_go_are_followed() -> void:
	add_level(30, {"geometry_collision_mask": 1})
	await baked()
	var wall := add_wall()
	var steps := {
		"added": func(): pass,
		"moved away": func(): wall.position.x += 10,
		"moved back": func(): wall.position.x -= 10,
		"on another layer": func(): wall.collision_layer = 2,
		"on its layer": func(): wall.collision_layer = 1,
		"cut": func(): cut(Vector3(0, 1, 0), 1, DOOR),
		"restored": func(): wall.restore(),
		"without a collider": func(): wall.collider_mode = DestructibleVoxel.COLLIDER_NONE,
		"with one": func(): wall.collider_mode = DestructibleVoxel.COLLIDER_SMART,
		"freed": func(): wall.free(),
	}
	var is_blocked := false
	for step in steps:
		steps[step].call()
		is_blocked = not is_blocked
		var holds := func(): return way() < 30 and (way() > 16) == is_blocked
		check(await ticks_until(holds) >= 0, step)
