class_name Structures
## Models that carry heavy loads on little.


## A brick tank on four concrete legs, 1.5 m from its axis along x and z.
static func water_tower() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(48, 124, 48))
	for x: int in [7, 37]:
		for z: int in [7, 37]:
			sketch.box(Stuff.STONE, Vector3i(x - 2, 0, z - 2), Vector3i(8, 3, 8))
			sketch.box(Stuff.CONCRETE, Vector3i(x, 3, z), Vector3i(4, 53, 4))
	sketch.box(Stuff.CONCRETE, Vector3i(6, 30, 6), Vector3i(36, 4, 36))
	sketch.box(Stuff.AIR, Vector3i(11, 30, 11), Vector3i(26, 4, 26))
	sketch.box(Stuff.CONCRETE, Vector3i(3, 56, 3), Vector3i(42, 4, 42))
	sketch.cylinder(Stuff.BRICK, Vector3i(24, 60, 24), 20, 40)
	for y: int in [68, 90]:
		sketch.cylinder(Stuff.TRIM, Vector3i(24, y, 24), 21, 2)
	sketch.cylinder(Stuff.AIR, Vector3i(24, 60, 24), 16, 40)
	for step in 22:
		sketch.cylinder(Stuff.COPPER, Vector3i(24, 100 + step, 24), 23 - step, 1)
		sketch.cylinder(Stuff.AIR, Vector3i(24, 100 + step, 24), 19 - step, 1)
	return sketch.model


## A concrete deck, whose top is 3.6 m up, over a span of 8 m.
static func bridge() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(160, 45, 26))
	for x: int in [0, 120]:
		sketch.box(Stuff.STONE, Vector3i(x, 0, 0), Vector3i(40, 32, 26))
		sketch.arch(Stuff.AIR, Vector3i(x + 9, 0, 0), Vector3i(22, 26, 26))
	sketch.box(Stuff.CONCRETE, Vector3i(0, 32, 0), Vector3i(160, 4, 26))
	for z: int in [0, 25]:
		sketch.box(Stuff.SHUTTER, Vector3i(0, 44, z), Vector3i(160, 1, 1))
		for x in range(3, 160, 9):
			sketch.box(Stuff.SHUTTER, Vector3i(x, 36, z), Vector3i(1, 8, 1))
	return sketch.model
