extends SceneTree
## One process of the tests in test_processes.gd. Its arguments are its part, a folder to write its
## report to, and a port.

const Level := preload("res://peers/level.gd")
const HITS := 500

var level := Level.new()
var replicator := DestructionReplicator.new()
var folder: String
var report := {"repairs": 0, "answers": 0}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	folder = arguments[1]
	Engine.max_fps = 60
	level.world.removal = DestructionWorld.REMOVAL_STAY
	level.world.max_awake_pieces = 100
	replicator.name = "Replicator"
	replicator.repaired.connect(func(): report.repairs += 1)
	level.add_child(replicator)
	if arguments[0] == "shooter":
		level.ready.connect(shoot.bind(-4.0))
	root.add_child(level)
	await process_frame
	match arguments[0]:
		"server":
			await serve(int(arguments[2]))
		"loader":
			await load_save()
		"shooter":
			await shoot_in_each_step()
		"quitter":
			await quit_amid_a_collapse()
			return
		var part:
			await join(part, int(arguments[2]))
	report.hash = level.world.get_state_hash()
	report.fault = level.world.validate()
	report.triangles = level.world.get_stats().triangles
	report.places = level.places()
	mark(arguments[0], report)
	await wait_for("over")
	quit()


func mark(mark_name: String, content: Variant = null) -> void:
	FileAccess.open(folder.path_join(mark_name + ".part"), FileAccess.WRITE).store_var(content)
	DirAccess.rename_absolute(folder.path_join(mark_name + ".part"), folder.path_join(mark_name))


func has_mark(mark_name: String) -> bool:
	return FileAccess.file_exists(folder.path_join(mark_name))


func wait_for(mark_name: String) -> void:
	while not has_mark(mark_name):
		await physics_frame


func load_save() -> void:
	report.error = level.world.load_state(FileAccess.get_file_as_bytes(folder.path_join("save")))
	report.loaded_hash = level.world.get_state_hash()
	level.hit(Vector3(2, 2, -2.7))


func shoot(x: float) -> void:
	level.caller.seed = 5
	var result := level.hit(Vector3(x, 2, -2.7))
	await result.completed
	var sizes := result.fragments.map(func(piece): return piece.get_voxel_count())
	report.get_or_add("counts", {})[x] = [result.removed_voxels, sizes]


func shoot_in_each_step() -> void:
	report.is_threaded = ProjectSettings.get_setting_with_override(
		"physics/3d/run_on_separate_thread"
	)
	await process_frame
	shoot(0.0)
	await physics_frame
	shoot(4.0)
	while report.get("counts", {}).size() < 3:
		await physics_frame
	for tick in 2:
		await physics_frame
	var ray := PhysicsRayQueryParameters3D.create(Vector3(4, 2, 0), Vector3(4, 2, -5))
	report.has_hole = (
		level.get_world_3d().direct_space_state.intersect_ray(ray).get("collider") != level.wall
	)


func quit_amid_a_collapse() -> void:
	level.add_block("Keep", Vector3i(200, 100, 100), Vector3(20, 0, 0))
	await level.fell_tower().completed
	# A busy machine has no quiet frame in which to fill the pool, and lands a large hit in fewer.
	level.world.max_pieces_per_frame = 1
	for count in 20:
		var piece := level.world.take_piece(level.crate.model)
		level.add_child(piece)
		piece.return_to_pool.call_deferred()
	await process_frame
	level.hit(Vector3(30, 2, 5), 7.0)
	await process_frame
	var stats := level.world.get_stats()
	if stats.pending_jobs > 0 and stats.awake_pieces > 0 and stats.pooled_pieces > 0:
		print("work is pending")
	quit()


## ENet gives up on a peer after five seconds, for which a busy machine may not run it.
func connect_patiently(peer: ENetMultiplayerPeer) -> void:
	peer.peer_connected.connect(be_patient_with)
	get_multiplayer().multiplayer_peer = peer


func be_patient_with(id: int) -> void:
	get_multiplayer().multiplayer_peer.get_peer(id).set_timeout(32, 100_000, 100_000)


func serve(port: int) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(port)
	connect_patiently(peer)
	replicator.accept_request = func(_peer, _request): return true
	mark("listening")
	await wait_for("early has joined")
	for count in HITS:
		level.hit_somewhere()
		if count == 100:
			level.fell_tower()
		elif count == HITS / 2:
			mark("midway")
		elif count == HITS - 100:
			await wait_for("late has joined")
		await physics_frame
	for tick in 600:
		if level.world.get_stats().awake_pieces > 0:
			await physics_frame
	await wait_for("early is answered")
	await wait_for("late is answered")
	level.world.enabled = false
	for tick in 150:
		await physics_frame
	var resting := level.world.get_bodies().filter(func(body): return body.freeze)
	report.resting = resting.map(func(body): return body.get_id())
	report.tower = level.tower.get_voxel_count()
	# Its last word goes down the same line as all else, so a client that hears it has all.
	level.rpc("finish")


func join(part: String, port: int) -> void:
	await wait_for("listening" if part == "early" else "midway")
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", port)
	connect_patiently(peer)
	await replicator.synchronized
	for request in 3:
		var result := level.hit(Vector3(-5 + request, 3.5 if part == "early" else 0.3, -2.7), 0.3)
		await result.completed
		report.answers += int(result.error.is_empty())
		mark(part + " has joined")
	mark(part + " is answered")
	while not level.is_finished:
		await physics_frame
	for tick in 90:
		await physics_frame
	while level.world.get_stats().pending_jobs > 0:
		await physics_frame
