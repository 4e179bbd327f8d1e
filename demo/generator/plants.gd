class_name Plants
## Trees and bushes. The same seed gives the same one.


static func tree(leaves: int, variety: int) -> DestructibleModel:
	var random := RandomNumberGenerator.new()
	random.seed = variety
	var sketch := Sketch.new(Vector3i(56, 70, 56))
	var tips: Array[Vector3i] = [Vector3i(28, 52, 28)]
	for bough in 5:
		var reach := Vector3(12, random.randf_range(32, 44), 0)
		tips.append(Vector3i(28, 0, 28) + Vector3i(reach.rotated(Vector3.UP, bough * TAU / 5.0)))
	for tip in tips:
		_draw_clump(sketch, leaves, tip, random.randf_range(8.0, 11.0), random)
	for tip in tips:
		sketch.beam(Stuff.TIMBER, Vector3i(27, 20, 27), tip, Vector3i(2, 2, 2))
	sketch.box(Stuff.TIMBER, Vector3i(26, 0, 26), Vector3i(4, 24, 4))
	sketch.cylinder(Stuff.TIMBER, Vector3i(28, 0, 28), 3.2, 2)
	return sketch.model


static func pine() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(40, 84, 40))
	for layer in 35:
		var radius := 15.0 - 0.39 * layer + (4 - layer % 5) * (1.1 - 0.025 * layer)
		sketch.cylinder(Stuff.PINE, Vector3i(20, 14 + 2 * layer, 20), radius, 2)
	sketch.cylinder(Stuff.TIMBER, Vector3i(20, 0, 20), 2, 66)
	return sketch.model


static func bush() -> DestructibleModel:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var sketch := Sketch.new(Vector3i(20, 14, 20))
	_draw_clump(sketch, Stuff.LEAF, Vector3i(10, 3, 10), 6.0, random)
	sketch.box(Stuff.TIMBER, Vector3i(9, 0, 9), Vector3i(2, 4, 2))
	return sketch.model


## Tufts around a core, lighter toward the top.
static func _draw_clump(
	sketch: Sketch, kind: int, center: Vector3i, radius: float, random: RandomNumberGenerator
) -> void:
	var half := Vector3i(Vector3(0.7, 0.5, 0.7) * radius)
	sketch.box(kind, center - half, 2 * half, 0)
	for tuft in roundi(1.4 * radius * radius):
		var way := Vector3(random.randfn(), random.randfn(), random.randfn()).normalized()
		var size := Vector3i(random.randi_range(3, 6), 3, random.randi_range(3, 6))
		var shade := clampi(roundi(random.randfn(2.5 + 2.0 * way.y, 0.7)), 0, Stuff.SHADES - 1)
		var offset := Vector3i(way * Vector3(1, 0.75, 1) * radius)
		sketch.box(kind, center + offset - size / 2, size, shade)
