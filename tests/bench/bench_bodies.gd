extends "res://bench/base.gd"
## Scenes of many bodies.


## Blocks of 1 m that touch, [param rows] high.
func add_blocks(count: int, rows: int) -> Array:
	var model := block(Vector3i(10, 10, 10))
	@warning_ignore("integer_division")
	return range(count).map(
		func(index): return add_body(model, {"position": Vector3(index / rows, index % rows, 0)})
	)


func bench_among_bodies():
	world.stress_enabled = false
	add_box(StaticBody3D.new(), Vector3(400, 1, 100), Vector3(0, -0.5, 0))
	var caller := add_caller()
	var medians := []
	for wall in [[20, 4], [2000, 40]]:
		var blocks := add_blocks(wall[0], wall[1])
		var middle := Vector3(wall[0] / wall[1] / 2 - 2, wall[1] / 2 - 2, 1)
		var spent := []
		random.seed = 1
		for hit in 300:
			if hit % 4 == 0:
				for body in blocks.filter(func(body): return body.get_voxel_count() < 1000):
					body.restore()
				await ticks(10)
			var offset := Vector3(random.randf_range(0.5, 4.5), random.randf_range(0.5, 3.5), 0)
			spent.append(await time_hit(caller, middle + offset))
		medians.append(percentile(spent, 0.5))
		blocks.map(func(body): body.free())
	var figures := [["among 20", medians[0], "ms"], ["among 2,000", medians[1], "ms"]]
	figures.append(["ratio", medians[1] / medians[0], "x"])
	report("touching bodies", "a hit of 0.5 m, median", figures, ["ratio", 1.5])


func bench_idle():
	add_floor()
	add_blocks(2000, 40)
	var model := block(Vector3i(4, 4, 4))
	for index in 2500:
		var piece := world.take_piece(model)
		piece.position = Vector3(index % 50, 0, 3 + index / 50)
		add_child(piece)
		if index % 300 == 299:
			await ticks(200)
	await ticks(600)
	var busy := worker_milliseconds()
	var spent := await time_frames(600)
	busy = worker_milliseconds() - busy
	var stats := world.get_stats()
	var figures := [["mean", mean(spent), "ms"]]
	figures += [["pieces", stats.pieces, ""], ["awake", stats.awake_pieces, ""]]
	report("idle", "2,000 bodies and settled pieces", figures, ["mean", 0.02])
	report("idle", "the workers in those 600 frames", [["busy", busy, "ms"]], ["busy", 0])


## The processor time of the addon's threads so far. Zero where the system does not tell.
func worker_milliseconds() -> float:
	var total := 0.0
	for thread in (
		DirAccess.get_directories_at("/proc/self/task") if OS.has_feature("linux") else []
	):
		var line_of := func(file):
			return (
				FileAccess
				. open("/proc/self/task/%s/%s" % [thread, file], FileAccess.READ)
				. get_line()
			)
		if line_of.call("comm") == "Sunder worker":
			total += int(line_of.call("schedstat").get_slice(" ", 0)) / 1e6
	return total


func bench_chipping():
	for pits in [100, 400]:
		var model := block(Vector3i(60, 40, 4))
		for index in pits:
			model.set_voxel(Vector3i(index % 20 * 3, index / 20 * 2, 3), 0)
		var body := add_body(model, FIXED)
		var case := "%d boxes at first" % world.get_stats().shapes
		var caller := add_caller({"radius": 0.08})
		var chip := func(tick): caller.explode_at(Vector3(tick % 20 * 0.3, tick / 20 * 0.2, 0.35))
		var spent := await time_frames(300, chip)
		var figures := [
			["median", percentile(spent, 0.5), "ms"], ["p99", percentile(spent, 0.99), "ms"]
		]
		report("chipping a body each tick", case, figures, ["p99", 2])
		body.free()
