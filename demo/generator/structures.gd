class_name Structures
## Models that carry heavy loads on little.


## A tank on four concrete legs, 1.5 m from its axis along x and z.
static func water_tower() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(48, 124, 48))
	for x: int in [7, 37]:
		for z: int in [7, 37]:
			sketch.box(Stuff.STONE, Vector3i(x - 2, 0, z - 2), Vector3i(8, 3, 8))
			sketch.box(Stuff.CONCRETE, Vector3i(x, 3, z), Vector3i(4, 53, 4))
	sketch.box(Stuff.CONCRETE, Vector3i(6, 30, 6), Vector3i(36, 4, 36))
	sketch.box(Stuff.AIR, Vector3i(11, 30, 11), Vector3i(26, 4, 26))
	sketch.box(Stuff.CONCRETE, Vector3i(3, 56, 3), Vector3i(42, 4, 42))
	sketch.cylinder(Stuff.COPPER, Vector3i(24, 60, 24), 20, 40)
	for y: int in [68, 90]:
		sketch.cylinder(Stuff.TRIM, Vector3i(24, y, 24), 21, 2)
	sketch.cylinder(Stuff.AIR, Vector3i(24, 60, 24), 16, 40)
	for step in 22:
		sketch.cylinder(Stuff.TILE, Vector3i(24, 100 + step, 24), 23 - step, 1)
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


## A stone arch over water that is 7 m wide. The banks meet it 2.6 m up.
static func arch_bridge() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(130, 48, 36))
	for x in range(0, 130, 2):
		var off_center := absf(x - 64.0)
		var deck := 27 + roundi(11.0 * (1.0 - (off_center / 64.0) ** 2))
		var underside := 26 if off_center > 34.0 else 0
		if off_center < 30.0:
			underside = 14 + roundi(19.0 * sqrt(1.0 - (off_center / 30.0) ** 2))
		for z: int in [0, 33]:
			sketch.box(Stuff.STONE, Vector3i(x, underside, z), Vector3i(2, deck + 6 - underside, 3))
			sketch.box(Stuff.TRIM, Vector3i(x, deck + 6, z), Vector3i(2, 2, 3))
			if off_center < 30.0:
				sketch.box(Stuff.TRIM, Vector3i(x, underside, z), Vector3i(2, 4, 3))
		sketch.box(Stuff.STONE, Vector3i(x, underside, 3), Vector3i(2, deck - underside, 30), 1)
		sketch.box(Stuff.COBBLE, Vector3i(x, deck - 1, 3), Vector3i(2, 1, 30))
	return sketch.model


## A jetty along z, whose deck is 2.6 m up.
static func pier() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(28, 33, 180))
	for z in range(0, 180, 3):
		sketch.box(Stuff.PLANK, Vector3i(1, 25, z), Vector3i(26, 1, 3), hash(z) % Stuff.SHADES)
	for x: int in [0, 25]:
		sketch.box(Stuff.TIMBER, Vector3i(x, 23, 0), Vector3i(3, 2, 180))
		for z in range(27, 180, 30):
			sketch.box(Stuff.TIMBER, Vector3i(x, 0, z), Vector3i(3, 33, 3))
	return sketch.model


## Poles along x, 9 m apart, with two sagging cables.
static func power_line(spans: int) -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(90 * spans + 2, 70, 16))
	for x in 90 * spans:
		var sag := roundi(9.0 * sin(PI * (x % 90) / 90.0))
		for z: int in [0, 15]:
			sketch.box(Stuff.ROPE, Vector3i(x, 66 - sag, z), Vector3i(2, 1, 1))
	for x in range(0, 90 * spans + 1, 90):
		sketch.box(Stuff.TIMBER, Vector3i(x, 0, 7), Vector3i(2, 70, 2))
		sketch.box(Stuff.TIMBER, Vector3i(x, 63, 0), Vector3i(2, 2, 16))
		for z: int in [0, 15]:
			sketch.box(Stuff.TRIM, Vector3i(x, 65, z), Vector3i(2, 2, 1))
	return sketch.model


## A white tower with a wooden cap. The axle of its sails ends at the cell (24, 89, 47).
static func windmill() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(48, 108, 48))
	for y in range(0, 80, 10):
		var radius := 23 - y / 10
		sketch.cylinder(Stuff.CREAM if y else Stuff.STONE, Vector3i(24, y, 24), radius, 10)
		sketch.cylinder(Stuff.AIR, Vector3i(24, y, 24), radius - 3, 10)
	sketch.arch(Stuff.NAVY, Vector3i(19, 0, 44), Vector3i(10, 20, 3))
	sketch.box(Stuff.GLASS, Vector3i(22, 42, 40), Vector3i(4, 7, 3))
	for y in range(80, 106, 2):
		var radius := 19.0 * cos((y - 80) / 17.0)
		sketch.cylinder(Stuff.TIMBER, Vector3i(24, y, 24), radius, 2)
		sketch.cylinder(Stuff.AIR, Vector3i(24, y, 24), radius - 6.0, 2)
	sketch.box(Stuff.TIMBER, Vector3i(22, 86, 36), Vector3i(4, 4, 12))
	return sketch.model


## Four sails around the pivot, facing +z.
static func sails() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(120, 120, 2))
	sketch.model.pivot = Vector3(60, 60, 0)
	for quarter in 4:
		sketch.frame = Transform3D(Basis(Vector3.BACK, quarter * PI / 2.0), sketch.model.pivot)
		sketch.box(Stuff.CANVAS, Vector3i(1, 14, 0), Vector3i(13, 45, 1))
		sketch.box(Stuff.TIMBER, Vector3i(-1, 0, 0), Vector3i(2, 60, 2))
		for y in range(14, 60, 11):
			sketch.box(Stuff.PLANK, Vector3i(1, y, 1), Vector3i(13, 1, 1))
	return sketch.model
