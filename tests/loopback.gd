extends RefCounted
## Connects levels, each in a viewport of its own, over ENet on loopback.

var _listener: ENetMultiplayerPeer
var _paths := []


func host(level: Node) -> Node:
	_listener = ENetMultiplayerPeer.new()
	_listener.set_bind_ip("127.0.0.1")
	_listener.create_server(0)
	_listener.peer_connected.connect(_stop_throttling)
	return _add_peer(level, _listener)


func connect_client(level: Node) -> Node:
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", _listener.host.get_local_port())
	return _add_peer(level, peer)


func close(tree: SceneTree) -> void:
	for path in _paths:
		tree.get_multiplayer(path).multiplayer_peer.close()
		tree.set_multiplayer(null, path)


func _add_peer(level: Node, peer: ENetMultiplayerPeer) -> Node:
	var api := SceneMultiplayer.new()
	_paths.append(level.get_parent().get_path())
	level.get_tree().set_multiplayer(api, _paths[-1])
	var replicator := DestructionReplicator.new()
	replicator.name = "Replicator"
	level.add_child(replicator)
	api.multiplayer_peer = peer
	return level


## ENet drops unreliable packets when a busy machine makes the round trip vary.
func _stop_throttling(id: int) -> void:
	_listener.get_peer(id).throttle_configure(5000, 2, 0)
