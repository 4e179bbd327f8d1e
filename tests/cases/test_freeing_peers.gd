extends "res://game_of_peers.gd"


func test_a_client_may_free_its_level_in_the_replicators_signal():
	host().fell_tower()
	var client := connect_client()
	var gone: WeakRef = weakref(replicator_of(client))
	await replicator_of(client).synchronized
	# Or Godot would report each packet that still comes for the level.
	client.multiplayer.multiplayer_peer.close()
	client.free()
	await ticks(3)
	check_eq([gone.get_ref(), server.world.validate()], [null, ""])
