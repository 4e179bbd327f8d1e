extends "res://game_fixtures.gd"
## A body bears all that the scene tree does to any node.

## Godot logs an error if a world is freed as its viewport takes another.
var _first_world := World3D.new()


func _is_felt(body: DestructibleVoxel, point: Vector3) -> bool:
	var ray := PhysicsRayQueryParameters3D.create(
		body.to_global(point + Vector3.BACK), body.to_global(point)
	)
	return body.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") == body


func _hit(body: DestructibleVoxel, point: Vector3) -> int:
	var own := DestructionWorld.of(body)
	var removed := own.damage_at(body.to_global(point), 0.3, INF).removed_voxels
	own.flush()
	own.clear_pieces()
	return removed


## It has one hole, and takes another.
func _check_it_goes_on(wall: DestructibleVoxel, voxels: int, what := "") -> void:
	await ticks(3)
	var corner := Vector3(0.55, 0.55, 0.15)
	check_eq(
		[wall.get_voxel_count(), _is_felt(wall, WALL_CENTER), _is_felt(wall, corner)],
		[voxels, false, true],
		what
	)
	check(_hit(wall, corner) > 0, what)
	await ticks(3)
	check_eq([_is_felt(wall, corner), DestructionWorld.of(wall).validate()], [false, ""], what)


func test_a_body_is_hit_where_its_parent_has_just_put_it_among_any_number():
	var lift := add_node(Node3D.new())
	var wall := add_wall({}, add_node(Node3D.new(), {}, lift))
	for index in 100:
		add_block(Vector3i.ONE, Vector3(index, 0, 9), FIXED, add_node(Node3D.new()))
	await ticks(3)
	lift.position.x = 50
	check_eq(
		[cut(WALL_CENTER, 0.2).targets, cut(wall.to_global(WALL_CENTER), 0.2).targets], [[], [wall]]
	)
	lift.position.x = 90
	await ticks(3)
	lift.position.x = 50
	check_eq(cut(wall.global_position, 0.2).targets, [wall], "back at the place of the last hit")


func test_a_level_that_is_kept_outside_the_tree_comes_back_as_it_was():
	add_floor()
	var level := add_node(Node3D.new())
	var wall := add_wall({}, level)
	add_caller().explode_at(WALL_CENTER)
	await ticks(400)
	var before := [voxels_in(world.get_bodies()), world.get_stats().pieces]
	remove_child(level)
	await ticks(3)
	check_eq(world.get_bodies(), [])
	add_child(level)
	await ticks(3)
	check_eq([voxels_in(world.get_bodies()), world.get_stats().pieces], before)
	for body in world.get_bodies():
		check(body.get_child(0, true).is_visible_in_tree() and center_of(body).y >= 0)
	world.clear_pieces()
	await _check_it_goes_on(wall, wall.get_voxel_count())


func test_a_body_keeps_its_damage_whatever_becomes_of_its_viewport():
	var changes := {
		"a new parent": func(viewport, _wall): viewport.reparent(add_node(Node.new())),
		"another world": func(viewport, _wall): viewport.world_3d = World3D.new(),
		"a world of its own": func(viewport, _wall): viewport.own_world_3d = true,
		"the outer world": func(viewport, _wall): viewport.world_3d = null,
		"another viewport": func(_viewport, wall): wall.reparent(self),
		"its automatic world goes": func(_viewport, wall): DestructionWorld.of(wall).queue_free(),
	}
	for what in changes:
		var viewport := add_node(SubViewport.new(), {"world_3d": _first_world})
		var wall := add_wall({}, viewport)
		_hit(wall, WALL_CENTER)
		await ticks(3)
		var voxels := wall.get_voxel_count()
		changes[what].call(viewport, wall)
		await _check_it_goes_on(wall, voxels, what)
		wall.free()
		viewport.free()


func test_a_worlds_settings_follow_its_viewport_into_another_world():
	var viewport := add_node(SubViewport.new(), {"world_3d": _first_world})
	var settings := add_node(DestructionWorld.new(), {"enabled": false}, viewport)
	var wall := add_wall({}, viewport)
	await ticks(3)
	viewport.world_3d = World3D.new()
	check_eq(
		[DestructionWorld.of(wall), settings.get_bodies(), _hit(wall, WALL_CENTER)],
		[settings, [wall], 0]
	)


func test_one_half_of_a_split_screen_may_go():
	var shared := World3D.new()
	var halves := [0, 1].map(func(_half): return add_node(SubViewport.new(), {"world_3d": shared}))
	DestructionWorld.of(halves[0])
	var wall := add_wall({}, halves[1])
	await ticks(2)
	var removed := _hit(wall, WALL_CENTER)
	halves[0].free()
	await _check_it_goes_on(wall, 2700 - removed)


func test_the_automatic_world_may_be_freed_before_it_is_in_the_tree():
	var wall := add_wall({}, add_node(SubViewport.new(), {"own_world_3d": true}))
	var removed := _hit(wall, WALL_CENTER)
	DestructionWorld.of(wall).free()
	await _check_it_goes_on(wall, 2700 - removed)


func test_a_body_takes_a_script_and_loses_it_and_can_be_replaced():
	var wall := add_wall()
	var removed := _hit(wall, WALL_CENTER)
	var script: GDScript = configured(
		GDScript.new(),
		{
			"source_code":
			"extends DestructibleVoxel\nfunc _notification(_what): pass\nfunc _exit_tree(): pass"
		}
	)
	script.reload()
	wall.set_script(script)
	wall.request_ready()
	wall.reparent(add_node(Node3D.new()))
	wall.set_script(null)
	await _check_it_goes_on(wall, 2700 - removed)
	var orphans := Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT)
	var successor := Node3D.new()
	wall.highlight_cell(Vector3i.ZERO)
	wall.replace_by(successor)
	wall.free()
	check_eq([successor.get_children(true), world.get_bodies()], [[], []])
	check_eq(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT), orphans)


func test_a_level_packed_in_the_game_has_no_generated_nodes():
	var level := add_node(Node3D.new())
	add_wall({}, level).owner = level
	add_caller().explode_at(WALL_CENTER)
	await ticks(3)
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	var copy := add_node(packed.instantiate())
	check_eq([copy.get_child_count(true), copy.get_child(0).get_child_count(true)], [1, 1])
	await _check_it_goes_on(copy.get_child(0), 2700 - _hit(copy.get_child(0), WALL_CENTER))


func test_disabled_bodies_are_felt_by_nothing_and_log_nothing():
	world.stress_enabled = true
	var wall := add_wall()
	var removed := _hit(wall, WALL_CENTER)
	var shell := add_box(configured(RigidBody3D.new(), {"mass": 50.0}), Vector3.ONE, Vector3.UP * 9)
	var piece := add_piece(PILLAR, Vector3.BACK * 9)
	await ticks(3)
	for node in [wall, shell, piece]:
		node.process_mode = PROCESS_MODE_DISABLED
	await ticks(2)
	var place := piece.position
	await ticks(20)
	check(not _is_felt(wall, Vector3.ONE * 0.15) and piece.position == place)
	wall.process_mode = PROCESS_MODE_INHERIT
	await _check_it_goes_on(wall, 2700 - removed)


func test_masks_take_negative_numbers_as_godots_own_do():
	var walls := [1, 2].map(
		func(layer): return add_wall({"collision_layer": layer, "render_layers": ~1})
	)
	world.debris_mask = ~2
	check_eq(add_caller({"collision_mask": ~1}).explode_at(WALL_CENTER).targets, [walls[1]])
	check_eq(cut(Vector3.ZERO, 0.5, {"collision_mask": ~2}).targets, [walls[0]])
	check(not walls[0].get_child(0, true).get_layer_mask_value(1))


func test_a_call_from_another_thread_is_refused_with_the_reason():
	var wall := add_wall()
	var calls := [wall.get_voxel_count, wall.fracture.bind(null), add_caller().explode, world.flush]
	for method in calls:
		expect_error("from the main thread")
		var thread := Thread.new()
		thread.start(method)
		thread.wait_to_finish()
	await ticks(2)
	check_eq(wall.get_voxel_count(), 2700)


func test_a_push_moves_rubble_and_the_whole_that_a_body_is_part_of():
	add_floor()
	var pushes := [
		func(it): it.apply_impulse(Vector3.UP * 3 * it.mass, it.center_of_mass),
		func(it): it.apply_central_impulse(Vector3.UP * 3 * it.mass),
		func(it): it.apply_central_force(Vector3.UP * 180 * it.mass),
		func(it): it.apply_force(Vector3.UP * 180 * it.mass, it.center_of_mass),
	]
	var pieces := range(4).map(func(x): return add_piece(Vector3i.ONE * 4, Vector3.RIGHT * x))
	var base = add_block(PILLAR, Vector3.BACK * 5 + Vector3.UP * 5, FIXED)
	var tops := [7.0, 7.4].map(
		func(y):
			return add_block(
				Vector3i.ONE * 4, Vector3(0, y, 5), HELD.merged({"gravity_scale": 0.0})
			)
	)
	await ticks(3)
	base.free()
	await ticks(200)
	var rider: DestructibleVoxel = tops.filter(func(it): return it.freeze)[0]
	rider.apply_central_impulse(Vector3.UP * 6 * rider.mass)
	for index in 4:
		check(pieces[index].freeze)
		pushes[index].call(pieces[index])
	await ticks(10)
	for body in pieces + tops:
		check_near(fposmod(body.position.y, 7.0 if body != tops[1] else 7.4), 0.42, 0.12, str(body))


func test_a_body_can_be_thrown_in_the_frame_in_which_it_comes_loose():
	var crates := range(3).map(func(z): return add_block(Vector3i.ONE * 5, Vector3.BACK * z))
	await ticks(3)
	crates[0].apply_preset("crate")
	check(crates[0].mass < 125 * CONCRETE_VOXEL_MASS / 2, "it weighs as wood at once")
	crates[0].apply_central_impulse(Vector3.RIGHT * 6 * crates[0].mass)
	crates[1].support = DestructibleVoxel.SUPPORT_NONE
	crates[2].freeze = false
	for crate in crates.slice(1):
		crate.linear_velocity = Vector3.RIGHT * 6
	await ticks(10)
	check_eq(states_of(crates), [DISCONNECTED, DISCONNECTED, DISCONNECTED])
	for crate in crates:
		check_near(crate.linear_velocity.x, 6, 0.3, str(crates.find(crate)))


func test_a_standing_body_weighs_what_its_new_scale_says():
	var wall := add_wall()
	await ticks(3)
	wall.scale = Vector3.ONE * 2
	await ticks(2)
	check_near(wall.mass, 8 * 2700 * CONCRETE_VOXEL_MASS, 1.0)
