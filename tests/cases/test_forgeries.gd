extends "res://state_fixtures.gd"
## Saves whose content has been changed, and whose checksum has been made to fit.

const HEADER := 17
const Trap := preload("res://peers/trap.gd")


## Reads the rest of a length that did not fit its four bits.
func _length(stream: StreamPeerBuffer, bits: int) -> int:
	var more := 255 if bits == 15 else 0
	while more == 255:
		more = stream.get_u8()
		bits += more
	return bits


func _content_of(save: PackedByteArray) -> PackedByteArray:
	var stream := StreamPeerBuffer.new()
	stream.data_array = save.slice(HEADER)
	var content := PackedByteArray()
	while stream.get_available_bytes() > 0:
		var token := stream.get_u8()
		content += stream.get_data(_length(stream, token >> 4))[1]
		if stream.get_available_bytes() > 0:
			var back := stream.get_u16()
			for count in _length(stream, token & 15) + 4:
				content.append(content[-back])
	return content


## One LZ4 run of literals. A gzip stream ends in the CRC-32 of what it holds.
func _save_of(content: PackedByteArray) -> PackedByteArray:
	var packed := PackedByteArray([0xf0])
	for count in (content.size() - 15) / 255:
		packed.append(255)
	packed.append((content.size() - 15) % 255)
	packed += content
	var lengths := PackedInt32Array([content.size(), packed.size()]).to_byte_array()
	var checksum := packed.compress(FileAccess.COMPRESSION_GZIP).slice(-8, -4)
	return "SNDS".to_ascii_buffer() + PackedByteArray([1]) + lengths + checksum + packed


func test_a_save_builds_no_object_and_runs_no_code() -> void:
	var level := add_level()
	var result := level.hit(Vector3(0, 2, -2.7))
	level.world.flush()
	var id := result.fragments[-1].get_id()
	result.fragments[-1].custom_data = {"deep": [Trap.new()], "room": "x".repeat(900)}
	var honest := var_to_bytes(result.fragments[-1].custom_data)
	var content := _content_of(level.world.save_state())
	check_eq(level.world.load_state(_save_of(content)), OK)
	check(body_with_id(level, id).custom_data.deep[0] is EncodedObjectAsID)

	var no_joints := PackedByteArray([0])
	var start := -honest.size() - no_joints.size()
	check_eq(content.slice(start), honest + no_joints, "only joints follow the last piece's data")
	var forged := var_to_bytes_with_objects({"deep": Trap.new()})
	Engine.remove_meta("has_run")
	forged.resize(honest.size())
	expect_error("!p_allow_objects")
	expect_error("trying to decode Variant")
	check_eq(level.world.load_state(_save_of(content.slice(0, start) + forged + no_joints)), OK)
	check_eq([body_with_id(level, id).custom_data, Engine.has_meta("has_run")], [{}, false])


func test_a_mutated_save_is_refused_whole_or_gives_a_working_world() -> void:
	var level := add_level()
	level.fell_tower()
	level.world.damage_at(Vector3(0, 2, -2.7), 0.3, 80.0)
	var content := _content_of(level.world.save_state())
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var refused := 0
	for attempt in 120:
		var mutated := content.duplicate()
		mutated[random.randi() % mutated.size()] ^= 1 << random.randi() % 8
		var before := level.world.get_state_hash()
		if level.world.load_state(_save_of(mutated)) == OK:
			check(level.world.get_bodies().all(func(body): return body is DestructibleVoxel))
			level.hit(Vector3(0.4, 3, 1.4))
		else:
			refused += 1
			expect_error("the save is refused, as it")
			check_eq(level.world.get_state_hash(), before)
		await ticks(1)
	check(refused > 10 and refused < 110, "%d refused" % refused)
