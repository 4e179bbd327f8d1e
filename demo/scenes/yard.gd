extends Exhibit
## One damage path for bullets, blasts, fire and shovels, on voxel models and on a plain mesh.

const GROUND := Vector3(9, 0, 2)

var sheltered_crate: DestructibleVoxel
var exposed_crate: DestructibleVoxel
var wall: DestructibleVoxel
var window: DestructibleVoxel
var drums: Array[DestructibleVoxel] = []
var ring: DestructibleVoxel
var trestle: DestructibleVoxel
var stone: DestructibleVoxel
var ground: DestructibleVoxel

var _rifle := DestructionCaller.new()


func _ready() -> void:
	_add(Props.block(Stuff.SANDBAG, Vector3i(8, 14, 26)), Vector3(-9, 0, 3), "sandbags")
	sheltered_crate = _add(Props.crate(), Vector3(-10, 0, 3), "crate")
	exposed_crate = _add(Props.crate(), Vector3(-6, 0, 3), "crate")
	stage.offer(KEY_1, "Grenade", world.blast.bind(Vector3(-8, 0.5, 3), 3.0, 120.0))

	wall = _add(Props.wall_with_opening(), Vector3(-3, 0, 1), "wall")
	window = _add(Props.block(Stuff.GLASS, Vector3i(16, 12, 1)), Vector3(-3, 1, 0.95), "window")
	stage.offer(KEY_2, "Weak blast", world.blast.bind(Vector3(-3, 1.6, 1.8), 2.0, 30.0))

	for number in 6:
		drums.append(_add(Props.drum(), Vector3(2.2 * number - 1.0, 0, -6), "fuel_drum"))
		_add(Props.crate(), Vector3(2.2 * number, 0, -7), "crate")
	stage.offer(KEY_3, "Fuel drums", world.blast.bind(drums[0].position, 0.5, 200.0))

	ring = world.make_breakable($Ring, "pillar")[0]
	_rifle.radius = 0.35
	_rifle.damage = 400.0
	_rifle.damage_kind = DestructionCaller.DAMAGE_BULLET
	add_child(_rifle)
	stage.offer(KEY_4, "Bullet", _rifle.explode_at.bind(Vector3(1.9, 1.2, 3.2)))

	world.fire_seconds = 5.0
	trestle = _add(Props.trestle(), Vector3(4, 0, 3), "wood")
	stone = add_body(Props.block(Stuff.STONE, Vector3i(8, 5, 8)), Vector3(4, 1.4, 3))
	stage.offer(KEY_5, "Fire", _light_trestle)

	ground = add_body(Props.mound(), GROUND)
	ground.support = DestructibleVoxel.SUPPORT_DEEP
	stage.offer(KEY_6, "Crater", world.crater.bind(GROUND + Vector3(0.5, 1.2, 0), 1.3, 0.8))
	stage.offer(KEY_7, "Dig", world.dig.bind(GROUND + Vector3(-1.2, 0.8, 1.8), 0.6, 0.6))


func _add(model: DestructibleModel, at: Vector3, preset: String) -> DestructibleVoxel:
	var body := add_body(model, at)
	body.apply_preset(preset)
	return body


func _light_trestle() -> void:
	for leg in 4:
		trestle.ignite(
			trestle.position + Vector3(0.5, 0.6, 0.5).rotated(Vector3.UP, leg * PI / 2.0)
		)
