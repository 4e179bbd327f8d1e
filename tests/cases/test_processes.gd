extends "res://state_fixtures.gd"
## What needs separate runs of Godot. Their logs go into this one.

const Relay := preload("res://peers/relay.gd")
const FEATURES := "GODOT_EDITOR_CUSTOM_FEATURES"
const PATIENCE_MSEC := 110_000

var folder := DirAccess.create_temp("sunder")
var processes := []
var relays := []


func _exit_tree() -> void:
	processes.filter(OS.is_process_running).map(OS.kill)


func path_of(file: String) -> String:
	return folder.get_current_dir().path_join(file)


func arguments_for(part: String, port := 0) -> Array:
	var project := ProjectSettings.globalize_path("res://")
	var arguments := ["--headless", "--no-header", "--path", project, "--script", "peers/peer.gd"]
	return arguments + ["--", part, folder.get_current_dir(), str(port)]


func start(part: String, port := 0) -> void:
	processes.append(OS.create_process(OS.get_executable_path(), arguments_for(part, port)))


## Each part's report, once all have ended.
func reports_of(parts: Array) -> Array:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	var has_reported := func(part): return FileAccess.file_exists(path_of(part))
	while processes.any(OS.is_process_running) and Time.get_ticks_msec() < deadline:
		if parts.all(has_reported):
			FileAccess.open(path_of("over"), FileAccess.WRITE)
		relays.map(func(relay): relay.poll())
		OS.delay_msec(2)
	if not check(parts.all(has_reported), "all have reported: %s" % folder.get_files()):
		return []
	return parts.map(func(part): return FileAccess.open(path_of(part), FileAccess.READ).get_var())


func free_port() -> int:
	var socket := PacketPeerUDP.new()
	socket.bind(0, "127.0.0.1")
	return socket.get_local_port()


func check_game(server_port: int, client_ports: Array) -> void:
	start("server", server_port)
	start("early", client_ports[0])
	start("late", client_ports[1])
	var reports := reports_of(["server", "early", "late"])
	if reports.is_empty():
		return
	var server: Dictionary = reports.pop_front()
	check(
		server.tower < 1000 and server.resting.size() > 50, "the tower has fallen, and lies there"
	)
	for client in reports:
		check_eq([client.hash, client.fault], [server.hash, ""])
		check_eq([client.repairs, client.answers], [0, 3], "repairs and answers")
		check(client.triangles > 0)
		for id in server.resting.filter(func(it): return it in server.places):
			check_near(client.places.get(id), server.places[id], 0.02, "piece %d" % id)


func test_a_server_and_two_clients_agree() -> void:
	var port := free_port()
	if on_jolt():
		relays = [Relay.new(port), Relay.new(port)]
		check_game(port, relays.map(func(relay): return relay.get_port()))
		check(relays.all(func(relay): return relay.dropped > 10), "the line was bad")
	else:
		# Each run of the suite takes one of the two lines, as they run side by side.
		check_game(port, [port, port])


func test_a_save_in_the_frame_of_a_blast_loads_in_a_new_process() -> void:
	var level := add_level()
	await ticks(2)
	level.fell_tower()
	level.world.blast(Vector3(0, 2, -2.7), 1.0, 150.0)
	FileAccess.open(path_of("save"), FileAccess.WRITE).store_buffer(level.world.save_state())
	var saved_hash := level.world.get_state_hash()
	level.hit(Vector3(2, 2, -2.7))
	start("loader")
	for loader in reports_of(["loader"]):
		check_eq([loader.error, loader.loaded_hash], [OK, saved_hash])
		check_eq(loader.hash, level.world.get_state_hash(), "after the next hit")


## Returns the exit code and the log.
func run_to_end(part: String, feature := "") -> Array:
	var features := OS.get_environment(FEATURES)
	OS.set_environment(FEATURES, ",".join([features, feature]))
	var output := []
	var code := OS.execute(OS.get_executable_path(), arguments_for(part), output, true)
	OS.set_environment(FEATURES, features)
	return [code, output[0]]


func test_quitting_amid_a_collapse_is_prompt_and_clean() -> void:
	var started := Time.get_ticks_msec()
	var outcome := run_to_end("quitter")
	check_eq(outcome[0], 0)
	check("work is pending" in outcome[1], outcome[1])
	check(not ("ERROR" in outcome[1] or "WARNING" in outcome[1]), outcome[1])
	check(Time.get_ticks_msec() - started < PATIENCE_MSEC / 4)


func test_physics_on_a_thread_of_its_own_breaks_the_same() -> void:
	FileAccess.open(path_of("over"), FileAccess.WRITE)
	var reports := []
	for feature in ["", "threaded_physics"]:
		var outcome := run_to_end("shooter", feature)
		check(outcome[0] == 0 and "ERROR" not in outcome[1], outcome[1])
		reports.append(FileAccess.open(path_of("shooter"), FileAccess.READ).get_var())
	check_eq(reports.map(func(report): return report.is_threaded), [false, true])
	check_eq(reports[1].counts, reports[0].counts)
	check(reports[0].counts.size() == 3 and reports[1].has_hole and not reports[1].fault)
