extends "res://bench/base.gd"
## explode_at and flush on hills in 2D, with default fragments and chips, and stress off as in 3D.
## Beside it, what games do today: clip the outline, and give physics the result.

const Flat := preload("res://flat_fixtures.gd")
const HITS := 200
## The terrain is made whole again this often, so that the small one has something left to hit.
const HITS_ON_ONE_TERRAIN := 10
const RADIUS := 20.0


func top_at(x: float) -> float:
	return 90 + 40 * sin(x / 70.0) + 8 * sin(x / 13.0)


func next_point(size: Vector2i) -> Vector2:
	var x := random.randf_range(RADIUS, size.x - RADIUS)
	return Vector2(x, top_at(x))


func time_sprite(kit: Flat, texture: Texture2D) -> float:
	random.seed = 1
	var destruction := kit.flat
	destruction.stress_enabled = false
	var caller := kit.add_caller_2d({"radius": RADIUS})
	var terrain := kit.add_sprite(texture)
	var spent := []
	for hit in HITS:
		if hit % HITS_ON_ONE_TERRAIN == 0:
			terrain.restore()
			await ticks(10)
		var point := next_point(texture.get_size())
		var start := Time.get_ticks_usec()
		caller.explode_at(point)
		destruction.flush()
		spent.append((Time.get_ticks_usec() - start) / 1000.0)
		await ticks(1)
		destruction.clear_pieces()
		await ticks(3)
	terrain.free()
	return percentile(spent, 0.5)


## The median milliseconds of the clip alone, and with the new collider.
func time_clipping(texture: Texture2D) -> Array:
	random.seed = 1
	var opaque := BitMap.new()
	opaque.create_from_image_alpha(texture.get_image())
	var whole := opaque.opaque_to_polygons(Rect2i(Vector2i.ZERO, opaque.get_size()), 1.0)[0]
	var circle := PackedVector2Array(
		range(24).map(func(step): return Vector2.from_angle(step * TAU / 24) * RADIUS)
	)
	var body := StaticBody2D.new()
	var collider := CollisionPolygon2D.new()
	body.add_child(collider)
	add_child(body)
	var spent := [[], []]
	for hit in 40:
		var outline := whole if hit % HITS_ON_ONE_TERRAIN == 0 else collider.polygon
		var hole := Transform2D(0, next_point(texture.get_size())) * circle
		var start := Time.get_ticks_usec()
		var parts := Geometry2D.clip_polygons(outline, hole)
		spent[0].append((Time.get_ticks_usec() - start) / 1000.0)
		parts.sort_custom(func(a, b): return a.size() > b.size())
		collider.polygon = parts[0]
		spent[1].append((Time.get_ticks_usec() - start) / 1000.0)
		await ticks(1)
	body.free()
	return spent.map(func(samples): return percentile(samples, 0.5))


func bench_hit_2d():
	var kit := Flat.new()
	add_child(kit)
	var medians := []
	for size in [Vector2i(512, 256), Vector2i(4096, 2048)]:
		var texture := kit.hills(size, top_at)
		medians.append(await time_sprite(kit, texture))
		var clipping := await time_clipping(texture)
		var figures := [
			["time", medians[-1], "ms"],
			["Geometry2D clip", clipping[0], "ms"],
			["with its collider", clipping[1], "ms"]
		]
		report("hit in 2D", "%d x %d, radius 20, median" % [size.x, size.y], figures, ["time", 0.5])
	var ratio := [["ratio", medians[1] / medians[0], "x"]]
	report("hit in 2D by size", "4096 x 2048 against 512 x 256", ratio, ["ratio", 1.5])
