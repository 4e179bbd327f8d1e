class_name Market
## What stands on the town's square and lies at its quay.


static func stall(stripes: int) -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(28, 28, 20))
	sketch.box(Stuff.PLANK, Vector3i(2, 0, 9), Vector3i(24, 8, 8))
	sketch.box(Stuff.AIR, Vector3i(3, 0, 9), Vector3i(22, 7, 7))
	for x: int in [2, 25]:
		for z: int in [2, 16]:
			sketch.box(Stuff.TIMBER, Vector3i(x, 0, z), Vector3i(1, 24, 1))
	var wares: Array[int] = [Stuff.BLOSSOM, Stuff.LEAF, Stuff.AUTUMN]
	for tray in wares.size():
		sketch.box(wares[tray], Vector3i(4 + 7 * tray, 8, 11), Vector3i(6, 2, 5))
	for x in range(0, 28, 4):
		var kind := Stuff.CANVAS if x % 8 else stripes
		for z: int in [0, 18]:
			sketch.beam(kind, Vector3i(x, 22, z), Vector3i(x, 26, 9), Vector3i(4, 1, 2))
		sketch.box(kind, Vector3i(x, 20, 19), Vector3i(4, 2, 1))
	return sketch.model


static func fountain() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(36, 28, 36))
	var axis := Vector3i(18, 0, 18)
	sketch.cylinder(Stuff.STONE, axis, 17, 5)
	sketch.cylinder(Stuff.TRIM, axis + Vector3i.UP * 5, 18, 1)
	sketch.cylinder(Stuff.AIR, axis + Vector3i.UP * 5, 14, 1)
	sketch.cylinder(Stuff.WATER, axis + Vector3i.UP * 4, 14, 1)
	sketch.cylinder(Stuff.TRIM, axis, 2.5, 22)
	sketch.cylinder(Stuff.TRIM, axis + Vector3i.UP * 13, 5, 1)
	sketch.cylinder(Stuff.TRIM, axis + Vector3i.UP * 14, 8, 2)
	sketch.ball(Stuff.GOLD, axis + Vector3i.UP * 24, 3)
	return sketch.model


static func bench() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(18, 9, 5))
	for x: int in [1, 16]:
		sketch.box(Stuff.IRON, Vector3i(x, 0, 0), Vector3i(1, 8, 1))
		sketch.box(Stuff.IRON, Vector3i(x, 0, 4), Vector3i(1, 4, 1))
	sketch.box(Stuff.PLANK, Vector3i(0, 4, 0), Vector3i(18, 1, 5))
	sketch.box(Stuff.PLANK, Vector3i(0, 6, 0), Vector3i(18, 3, 1))
	return sketch.model


## A sailing boat with its bow toward +x.
static func boat(hull: int) -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(56, 62, 20))
	for x in range(0, 56, 2):
		var beam := 10.0 * sin(PI * (x + 16) / 73.0) ** 0.7
		for y in 9:
			var half := maxi(roundi(beam * (0.64 + 0.045 * y)), 1)
			var kind := Stuff.CANVAS if y == 8 else hull
			sketch.box(kind, Vector3i(x, y, 10 - half), Vector3i(2, 1, 2 * half))
			if y >= 4 and x > 0 and half > 4:
				kind = Stuff.PLANK if y == 4 else Stuff.AIR
				sketch.box(kind, Vector3i(x, y, 12 - half), Vector3i(2, 1, 2 * half - 4))
	sketch.box(Stuff.TIMBER, Vector3i(34, 4, 9), Vector3i(2, 58, 2))
	sketch.box(Stuff.TIMBER, Vector3i(6, 16, 9), Vector3i(28, 1, 2))
	for y in 42:
		var width := 27 - y * 26 / 42
		var kind := Stuff.RED_CANVAS if y in range(8, 13) else Stuff.CANVAS
		sketch.box(kind, Vector3i(34 - width, 17 + y, 10), Vector3i(width, 1, 1))
	return sketch.model
