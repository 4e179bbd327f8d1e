class_name Gateway
## The model of the addon's example: an arch under battlements.


static func model() -> DestructibleModel:
	var sketch := Sketch.new(Vector3i(40, 40, 8))
	sketch.box(Stuff.STONE, Vector3i.ZERO, Vector3i(40, 4, 8))
	sketch.box(Stuff.BRICK, Vector3i(1, 4, 1), Vector3i(38, 28, 6))
	sketch.box(Stuff.STONE, Vector3i(0, 32, 0), Vector3i(40, 4, 8))
	for x in range(0, 40, 9):
		sketch.box(Stuff.STONE, Vector3i(x, 36, 0), Vector3i(4, 4, 8))
	sketch.arch(Stuff.AIR, Vector3i(8, 0, 0), Vector3i(24, 27, 8))
	return sketch.model
