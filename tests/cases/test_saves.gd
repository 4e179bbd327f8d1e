extends "res://state_fixtures.gd"


func wreck(level: Level) -> void:
	await ticks(2)
	level.fell_tower()
	for count in 15:
		level.hit_somewhere()
		await ticks(2)


func test_a_fresh_scene_takes_a_save() -> void:
	var level := add_level()
	await wreck(level)
	level.world.flush()
	var copy := add_level()
	check_eq(copy.world.load_state(level.world.save_state()), OK)
	check_same_state(copy, level)
	check_same_places(copy, level, 0.002)
	for counter in ["voxels", "dust_voxels", "pieces", "triangles"]:
		check_eq(copy.world.get_stats()[counter], level.world.get_stats()[counter], counter)
	var results := [copy, level].map(func(it): return it.hit(Vector3(1, 1, -2.7), 0.8))
	check(results[0].removed_voxels > 0)
	check_same_state(copy, level, "after the next hit")


func test_a_save_right_after_a_piece_has_turned_to_dust_loads_to_the_same_hash() -> void:
	var level := add_level()
	var result := level.hit(Vector3(1, 2, -2.7))
	level.world.flush()
	result.fragments[0].fracture(frag({"pattern": FragSettings.PATTERN_NONE}))
	var copy := add_level()
	check_eq(copy.world.load_state(level.world.save_state()), OK)
	check_same_state(copy, level)


func test_a_running_scene_goes_back_to_a_save() -> void:
	var level := add_level()
	await ticks(2)
	var aim := [Vector3(4, 2, 0), Vector3(4, 2, -5)]
	level.hit(Vector3(-4, 2, -2.7), 0.6)
	level.world.flush()
	var before := [level.world.get_state_hash(), level.world.get_stats().triangles]
	var bytes := level.world.save_state()
	level.hit(Vector3(4, 2, -2.7), 0.6)
	await wreck(level)
	await ticks(60)
	var pieces := pieces_in(level)
	check(level.roof.get_state() == DestructibleVoxel.STATE_DISCONNECTED)
	check_eq(level.world.load_state(bytes), OK)
	check_eq([level.world.get_state_hash(), level.world.get_stats().triangles], before)
	await ticks(3)
	check(not pieces.any(is_instance_valid), "the later pieces are gone")
	check_eq(collider_on(level, aim[0], aim[1]), level.wall, "the later hole is closed")
	check_eq(level.roof.get_state(), DestructibleVoxel.STATE_CONNECTED)
	check_near(level.roof.global_position, Vector3(-0.6, 5, 0.4), 1e-4)
	check_eq(collider_on(level, Vector3(-0.3, 9, 0.7), Vector3(-0.3, 0, 0.7)), level.roof)
	check_eq(level.world.validate(), "")


func test_pieces_in_flight_keep_their_velocity_and_data() -> void:
	var level := add_level()
	level.wall.custom_data = {"owner": level, "team": 1}
	await ticks(2)
	var result := level.hit(Vector3(0, 2, -2.7))
	var copy := add_level()
	copy.wall.custom_data = {"owner": copy, "team": 1}
	check_eq(copy.world.load_state(level.world.save_state()), OK)
	level.world.flush()
	for piece in result.fragments:
		var twin := body_with_id(copy, piece.get_id())
		check(piece.linear_velocity.length() > 1.0)
		check_near(twin.linear_velocity, piece.linear_velocity, 0.01)
		check_near(twin.mass, piece.mass, 0.01)
	var loot: Array[int] = [3, 4]
	result.fragments[0].custom_data.loot = loot
	copy.world.load_state(level.world.save_state())
	var data := body_with_id(copy, result.fragments[0].get_id()).custom_data
	check_eq(data, {"owner": copy, "team": 1, "loot": loot})
	check(data.loot.is_typed())
	check_eq(body_with_id(copy, result.fragments[1].get_id()).custom_data, copy.wall.custom_data)


func test_damage_health_and_fire_are_kept() -> void:
	var level := add_level()
	level.world.damage_at(Vector3(0, 2, -2.7), 0.5, 80.0)
	level.drum.apply_damage(level.drum.max_health / 2)
	level.roof.ignite(Vector3(0, 5.3, 1))
	await ticks(90)
	var copy := add_level()
	copy.world.load_state(level.world.save_state())
	check_near(copy.wall.get_damage(Vector3i(60, 20, 3)), 0.5, 0.01)
	check_near(copy.drum.get_health(), 0.5, 0.01)
	var burning: int = copy.world.get_stats().burning_voxels
	check(burning > 0 and burning == level.world.get_stats().burning_voxels)
	await ticks(120)
	check(copy.world.get_stats().burning_voxels > burning, "it spreads on")
	check_same_state(copy, level)


func test_rubble_stays_at_rest_past_the_cap_on_moving_pieces() -> void:
	var level := add_level()
	level.world.removal = DestructionWorld.REMOVAL_STAY
	await wreck(level)
	await ticks(900)
	var copy := add_level()
	copy.world.max_awake_pieces = level.world.get_stats().awake_pieces + 5
	copy.world.load_state(level.world.save_state())
	await ticks(5)
	check(pieces_in(level).size() > copy.world.max_awake_pieces)
	check_eq(pieces_in(copy).size(), pieces_in(level).size())
	check_same_places(copy, level, 0.05)


func test_a_body_that_was_destroyed_and_freed_stays_away() -> void:
	var level := add_level()
	await ticks(2)
	var whole := level.world.save_state()
	level.crate.fracture(null)
	level.crate.free()
	await ticks(2)
	var copy := add_level()
	copy.world.load_state(level.world.save_state())
	check_same_state(copy, level)
	check(copy.crate.is_destroyed() and copy.crate.get_voxel_count() == 0)
	check(pieces_in(copy).size() > 1)
	var third := add_level()
	third.world.load_state(copy.world.save_state())
	check_eq(third.crate.get_voxel_count(), 0, "in a save of the loaded world")
	copy.world.load_state(whole)
	check_eq(copy.crate.get_voxel_count(), 512)
	third.crate.restore()
	check_eq(third.hit(Vector3(3.4, 0.4, 1.4), 0.2).targets.count(third.crate), 1)


func test_bodies_that_only_one_side_has() -> void:
	var level := add_level()
	await ticks(2)
	var spawned := level.add_block("Spawned", Vector3i(5, 5, 5), Vector3(8, 0, 8))
	spawned.model.set_color(1, Color.RED)
	var copy := add_level()
	check_eq(copy.world.load_state(level.world.save_state()), OK)
	check_same_state(copy, level)
	var stand_in := body_with_id(copy, spawned.get_id())
	check_eq([stand_in.get_voxel_count(), stand_in.model.get_color(1)], [125, Color.RED])
	var added := copy.add_block("Added", Vector3i(4, 4, 4), Vector3(-8, 0, 8))
	added.set_voxel(Vector3i(3, 3, 3), 0)
	copy.world.load_state(level.world.save_state())
	check_eq(added.get_voxel_count(), 64, "what the save does not know is whole")
	check_eq(copy.world.validate(), "")


func test_bodies_are_found_by_key_or_path_in_any_order() -> void:
	var models := [block(Vector3i(4, 4, 4)), block(Vector3i(4, 4, 4)), block(Vector3i(9, 2, 2))]
	var bodies := range(3).map(func(i): return add_body(models[i], {"position": Vector3(i, 0, 0)}))
	var keyed := add_body(block(Vector3i(3, 3, 3)), {"save_key": &"gate", "position": Vector3.UP})
	for body in [bodies[1], bodies[2], keyed]:
		body.set_voxel(Vector3i(0, 1, 0), 0)
	var bytes := world.save_state()
	(bodies + [keyed]).map(func(body): body.free())
	var parent := Node3D.new()
	add_child(parent)
	keyed = add_body(block(Vector3i(3, 3, 3)), {"save_key": &"gate"}, parent)
	bodies = [2, 0, 1].map(func(i): return add_body(models[i]))
	check_eq(world.load_state(bytes), OK)
	check_eq((bodies + [keyed]).map(func(body): return body.get_voxel_count()), [35, 64, 63, 26])
	check_near(keyed.global_position, Vector3.UP, 1e-5)


func test_whatever_a_game_has_set_up_loads_again() -> void:
	var emptied := add_body(block(Vector3i.ONE), {"support": DestructibleVoxel.SUPPORT_BOTTOM})
	await ticks(2)
	emptied.set_voxel(Vector3i.ZERO, 0)
	emptied.refresh_support()
	var odd: DestructibleMaterial = configured(DestructibleMaterial.new(), {"pattern": 0})
	var wanderer := add_body(block(Vector3i(4, 4, 4)), {"voxel_material": odd, "name": "First"})
	wanderer.set_voxel(Vector3i.ZERO, 0)
	remove_child(wanderer)
	wanderer.name = "Second"
	add_child(wanderer)
	wanderer.free()
	add_body(block(Vector3i(4, 4, 4)), {"voxel_material": odd, "scale": Vector3(-1, 2, 1)})
	var saved_hash := world.get_state_hash()
	check_eq(world.load_state(world.save_state()), OK)
	check_eq(world.get_state_hash(), saved_hash)


func test_followers_and_groups_come_back() -> void:
	var group := VoxelGroup.new()
	add_child(group)
	var mast := add_body(block(Vector3i(3, 30, 3)), {}, group)
	var lamp := Node3D.new()
	mast.add_child(lamp)
	lamp.position = Vector3(0.15, 2.9, 0.15)
	mast.followers = [lamp]
	await ticks(2)
	var whole := world.save_state()
	cut(Vector3(0.15, 1, 0.15), 0.4)
	await ticks(20)
	var height := lamp.global_position.y
	var broken := world.save_state()
	world.load_state(whole)
	await ticks(2)
	check_eq([lamp.get_parent(), lamp.position], [mast, Vector3(0.15, 2.9, 0.15)])
	world.load_state(broken)
	check(lamp.get_parent().is_in_group("sunder_pieces"))
	check_near(lamp.global_position.y, height, 0.1)
	check_eq(group.get_group_id(), mast.get_group_id())


func test_a_bad_save_is_refused_with_its_cause_and_changes_nothing() -> void:
	var level := add_level()
	await wreck(level)
	var bytes := level.world.save_state()
	var changed := func(at: int, byte: int) -> PackedByteArray:
		var other := bytes.duplicate()
		other[at] = byte
		return other
	var copy := add_level()
	var untouched := copy.world.get_state_hash()
	for case in [
		[PackedByteArray(), ERR_FILE_CORRUPT, "it is empty"],
		[bytes.slice(0, 900), ERR_FILE_CORRUPT, "cut short"],
		[changed.call(500, bytes[500] ^ 1), ERR_FILE_CORRUPT, "checksum"],
		[changed.call(8, 0x7f), ERR_OUT_OF_MEMORY, "over the limit"],
		[changed.call(4, 2), ERR_FILE_UNRECOGNIZED, "newer than this Sunder"],
		[var_to_bytes_with_objects(Resource.new()), ERR_FILE_UNRECOGNIZED, "not a save"],
	]:
		expect_error(case[2])
		check_eq(copy.world.load_state(case[0]), case[1], case[2])
		check_eq(copy.world.get_state_hash(), untouched)
	copy.tower.model.set_voxel(Vector3i.ZERO, 3)
	expect_error('another model than the one that "Level/Tower"')
	var other := add_level()
	check_eq(copy.world.load_state(other.world.save_state()), ERR_INVALID_DATA)
	copy.wall.free()
	expect_error('has the body "Level/Wall"')
	check_eq(copy.world.load_state(other.world.save_state()), ERR_INVALID_DATA)


func test_a_save_loads_in_ready_and_from_a_handler() -> void:
	var level := add_level()
	await wreck(level)
	var bytes := level.world.save_state()
	var saved_hash := level.world.get_state_hash()
	level.wall.hit.connect(func(_request): level.world.load_state(bytes), CONNECT_ONE_SHOT)
	await level.hit(Vector3(5.5, 3.5, -2.7), 0.6).completed
	check_eq(level.world.get_state_hash(), saved_hash)
	var viewport := level.get_parent()
	level.free()
	level = Level.new()
	level.drum.ready.connect(func(): check_eq(level.world.load_state(bytes), OK))
	viewport.add_child(level)
	check_eq(level.world.get_state_hash(), saved_hash)
	await ticks(2)
	check(pieces_in(level).all(func(piece): return piece.get_parent() == level))
	check_eq(level.world.validate(), "")


func test_the_hash_is_the_same_for_any_workers_and_budget() -> void:
	var hashes := {}
	for settings in [[0, 2.0], [1, 0.1], [2, 16.0], [8, 0.5]]:
		var level := add_level()
		configured(level.world, {"worker_threads": settings[0], "frame_budget_ms": settings[1]})
		# Nothing of physics or of a clock may decide: pieces stay in place, and touch nothing.
		configured(
			level.world, {"stress_enabled": false, "impact_damage": 0.0, "fire_enabled": false}
		)
		level.caller.frag_settings = frag({"max_speed": 0.0, "spin": 0.0})
		for body in level.world.get_bodies():
			configured(body, {"gravity_scale": 0.0, "collision_mask": 0})
		await ticks(2)
		level.fell_tower()
		for count in 12:
			level.hit(Vector3(count - 5.5, 1.0 + count % 3, -2.7), 0.45)
			await ticks(1)
		hashes[level.world.get_state_hash()] = true
	check_eq(hashes.keys(), [8216164805522725978])
