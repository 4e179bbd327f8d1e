@tool
extends "res://editor_fixtures.gd"


## The voxels of each previewed "Fragment", "Island" or "Remains".
func previewed(kind: String) -> Array:
	var nodes := plugin.get_node("Preview").find_children(kind + "*", "", false, false)
	return nodes.map(func(node): return node.get_meta("voxels"))


func add_caller(properties := {}) -> DestructionCaller:
	var defaults := {"position": Vector3(0, 0.6, 0), "radius": 0.5, "show_preview": true}
	return add(DestructionCaller.new(), properties.merged(defaults))


func rehearsal() -> SubViewport:
	var toolbar := EditorInterface.get_base_control().find_child("SunderToolbar", true, false)
	return toolbar.find_children("*", "SubViewport", true, false).pop_back()


func pieces() -> Array:
	return get_tree().get_nodes_in_group("sunder_pieces")


func test_the_preview_follows_the_settings_and_saves_nothing() -> void:
	await new_scene()
	var table := add_table()
	var caller := add_caller({"show_preview": false})
	await select([caller])
	var plain := save_scene()
	caller.show_preview = true
	await until(func(): return previewed("Island") == [864 + 36 + 20], "the slab would fall")
	check(previewed("Fragment").size() > 1, "the cut breaks into fragments")
	check_eq(drawn_tiles(table), [], "the preview stands in for the body")
	var slab := color_at(Vector3(0.3, 1.6, 0.6))
	check(slab.r > 2 * slab.g, "the island is red, not %s" % slab)
	await screenshot("preview")
	check_eq(save_scene().replace("show_preview = true\n", ""), plain, "the saved scene")

	caller.radius = 0.25
	await until(func(): return previewed("Island") == [], "a small cut drops nothing")
	check_eq(previewed("Remains").size(), 1)
	caller.radius = 0.5
	caller.frag_settings = FragSettings.new()
	caller.frag_settings.max_fragments = 2
	await until(func(): return previewed("Fragment").size() == 2, "it follows a resource")
	table.position.x = 5
	await until(func(): return previewed("") == [], "it follows the body")
	check_eq(drawn_tiles(table).size(), 1, "the body is back")
	check_eq(table.model.get_voxel_count(), 864 + 432)


func test_the_preview_heeds_lists_masks_and_other_bodies() -> void:
	await new_scene()
	var table := add_table()
	add_block(Vector3i(2, 2, 2), {"position": Vector3(0, 1.8, 0)})
	var caller := add_caller()
	await settle()
	check(8 in previewed("Island"), "what lies on the slab falls with it")
	for change in [
		[caller, "blacklist", [table]],
		[caller, "collision_mask", 2],
		[caller, "show_preview", false],
		[table, "breakable", false],
		[caller, "radius", -1.0],
	]:
		var before = change[0].get(change[1])
		change[0].set(change[1], change[2])
		await settle()
		check_eq(previewed(""), [], change[1])
		change[0].set(change[1], before)
	await settle()
	check_eq(previewed("Island").size(), 2)
	await close_scene()
	await settle()
	check_eq(previewed(""), [], "it goes with its scene")


func test_a_real_hit_does_what_the_preview_shows() -> void:
	await new_scene()
	add_floor()
	add_table()
	await select([add_caller()])
	await settle()
	var expected := previewed("Fragment") + previewed("Island")
	toolbar_button("Break it now").pressed.emit()
	DestructionWorld.of(rehearsal().get_child(0)).flush()
	var made := pieces().map(func(piece): return piece.get_voxel_count())
	expected.sort()
	made.sort()
	check(made.size() > 2)
	check_eq(made, expected)
	check_eq(previewed(""), [], "the preview makes way")
	toolbar_button("Put it back").pressed.emit()
	check_eq(previewed("Island").size(), 1, "and comes back")


func test_break_it_now_plays_and_puts_it_back() -> void:
	await new_scene()
	add_floor().position.y -= 0.3
	var table := add_table()
	var crate: RigidBody3D = add(RigidBody3D.new(), {"position": Vector3(3, 2, 0)})
	add(CollisionShape3D.new(), {"shape": BoxShape3D.new()}, crate)
	await select([table])
	await settle()
	var saved := save_scene()
	var version := history().get_version()
	var slab := color_at(Vector3(0.3, 1.7, 0.6))
	await click_on(toolbar_button("Break it now"))
	await until(func(): return pieces().size() > 4, "it breaks")
	check_eq(drawn_tiles(table), [])
	await screenshot("break_early")
	var is_down := func(piece): return piece.global_position.y < 1.0
	await until(func(): return pieces().all(is_down), "the pieces fall")
	await screenshot("break_late")
	check(pieces().any(func(piece): return piece.position.y > -0.3), "the floor holds them")
	check_eq(save_scene(), saved, "a save while it plays")

	await until(func(): return rehearsal() == null, "it ends by itself")
	check_eq(pieces(), [])
	check_eq(color_at(Vector3(0.3, 1.7, 0.6)), slab, "the body is back")
	await frames(5)
	check_eq(crate.position, Vector3(3, 2, 0), "the scene's own rigid body")
	check_eq(history().get_version(), version)


func test_closing_the_scene_ends_the_break() -> void:
	await new_scene()
	var group := add(VoxelGroup.new())
	await select([add_block(Vector3i(8, 8, 8), {"break_mode": 1}, group)])
	toolbar_button("Break it now").pressed.emit()
	await until(func(): return pieces().size() > 1, "a body that shatters breaks too")
	await close_scene()
	check_eq(rehearsal(), null)
	check_eq(pieces(), [])


func test_stress_shows_in_the_editor() -> void:
	await new_scene()
	add_table()
	var world := add(DestructionWorld.new())
	await settle()
	var plain := color_at(Vector3(0.3, 1.7, 0.6))
	world.show_stress = true
	await settle()
	var loaded := color_at(Vector3(0.3, 1.7, 0.6))
	check(loaded.b > 1.5 * loaded.r, "a slab without load is blue, not %s" % loaded)
	world.free()
	await settle()
	check_eq(color_at(Vector3(0.3, 1.7, 0.6)), plain)
