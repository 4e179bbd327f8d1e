extends "res://fixtures.gd"
## Faults that only a long soak has met.


func test_a_fragment_holds_together_across_soft_voxels():
	for soft in ["water", "rope"]:
		var model := block(Vector3i(12, 12, 12))
		model.fill_box(Vector3i(5, 1, 0), Vector3i(2, 11, 12), 2)
		var material := DestructibleMaterial.preset(soft).duplicate()
		model.set_material(2, configured(material, {"unbreakable": false}))
		var body := add_body(model)
		var result := body.fracture(frag({"max_fragments": 6, "seed": 1}))
		world.flush()
		check_eq(voxels_in(result.fragments), 12 * 12 * 12, soft)
		check_valid()
		world.clear_pieces()
		body.free()


## Godot lets no child be added to a parent that is removing one, and says so.
func test_a_piece_that_lands_while_its_parent_is_busy_comes_later():
	var pillar := add_body(block(Vector3i(2, 20, 2)))
	var sibling := Node.new()
	add_child(sibling)
	await ticks(2)
	sibling.tree_exiting.connect(cut.bind(Vector3(0.1, 0.5, 0.1), 0.3))
	expect_error("Parent node is busy")
	remove_child(sibling)
	sibling.free()
	await ticks(30)
	var pieces := get_tree().get_nodes_in_group("sunder_pieces")
	if check_eq(pieces.size(), 1):
		check(pieces[0].position.y < 1.0 and pillar.get_voxel_count() > 0, "it falls")
	check_valid()


func test_two_grenades_go_off_as_they_leave_the_tree():
	add_body(block(Vector3i(20, 20, 4)))
	var results := []
	var caller := add_caller()
	for count in 2:
		var grenade := Node.new()
		add_child(grenade)
		grenade.tree_exiting.connect(func(): results.append(caller.explode_at(Vector3(1, 1, 0.2))))
		grenade.queue_free()
	await ticks(3)
	check(results[1].removed_voxels > 0, "the second has hit the fragments of the first")
	check_valid()


func test_a_target_that_has_not_landed_is_in_the_tree():
	add_body(block(Vector3i(20, 20, 4)))
	var caller := add_caller()
	caller.explode_at(Vector3(1, 1, 0.2))
	var targets := caller.explode_at(Vector3(1, 1, 0.2)).targets
	check(targets.size() > 1 and targets.all(func(it): return it.get_parent() == self))


func test_the_world_can_be_asked_and_flushed_while_a_body_leaves():
	add_body(block(Vector3i(20, 20, 4)))
	var crate := add_body(block(Vector3i.ONE), {"position": Vector3(9, 0, 0)})
	var caller := add_caller()
	var first := caller.explode_at(Vector3(0.5, 1, 0.2))
	world.flush()
	var second := caller.explode_at(Vector3(1.5, 1, 0.2))
	first.fragments[0].return_to_pool()
	crate.tree_exiting.connect(world.get_bodies)
	crate.tree_exiting.connect(world.flush)
	crate.free()
	await ticks(20)
	check(second.fragments.size() > 1)
	check(world.get_bodies().all(func(it): return it.is_inside_tree()))
	check(not first.fragments[0].is_inside_tree() or first.fragments[0].visible)
	check_valid()


func test_a_handler_changes_a_body_while_its_meshes_enter_the_tree():
	var changes := [
		func(body): cut(body.cell_to_world(Vector3i(9, 9, 0)), 0.3),
		func(body): body.model = block(Vector3i.ONE * 30),
		func(body): body.highlight_cell(Vector3i.ZERO),
	]
	for change in changes:
		var body := DestructibleVoxel.new()
		body.model = block(Vector3i(90, 40, 4))
		body.child_entered_tree.connect(func(_mesh): change.call(body), CONNECT_ONE_SHOT)
		add_child(body)
		await ticks(2)
		check_eq(body.get_voxel_count() != 90 * 40 * 4, change != changes[-1])
		check_eq(body.get_triangle_count(), world.get_stats().triangles)
		check_eq(physics_ray(Vector3(0.2, 0.2, -1), Vector3(0.2, 0.2, 1)).get("collider"), body)
		check_valid()
		body.free()


func test_both_halves_of_a_large_sliced_body_are_solid_right_after_a_load():
	var boxes := [[Vector3i.ZERO, Vector3i(120, 2, 60)]]
	for stud in 1800:
		boxes.append([Vector3i(stud % 60 * 2, 2, floori(stud / 60.0) * 2), Vector3i.ONE])
	var body := add_body(model_of(boxes), {"position": Vector3(0, 5, 0)})
	await ticks(2)
	body.slice(Plane(Vector3.RIGHT, 6))
	check_eq(world.load_state(world.save_state()), OK)
	for x in [2.05, 10.05]:
		var hit := physics_ray(Vector3(x, 6, 1.05), Vector3(x, 4, 1.05))
		check_near(hit.get("position", Vector3.ZERO).y, 5.3, 0.01)


func test_a_push_on_a_rider_of_a_disabled_carrier_does_nothing():
	var pair := falling_pair()
	for index in 2:
		pair[index].process_mode = PROCESS_MODE_DISABLED
		pair[1 - index].apply_force(Vector3.UP)
		pair[index].process_mode = PROCESS_MODE_INHERIT
	check_valid()


## Two blocks that touch, and have fallen as one.
func falling_pair() -> Array:
	var upper := model_of(
		[[Vector3i.ZERO, Vector3i(4, 2, 4), 2], [Vector3i(0, 2, 0), Vector3i.ONE * 4]]
	)
	var held := {"support": DestructibleVoxel.SUPPORT_NEIGHBORS}
	var post := add_body(block(Vector3i.ONE * 4))
	var pair := [
		add_body(block(Vector3i.ONE * 4), held.merged({"position": Vector3(0, 0.4, 0)})),
		add_body(upper, held.merged({"position": Vector3(0, 0.8, 0)})),
	]
	world.flush()
	post.free()
	world.flush()
	return pair


func test_a_falling_pair_that_was_cut_parts_when_collapse_is_on_again():
	falling_pair()
	world.collapse_enabled = false
	check_eq(
		cut(Vector3(0.2, 0.8, 0.2), 0, {"shape": 1, "size": Vector3(1, 0.2, 1)}).removed_voxels, 32
	)
	world.collapse_enabled = true
	world.flush()
	check_valid()
