extends "res://random_player.gd"
## SUNDER_SOAK_STEPS makes the runs longer, and is their seed.

var steps := maxi(int(OS.get_environment("SUNDER_SOAK_STEPS")), 600)


func test_a_random_player_breaks_no_rule():
	await set_up(steps)
	await play(steps)
	check(world.get_stats().dust_voxels > 1000)


func test_a_client_keeps_up_with_a_random_player():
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
	var replicator: DestructionReplicator = far.get_node("Replicator")
	replicator.repaired.connect(check.bind(false, "the client had to be repaired"))
	add_body(block(Vector3i.ONE), {"save_key": &"marker"}, far)
	await set_up(steps + 1)
	await play(steps)
	configured(world, {"enabled": false, "removal": DestructionWorld.REMOVAL_STAY})
	await ticks(200)
	var copy := DestructionWorld.of(replicator)
	check_eq([copy.get_state_hash(), copy.validate()], [world.get_state_hash(), ""])
	for side in [far, self]:
		side.get_node("Replicator").free()
		get_tree().set_multiplayer(null, side.get_path())
	far.free()
