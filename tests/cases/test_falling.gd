extends "res://fixtures.gd"

const PILLAR := Vector3i(4, 40, 4)
const SLOT := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(1, 0.4, 1)}


func gate() -> DestructibleModel:
	var post := Vector3i(4, 20, 4)
	var beam := [Vector3i(0, 20, 0), Vector3i(20, 4, 4)]
	return model_of([[Vector3i.ZERO, post], [Vector3i(16, 0, 0), post], beam])


func test_a_cut_pillar_drops_its_top_as_one_body():
	add_floor()
	var pillar := add_body(block(PILLAR))
	var result := cut(Vector3(0.2, 1.2, 0.2), 0, SLOT)
	check_eq(result.islands.size(), 1)
	var top := result.islands[0]
	check_eq(top.get_voxel_count(), 4 * 26 * 4)
	check_near(top.mass, 416 * CONCRETE_VOXEL_MASS, 0.01)
	check_near(top.global_transform * top.center_of_mass, Vector3(0.2, 2.7, 0.2), 0.001)
	check_near(top.inertia, Vector3(6.92, 0.32, 6.92) * top.mass / 12, 0.01)
	check_eq(top.get_state(), DestructibleVoxel.STATE_DISCONNECTED)
	check_eq(pillar.get_state(), DestructibleVoxel.STATE_ANCHORED)
	check_eq(top.get_lineage_id(), pillar.get_id())
	check(top.is_in_group("sunder_pieces") and top.get_parent() == self and top.top_level)
	await ticks(60)
	check_near(top.cell_to_world(Vector3i(0, 14, 0)).y, 1.05, 0.04, "it lies on the stump")
	check_valid()


func test_a_beam_stands_on_one_pillar_and_falls_with_none():
	add_floor()
	var body := add_body(gate())
	check_eq(cut(Vector3(0.2, 1.6, 0.2), 0, SLOT).islands, [])
	await ticks(30)
	check_eq(world.get_bodies(), [body])
	var islands := cut(Vector3(1.8, 1.6, 0.2), 0, SLOT).islands
	check_eq(islands.size(), 1)
	check_eq(islands[0].get_voxel_count(), 20 * 4 * 4 + 2 * 2 * 4 * 4)
	var height := islands[0].position.y
	await ticks(40)
	check_near(height - islands[0].position.y, 0.4, 0.05)


func test_each_support_mode():
	var standing_after_a_cut := {
		DestructibleVoxel.SUPPORT_AUTO: 10,
		DestructibleVoxel.SUPPORT_BOTTOM: 10,
		DestructibleVoxel.SUPPORT_DEEP: 36,
		DestructibleVoxel.SUPPORT_FIXED: 36,
	}
	for mode in standing_after_a_cut:
		var body := add_body(block(PILLAR), {"support": mode})
		cut(Vector3(0.2, 1.2, 0.2), 0, SLOT)
		check_eq(body.get_voxel_count(), 16 * standing_after_a_cut[mode], "mode %d" % mode)
		check_eq(body.get_state(), DestructibleVoxel.STATE_ANCHORED)
		world.clear_pieces()
		body.free()
	for mode in [DestructibleVoxel.SUPPORT_NEIGHBORS, DestructibleVoxel.SUPPORT_NONE]:
		var body := add_body(block(PILLAR), {"support": mode})
		check_eq(body.get_state(), DestructibleVoxel.STATE_DISCONNECTED)
		await ticks(20)
		check(body.position.y < -0.2)
		body.free()


func test_deep_support_drops_a_loose_crust():
	var ground := add_body(block(Vector3i(4, 20, 4)), {"support": DestructibleVoxel.SUPPORT_DEEP})
	var under_crust := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(1, 0.2, 1)}
	check_eq(voxels_in(cut(Vector3(0.2, 1.6, 0.2), 0, under_crust).islands), 3 * 16)
	check_eq(ground.get_voxel_count(), 15 * 16)


func test_auto_support_finds_what_touches_static_colliders():
	world.stress_enabled = false
	var ceilings: Array[Callable] = [
		func(): return add_box(StaticBody3D.new(), Vector3(4, 1, 4), Vector3(0, 4.5, 0)),
		func():
			var ceiling := CSGBox3D.new()
			configured(ceiling, {"size": Vector3(4, 1, 4), "use_collision": true})
			ceiling.position.y = 4.5
			add_child(ceiling)
			return ceiling,
	]
	for make_ceiling in ceilings:
		var body := add_body(block(PILLAR))
		var ceiling: Node = make_ceiling.call()
		await ticks(3)
		cut(Vector3(0.2, 1.2, 0.2), 0, SLOT)
		check_eq(body.get_voxel_count(), 26 * 16, "it hangs from " + ceiling.get_class())
		world.clear_pieces()
		body.free()
		ceiling.free()


func test_a_body_that_loses_its_anchors_falls_as_itself():
	var pillar := add_body(block(PILLAR))
	var states := []
	pillar.state_changed.connect(states.append)
	var result := cut(Vector3(0.2, 0.1, 0.2), 0, SLOT)
	check_eq(result.islands, [])
	check_eq(states, [DestructibleVoxel.STATE_DISCONNECTED])
	check_near(pillar.mass, 37 * 16 * CONCRETE_VOXEL_MASS, 0.01)
	await ticks(20)
	check(pillar.position.y < -0.3)


func test_a_moving_piece_breaks_again_and_passes_on_its_velocity():
	var loose := {"support": DestructibleVoxel.SUPPORT_NONE, "gravity_scale": 0.0}
	var rod := add_body(block(PILLAR), loose)
	rod.linear_velocity = Vector3(3, 0, 0)
	rod.angular_velocity = Vector3(0, 0, 1)
	var piece := cut(Vector3(0.2, 1.2, 0.2), 0, SLOT).islands[0]
	check_eq([rod.get_voxel_count(), piece.get_voxel_count()], [26 * 16, 10 * 16])
	check_near(piece.linear_velocity, Vector3(4.5, 0, 0), 0.001)
	check_near(rod.linear_velocity, Vector3(2.3, 0, 0), 0.001)
	await ticks(10)
	var crumbs := cut(piece.cell_to_world(Vector3i(2, 5, 2)), 0.4)
	check_eq(crumbs.targets, [piece])
	check(crumbs.islands.size() >= 1)
	check_valid()


func test_a_scaled_pillar_keeps_its_size_as_it_falls():
	add_floor()
	var parent: Node3D = configured(Node3D.new(), {"scale": Vector3.ONE * 2})
	add_child(parent)
	var pillar := add_body(block(Vector3i(8, 12, 8)), {}, parent)
	var slot := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(4, 0.4, 4)}
	var top := cut(Vector3(0.8, 1.0, 0.8), 0, slot).islands[0]
	cut(Vector3(0.8, 0.2, 0.8), 0, slot)
	await ticks(90)
	for body in [pillar, top]:
		var step: Vector3 = body.cell_to_world(Vector3i.RIGHT) - body.cell_to_world(Vector3i.ZERO)
		check_near(step.length(), 0.2, 0.001)
	check_near(physics_ray(Vector3(0.8, 9, 0.8), Vector3(0.8, 0, 0.8)).position.y, 1.6, 0.06)


func test_an_emptied_body_stays_and_is_destroyed_once():
	var wall := add_body(block(Vector3i(10, 10, 2)))
	var heard := []
	wall.destroyed.connect(heard.append.bind("body"))
	world.body_destroyed.connect(heard.append)
	cut(Vector3(0.5, 1, 0.1), 0.4)
	check_near(wall.get_health(), 0.74, 0.02)
	cut(Vector3(0.5, 0.5, 0.1), 3)
	cut(Vector3(0.5, 0.5, 0.1), 3)
	await ticks(5)
	check_eq(heard, ["body", wall])
	check(wall.is_destroyed() and wall.is_inside_tree() and wall.position == Vector3.ZERO)
	check_eq(world.get_stats().shapes, 0)


func test_the_caps_hold():
	world.stress_enabled = false
	add_floor()
	add_body(block(Vector3i(120, 30, 4)), {"support": DestructibleVoxel.SUPPORT_FIXED})
	configured(world, {"max_awake_pieces": 15, "max_pieces": 25, "max_chips": 100})
	var caller := add_caller({"radius": 0.7})
	for step in 8:
		caller.explode_at(Vector3(0.8 + step * 1.5, 1.5, 0.2))
		for tick in 60 if step % 2 else 240:
			await ticks(1)
			var stats := world.get_stats()
			check(
				stats.awake_pieces <= 15 and stats.pieces <= 25 and stats.chips <= 100, str(stats)
			)
	var last := world.get_stats()
	check(last.pieces > 15, "resting pieces do not count as awake")
	check_eq(last.voxels + last.dust_voxels + last.retired_voxels, 120 * 30 * 4)
	check_eq(get_tree().get_node_count_in_group("sunder_pieces"), last.pieces)


func test_fragments_land_over_several_frames_within_the_budget():
	# Collisions of the fragments would be pending work of their own.
	var ghostly := {"support": DestructibleVoxel.SUPPORT_FIXED, "collision_mask": 0}
	add_body(block(Vector3i(60, 60, 10)), ghostly)
	configured(world, {"max_pieces_per_frame": 10, "stress_enabled": false})
	var caller := add_caller({"radius": 2.0, "frag_settings": frag({"max_fragments": 60})})
	var batches := []
	caller.fragment_batch_created.connect(func(pieces, _progress): batches.append(pieces.size()))
	var result := caller.explode_at(Vector3(3, 3, 0.5))
	check(world.get_stats().pending_jobs > 0)
	await result.completed
	check(batches.size() >= 5 and batches.max() <= 10, str(batches))
	check_eq(batches.reduce(func(a, b): return a + b), result.fragments.size())
	check_eq(world.get_stats().pending_jobs, 0)
