class_name Island
## The ground of the town: a heightmap with hills and beaches, and on its level part soil, paving
## and quays. Places are in meters, with the level part at a height of zero.

const CELL := 0.2
const BOUNDS := AABB(Vector3(-42, -2.8, -46), Vector3(84, 8, 62))
const LEVEL := Rect2(-30, -20, 62, 34)
const CANAL := Rect2(5, -46, 7, 62)
const HARBOR := Rect2(-42, 14, 84, 2)
## Center, radius and height. The first has a flat top.
const HILLS: Array[Vector4] = [Vector4(-21, -31, 13, 5.6), Vector4(23, -31, 11, 3.4)]
const HILLTOP := 4.4
## From the sea bed to the hilltop.
const COLORS: Array[Color] = [
	"a8956a", "d2bc8a", "6c9440", "709842", "779e44", "7ea346", "86a848", "8ead4c"
]

## From black on the sea bed to white at the top of `BOUNDS`, with a pixel for each column.
var heights: Image

var _sketch := Sketch.new(Vector3i.ONE)


func _init() -> void:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.07
	heights = Image.create_empty(int(BOUNDS.size.x), int(BOUNDS.size.z), false, Image.FORMAT_RF)
	for z in heights.get_height():
		for x in heights.get_width():
			var place := Vector2(BOUNDS.position.x + x + 0.5, BOUNDS.position.z + z + 0.5)
			var height := _height_at(place, noise.get_noise_2dv(place))
			heights.set_pixel(x, z, Color.RED * (height - BOUNDS.position.y) / BOUNDS.size.y)
	var size := Vector3i((BOUNDS.size / CELL).round())
	heights.resize(size.x, size.z, Image.INTERPOLATE_CUBIC)
	for water: Rect2 in [CANAL, HARBOR]:
		heights.fill_rect(_cells(water), Color.BLACK)


func to_model() -> DestructibleModel:
	var model := DestructibleModel.from_heightmap(heights, roundi(BOUNDS.size.y / CELL))
	model.voxel_size = CELL
	model.pivot = -BOUNDS.position / CELL
	for shade in COLORS.size():
		model.set_color(shade + 1, COLORS[shade])
	_sketch.model = model
	_lay(Stuff.SOIL, LEVEL, 14)
	_lay(Stuff.GRASS, LEVEL, 1)
	_lay(Stuff.COBBLE, Rect2(-24, -5, 29, 19), 1)
	_lay(Stuff.COBBLE, Rect2(12, 4, 4, 10), 1)
	_lay(Stuff.SAND, Rect2(16, -5, 16, 19), 1)
	for wall: Rect2 in [Rect2(-30, 13.4, 62, 0.6), Rect2(4.4, -34, 8.2, 48)]:
		_lay(Stuff.STONE, wall, 14)
		_lay(Stuff.TRIM, wall, 1)
	_lay(Stuff.AIR, CANAL, 13)
	_draw_steps(Vector2(-2, 14))
	_draw_heap(Vector2(27.5, 7.5), 15)
	return model


func _height_at(place: Vector2, roughness: float) -> float:
	# The shore falls away toward the harbor, so that the quay ends in beaches.
	var land := LEVEL.grow_individual(0.5, 15, 0.5, -8 if absf(place.x - 1.0) > 32.0 else 2)
	var offshore := place.distance_to(place.clamp(land.position, land.end))
	var rise := 0.0
	for hill in HILLS:
		rise += hill.w * smoothstep(hill.z, 0.0, place.distance_to(Vector2(hill.x, hill.y)))
	rise *= (1.2 + 0.3 * roughness) * smoothstep(LEVEL.position.y - 1, -25, place.y)
	return minf(rise, HILLTOP) - offshore * (0.42 + 0.25 * roughness)


## Replaces the top layers of the level ground.
func _lay(kind: int, area: Rect2, layers: int) -> void:
	var cells := _cells(area)
	var from := Vector3i(cells.position.x, roundi(_sketch.model.pivot.y) - layers, cells.position.y)
	_sketch.box(kind, from, Vector3i(cells.size.x, layers, cells.size.y))


## Down the quay, so that whoever falls in gets out.
func _draw_steps(top: Vector2) -> void:
	var cell := _cells(Rect2(top, Vector2.ZERO)).position
	for step in 13:
		_sketch.box(Stuff.STONE, Vector3i(cell.x + 2 * step, 0, cell.y), Vector3i(2, 14 - step, 6))


func _draw_heap(center: Vector2, radius: int) -> void:
	var cell := _cells(Rect2(center, Vector2.ZERO)).position
	for layer in radius * 2 / 3:
		_sketch.cylinder(Stuff.SAND, Vector3i(cell.x, 14 + layer, cell.y), radius - 1.5 * layer, 1)


static func _cells(area: Rect2) -> Rect2i:
	var corner := area.position - Vector2(BOUNDS.position.x, BOUNDS.position.z)
	return Rect2i((corner / CELL).round(), (area.size / CELL).round())
