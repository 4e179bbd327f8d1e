extends "res://game_fixtures.gd"


func test_a_bad_request_gives_one_error_and_changes_nothing():
	var wall := add_wall()
	var box := DestructionCaller.SHAPE_BOX
	var no_points := frag({"pattern": FragSettings.PATTERN_POINTS})
	var faults := {
		"`radius` is -1": {"radius": -1.0},
		"`radius` is NaN": {"radius": NAN},
		"`radius` is 1001": {"radius": 1001.0},
		"`size.y` is -2": {"shape": box, "size": Vector3(1, -2, 1)},
		"`shape` is 7": {"shape": 7},
		"`impulse` is inf": {"impulse": INF},
		"`direction` is": {"direction": Vector3(NAN, 0, 0)},
		"`min_size` is -1": {"frag_settings": frag({"min_size": -1.0})},
		"`spin` is 1001": {"frag_settings": frag({"spin": 1001.0})},
		"`max_size` is -1": {"frag_settings": frag({"max_size": -1.0})},
		"`max_fragments` is -3": {"frag_settings": frag({"max_fragments": -3})},
		"`points.size()` is 0": {"frag_settings": no_points},
	}
	for text in faults:
		expect_error(text)
		var result := add_caller(faults[text]).explode_at(WALL_CENTER)
		check(text in result.error, result.error)
		await result.completed
	expect_error("`position` is")
	await add_caller().explode_at(Vector3(NAN, 0, 0)).completed
	expect_error("the request is null")
	await add_caller().explode_with(null).completed
	check_eq(wall.get_voxel_count(), 2700)


func test_a_bad_property_gives_one_error_and_keeps_the_old_value():
	var wall := add_wall()
	var faults := {"voxel_size": -0.1, "support": 9, "collider_mode": -1, "collider_tightness": NAN}
	faults.mass_override = 1e30
	for property in faults:
		var old = wall.get(property)
		expect_error("`%s` is" % property)
		wall.set(property, faults[property])
		check_eq(wall.get(property), old)
	wall.frag_settings = frag({"spin": -1.0})
	expect_error("`spin` is -1")
	cut(WALL_CENTER, 0.3, {"frag_settings": null})
	cut(WALL_CENTER, 0.6, {"frag_settings": null})
	check_conserved(2700)


func test_freed_nodes_and_strangers_in_lists_do_no_harm():
	var gone := add_wall()
	var pillar := add_body(block(PILLAR), {"followers": [gone, null, 5], "piece_parent": gone})
	var caller := add_caller({"blacklist": [gone, null, self], "position": Vector3(0.2, 1, 0.2)})
	var picky := add_caller({"whitelist": [gone], "position": caller.position})
	pillar.attach_only_to = [gone]
	gone.free()
	check_eq(picky.explode().targets, [], "a whitelist of a freed node allows nothing")
	var result := caller.explode()
	await result.completed
	check_eq([result.targets, result.islands.size()], [[pillar], 1])
	check(pillar.piece_parent == null)
	check_conserved(2700 + 320)


func test_a_cycle_of_required_parts_holds_until_it_is_broken():
	var group := add_node(VoxelGroup.new())
	var left = add_block(PILLAR, Vector3.ZERO, {}, group)
	var right = add_block(PILLAR, Vector3(0.4, 0, 0), {"required_parts": [left]}, group)
	left.required_parts = [right, left]
	await ticks(5)
	check(DISCONNECTED not in states_of([left, right]))
	destroy(right)
	check_eq([left.get_state(), left.get_voxel_count()], [DISCONNECTED, 320])


func test_a_require_check_that_fails_is_reported_once_and_holds():
	var owner_of_check := Node.new()
	var checks := [
		func(_source, _attached): return "yes",
		func(): return false,
		owner_of_check.is_ancestor_of,
	]
	owner_of_check.free()
	for bad in checks:
		expect_error("`require_check`")
		var pillar := add_body(block(PILLAR), {"require_check": bad})
		await ticks(3)
		sever(pillar, 15)
		check_eq([pillar.get_state(), pillar.get_voxel_count()], [ANCHORED, 240])
		world.clear_pieces()
		pillar.free()


func test_a_require_check_may_hit_and_free():
	var base = add_block(PILLAR, Vector3.ZERO)
	var other = add_block(PILLAR, Vector3(3, 0, 0))
	var top = add_block(PILLAR, Vector3(0, 2, 0))
	await ticks(3)
	top.require_check = func(source, _attached):
		source.require_check = Callable()
		sever(base)
		other.free()
		return false
	await ticks(3)
	check_eq(top.get_state(), DISCONNECTED)
	check_conserved(960)


func test_the_pool_refuses_what_is_not_a_live_piece():
	expect_error("only a piece")
	add_wall().return_to_pool()
	expect_error("the model is null")
	check(world.take_piece(null) == null)
	var piece := add_piece(Vector3i.ONE, Vector3.UP * 5)
	piece.return_to_pool()
	expect_error("not a live piece")
	piece.return_to_pool()
	check_conserved(2701)
