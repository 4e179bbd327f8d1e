extends "res://state_fixtures.gd"
## A server and its clients in one process, each in a world of its own, over ENet on loopback.

var server: Level
var _network := preload("res://loopback.gd").new()


func _exit_tree() -> void:
	_network.close(get_tree())


func replicator_of(level: Level) -> DestructionReplicator:
	return level.get_node("Replicator")


func host() -> Level:
	server = _network.host(add_level())
	return server


func connect_client() -> Level:
	return _network.connect_client(add_level())


func join() -> Level:
	var client := connect_client()
	await replicator_of(client).synchronized
	return client
