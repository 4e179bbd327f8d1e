extends "res://bench/base.gd"
## A town of 100 houses on 200 m of ground, under fire. Frames follow the clock, as bakes do.

const Paths := preload("res://navigation_fixtures.gd")

var _before := 0
var _spent := []


func house() -> DestructibleModel:
	var boxes := [[Vector3i(0, 30, 0), Vector3i(80, 2, 80)]]
	for side in [0, 77]:
		boxes.append([Vector3i(side, 0, 0), Vector3i(3, 30, 80)])
		boxes.append([Vector3i(0, 0, side), Vector3i(80, 30, 3)])
	return model_of(boxes)


func corner_of(index: int) -> Vector3:
	return Vector3(index % 10 * 19 - 90, 0, index / 10 * 19 - 90)


## Deferred calls run in order, so those of its neighbors enclose the node's step.
func time_steps(navigation: DestructionNavigation) -> void:
	var calls := {
		-1: func(): _before = Time.get_ticks_usec(),
		1: func(): _spent.append((Time.get_ticks_usec() - _before) / 1000.0)
	}
	var script := GDScript.new()
	script.source_code = "extends Node\nvar act\nfunc _process(_seconds): act.call_deferred()"
	script.reload()
	for priority in calls:
		navigation.add_child(
			configured(script.new(), {"act": calls[priority], "process_priority": priority})
		)


func bench_navigation():
	var paths := Paths.new()
	add_child(paths)
	paths.add_level(200)
	var model := house()
	for index in 100:
		add_body(model, {"position": corner_of(index)})
	await ticks(1)
	var start := Time.get_ticks_usec()
	paths.navigation.flush()
	var stats := paths.navigation.get_stats()
	var figures := [["time", (Time.get_ticks_usec() - start) / 1000.0, "ms"]]
	figures += [["tiles", stats.tiles, ""], ["polygons", stats.polygons, ""]]
	report("navigation in a town", "first bake", figures)
	await paths.baked()
	await paths.paced_ticks(60)

	var delays := []
	for index in 9:
		var wall := corner_of(index * 11) + Vector3(0, 0, 4)
		start = Time.get_ticks_usec()
		world.blast(wall + Vector3.UP * 1.2, 1.8, INF)
		await paths.ticks_until(func(): return paths.way(wall + paths.WEST, wall + paths.EAST) < 12)
		delays.append((Time.get_ticks_usec() - start) / 1000.0)
	figures = [["time", percentile(delays, 0.5), "ms"], ["worst", delays.max(), "ms"]]
	report("navigation in a town", "from a blast to a path through it", figures, ["worst", 500])

	time_steps(paths.navigation)
	var caller := add_caller({"radius": 0.6})
	stats = paths.navigation.get_stats()
	await time_frames(
		900,
		func(frame):
			OS.delay_usec(8000)
			if frame % 3 == 0:
				var spot := Vector3(0, random.randf() * 3, random.randf() * 8)
				caller.explode_at(corner_of(random.randi() % 100) + spot)
	)
	figures = [["time", percentile(_spent, 0.99), "ms"], ["median", percentile(_spent, 0.5), "ms"]]
	figures += [["tiles baked", paths.navigation.get_stats().baked_tiles - stats.baked_tiles, ""]]
	figures += [["pieces", world.get_stats().pieces, ""]]
	report("navigation in a town", "main thread at 20 hits a second, p99", figures, ["time", 0.5])
