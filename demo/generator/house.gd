class_name House
## Draws a house with a door toward +z. Plaster storeys get a timber frame.

const STOREY := 28
const WALL := 2
const EAVES := 4
## Around the walls, for eaves and awnings.
const MARGIN := 9
const BAY := 20

var bays := Vector2i(3, 3)
var gable_in_front := true
## The stripes of the awnings over a shop's windows. With air, it is no shop.
var awning := Stuff.AIR

var _storeys: Array[int]
var _roof: int
var _shutters: int
var _sketch: Sketch


## `storeys` has what each is built of, from the ground up.
func _init(
	storeys: Array[int] = [Stuff.BRICK, Stuff.CREAM], roof := Stuff.TILE, shutters := Stuff.SHUTTER
) -> void:
	_storeys = storeys
	_roof = roof
	_shutters = shutters


func to_model() -> DestructibleModel:
	var size := bays * BAY + Vector2i.ONE * 2 * MARGIN
	var sketch := Sketch.new(Vector3i(size.x, _storeys.size() * STOREY + size.x, size.y))
	draw(sketch, Vector2i.ONE * MARGIN)
	return sketch.model


func draw(sketch: Sketch, corner: Vector2i) -> void:
	_sketch = sketch
	var footprint := Rect2i(corner, bays * BAY)
	var inside := footprint.grow(-WALL)
	for level in _storeys.size():
		sketch.each_wall(footprint, _draw_wall.bind(level))
		var ceiling := Vector3i(inside.position.x, (level + 1) * STOREY - 1, inside.position.y)
		sketch.box(Stuff.PLANK, ceiling, Vector3i(inside.size.x, 1, inside.size.y))
		_furnish(Vector3i(inside.position.x, level * STOREY, inside.position.y), inside.size)
	sketch.each_wall(footprint, _draw_roof)


## A table on a rug, and a bookcase, for when the walls are gone.
func _furnish(corner: Vector3i, room: Vector2i) -> void:
	var middle := corner + Vector3i(room.x / 2, 0, room.y / 2)
	_sketch.box(Stuff.RED_CANVAS, middle - Vector3i(11, 0, 8), Vector3i(22, 1, 16))
	_sketch.box(Stuff.TIMBER, middle + Vector3i(-7, 1, -4), Vector3i(14, 7, 8))
	_sketch.box(Stuff.AIR, middle + Vector3i(-6, 1, -4), Vector3i(12, 6, 8))
	_sketch.box(Stuff.AIR, middle + Vector3i(-7, 1, -3), Vector3i(14, 6, 6))
	_sketch.box(Stuff.TIMBER, corner + Vector3i(13, 0, 1), Vector3i(10, 20, 3))
	for y in range(2, 18, 4):
		var books := Stuff.NAVY if y % 8 == 2 else Stuff.RED_CANVAS
		_sketch.box(books, corner + Vector3i(14, y, 3), Vector3i(8, 3, 1))


func _draw_wall(length: int, side: int, level: int) -> void:
	var y := level * STOREY
	var is_framed := _is_plaster(_storeys[level])
	_sketch.box(_storeys[level], Vector3i(0, y, 0), Vector3i(length - WALL, STOREY, WALL))
	var band := Stuff.TIMBER if is_framed else Stuff.TRIM
	_sketch.box(band, Vector3i(-1, y + STOREY - 2, -1), Vector3i(length + 2, 2, 2))
	if level == 0:
		_sketch.box(Stuff.STONE, Vector3i(-1, 0, -1), Vector3i(length + 2, 6, 2))
	_sketch.box(band, Vector3i(-1, y, -1), Vector3i(3, STOREY, 3))
	for x in range(0, length, BAY):
		if is_framed and x > 0:
			_sketch.box(Stuff.TIMBER, Vector3i(x - 1, y, -1), Vector3i(2, STOREY, 2))
		if level == 0 and side == 0 and x == BAY:
			_draw_door(x + 4)
		elif level == 0 and side == 0 and awning != Stuff.AIR:
			_draw_shop_window(x + 3)
		else:
			_draw_window(Vector3i(x + 6, y + 9, 0), is_framed)


func _draw_door(x: int) -> void:
	_sketch.arch(Stuff.TRIM, Vector3i(x - 2, 0, -1), Vector3i(16, 25, 2))
	_sketch.arch(Stuff.AIR, Vector3i(x, 0, -1), Vector3i(12, 23, 2))
	_sketch.arch(_shutters, Vector3i(x, 0, 1), Vector3i(12, 23, 1))
	_sketch.box(Stuff.GOLD, Vector3i(x + 2, 10, 0), Vector3i.ONE)
	_sketch.box(Stuff.STONE, Vector3i(x - 2, 0, -3), Vector3i(16, 1, 4))


func _draw_shop_window(x: int) -> void:
	_sketch.box(_shutters, Vector3i(x, 5, -1), Vector3i(14, 18, 3))
	_sketch.box(Stuff.AIR, Vector3i(x + 1, 7, -1), Vector3i(12, 15, 2))
	_sketch.box(Stuff.GLASS, Vector3i(x + 1, 7, 1), Vector3i(12, 15, 1))
	for stripe in 7:
		var top := Vector3i(x + 2 * stripe, 24, -2)
		var kind := Stuff.CANVAS if stripe % 2 else awning
		_sketch.beam(kind, top, top + Vector3i(0, -4, -7), Vector3i(2, 1, 2))


func _draw_window(at: Vector3i, has_shutters: bool) -> void:
	if has_shutters:
		_sketch.box(_shutters, at + Vector3i(-3, 0, -1), Vector3i(14, 13, 1))
		_sketch.box(Stuff.PLANK, at + Vector3i(-1, -2, -2), Vector3i(10, 2, 2))
	else:
		_sketch.box(Stuff.TRIM, at + Vector3i(-1, 13, -1), Vector3i(10, 2, 2))
		_sketch.box(Stuff.TRIM, at + Vector3i(-1, -1, -1), Vector3i(10, 1, 2))
	_sketch.box(Stuff.AIR, at + Vector3i(0, 0, -1), Vector3i(8, 13, 2))
	_sketch.box(Stuff.GLASS, at + Vector3i(0, 0, 1), Vector3i(8, 13, 1))
	_sketch.box(Stuff.CREAM, at + Vector3i(0, 8, 1), Vector3i(8, 1, 1))
	_sketch.box(Stuff.CREAM, at + Vector3i(4, 0, 1), Vector3i(1, 13, 1))
	if has_shutters and hash(at) % 2 == 0:
		_sketch.box(Stuff.LEAF, at + Vector3i(0, 0, -2), Vector3i(8, 1, 2))
		for x: int in [0, 3, 6]:
			_sketch.box(Stuff.BLOSSOM, at + Vector3i(x, 1, -2), Vector3i(2, 1, 1))


func _draw_roof(length: int, side: int) -> void:
	var base := _storeys.size() * STOREY
	if (side % 2 == 0) == gable_in_front:
		_draw_gable(length, base)
		return
	var half_span := bays[0 if gable_in_front else 1] * BAY / 2
	for z in range(-EAVES, half_span, 2):
		_sketch.box(_roof, Vector3i(-3, base + z, z), Vector3i(length + 6, 3, 2))
		_sketch.box(Stuff.PLANK, Vector3i(-2, base + z - 1, z), Vector3i(length + 4, 1, 2))
	if side == 0:
		for x in range(BAY / 2, length, 2 * BAY):
			_draw_dormer(Vector3i(x, base + 4, 3))
	if side < 2:
		var chimney := Vector3i(BAY + 3, base + half_span - 14, half_span - 13)
		_sketch.box(Stuff.BRICK, chimney, Vector3i(6, 20, 6))
		_sketch.box(Stuff.TRIM, chimney + Vector3i(-1, 20, -1), Vector3i(8, 2, 8))
		_sketch.box(Stuff.AIR, chimney + Vector3i(2, 10, 2), Vector3i(2, 12, 2))


func _draw_dormer(sill: Vector3i) -> void:
	_sketch.box(Stuff.CREAM, sill + Vector3i(-5, 0, 0), Vector3i(10, 10, 2))
	for x: int in [-5, 4]:
		for z in range(2, 10, 2):
			_sketch.box(Stuff.CREAM, sill + Vector3i(x, z, z), Vector3i(1, 10 - z, 2))
	_sketch.box(Stuff.AIR, sill + Vector3i(-3, 2, 0), Vector3i(6, 7, 10))
	_sketch.box(Stuff.GLASS, sill + Vector3i(-3, 2, 1), Vector3i(6, 7, 1))
	for step in 4:
		var corner := sill + Vector3i(2 * step - 7, 10 + step, -1)
		_sketch.box(_roof, corner, Vector3i(14 - 4 * step, 1, 12 + step))


func _draw_gable(length: int, base: int) -> void:
	var kind := _storeys[-1]
	for y in range(2, length / 2, 2):
		_sketch.box(kind, Vector3i(y, base + y - 2, 0), Vector3i(length - 2 * y, 2, WALL))
	if _is_plaster(kind):
		_sketch.box(Stuff.TIMBER, Vector3i(20, base + 19, -1), Vector3i(length - 40, 2, 2))
	_draw_window(Vector3i(length / 2 - 4, base + 4, 0), _is_plaster(kind))


static func _is_plaster(kind: int) -> bool:
	return Stuff.KINDS[kind][1] == "plaster"
