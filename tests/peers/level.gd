extends Node3D
## A wall, a tower with a roof, a crate and a drum on a floor, and seeded hits on them.

var world := DestructionWorld.new()
var caller := DestructionCaller.new()
var random := RandomNumberGenerator.new()
var wall: DestructibleVoxel
var tower: DestructibleVoxel
var roof: DestructibleVoxel
var crate: DestructibleVoxel
var drum: DestructibleVoxel
var is_finished := false


func _init() -> void:
	name = "Level"
	random.seed = 7
	add_child(world)
	add_child(caller)
	var ground := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = Vector3(400, 2, 400)
	ground.add_child(shape)
	ground.position.y = -1.0
	add_child(ground)
	wall = add_block("Wall", Vector3i(120, 40, 6), Vector3(-6, 0, -3))
	wall.model.fill_box(Vector3i(0, 10, 0), Vector3i(120, 5, 6), 2)
	tower = add_block("Tower", Vector3i(8, 50, 8), Vector3(0, 0, 1))
	roof = add_block("Roof", Vector3i(20, 3, 20), Vector3(-0.6, 5, 0.4))
	roof.voxel_material = DestructibleMaterial.preset("wood")
	crate = add_block("Crate", Vector3i(8, 8, 8), Vector3(3, 0, 1))
	crate.support = DestructibleVoxel.SUPPORT_NONE
	drum = add_block("Drum", Vector3i(6, 9, 6), Vector3(-12, 0, 4))
	drum.apply_preset("fuel_drum")


func add_block(block_name: String, size: Vector3i, place: Vector3) -> DestructibleVoxel:
	var body := DestructibleVoxel.new()
	body.name = block_name
	body.model = DestructibleModel.create(size)
	body.model.fill_box(Vector3i.ZERO, size, 1)
	body.position = place
	add_child(body)
	return body


func hit(center: Vector3, radius := 0.5) -> DestructionResult:
	caller.radius = radius
	return caller.explode_at(center)


func fell_tower() -> DestructionResult:
	return hit(Vector3(0.4, 1.0, 1.4), 0.75)


## At the wall, or at any body, loose ones too.
func hit_somewhere() -> DestructionResult:
	var center := Vector3(random.randf_range(-6, 6), random.randf_range(0, 4), -2.7)
	var bodies := world.get_bodies()
	if random.randf() < 0.3:
		center = bodies[random.randi() % bodies.size()].global_position
	if random.randf() < 0.2:
		return world.blast(center, 0.7, 200.0)
	return hit(center, random.randf_range(0.15, 0.35))


func places() -> Dictionary:
	var by_id := {}
	for body in world.get_bodies():
		by_id[body.get_id()] = body.global_position
	return by_id


@rpc("reliable")
func finish() -> void:
	is_finished = true
