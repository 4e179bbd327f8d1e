extends "res://test_case.gd"
## Builds the small scenes that tests share. Voxels are 0.1 m unless a test says otherwise.

const BoxModels := preload("res://box_models.gd")
const CONCRETE_VOXEL_MASS := 2.4

var world: DestructionWorld:
	get:
		return DestructionWorld.of(self)


## Each test gets a world of its own, so that no setting outlasts it.
func _init() -> void:
	add_child(DestructionWorld.new())


func model_of(boxes: Array) -> DestructibleModel:
	return BoxModels.of(boxes)


func block(size: Vector3i) -> DestructibleModel:
	return model_of([[Vector3i.ZERO, size]])


func add_body(model: DestructibleModel, properties := {}, parent: Node = self) -> DestructibleVoxel:
	var body: DestructibleVoxel = configured(DestructibleVoxel.new(), properties)
	body.model = model
	parent.add_child(body)
	return body


func add_caller(properties := {}, parent: Node = self) -> DestructionCaller:
	var caller: DestructionCaller = configured(DestructionCaller.new(), properties)
	parent.add_child(caller)
	return caller


func frag(properties := {}) -> FragSettings:
	return configured(FragSettings.new(), properties)


## Gives a physics body a box, and adds it.
func add_box(body: CollisionObject3D, size: Vector3, center: Vector3) -> CollisionObject3D:
	var shape := CollisionShape3D.new()
	shape.shape = configured(BoxShape3D.new(), {"size": size})
	body.add_child(shape)
	body.position = center
	add_child(body)
	return body


## A static floor whose top is at y = 0.
func add_floor() -> StaticBody3D:
	return add_box(StaticBody3D.new(), Vector3(200, 1, 200), Vector3(0, -0.5, 0))


## Cuts a sphere and lands it. What it takes out becomes chips, so no fragment is in the way.
func cut(center: Vector3, radius: float, properties := {}) -> DestructionResult:
	return _cut_in(world, DestructionRequest.new(), center, radius, properties)


func _cut_in(target: Node, request: Object, center, radius: float, properties: Dictionary):
	request.transform.origin = center
	request.radius = radius
	request.frag_settings = frag({"pattern": FragSettings.PATTERN_NONE})
	var result = target.apply(configured(request, properties))
	target.flush()
	return result


func physics_ray(from: Vector3, to: Vector3) -> Dictionary:
	var query := PhysicsRayQueryParameters3D.create(from, to)
	return get_world_3d().direct_space_state.intersect_ray(query)


func voxels_in(bodies: Array) -> int:
	return bodies.reduce(func(sum, body): return sum + body.get_voxel_count(), 0)


func check_valid() -> void:
	check_eq(world.validate(), "", "the world's own check")


## The folder of outside models, or an empty string after marking the test as skipped.
func vox_folder() -> String:
	var folder := OS.get_environment("SUNDER_VOX_DIR")
	if folder.is_empty():
		skip("SUNDER_VOX_DIR is not set")
	return folder
