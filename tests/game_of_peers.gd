extends "res://state_fixtures.gd"
## A server and its clients in one process, each in a world of its own, over ENet on loopback.

var server: Level
var _paths := []


func _exit_tree() -> void:
	for path in _paths:
		get_tree().get_multiplayer(path).multiplayer_peer.close()
		get_tree().set_multiplayer(null, path)


func replicator_of(level: Level) -> DestructionReplicator:
	return level.get_node("Replicator")


func _add_peer(peer: ENetMultiplayerPeer) -> Level:
	var level := add_level()
	var api := SceneMultiplayer.new()
	_paths.append(level.get_parent().get_path())
	get_tree().set_multiplayer(api, _paths[-1])
	level.add_child(configured(DestructionReplicator.new(), {"name": "Replicator"}))
	api.multiplayer_peer = peer
	return level


func host() -> Level:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	# ENet drops unreliable packets when a busy machine makes the round trip vary.
	peer.peer_connected.connect(
		func(id): server.multiplayer.multiplayer_peer.get_peer(id).throttle_configure(5000, 2, 0)
	)
	server = _add_peer(peer)
	return server


func connect_client() -> Level:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", server.multiplayer.multiplayer_peer.host.get_local_port())
	return _add_peer(peer)


func join() -> Level:
	var client := connect_client()
	await replicator_of(client).synchronized
	return client
