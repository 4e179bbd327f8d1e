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


func test_a_falling_pair_parts_when_what_joins_it_turns_soft():
	falling_pair()[1].material_overrides = {2: DestructibleMaterial.preset("water")}
	world.flush()
	check_valid()


func test_a_falling_pair_that_was_cut_parts_when_collapse_is_on_again():
	falling_pair()
	world.collapse_enabled = false
	check_eq(
		cut(Vector3(0.2, 0.8, 0.2), 0, {"shape": 1, "size": Vector3(1, 0.2, 1)}).removed_voxels, 32
	)
	world.collapse_enabled = true
	world.flush()
	check_valid()
