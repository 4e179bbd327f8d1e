extends "res://fixtures.gd"
## A seeded player calls the API in any order, from signal handlers too, with freed nodes and
## absurd values, while its scene changes.

const PRESETS := ["wall", "brick_wall", "wood", "window", "door", "crate", "fuel_drum", "vase"]
const MATERIALS := ["concrete", "wood", "glass", "rope", "foliage", "water", "bedrock"]
const ROOM := 5.0

var random := RandomNumberGenerator.new()
var caller: DestructionCaller
var parents: Array[Node3D] = []
var handler_depth := 0
var saved := PackedByteArray()
var is_recording := false


func pick(choices: Array) -> Variant:
	return choices[random.randi() % choices.size()]


func point() -> Vector3:
	return Vector3(random.randf(), random.randf() * 0.6, random.randf()) * ROOM


func cell() -> Vector3i:
	return Vector3i(random.randi() % 20, random.randi() % 20, random.randi() % 20)


func add_random_body() -> void:
	var beams := []
	for index in 5:
		beams.append(
			[cell(), Vector3i.ONE * 2 + cell() * pick([Vector3i.UP, Vector3i.RIGHT]), 1 + index]
		)
	var model := model_of(beams + [[Vector3i.ZERO, Vector3i(12, 3, 12)]])
	model.set_material(2, DestructibleMaterial.preset(pick(MATERIALS)))
	var properties := {"position": point().floor(), "support": random.randi() % 6}
	properties.rotation = Vector3(0, pick([0, 0, 0.6]), 0)
	var body := add_body(model, properties, pick(parents))
	for name in ["hit", "state_changed", "fragments_created"]:
		body.connect(name, meddle.unbind(1))
	body.destroyed.connect(meddle)


func meddle() -> void:
	if handler_depth < 2 and random.randf() < 0.05:
		handler_depth += 1
		act()
		handler_depth -= 1


func act() -> void:
	var bodies := world.get_bodies().filter(
		func(body): return body.is_inside_tree() and not body.save_key
	)
	if bodies.filter(func(body): return not body.is_in_group("sunder_pieces")).size() < 8:
		add_random_body()
	elif random.randf() < 0.04:
		act_on_state()
	elif random.randf() < 0.04:
		blunder(pick(bodies))
	elif random.randf() < 0.4:
		act_on_world()
	else:
		act_on(pick(bodies))


func act_on_state() -> void:
	match random.randi() % 6:
		0, 1:
			saved = world.save_state()
		2:
			if saved:
				check_eq(world.load_state(saved), OK)
		3:
			is_recording = not is_recording
			if is_recording:
				world.start_recording()
			else:
				check_eq(world.replay(world.stop_recording()), OK)
		4:
			change_scene()
		5:
			world.get_state_hash()


func change_scene() -> void:
	var index := random.randi() % parents.size()
	var old := parents[index]
	parents[index] = VoxelGroup.new() if old is VoxelGroup else Node3D.new()
	add_child(parents[index])
	old.queue_free()


## Each gives one error, or none.
func blunder(body: DestructibleVoxel) -> void:
	var absurd: float = pick([NAN, -INF, -1.0, 1e30])
	var nowhere := Vector3.ONE * float(pick([NAN, INF]))
	var freed := DestructibleVoxel.new()
	var mistakes := [
		["`radius` is", world.blast.bind(point(), absurd, 10.0)],
		["`position` is", world.damage_at.bind(nowhere, 1.0, 10.0)],
		["the depth is", world.dig.bind(point(), 1.0, absurd)],
		["`voxel_size` is", body.set.bind("voxel_size", absurd)],
		["the cell is", body.set_voxel.bind(Vector3i.MAX, 1)],
		["the plane must", body.slice.bind(Plane(Vector3.ZERO, absurd))],
		["`from` is", world.raycast.bind(nowhere, point())],
		["must be finite", body.apply_impulse.bind(nowhere)],
		["the request is null", world.apply.bind(null)],
		["is not a save", world.load_state.bind(PackedByteArray([random.randi() % 64]))],
		["", world.damage_at.bind(Vector3.ONE * 1e30, 1000.0, INF)],
		["", body.set.bind(pick(["followers", "required_parts", "attach_only_to"]), [freed])],
		["", caller.set.bind("blacklist", [freed])],
		["", body.get_voxel.bind(Vector3i.MIN)],
	]
	var mistake: Array = pick(mistakes)
	if mistake[0]:
		expect_error(mistake[0])
	mistake[1].call()
	freed.free()


func act_on_world() -> void:
	match random.randi() % 14:
		0:
			world.blast(point(), 2.0, 150)
		1:
			world.damage_at(point(), 1.0, 90)
		2:
			world.flush()
		3:
			world.dig(point(), 0.6, 0.4)
		4:
			caller.preview(caller.build_request())
		5:
			pick(parents).position.x += 0.3 * random.randfn()
		6:
			world.set(pick(["show_stress", "merge_rubble", "stress_enabled"]), random.randf() < 0.7)
		7:
			if random.randf() < 0.1:
				pick([world.clear_pieces, parents[1].ragdoll]).call()
		8:
			pick([world.crater, world.fill]).call(point(), 0.6, 0.4)
		9:
			var piece := world.take_piece(block(cell() / 4 + Vector3i.ONE))
			piece.position = point()
			pick(parents).add_child(piece)
		_:
			caller.shape = random.randi() % 3
			caller.rotation = point()
			caller.radius = random.randf_range(0.1, 0.9)
			caller.explode_at(point())


func act_on(body: DestructibleVoxel) -> void:
	var is_piece := body.is_in_group("sunder_pieces")
	match random.randi() % 14:
		0:
			body.queue_free()
		1:
			pick([body.wake, body.refresh_support, body.get_bonds, body.to_model]).call()
		2:
			(body.return_to_pool if is_piece else body.restore).call()
		3:
			body.reparent(pick(parents))
		4:
			body.set_voxel(cell(), random.randi() % 3)
		5:
			body.apply_damage(100)
		6:
			body.ignite(body.cell_to_world(cell()))
		7:
			body.apply_preset(pick(PRESETS))
		8:
			body.set(pick(["collider_mode", "support"]), random.randi() % 5)
		9:
			body.global_position += point() * 0.1
		10:
			cut_apart(body)
		_:
			caller.explode_at(body.cell_to_world(cell()))


func cut_apart(body: DestructibleVoxel) -> void:
	var plane := Plane(point().normalized(), body.cell_to_world(cell() / 4))
	var result := body.fracture(null) if random.randf() < 0.5 else body.slice(plane)
	if result.error:
		expect_error("it cannot break")


func set_up(seed_value: int) -> void:
	random.seed = seed_value
	add_floor()
	# It keeps the world from starting afresh, so all others count as added during play.
	add_body(block(Vector3i.ONE), {"save_key": &"marker", "position": Vector3(-50, 0, 0)})
	world.max_awake_pieces = 60
	world.max_pieces = 150
	parents.assign([Node3D.new(), VoxelGroup.new(), Node3D.new()])
	parents.map(add_child)
	caller = add_caller({"impulse": 200.0})
	caller.fragments_completed.connect(meddle.unbind(1))
	world.piece_spawned.connect(meddle.unbind(1))
	world.piece_retired.connect(meddle.unbind(1))
	await ticks(1)


func play(steps: int) -> void:
	handler_depth = 0
	for step in steps:
		act()
		if not check_eq(world.validate(), "", "step %d" % step):
			break
		await ticks(random.randi() % 3)
	handler_depth = 2
	if is_recording:
		world.stop_recording()


## Makes this the authority of a client in a world of its own. Returns that one's replicator.
func add_client() -> DestructionReplicator:
	var far := SubViewport.new()
	far.own_world_3d = true
	add_sibling(far)
	var peers := [ENetMultiplayerPeer.new(), ENetMultiplayerPeer.new()]
	peers[0].set_bind_ip("127.0.0.1")
	peers[0].create_server(0)
	peers[1].create_client("127.0.0.1", peers[0].host.get_local_port())
	for side in [self, far]:
		get_tree().set_multiplayer(SceneMultiplayer.new(), side.get_path())
		side.multiplayer.multiplayer_peer = peers.pop_front()
		side.add_child(configured(DestructionReplicator.new(), {"name": "Replicator"}))
	add_body(block(Vector3i.ONE), {"save_key": &"marker"}, far)
	return far.get_node("Replicator")


func remove_client(replicator: DestructionReplicator) -> void:
	var far := replicator.get_parent()
	for side in [far, self]:
		side.get_node("Replicator").free()
		get_tree().set_multiplayer(null, side.get_path())
	far.free()
