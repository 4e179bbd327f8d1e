extends "res://game_fixtures.gd"

const CRUMB := Vector3i(2, 2, 2)
const LUMP := Vector3i(5, 5, 5)
const WEIGHTLESS := {"gravity_scale": 0.0}


func add_camera() -> Camera3D:
	return add_node(Camera3D.new(), {"position": Vector3(0, 1, 10), "current": true})


func are_live(pieces: Array) -> Array:
	return pieces.map(is_instance_valid)


func add_row(count: int, height := 0.0) -> Array:
	return range(count).map(func(i): return add_piece(LUMP, Vector3(i * 0.6 - 3, height, 0)))


func test_the_pool_refills_to_its_size_in_quiet_frames():
	add_wall()
	world.pool_size = 0
	await ticks(3)
	check_eq(world.get_stats().pooled_pieces, 0)
	configured(world, {"pool_size": 20, "pool_refill": 2})
	await ticks(4)
	check_near(world.get_stats().pooled_pieces, 7, 1)
	await ticks(20)
	check_eq(world.get_stats().pooled_pieces, 20)
	var result := cut(WALL_CENTER, 1.0, {"frag_settings": frag({"max_fragments": 6})})
	check_eq(world.get_stats().pooled_pieces, 20 - result.fragments.size())


func test_a_piece_returns_to_the_pool_from_a_physics_callback():
	add_floor()
	var piece := add_piece(CRUMB, Vector3.UP, {"contact_monitor": true, "max_contacts_reported": 1})
	piece.body_entered.connect(piece.return_to_pool.unbind(1))
	await ticks(60)
	check(not piece.is_inside_tree())
	check_eq(world.get_stats().pieces, 0)


func test_caps_retire_the_smallest_first_then_the_oldest():
	for cap in ["max_pieces", "max_awake_pieces"]:
		var pieces := []
		for size in [LUMP, LUMP, CRUMB, LUMP]:
			pieces.append(add_piece(size, Vector3.RIGHT * pieces.size(), WEIGHTLESS))
		world.set(cap, 3)
		await ticks(3)
		check_eq(are_live(pieces), [true, true, false, true], cap)
		world.set(cap, 2)
		await ticks(3)
		check_eq(are_live(pieces), [false, true, false, true], cap)
		world.set(cap, 100)
		world.clear_pieces()


func test_a_large_island_never_vanishes_in_view():
	var camera := add_camera()
	world.max_pieces = 0
	var island := add_piece(PILLAR, Vector3.ZERO, WEIGHTLESS)
	var top := sever(add_block(PILLAR, Vector3.RIGHT, WEIGHTLESS)).islands
	await ticks(10)
	check_eq(are_live([island] + top), [true, true])
	camera.rotate_y(PI)
	await ticks(3)
	check(not is_instance_valid(island))


func test_small_debris_lasts_25_seconds_and_islands_stay():
	add_floor()
	var pieces := [add_piece(Vector3i(3, 3, 3), Vector3.ZERO), add_piece(LUMP, Vector3.RIGHT)]
	await ticks(24 * 60)
	check_eq(are_live(pieces), [true, true])
	await ticks(3 * 60)
	check_eq(are_live(pieces), [false, true])
	world.island_lifetime = 10
	await ticks(2 * 60)
	check_eq(are_live(pieces), [false, false])
	check_valid()


func test_each_way_of_removal():
	add_floor()
	var camera := add_camera()
	configured(world, {"debris_lifetime": 0.5, "sink_duration": 1.0})
	for removal in 4:
		world.removal = removal
		var piece := add_piece(CRUMB, Vector3.ZERO)
		var heard := []
		piece.retiring.connect(func(): heard.append(removal))
		await ticks(60)
		var mesh: MeshInstance3D = piece.get_child(0, true)
		var drawn := mesh.global_transform * mesh.get_aabb()
		var is_sinking := removal == DestructionWorld.REMOVAL_SINK
		var is_shrinking := removal == DestructionWorld.REMOVAL_SHRINK
		check_near(drawn.get_center().y, 0.0 if is_sinking else 0.1, 0.03, str(removal))
		check_near(drawn.size.y, 0.1 if is_shrinking else 0.2, 0.02, str(removal))
		await ticks(60)
		check_eq(is_instance_valid(piece), not is_sinking and not is_shrinking, str(removal))
		camera.rotate_y(PI)
		await ticks(5)
		check_eq(heard, [] if removal == DestructionWorld.REMOVAL_STAY else [removal])
		camera.rotate_y(PI)
		world.clear_pieces()


func test_rubble_freezes_after_two_seconds_and_merges():
	add_floor()
	var pieces := add_row(10)
	await ticks(100)
	check(not pieces.any(func(piece): return piece.freeze))
	await ticks(100)
	check(pieces.all(func(piece): return piece.freeze))
	await merged()
	var stats := world.get_stats()
	check_eq([stats.meshes, stats.pieces, stats.awake_pieces], [1, 10, 0])
	cut(pieces[0].global_position, 0.2, {"impulse": 900.0, "direction": Vector3.UP})
	await ticks(10)
	check(pieces[0].position.y > 0.2 and pieces[9].freeze)
	check(pieces[0].get_child(0, true).visible)
	check_valid()


## A worker merges, so this takes time by the wall clock.
func merged() -> void:
	for tick in 600:
		if world.get_stats().meshes > 1:
			OS.delay_msec(1)
			await ticks(1)


func test_rubble_neither_freezes_nor_merges_when_that_is_off():
	add_floor()
	configured(world, {"settle_rubble": false, "merge_rubble": false})
	var pieces := add_row(3)
	await ticks(200)
	check(not pieces[0].freeze)
	world.settle_rubble = true
	await ticks(200)
	check(pieces[0].freeze, "pieces that already sleep freeze too")
	check_eq(world.get_stats().meshes, 3)
	world.merge_rubble = true
	await merged()
	check_eq(world.get_stats().meshes, 1)
	world.settle_rubble = false
	await ticks(2)
	check_eq([pieces[0].freeze, world.get_stats().meshes], [false, 3])


func test_rubble_comes_loose_when_it_loses_its_ground():
	var slab := func(): return add_block(Vector3i(20, 2, 20), Vector3(-1, -0.2, -1), FIXED)
	var ways := {
		"freed floor": [add_floor, func(ground): ground.free()],
		"moved floor": [add_floor, func(ground): ground.position.y -= 9],
		"cut slab": [slab, destroy],
		"freed slab": [slab, func(ground): ground.free()],
		"moved slab": [slab, func(ground): ground.position.y -= 9],
		"freed piece": [add_floor, func(_ground): world.get_bodies()[0].free()],
	}
	for way in ways:
		var ground: Node = ways[way][0].call()
		add_piece(LUMP, Vector3.ZERO)
		var upper := add_piece(LUMP, Vector3(0, 0.5, 0))
		await ticks(240)
		check(upper.freeze, way)
		ways[way][1].call(ground)
		await ticks(30)
		check(upper.position.y < 0.2, way)
		world.clear_pieces()
		if is_instance_valid(ground):
			ground.free()


func test_rubble_on_a_lift_rides_along():
	var group := add_node(VoxelGroup.new())
	add_block(Vector3i(20, 2, 20), Vector3(-1, -0.2, -1), {}, group)
	var piece := add_piece(LUMP, Vector3.ZERO)
	await ticks(240)
	add_ticker(func(delta): group.position.y -= delta, true)
	await ticks(60)
	check_near(piece.position.y, -1.0, 0.06)


func test_what_leaves_the_level_is_retired_but_the_users_node_is_kept():
	var crate = add_block(LUMP, Vector3.RIGHT, LOOSE)
	var piece := add_piece(LUMP, Vector3.ZERO)
	await ticks(300)
	check_eq(are_live([crate, piece]), [true, false])
	check_conserved(250)


func test_quality_scales_fragments_and_budgets():
	for quality in 4:
		configured(world, {"quality": quality, "max_pieces": 2500})
		var wall := add_wall()
		var settings := frag({"min_size": 0.05, "dust_share": 0.0})
		var result := cut(WALL_CENTER, 1.4, {"frag_settings": settings})
		check_eq(result.fragments.size(), [10, 15, 20, 30][quality])
		world.max_pieces = 8
		await ticks(3)
		check_eq(world.get_stats().pieces, [4, 6, 8, 16][quality])
		world.clear_pieces()
		wall.free()


func test_debris_layers_are_for_small_pieces_only():
	configured(world, {"debris_layer": 8, "debris_mask": 16})
	var pillar := add_body(block(Vector3i(3, 20, 3)))
	var small := sever(pillar, 16).islands[0]
	var large := sever(pillar).islands[0]
	check_eq([small.collision_layer, small.collision_mask], [8, 16])
	check_eq([large.collision_layer, large.collision_mask], [1, 1])
