extends "res://fixtures.gd"

const SLOT := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.8, 0.4, 3)}


## A concrete deck 0.4 m thick and 2 m wide, over two piers 2 m high.
func add_bridge(span: int) -> DestructibleVoxel:
	add_floor()
	var pier := Vector3i(6, 20, 20)
	var deck := [Vector3i(0, 20, 0), Vector3i(span + 6, 4, 20)]
	return add_body(model_of([[Vector3i.ZERO, pier], [Vector3i(span, 0, 0), pier], deck]))


func peak_stress(body: DestructibleVoxel) -> float:
	return body.get_bonds().map(func(bond): return bond.stress).max()


func test_a_long_deck_breaks_near_the_pier_that_is_left():
	var bridge := add_bridge(80)
	await ticks(2)
	var result := cut(Vector3(8.3, 1.8, 1), 0, SLOT)
	check_eq(result.islands, [], "the hit itself cuts nothing loose")
	check(bridge.get_voxel(Vector3i(3, 21, 10)) > 0, "the deck over the pier stays")
	check_eq(bridge.get_voxel(Vector3i(16, 21, 10)), 0, "it broke within a meter")
	var fallen := world.get_bodies().filter(func(body): return body != bridge)
	check(fallen.any(func(body): return body.get_voxel_count() > 65 * 4 * 20))
	check_valid()


func test_it_breaks_by_itself_without_a_flush():
	var bridge := add_bridge(80)
	await ticks(2)
	add_caller(SLOT).explode_at(Vector3(8.3, 1.8, 1))
	check(bridge.get_voxel(Vector3i(40, 21, 10)) > 0, "stress acts after explode() returns")
	while world.get_stats().pending_jobs > 0:
		await ticks(1)
	check_eq(bridge.get_voxel(Vector3i(40, 21, 10)), 0)


func test_a_short_deck_stands_on_one_pier():
	var bridge := add_bridge(25)
	await ticks(2)
	cut(Vector3(2.8, 1.8, 1), 0, SLOT)
	await ticks(60)
	world.flush()
	check_eq(world.get_bodies(), [bridge])


func test_the_settings_decide_whether_it_falls():
	for settings in [{"stress_enabled": false}, {"stress_enabled": true, "strength_scale": 10.0}]:
		configured(world, settings)
		var bridge := add_bridge(80)
		await ticks(2)
		cut(Vector3(8.3, 1.8, 1), 0, SLOT)
		check_eq(world.get_bodies(), [bridge], str(settings))
		bridge.free()


func test_a_heavy_tower_stands_on_three_legs_and_falls_on_one():
	add_floor()
	var corners := [Vector3i(0, 0, 0), Vector3i(26, 0, 0), Vector3i(0, 0, 26), Vector3i(26, 0, 26)]
	var boxes: Array = corners.map(func(corner): return [corner, Vector3i(4, 20, 4)])
	var tower := add_body(model_of(boxes + [[Vector3i(0, 20, 0), Vector3i(30, 40, 30)]]))
	await ticks(2)
	cut(Vector3(0.2, 1, 0.2), 0.4)
	await ticks(30)
	world.flush()
	check_eq(world.get_bodies(), [tower], "on three")
	cut(Vector3(2.8, 1, 0.2), 0.4)
	cut(Vector3(0.2, 1, 2.8), 0.4)
	check_eq(tower.get_voxel(Vector3i(15, 40, 15)), 0, "on one")


func test_a_bridge_carries_a_light_load_and_gives_way_under_a_heavy_one():
	var bridge := add_bridge(60)
	await ticks(2)
	var unloaded := peak_stress(bridge)
	var load := add_box(RigidBody3D.new(), Vector3.ONE, Vector3(3.3, 2.9, 1))
	load.mass = 3000
	await ticks(60)
	world.flush()
	check_eq(world.get_bodies(), [bridge])
	check(peak_stress(bridge) > 1.2 * unloaded, "it feels the load")
	load.free()
	await ticks(20)
	check_near(peak_stress(bridge), unloaded, 0.03 * unloaded, "and its going")
	load = add_box(RigidBody3D.new(), Vector3.ONE, Vector3(3.3, 2.9, 1))
	load.mass = 80000
	for round in 12:
		await ticks(15)
		world.flush()
	check(load.position.y < 2.0, "the load came down, to %s" % load.position)
	check_valid()


func test_a_loose_voxel_body_is_a_load_too():
	var bridge := add_bridge(60)
	var weight := {"support": DestructibleVoxel.SUPPORT_NONE, "mass_override": 80000.0}
	add_body(block(Vector3i(10, 10, 10)), weight.merged({"position": Vector3(2.8, 2.4, 0.5)}))
	for round in 4:
		await ticks(15)
		world.flush()
	check_eq(bridge.get_voxel(Vector3i(25, 21, 10)) * bridge.get_voxel(Vector3i(40, 21, 10)), 0)


func test_bonds_follow_beam_theory():
	add_floor()
	var wall := [Vector3i.ZERO, Vector3i(8, 14, 4), 2]
	var model := model_of([wall, [Vector3i(8, 10, 0), Vector3i(24, 4, 4)]])
	model.set_material(2, DestructibleMaterial.preset("bedrock"))
	var bonds := add_body(model).get_bonds()
	bonds.sort_custom(func(a, b): return a.stress > b.stress)
	var expected := 3 * 2400 * 9.8 * 2.4 * 2.4 / 0.4 / 1e6
	check_near(bonds[0].stress, expected, 0.15 * expected)
	check_near(bonds[0].position.x, 0.8, 0.21)
	check(bonds[0].area > 0 and bonds[0].strength >= 4.5)


func test_the_stress_view_comes_and_goes():
	var bridge := add_bridge(60)
	var shown := func(): return bridge.get_children(true).filter(func(child): return child.visible)
	var own: Array = shown.call()
	world.show_stress = true
	world.flush()
	check_eq(shown.call().size(), 1)
	var colors: PackedColorArray = shown.call()[0].mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR]
	check(Array(colors).any(func(color): return color.g > color.b), "loaded voxels")
	check(Array(colors).any(func(color): return color.b > color.g), "idle voxels")
	world.show_stress = false
	await ticks(2)
	check_eq(shown.call(), own)


func test_a_spinning_rod_tears_itself_apart():
	var loose := {"support": DestructibleVoxel.SUPPORT_NONE, "gravity_scale": 0.0}
	for spin in [2.0, 40.0]:
		var rod := add_body(block(Vector3i(60, 3, 3)), loose)
		rod.angular_velocity = Vector3(0, spin, 0)
		await ticks(12)
		world.flush()
		check_eq(rod.get_voxel_count() < 400, spin > 10, "at %s rad/s" % spin)
		rod.free()


func test_every_public_model_stands_for_ten_thousand_ticks():
	var folder := vox_folder()
	if folder.is_empty():
		return
	var bodies := []
	for file in DirAccess.get_files_at(folder + "/public"):
		if file.ends_with(".vox"):
			var model := DestructibleModel.load_vox(folder + "/public/" + file)
			bodies.append(add_body(model, {"position": Vector3(200 * bodies.size(), 0, 0)}))
	var voxels := voxels_in(bodies)
	# Asking makes the solver run, which an untouched body would not.
	for body in bodies:
		check(body.get_bonds().all(func(bond): return bond.stress < bond.strength))
	await ticks(10000)
	world.flush()
	check_eq([world.get_bodies(), voxels_in(bodies)], [bodies, voxels])


func test_a_loose_slab_breaks_under_a_load_only_over_a_gap():
	world.impact_damage = 0
	add_floor()
	for x in [0.25, 5.75]:
		add_box(StaticBody3D.new(), Vector3(0.5, 1, 2), Vector3(x, 0.5, 1))
	var slabs := [Vector3(0, 1, 0), Vector3(0, 0, 5)].map(
		func(at):
			var loose := {"support": DestructibleVoxel.SUPPORT_NONE, "position": at}
			add_box(RigidBody3D.new(), Vector3.ONE, at + Vector3(3, 0.8, 1)).mass = 30000
			return add_body(block(Vector3i(60, 3, 20)), loose)
	)
	for turn in 6:
		await ticks(10)
		world.flush()
	check_eq(slabs.map(func(slab): return slab.get_voxel_count() == 3600), [false, true])
