class_name Town
extends Exhibit
## The main scene. Everything in it but the sea is voxels from the generator, and breaks.

const SEA_BED := Island.BOUNDS.position.y + Island.CELL
const WATERLINE := -1.3
const TREES: Array[Vector2] = [
	Vector2(-21.5, 10.5),
	Vector2(2, -0.5),
	Vector2(-28, 10),
	Vector2(-9, -19),
	Vector2(14.5, -21),
	Vector2(30, -16),
	Vector2(-2, -26),
	Vector2(-28.5, -15),
	Vector2(33, -2),
	Vector2(-17, -16.5)
]
const PINES: Array[Vector2] = [
	Vector2(-32, -24),
	Vector2(-30, -33),
	Vector2(-11, -31),
	Vector2(-7, -26),
	Vector2(0, -33),
	Vector2(18, -28),
	Vector2(23, -32),
	Vector2(26, -25),
	Vector2(30, -30),
	Vector2(21, -22)
]
const BUSHES: Array[Vector2] = [
	Vector2(-25.5, 8),
	Vector2(-29, 7.5),
	Vector2(-25.2, 12.2),
	Vector2(-32, -2),
	Vector2(13.8, -3),
	Vector2(14, 1.5),
	Vector2(31.5, 2),
	Vector2(-24, -23),
	Vector2(14, -9),
	Vector2(-33, -12)
]

var ground: DestructibleVoxel
var hall: DestructibleVoxel
var shop: DestructibleVoxel
var factory: DestructibleVoxel
var stalls: Array[DestructibleVoxel] = []
var lamp_posts: Array[DestructibleVoxel] = []
var drums: Array[DestructibleVoxel] = []
var cabin: DestructibleVoxel
var robot := Robot.new(3.6)


func _ready() -> void:
	var island := Island.new()
	ground = add_body(island.to_model(), Vector3.ZERO)
	ground.support = DestructibleVoxel.SUPPORT_DEEP
	ground.color_variation = 0.1
	($Sea as Sea).surround(island, WATERLINE)
	stage.sink_floor(Island.BOUNDS.position.y)
	_build_houses()
	_build_square()
	_build_harbor()
	_build_works()
	_build_windmill()
	_plant()


func _build_houses() -> void:
	hall = add_body(TownHall.new().to_model(), Vector3(-10, 0, -7.5))
	var inn := House.new([Stuff.STONE, Stuff.BLUE], Stuff.TILE, Stuff.CANVAS)
	inn.gable_in_front = false
	_set_down(inn.to_model(), Vector2(-26.4, -6))
	var bakery := House.new([Stuff.BRICK, Stuff.CREAM], Stuff.TILE, Stuff.SHUTTER)
	bakery.awning = Stuff.RED_CANVAS
	_set_down(bakery.to_model(), Vector2(-19.3, -7.5))
	var chandlery := House.new([Stuff.STONE, Stuff.OCHRE], Stuff.TILE, Stuff.NAVY)
	chandlery.awning = Stuff.NAVY
	shop = _set_down(chandlery.to_model(), Vector2(-0.4, -7))
	var flats := House.new([Stuff.TAN_BRICK, Stuff.ROSE, Stuff.ROSE], Stuff.SLATE, Stuff.CANVAS)
	flats.gable_in_front = false
	_set_down(flats.to_model(), Vector2(0.6, -15.5))
	var cottage := House.new([Stuff.TAN_BRICK, Stuff.MINT], Stuff.SLATE, Stuff.RED_CANVAS)
	cottage.bays.x = 2
	_set_down(cottage.to_model(), Vector2(-26.4, 3))


func _build_square() -> void:
	add_body(Market.fountain(), Vector3(-10, 0, 5))
	robot.position = Vector3(-10, 0, 5)
	add_child(robot)
	stalls.append(add_body(Market.stall(Stuff.RED_CANVAS), Vector3(-19.5, 0, 3)))
	stalls.append(add_body(Market.stall(Stuff.NAVY), Vector3(-2.5, 0, 3)))
	stalls.append(add_body(Market.stall(Stuff.SHUTTER), Vector3(-17, 0, 7.5)))


func _build_harbor() -> void:
	add_body(Structures.arch_bridge(), Vector3(8.5, SEA_BED, 8))
	add_body(Structures.pier(), Vector3(-8, SEA_BED, 23)).support = DestructibleVoxel.SUPPORT_BOTTOM
	for boat: DestructibleVoxel in [
		add_body(Market.boat(Stuff.NAVY), Vector3(-24, WATERLINE - 0.2, 16.5)),
		add_body(Market.boat(Stuff.RED_CANVAS), Vector3(27, WATERLINE - 0.2, 16.5)),
	]:
		boat.support = DestructibleVoxel.SUPPORT_BOTTOM
		boat.rotate_y(boat.position.x / 80.0)
	var lamp_post := Props.lamp_post()
	var bench := Market.bench()
	for x: float in [-18.0, -11.0, -4.0, 3.0]:
		lamp_posts.append(add_body(lamp_post, Vector3(x, 0, 12.6)))
	for x: float in [-14.5, -0.5]:
		add_body(bench, Vector3(x, 0, 12.2))


func _build_works() -> void:
	factory = add_body(Factory.new().to_model(), Vector3(24.5, 0, -8))
	add_body(Factory.chimney(), Vector3(16, 0, -12))
	add_body(Structures.water_tower(), Vector3(19, 0, 3))
	add_body(Structures.power_line(2), Vector3(22.5, 0, 12))
	var mast := add_body(Factory.mast(), Vector3(28.1, 0, -4))
	var lift := Machine.new(mast, Vector3i(6, 95, 0), _raise_lift)
	add_child(lift)
	cabin = add_body(Props.lift_cabin(), Vector3.ZERO, lift)
	var drum := Props.drum()
	for at: Vector2 in [
		Vector2(16.7, 5),
		Vector2(17.4, 5.5),
		Vector2(16.6, 2.4),
		Vector2(16.8, 0.6),
		Vector2(19.2, 5.6),
		Vector2(21.4, 5.6),
		Vector2(22, 5)
	]:
		drums.append(_set_down(drum, at))
		drums[-1].apply_preset("fuel_drum")
	var crate := Props.crate()
	for at: Vector3 in [
		Vector3(22, 0, 10),
		Vector3(22.9, 0, 10.2),
		Vector3(22.4, 0.8, 10.1),
		Vector3(-6, 0, 12.4),
		Vector3(-22, 0, 3),
		Vector3(0, 0, 3.2)
	]:
		add_body(crate, at).apply_preset("crate")


func _build_windmill() -> void:
	var mill := _set_down(Structures.windmill(), Vector2(Island.HILLS[0].x, Island.HILLS[0].y))
	var rotor := Machine.new(mill, Vector3i(24, 89, 47), _turn_sails)
	rotor.position = mill.position + Vector3(0, 8.8, 2.45)
	add_child(rotor)
	var hub := add_body(Props.block(Stuff.IRON, Vector3i(6, 6, 3)), Vector3(0, -0.3, 0.35), rotor)
	hub.support = DestructibleVoxel.SUPPORT_FIXED
	add_body(Structures.sails(), Vector3.ZERO, rotor).support = DestructibleVoxel.SUPPORT_NEIGHBORS


func _plant() -> void:
	var trees := [
		Plants.tree(Stuff.LEAF, 1), Plants.tree(Stuff.AUTUMN, 2), Plants.tree(Stuff.LEAF, 3)
	]
	var kinds := {TREES: trees, PINES: [Plants.pine()], BUSHES: [Plants.bush()]}
	for places: Array[Vector2] in kinds:
		for number in places.size():
			var models: Array = kinds[places]
			_set_down(models[number % models.size()], places[number]).rotate_y(number * PI / 2.0)


func _set_down(model: DestructibleModel, at: Vector2) -> DestructibleVoxel:
	var top := ground.raycast(Vector3(at.x, 20, at.y), Vector3(at.x, SEA_BED - 1.0, at.y))
	return add_body(model, top.position)


func _raise_lift(lift: Machine, seconds: float) -> void:
	var share := smoothstep(0.15, 0.85, pingpong(seconds / 8.0 + 0.4, 1.0))
	lift.position = Vector3(28.1, 0.02 + 6.9 * share, -2.65)


func _turn_sails(rotor: Machine, seconds: float) -> void:
	rotor.rotation.z = 0.4 + 0.35 * seconds
