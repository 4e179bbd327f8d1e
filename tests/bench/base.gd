extends "res://fixtures.gd"
## Timing and reporting for the benchmarks that run in Godot.

const FIXED := {"support": DestructibleVoxel.SUPPORT_FIXED}

var random := RandomNumberGenerator.new()


func _ready() -> void:
	random.seed = 1


## [param figures] are [name, value, unit]. [param most] is [name, limit] for one of them.
func report(bench: String, case: String, figures: Array, most := []) -> void:
	var row := {"bench": bench, "case": case}
	row.figures = figures.map(func(it): return {"name": it[0], "value": it[1], "unit": it[2]})
	if most:
		row.target = {"figure": most[0], "at_most": most[1]}
	print("BENCH ", JSON.stringify(row))


func percentile(samples: Array, share: float) -> float:
	var sorted := samples.duplicate()
	sorted.sort()
	return sorted[mini(int(share * sorted.size()), sorted.size() - 1)]


func mean(samples: Array) -> float:
	return samples.reduce(func(sum, sample): return sum + sample, 0.0) / samples.size()


## A model from SUNDER_VOX_DIR, or null without it.
func public_model(model_name: String) -> DestructibleModel:
	var folder := OS.get_environment("SUNDER_VOX_DIR")
	if folder.is_empty():
		print("SUNDER_VOX_DIR is not set, so %s is left out." % model_name)
		return null
	return DestructibleModel.load_vox("%s/public/%s.vox" % [folder, model_name])


## A point on the surface of a body, seen from a random direction, within some of its cells.
func surface_point(body: DestructibleVoxel, size: Vector3) -> Vector3:
	while true:
		var aim := body.cell_to_world(
			size * Vector3(random.randf(), random.randf(), random.randf())
		)
		var away := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()
		var hit := body.raycast(aim + away * size.length() * 0.1, aim)
		if hit and hit.normal.dot(away) < 0.9999:
			return hit.position
	return Vector3.ZERO


## Milliseconds for explode_at and flush. Physics and the pool then get a frame, as in a game.
func time_hit(caller: DestructionCaller, point: Vector3) -> float:
	var destruction := world
	var start := Time.get_ticks_usec()
	caller.explode_at(point)
	destruction.flush()
	var spent := (Time.get_ticks_usec() - start) / 1000.0
	await ticks(1)
	destruction.clear_pieces()
	await ticks(3)
	return spent


## The addon's own milliseconds in each of some frames. [param act] is called before each.
func time_frames(count: int, act := func(_frame): pass) -> Array:
	var spent := []
	for frame in count:
		act.call(frame)
		await ticks(1)
		spent.append(world.get_stats().frame_usec / 1000.0)
	return spent


## Plays at 60 frames a second, and calls [param act] in each tick. Returns the milliseconds of each
## frame: those of the [code]addon[/code], and the [code]whole[/code] without its sleep.
func play(count: int, act := func(_frame): pass) -> Dictionary:
	var frames := {"addon": [], "whole": []}
	var destruction := world
	await ticks(1)
	for frame in count:
		var start := Time.get_ticks_usec()
		act.call(frame)
		await ticks(1)
		var whole := Time.get_ticks_usec() - start
		frames.whole.append(whole / 1000.0)
		frames.addon.append(destruction.get_stats().frame_usec / 1000.0)
		OS.delay_usec(maxi(16667 - whole, 1))
	return frames


## Waits until what has entered is at rest, and the pool is full.
func settle() -> void:
	await ticks(2)
	world.flush()
	await ticks(60)
