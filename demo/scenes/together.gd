extends Exhibit
## One player hosts and others join. The host listens on `--address`, and guests go there.

const PORT := 27_450

var tower: DestructibleVoxel

var _address := Arguments.value_of("--address") if Arguments.has("--address") else "127.0.0.1"

@onready var replicator: DestructionReplicator = $Replicator


func _ready() -> void:
	tower = add_body(Structures.water_tower(), Vector3.ZERO)
	add_body(Props.wall_with_opening(), Vector3(-5, 0, 3))
	add_body(Props.crate(), Vector3(4, 0, 3)).apply_preset("crate")
	# A real game would check here that this player can make this shot.
	replicator.accept_request = func(_peer: int, _request: DestructionRequest) -> bool: return true
	replicator.synchronized.connect(stage.say.bind("Joined."))
	stage.offer(KEY_H, "Host", host)
	stage.offer(KEY_J, "Join", join)


func _exit_tree() -> void:
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func host(port := PORT) -> void:
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip(_address)
	_use(peer, peer.create_server(port), "Hosting on %s." % _address)


func join(port := PORT) -> void:
	var peer := ENetMultiplayerPeer.new()
	_use(peer, peer.create_client(_address, port), "Looking for a host on %s." % _address)


func _use(peer: MultiplayerPeer, outcome: Error, message: String) -> void:
	if outcome == OK:
		multiplayer.multiplayer_peer = peer
	stage.say(message if outcome == OK else error_string(outcome))
