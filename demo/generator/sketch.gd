class_name Sketch
## Draws boxes of stuff into a new model whose pivot is its bottom center.

var model: DestructibleModel
## Places what is drawn. It may turn by quarters.
var frame := Transform3D.IDENTITY

var _entered: Dictionary[int, bool] = {}


func _init(size: Vector3i) -> void:
	model = DestructibleModel.create(size)
	model.pivot = Vector3(size.x / 2.0, 0, size.z / 2.0)


## All in one shade, if one is given, and else in the grain of its kind.
func box(kind: int, from: Vector3i, size: Vector3i, shade := -1) -> void:
	var placed := frame * AABB(from, size)
	var start := Vector3i(placed.position.round())
	var end := Vector3i(placed.end.round())
	if kind == Stuff.AIR:
		model.fill_box(start, end - start, 0)
		return
	if kind not in _entered:
		_entered[kind] = true
		Stuff.enter(kind, model)
	if shade >= 0:
		model.fill_box(start, end - start, Stuff.index(kind, shade))
	else:
		_lay_courses(kind, start.maxi(0), end)


## Drags a box along a line. With a side of two cells across the line, it holds together by faces.
func beam(kind: int, from: Vector3i, to: Vector3i, size: Vector3i) -> void:
	var span := (to - from).abs()
	var steps := maxi(span[span.max_axis_index()], 1)
	for step in steps + 1:
		box(kind, Vector3(from).lerp(to, step / float(steps)).round(), size, 2)


## An upright cylinder on the point `base`.
func cylinder(kind: int, base: Vector3i, radius: float, height: int) -> void:
	for z in range(-ceili(radius), ceili(radius)):
		var half := roundi(sqrt(maxf(radius * radius - (z + 0.5) ** 2, 0.0)))
		box(kind, base + Vector3i(-half, 0, z), Vector3i(2 * half, height, 1))


func ball(kind: int, center: Vector3i, radius: int) -> void:
	for y in range(-radius, radius):
		cylinder(kind, center + Vector3i(0, y, 0), sqrt(radius * radius - (y + 0.5) ** 2), 1)


## A box whose top is round, seen along z.
func arch(kind: int, from: Vector3i, size: Vector3i) -> void:
	var radius := size.x / 2.0
	for x in size.x:
		var drop := roundi(radius - sqrt(radius * radius - (x + 0.5 - radius) ** 2))
		box(kind, from + Vector3i(x, 0, 0), Vector3i(1, size.y - drop, size.z))


## Calls `draw(length, side)` for each wall of a footprint, the front first. For `draw`, x runs
## along the wall and z into it, from its outer face.
func each_wall(footprint: Rect2i, draw: Callable) -> void:
	var outer := frame
	var corner := Vector3(footprint.end.x, 0, footprint.end.y)
	for side in 4:
		var length := footprint.size[side % 2]
		var turn := Basis(Vector3.UP, PI - side * PI / 2.0)
		frame = outer * Transform3D(turn, corner)
		draw.call(length, side)
		corner += turn.x * length
	frame = outer


func _lay_courses(kind: int, start: Vector3i, end: Vector3i) -> void:
	var grain := Stuff.grain(kind)
	var darkest := Stuff.index(kind)
	for y in range(start.y - start.y % grain.y, end.y, grain.y):
		var stagger := grain / 2 if y % (2 * grain.y) else Vector3i.ZERO
		var first := start - (start + stagger) % grain
		for z in range(first.z, end.z, grain.z):
			for x in range(first.x, end.x, grain.x):
				var block := Vector3i(x, y, z)
				var from := block.max(start)
				var index := darkest + hash(block) % Stuff.SHADES
				model.fill_box(from, (block + grain).min(end) - from, index)
