extends "res://bench/base.gd"
## Play in a city, with default settings. Frames follow the clock, since workers run beside them.

const City := preload("res://bench/city.gd")


func add_city() -> City:
	add_box(StaticBody3D.new(), Vector3(400, 1, 400), Vector3(50, -0.5, 50))
	for crate in 20:
		add_box(RigidBody3D.new(), Vector3.ONE, Vector3(crate * 5, 0.5, 16))
	var city := City.new(self)
	await settle()
	return city


func bench_city_under_fire():
	var city := await add_city()
	var caller := add_caller()
	var seconds := int(OS.get_environment("SUNDER_FIRE_SECONDS"))
	var awake := []
	var shoot := func(frame):
		caller.explode_at(city.target(random))
		if frame % 60 == 59:
			awake.append(world.get_stats().awake_pieces)
	var frames := await play(60 * (seconds if seconds else 60), shoot)
	var bench := "a hit in every tick, across a city"
	var figures := [["median", percentile(frames.addon, 0.5), "ms"]]
	figures += [["p99", percentile(frames.addon, 0.99), "ms"]]
	report(bench, "the addon", figures + [["awake", percentile(awake, 0.5), ""]], ["p99", 2])
	report(bench, "the addon, at worst", [["worst", frames.addon.max(), "ms"]], ["worst", 4])
	figures = [["median", percentile(frames.whole, 0.5), "ms"]]
	figures += [["p99", percentile(frames.whole, 0.99), "ms"]]
	report(bench, "the whole frame", figures, ["p99", 8])


## [param act] is timed with the two seconds after it. [param has_moved] tells whether it shows.
func time_event(case: String, act: Callable, has_moved: Callable) -> void:
	var moved := []
	var watch := func(frame):
		if frame == 0:
			act.call()
		elif moved.is_empty() and has_moved.call():
			moved.append(frame)
	var frames := await play(120, watch)
	var figures := [["first frame", frames.addon[0], "ms"], ["worst", frames.addon.max(), "ms"]]
	report("large events", case, figures, ["worst", 8])
	var delay := [["frames", moved[0] if moved else INF, ""]]
	report("large events", case + ", until it moves", delay, ["frames", 3])


func bench_city_blasts():
	var city := await add_city()
	var pieces := []
	world.piece_spawned.connect(func(piece): pieces.append([piece, piece.position]))
	var has_moved := func():
		return pieces.any(func(it): return is_instance_valid(it[0]) and it[0].position != it[1])
	var caller := add_caller({"radius": 10.0})
	var acts := {
		"blast of 10 m": func(): world.blast(Vector3(33, 2, 33), 10, 600),
		"cut of 10 m": func(): caller.explode_at(Vector3(69, 2, 69)),
	}
	for case in acts:
		await time_event(case, acts[case], has_moved)
		city.bodies.map(func(body): body.restore())
		await settle()
		pieces.clear()


func bench_tower_cut():
	add_floor()
	var tower := add_body(City.building(Vector2i(100, 100), 16))
	await settle()
	var islands := []
	var caller := add_caller({"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(11, 1, 11)})
	caller.islands_created.connect(
		func(new, _request): islands.append_array(new.filter(func(it): return it.mass > 1e6))
	)
	await time_event(
		"tower of %d voxels, cut at its base" % tower.get_voxel_count(),
		func(): caller.explode_at(Vector3(5, 1, 5)),
		func(): return islands.any(func(island): return island.linear_velocity.y < 0.0)
	)


## Headless, each mesh that is shown counts as one draw call.
func bench_city_drawing():
	var city := await add_city()
	var before := world.get_stats()
	var caller := add_caller()
	for hit in 1000:
		caller.explode_at(city.target(random))
		await ticks(1)
	await play(900)
	var after := world.get_stats()
	var figures := [["draw calls whole", before.meshes, ""], ["after", after.meshes, ""]]
	figures += [["ratio", float(after.meshes) / before.meshes, "x"]]
	figures += [["triangles whole", before.triangles, ""], ["then", after.triangles, ""]]
	report("drawing a city", "1,000 hits", figures, ["ratio", 3])


func bench_chips():
	add_floor()
	configured(world, {"max_chips": 20000, "stress_enabled": false})
	var wall := add_body(block(Vector3i(600, 60, 6)), FIXED)
	var dust := {"frag_settings": frag({"pattern": FragSettings.PATTERN_NONE}), "radius": 1.0}
	var caller := add_caller(dust)
	var spent := []
	for volley in 5:
		for hit in 14:
			caller.explode_at(Vector3(2 + hit * 4, 3.5, 0.3))
		world.flush()
		await ticks(2)
		while world.get_stats().chips == 20000:
			spent += await time_frames(1)
		wall.restore()
		world.clear_pieces()
	var figures := [["mean", mean(spent), "ms"], ["p99", percentile(spent, 0.99), "ms"]]
	report("chips", "20,000, from their flight to their rest", figures, ["mean", 0.5])
