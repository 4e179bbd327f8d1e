extends "res://state_fixtures.gd"


## Hits, a collapse with its impacts, fire, a chain, and a body that comes and one that goes.
func record(level: Level) -> PackedByteArray:
	await ticks(2)
	level.hit(Vector3(-3, 3, -2.7))
	level.world.start_recording()
	level.fell_tower()
	level.roof.ignite(Vector3(0, 5.3, 1))
	level.crate.position.y = 6.0
	level.drum.apply_damage(INF)
	for count in 30:
		level.hit_somewhere()
		await ticks(4)
	level.add_block("Late", Vector3i(5, 5, 5), Vector3(8, 0, 8))
	level.crate.slice(Plane(Vector3.UP, level.crate.cell_to_world(Vector3i(4, 4, 4))))
	await ticks(30)
	return level.world.stop_recording()


func test_a_replay_reaches_the_same_hash_whatever_physics_did() -> void:
	var level := add_level()
	var bytes := await record(level)
	var copy := add_level()
	copy.hit(Vector3(3, 1, -2.7), 1.0)
	check_eq(copy.world.replay(bytes), OK)
	check_same_state(copy, level)
	check_same_places(copy, level, 0.15)
	var end := level.world.get_state_hash()
	level.hit_somewhere()
	await ticks(30)
	check_eq(level.world.replay(bytes), OK)
	check_eq(level.world.get_state_hash(), end, "in the scene that made it")


func test_a_replay_over_time_shows_it_as_it_happened() -> void:
	var level := add_level()
	var bytes := await record(level)
	var end := level.world.get_state_hash()
	var copy := add_level()
	var hits := []
	copy.tower.hit.connect(hits.append)
	check_eq(copy.world.replay(bytes, 1.0), OK)
	check_eq(copy.tower.get_voxel_count(), 3200)
	await ticks(70)
	check(copy.world.is_replaying() and hits and copy.roof.global_position.y < 4.8)
	check(copy.world.get_state_hash() != end)
	expect_error("playing a recording")
	copy.hit(Vector3.ZERO)
	await copy.world.replay_finished
	check_eq([copy.world.get_state_hash(), copy.world.is_replaying()], [end, false])
	check(copy.hit(Vector3(0, 0.2, -2.7), 3.0).removed_voxels > 0, "the world goes on by itself")


func test_a_stopped_replay_leaves_its_pieces_to_physics() -> void:
	var bytes := await record(add_level())
	var copy := add_level()
	copy.world.replay(bytes, 2.0)
	await ticks(15)
	copy.world.stop_replay()
	var height := copy.crate.global_position.y
	await ticks(90)
	check(height > 3.0 and copy.crate.global_position.y < 1.5, "the crate falls on")
	check_eq(copy.world.validate(), "")


func test_a_recording_goes_on_across_a_load() -> void:
	var level := add_level()
	var whole := level.world.save_state()
	level.world.start_recording()
	level.fell_tower()
	level.world.load_state(whole)
	level.hit(Vector3(0, 2, -2.7))
	var copy := add_level()
	check_eq(copy.world.replay(level.world.stop_recording()), OK)
	check_same_state(copy, level)


## The hashes that a world goes through in a replay over time.
func hashes_in_replay(level: Level, bytes: PackedByteArray) -> Dictionary:
	var hashes := {}
	check_eq(level.world.replay(bytes, 1.0), OK)
	while level.world.is_replaying():
		await ticks(1)
		hashes[level.world.get_state_hash()] = true
	check_eq(level.world.validate(), "")
	return hashes


func hit_and_wait(level: Level, x: float) -> int:
	level.hit(Vector3(x, 2, -2.7))
	await ticks(10)
	return level.world.get_state_hash()


func test_a_replay_shows_what_happened_before_each_load() -> void:
	var level := add_level()
	level.world.impact_damage = 0.0
	await ticks(2)
	var whole := level.world.save_state()
	level.world.start_recording()
	var stations := []
	for x in [-3, 0, 3]:
		level.world.load_state(whole)
		stations.append(await hit_and_wait(level, x))
	var hashes := await hashes_in_replay(add_level(), level.world.stop_recording())
	check_eq(hashes.keys().filter(stations.has), stations)


func test_a_replay_spans_restarts_of_its_level_and_leaves_out_other_levels() -> void:
	var level := add_level()
	var viewport := level.get_parent()
	level.wall.name = "OtherWall"
	await ticks(2)
	level.world.start_recording()
	var stations := [await hit_and_wait(level, -3)]
	for x in [0, 3]:
		level.free()
		level = Level.new()
		level.world.impact_damage = 0.0
		viewport.add_child(level)
		await ticks(2)
		stations.append(await hit_and_wait(level, x))
	var hashes := await hashes_in_replay(add_level(), level.world.stop_recording())
	check_eq(hashes.keys().filter(stations.has), stations.slice(1))


func test_misuse_is_named() -> void:
	var level := add_level()
	expect_error("it is not recording")
	check(level.world.stop_recording().is_empty())
	level.world.start_recording()
	expect_error("recording already")
	level.world.start_recording()
	var bytes := level.world.stop_recording()
	expect_error("not a recording")
	check_eq(level.world.replay(level.world.save_state()), ERR_FILE_UNRECOGNIZED)
	expect_error("cut short")
	check_eq(level.world.replay(bytes.slice(0, 40), 1.0), ERR_FILE_CORRUPT)
	expect_error("`speed` is -1")
	check_eq(level.world.replay(bytes, -1.0), ERR_INVALID_PARAMETER)
