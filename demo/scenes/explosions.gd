extends Exhibit
## A blast falls off with distance and is absorbed on its way. Presets make props that shatter.

var sheltered_crate: DestructibleVoxel
var exposed_crate: DestructibleVoxel
var wall: DestructibleVoxel
var window: DestructibleVoxel
var drums: Array[DestructibleVoxel] = []


func _ready() -> void:
	_add(Props.block(Stuff.SANDBAG, Vector3i(8, 14, 26)), Vector3(-6, 0, 4), "sandbags")
	sheltered_crate = _add(Props.crate(), Vector3(-7, 0, 4), "crate")
	exposed_crate = _add(Props.crate(), Vector3(-3, 0, 4), "crate")
	stage.offer(KEY_X, "Grenade", world.blast.bind(Vector3(-5, 0.5, 4), 3.0, 120.0))

	wall = _add(Props.wall_with_opening(), Vector3(3, 0, 4), "wall")
	window = _add(Props.block(Stuff.GLASS, Vector3i(16, 12, 1)), Vector3(3, 1, 3.95), "window")
	stage.offer(KEY_C, "Weak blast", world.blast.bind(Vector3(3, 1.6, 4.8), 2.0, 30.0))

	for number in 6:
		drums.append(_add(Props.drum(), Vector3(2.2 * number - 6.0, 0, -5), "fuel_drum"))
		_add(Props.crate(), Vector3(2.2 * number - 5.0, 0, -6), "crate")
	stage.offer(KEY_B, "Fuel drums", world.blast.bind(drums[0].position, 0.5, 200.0))


func _add(model: DestructibleModel, at: Vector3, preset: String) -> DestructibleVoxel:
	var body := add_body(model, at)
	body.apply_preset(preset)
	return body
