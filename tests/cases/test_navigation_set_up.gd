extends "res://navigation_fixtures.gd"


func test_the_mesh_gives_the_agent_and_is_left_as_it_was() -> void:
	add_level()
	var authored := region.navigation_mesh
	add_wall()
	cut(Vector3(0, 1, 0), 1, DOOR)
	await baked()
	check(way() < 9)
	authored.agent_radius = 1.5
	await baked()
	check(way() > 16 and way() < 30, "too wide for the hole")
	check_eq(region.navigation_mesh.agent_radius, 1.5)
	region.navigation_mesh.agent_radius = 0.5
	await baked()
	check(way() < 9, "changed on the new mesh")
	var bounded: NavigationMesh = authored.duplicate()
	bounded.filter_baking_aabb = AABB(Vector3(0, -2, -6), Vector3(12, 8, 12))
	bounded.filter_baking_aabb_offset = Vector3(-6, 0, 0)
	region.navigation_mesh = bounded
	await baked()
	check_eq(way(), INF, "the way around is out of bounds")
	check(is_walkable(WEST) and not is_walkable(WEST * 1.3))
	check_eq(authored.get_polygon_count(), 0)


func test_slopes_obstacles_and_groups_are_as_in_any_bake() -> void:
	var grouped := NavigationMesh.SOURCE_GEOMETRY_GROUPS_WITH_CHILDREN
	add_region({"geometry_source_geometry_mode": grouped, "cell_size": 0.5, "agent_max_climb": 1})
	var ground := add_floor()
	ground.scale = Vector3(0.2, 1, 0.2)
	var obstacle := NavigationObstacle3D.new()
	add_child(configured(obstacle, {"affect_navigation_mesh": true, "radius": 2}))
	obstacle.position.y = 1
	var sources := [ground, obstacle]
	for degrees in [35, 55]:
		sources.append(add_box(StaticBody3D.new(), Vector3(9, 0.1, 5), Vector3(0, 6, degrees - 45)))
		sources[-1].rotation_degrees.z = degrees
	for source in sources:
		source.add_to_group(region.navigation_mesh.geometry_source_group_name)
	add_scenery(Vector3.ONE * 3, WEST)
	await baked()
	check(is_walkable(WEST) and not is_walkable(Vector3.ZERO))
	check(way(Vector3(-2, 5, -10), Vector3(2, 7.8, -10)) < 6, "up the gentle slope")
	check_eq(way(Vector3(-1, 5, 10), Vector3(1, 7.8, 10)), INF, "but not the steep one")


func test_layers_costs_and_the_switch_are_the_regions() -> void:
	add_level()
	configured(region, {"navigation_layers": 4, "travel_cost": 3, "enter_cost": 2})
	await baked()
	check(way(WEST, EAST, 4) < 9 and way() == INF)
	var map := region.get_navigation_map()
	check_eq(NavigationServer3D.map_get_closest_point_owner(map, WEST), region.get_rid())
	check_eq(NavigationServer3D.region_get_travel_cost(region.get_rid()), 3)
	region.enabled = false
	check(await ticks_until(func(): return way(WEST, EAST, 4) == INF) >= 0)


func test_adding_the_node_is_the_whole_set_up_with_or_without_threads() -> void:
	add_box(StaticBody3D.new(), Vector3(30, 1, 30), Vector3(0, -0.5, 0))
	add_wall()
	for threads in [-1, 0]:
		world.worker_threads = threads
		navigation = DestructionNavigation.new()
		add_child(navigation)
		check(navigation.is_baking())
		await navigation.updated
		check(not navigation.is_baking())
		check(await ticks_until(func(): return way() > 16 and way() < 30) >= 0)
		navigation.free()
		check(await ticks_until(func(): return way() == INF) >= 0, "its region goes with it")


func test_what_becomes_breakable_is_scenery_no_more() -> void:
	add_level()
	var wall := add_scenery(Vector3(0.4, 3, 16), Vector3(0, 1.5, 0))
	var mesh := configured(BoxMesh.new(), {"size": Vector3(0.4, 3, 16)})
	wall.add_child(configured(MeshInstance3D.new(), {"mesh": mesh}))
	await baked()
	check(way() > 16)
	world.make_breakable(wall, "wall")
	await baked()
	check(way() > 16)
	cut(Vector3(0, 1, 0), 1, DOOR)
	await baked()
	check(way() < 9)


func test_a_group_is_no_obstacle_and_a_second_node_waits_its_turn() -> void:
	add_level()
	var group := VoxelGroup.new()
	add_child(group)
	add_body(block(Vector3i(10, 20, 10)), {"position": WEST - Vector3(0.5, 0, 0.5)}, group)
	var second := DestructionNavigation.new()
	region.add_child(second)
	await baked()
	check(is_walkable(WEST))
	check_eq(second.get_stats().baked_tiles, 0)
	navigation.free()
	await second.updated
	check_eq(second.get_stats().tiles, 16)


func test_the_games_own_bake_does_not_last() -> void:
	add_level()
	add_wall()
	await baked()
	region.bake_navigation_mesh(false)
	await baked()
	check(way() > 16 and way() < 30)


func test_freeing_anything_in_a_bake_is_clean() -> void:
	for victim in ["navigation", "region", "wall", "mesh", "in a handler"]:
		add_level(300 if victim in ["navigation", "region"] else 60)
		var wall := add_wall()
		await ticks(2)
		# While a busy machine holds up the frames, a whole bake may pass.
		for attempt in 20:
			if not navigation.is_baking():
				navigation.rebake()
				await ticks(2)
		check(navigation.is_baking(), victim)
		match victim:
			"navigation":
				navigation.free()
			"region":
				region.free()
			"wall":
				wall.free()
			"mesh":
				region.navigation_mesh = null
			"in a handler":
				region.navigation_mesh_changed.connect(func(): region.remove_child(navigation))
				navigation.flush()
				navigation.free()
		if is_instance_valid(navigation):
			await baked()
			check_eq(way() > 16, victim == "mesh", victim)
		await ticks(2)
		for node in [region, wall]:
			if is_instance_valid(node):
				node.free()


func test_a_region_elsewhere_may_go_first() -> void:
	add_level()
	navigation.reparent(self)
	navigation.region = region
	await ticks(2)
	check_eq(navigation.get_active_region(), region)
	region.free()
	check_eq(navigation.region, null, "a freed region reads as none")
	add_box(StaticBody3D.new(), Vector3(30, 1, 30), Vector3(0, -0.5, 0))
	await baked()
	check(way() < 9, "it has made its own")


func test_bad_settings_are_named_once_and_the_last_mesh_stays() -> void:
	add_level()
	await baked()
	expect_error("`region` is a Node3D, but must be a NavigationRegion3D")
	navigation.set("region", self)
	expect_error("`tile_size` is NaN")
	navigation.tile_size = NAN
	await ticks(20)
	navigation.tile_size = 8
	var plain := add_scenery(Vector3(9000, 1, 9000), Vector3(0, -9, 0))
	expect_error("more than 262144 tiles. Set the NavigationMesh's `filter_baking_aabb`")
	await baked()
	await ticks(20)
	check(way() < 9 and not navigation.is_baking())
	plain.free()
	add_wall()
	navigation.rebake()
	await baked()
	check(way() > 16 and way() < 30)


func test_the_map_gets_a_mesh_that_comes_while_the_region_is_at_work() -> void:
	for attempt in 6:
		add_level()
		# Each tick's mesh finds the region still at work on the one before.
		for x in attempt:
			await ticks(1)
			add_body(block(Vector3i(4, 30, 4)), FIXED.merged({"position": Vector3(x * 3, 0, 9)}))
			navigation.flush()
		await ticks(1)
		add_wall()
		navigation.flush()
		check(await ticks_until(func(): return way() > 16 and way() < INF, 600) >= 0, str(attempt))
		for child in get_children().slice(1):
			child.free()
		await ticks_until(func(): return way() == INF, 600)
