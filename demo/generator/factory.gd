class_name Factory
## A brick works with a flat roof, its chimney, and the mast of its lift.

const FOOTPRINT := Rect2i(2, 2, 120, 72)
const STOREY := 34
const BAY := 24

var _sketch := Sketch.new(Vector3i(124, 86, 76))


static func chimney() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(28, 180, 28))
	sketch.box(Stuff.STONE, Vector3i.ZERO, Vector3i(28, 20, 28))
	for y in range(20, 180, 10):
		var kind := Stuff.TRIM if y in [130, 150] else Stuff.BRICK
		var radius := 12.0 - y / 45.0
		sketch.cylinder(kind, Vector3i(14, y, 14), radius, 10)
		sketch.cylinder(Stuff.AIR, Vector3i(14, y, 14), radius - 3.0, 10)
	sketch.cylinder(Stuff.SLATE, Vector3i(14, 176, 14), 10, 4)
	sketch.cylinder(Stuff.AIR, Vector3i(14, 176, 14), 5, 4)
	return sketch.model


## A lattice, whose top is a plate 9.6 m up.
static func mast() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(12, 96, 2))
	for y in range(0, 90, 10):
		var left := y % 20 / 2
		var size := Vector3i(2, 1, 1)
		sketch.beam(Stuff.RED_PAINT, Vector3i(left, y, 0), Vector3i(10 - left, y + 10, 0), size)
	for x: int in [0, 10]:
		sketch.box(Stuff.RED_PAINT, Vector3i(x, 0, 0), Vector3i(2, 92, 2))
	sketch.box(Stuff.IRON, Vector3i(0, 92, 0), Vector3i(12, 4, 2))
	return sketch.model


func to_model() -> DestructibleModel:
	_sketch.each_wall(FOOTPRINT, _draw_wall)
	for level in 2:
		var kind := Stuff.CONCRETE if level else Stuff.PLANK
		_sketch.box(kind, Vector3i(4, (level + 1) * STOREY - 2, 4), Vector3i(116, 2, 68))
	for x: int in [36, 84]:
		_sketch.box(Stuff.CONCRETE, Vector3i(x, 0, 36), Vector3i(4, 2 * STOREY, 4))
	for x: int in [10, 48]:
		_draw_skylight(Vector3i(x, 2 * STOREY, 16))
	return _sketch.model


func _draw_wall(length: int, side: int) -> void:
	_sketch.box(Stuff.BRICK, Vector3i.ZERO, Vector3i(length, 2 * STOREY + 3, 2))
	_sketch.box(Stuff.STONE, Vector3i(-1, 0, -1), Vector3i(length + 2, 5, 2))
	for y: int in [STOREY - 2, 2 * STOREY + 1]:
		_sketch.box(Stuff.TRIM, Vector3i(-1, y, -1), Vector3i(length + 2, 2, 3))
	for x in range(0, length, BAY):
		_sketch.box(Stuff.TAN_BRICK, Vector3i(x - 2, 0, -2), Vector3i(4, 2 * STOREY + 1, 2))
		_draw_window(Vector3i(x + 5, STOREY + 7, 0))
		if side == 0 and x == 2 * BAY:
			_sketch.arch(Stuff.AIR, Vector3i(x + 3, 0, -1), Vector3i(18, 29, 3))
		else:
			_draw_window(Vector3i(x + 5, 8, 0))


func _draw_window(at: Vector3i) -> void:
	_sketch.arch(Stuff.AIR, at, Vector3i(14, 21, 1))
	_sketch.arch(Stuff.GLASS, at + Vector3i.BACK, Vector3i(14, 21, 1))
	_sketch.box(Stuff.TRIM, at + Vector3i(-1, -1, -1), Vector3i(16, 1, 2))
	for bar in 2:
		_sketch.box(Stuff.SHUTTER, at + Vector3i(4 + 5 * bar, 0, 1), Vector3i(1, 21, 1))
		_sketch.box(Stuff.SHUTTER, at + Vector3i(0, 6 + 7 * bar, 1), Vector3i(14, 1, 1))


func _draw_skylight(corner: Vector3i) -> void:
	_sketch.box(Stuff.AIR, corner + Vector3i(2, -2, 0), Vector3i(22, 2, 41))
	for z in range(0, 41, 5):
		var kind := Stuff.GLASS if z % 10 else Stuff.SHUTTER
		var size := Vector3i(2, 1, 9 if z % 10 else 1)
		var start := corner + Vector3i.BACK * (z - 4 if z % 10 else z)
		for x: int in [0, 24]:
			_sketch.beam(kind, start + Vector3i.RIGHT * x, start + Vector3i(12, 12, 0), size)
