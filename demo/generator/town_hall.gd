class_name TownHall
## Draws a brick hall behind a clock tower on an arcade.

const TOWER := Rect2i(38, 46, 32, 32)
const SHAFT_HEIGHT := 132
const SPIRE_STEPS := 17

var _sketch := Sketch.new(Vector3i(108, 200, 84))


func to_model() -> DestructibleModel:
	var hall := House.new([Stuff.BRICK, Stuff.BRICK], Stuff.SLATE)
	hall.bays = Vector2i(5, 2)
	hall.gable_in_front = false
	hall.draw(_sketch, Vector2i(4, 4))
	_sketch.each_wall(TOWER, _draw_shaft)
	_sketch.each_wall(TOWER, _draw_openings)
	for y: int in [36, 72, 102, SHAFT_HEIGHT - 1]:
		_sketch.box(Stuff.PLANK, Vector3i(40, y, 48), Vector3i(28, 1, 28))
	_sketch.each_wall(TOWER, _draw_spire)
	var axis := Vector3i(TOWER.get_center().x, 0, TOWER.get_center().y)
	_draw_bell(axis + Vector3i.UP * 112)
	var tip := axis + Vector3i.UP * (SHAFT_HEIGHT + 2 * SPIRE_STEPS)
	_sketch.cylinder(Stuff.GOLD, tip, 1, 12)
	_sketch.ball(Stuff.GOLD, tip + Vector3i.UP * 6, 2)
	return _sketch.model


func _draw_shaft(length: int, _side: int) -> void:
	_sketch.box(Stuff.STONE, Vector3i(0, 0, 0), Vector3i(length, 36, 3))
	_sketch.box(Stuff.TAN_BRICK, Vector3i(0, 36, 0), Vector3i(length, SHAFT_HEIGHT - 36, 2))


func _draw_openings(length: int, _side: int) -> void:
	for y in range(39, SHAFT_HEIGHT - 3, 3):
		var reach := 4 if y % 2 else 2
		_sketch.box(Stuff.TRIM, Vector3i(0, y, 0), Vector3i(reach, 3, 2))
		_sketch.box(Stuff.TRIM, Vector3i(length - reach, y, 0), Vector3i(reach, 3, 2))
	for y: int in [36, 72, 102, SHAFT_HEIGHT - 3]:
		_sketch.box(Stuff.TRIM, Vector3i(-1, y, -1), Vector3i(length + 2, 3, 3))
	_draw_arch(0, Vector2i(18, 30))
	_draw_arch(46, Vector2i(8, 19))
	_sketch.arch(Stuff.GLASS, Vector3i(12, 46, 1), Vector3i(8, 19, 1))
	_draw_arch(107, Vector2i(14, 19))
	_draw_clock(Vector3i(length / 2, 88, 0))


func _draw_arch(y: int, size: Vector2i) -> void:
	var x := (TOWER.size.x - size.x) / 2
	_sketch.arch(Stuff.TRIM, Vector3i(x - 2, y, -1), Vector3i(size.x + 4, size.y + 2, 2))
	_sketch.arch(Stuff.AIR, Vector3i(x, y, -1), Vector3i(size.x, size.y, 4))


func _draw_clock(center: Vector3i) -> void:
	var wall := _sketch.frame
	_sketch.frame = wall * Transform3D(Basis(Vector3.RIGHT, -PI / 2.0), center)
	_sketch.cylinder(Stuff.SLATE, Vector3i.ZERO, 10, 1)
	_sketch.cylinder(Stuff.CREAM, Vector3i.ZERO, 8.4, 1)
	_sketch.frame = wall
	_sketch.box(Stuff.IRON, center + Vector3i(-1, -1, -2), Vector3i(1, 8, 1))
	_sketch.box(Stuff.IRON, center + Vector3i(-5, -1, -2), Vector3i(5, 1, 1))


func _draw_bell(lip: Vector3i) -> void:
	_sketch.cylinder(Stuff.GOLD, lip, 4, 1)
	_sketch.cylinder(Stuff.GOLD, lip, 3, 6)
	_sketch.cylinder(Stuff.TIMBER, lip + Vector3i.UP * 6, 1, SHAFT_HEIGHT - lip.y - 6)


func _draw_spire(length: int, _side: int) -> void:
	for step in SPIRE_STEPS + 1:
		var inset := step - 2
		var from := Vector3i(inset, SHAFT_HEIGHT + 2 * step, inset)
		_sketch.box(Stuff.COPPER, from, Vector3i(length - 2 * inset, 2, 3 if step == 0 else 2))
