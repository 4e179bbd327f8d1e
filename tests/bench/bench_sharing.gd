extends "res://bench/base.gd"
## The size and time of a save, and what a replica is sent.

const Game := preload("res://game_of_peers.gd")


func bench_save_monu3():
	var model := public_model("monu3")
	if model == null:
		return
	add_floor()
	var body := add_body(model)
	var caller := add_caller()
	world.stress_enabled = false
	for hit in 100:
		caller.explode_at(surface_point(body, model.get_size()))
		await ticks(12)
	var destruction := world
	var spent := []
	var bytes: PackedByteArray
	for attempt in 5:
		var start := Time.get_ticks_usec()
		bytes = destruction.save_state()
		spent.append((Time.get_ticks_usec() - start) / 1000.0)
		await ticks(1)
	var case := "monu3 after 100 hits, %d pieces" % destruction.get_stats().pieces
	report("save", case, [["size", bytes.size() / 1000.0, "KB"]], ["size", 100])
	var times := [["first", spent[0], "ms"], ["median", percentile(spent, 0.5), "ms"]]
	report("save time", case, times, ["first", 5])
	var before := Time.get_ticks_usec()
	destruction.load_state(bytes)
	report("load", case, [["time", (Time.get_ticks_usec() - before) / 1000.0, "ms"]])


## With the headers of Godot and of ENet.
func sent_by(server: Node) -> float:
	return server.multiplayer.multiplayer_peer.host.pop_statistic(
		ENetConnection.HOST_TOTAL_SENT_DATA
	)


func bench_wire_cuts():
	var game := Game.new()
	add_child(game)
	var server := game.host()
	await game.join()
	server.world.stress_enabled = false
	server.wall.support = DestructibleVoxel.SUPPORT_FIXED
	server.caller.frag_settings = frag({"pattern": FragSettings.PATTERN_NONE})
	server.caller.size = Vector3.ONE * 0.2
	for shape in ["sphere", "turned box"]:
		server.caller.shape = int(shape != "sphere")
		await ticks(60)
		sent_by(server)
		for hit in 200:
			server.caller.rotation = Vector3(random.randf(), random.randf(), 0)
			server.hit(Vector3(random.randf_range(-6, 6), random.randf_range(0, 4), -2.7), 0.15)
			await ticks(1)
		await ticks(2)
		report("a cut on the wire", shape, [["size", sent_by(server) / 200, "B"]], ["size", 64])


func bench_wire_pieces():
	var game := Game.new()
	add_child(game)
	var server := game.host()
	await game.join()
	var model := block(Vector3i(3, 3, 3))
	for count in 200:
		var piece := server.world.take_piece(model)
		piece.position = Vector3(
			random.randfn(0, 8), random.randf_range(300, 310), random.randfn(0, 8)
		)
		piece.angular_velocity = Vector3(random.randfn(), random.randfn(), random.randfn())
		server.add_child(piece)
	await ticks(30)
	sent_by(server)
	await ticks(180)
	var rate := sent_by(server) / 3000.0
	var case := "%d moving" % server.world.get_stats().awake_pieces
	report("pieces on the wire", case, [["rate", rate, "KB/s"]], ["rate", 50])
