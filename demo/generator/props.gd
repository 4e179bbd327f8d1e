class_name Props
## Small models that the scenes share.


static func block(kind: int, size: Vector3i) -> DestructibleModel:
	var sketch := Sketch.new(size)
	sketch.box(kind, Vector3i.ZERO, size)
	return sketch.model


static func crate(side: int = 8) -> DestructibleModel:
	var sketch := Sketch.new(Vector3i.ONE * side)
	sketch.box(Stuff.TIMBER, Vector3i.ZERO, Vector3i.ONE * side)
	for axis in 3:
		var from := Vector3i.ONE
		from[axis] = 0
		sketch.box(Stuff.PLANK, from, Vector3i.ONE * side - 2 * from)
	return sketch.model


static func drum() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(6, 9, 6))
	sketch.cylinder(Stuff.RED_PAINT, Vector3i(3, 0, 3), 3, 9)
	sketch.cylinder(Stuff.YELLOW_PAINT, Vector3i(3, 4, 3), 3, 2)
	return sketch.model


static func lamp_post() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(5, 36, 5))
	sketch.box(Stuff.IRON, Vector3i(1, 0, 1), Vector3i(3, 6, 3))
	sketch.box(Stuff.IRON, Vector3i(2, 0, 2), Vector3i(1, 36, 1))
	sketch.box(Stuff.LAMP, Vector3i(1, 30, 1), Vector3i(3, 4, 3))
	sketch.box(Stuff.IRON, Vector3i(0, 34, 0), Vector3i(5, 1, 5))
	return sketch.model


static func vase() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(24, 36, 24))
	for y in 36:
		var kind := Stuff.BLUE if y % 12 < 8 else Stuff.CREAM
		sketch.cylinder(kind, Vector3i(12, y, 12), 8.0 + 4.0 * sin(y / 6.0 - 0.4), 1)
	sketch.cylinder(Stuff.AIR, Vector3i(12, 4, 12), 2.5, 32)
	return sketch.model


## A beam on one post at its left end.
static func gallows() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(30, 40, 4))
	sketch.box(Stuff.TIMBER, Vector3i.ZERO, Vector3i(4, 36, 4))
	sketch.box(Stuff.PLANK, Vector3i(0, 36, 0), Vector3i(30, 4, 4))
	return sketch.model


## A trough with one high side, so that its box, its hull and its voxels all differ.
static func trough() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(16, 16, 12))
	sketch.box(Stuff.TAN_BRICK, Vector3i.ZERO, Vector3i(16, 6, 12))
	sketch.box(Stuff.AIR, Vector3i(3, 4, 1), Vector3i(11, 2, 10))
	sketch.box(Stuff.TAN_BRICK, Vector3i.ZERO, Vector3i(3, 16, 12))
	return sketch.model


## A platform with a roof on one post.
static func lift_cabin() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(28, 28, 24))
	sketch.box(Stuff.STEEL, Vector3i.ZERO, Vector3i(28, 2, 24))
	sketch.box(Stuff.PLANK, Vector3i(1, 1, 1), Vector3i(26, 1, 22))
	sketch.box(Stuff.YELLOW_PAINT, Vector3i(12, 2, 0), Vector3i(4, 24, 3))
	sketch.box(Stuff.SHUTTER, Vector3i(2, 26, 0), Vector3i(24, 2, 18))
	return sketch.model


## The opening is 16 by 12 cells, and starts 10 up.
static func wall_with_opening() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(32, 28, 4))
	sketch.box(Stuff.CONCRETE, Vector3i.ZERO, Vector3i(32, 28, 4))
	sketch.box(Stuff.AIR, Vector3i(8, 10, 0), Vector3i(16, 12, 4))
	return sketch.model


static func trestle() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(12, 14, 12))
	sketch.box(Stuff.PLANK, Vector3i.ZERO, Vector3i(12, 14, 12))
	sketch.box(Stuff.AIR, Vector3i(2, 0, 0), Vector3i(8, 12, 12))
	sketch.box(Stuff.AIR, Vector3i(0, 0, 2), Vector3i(12, 12, 8))
	return sketch.model


## Soil under a layer of grass, 13 cells high in the middle.
static func mound() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(70, 13, 70))
	for y in 13:
		var radius := 35.0 - y * 1.3
		sketch.cylinder(Stuff.GRASS, Vector3i(35, y, 35), radius, 1)
		if y < 12:
			sketch.cylinder(Stuff.SOIL, Vector3i(35, y, 35), radius - 2.5, 1)
	return sketch.model
