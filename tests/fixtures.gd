extends "res://test_case.gd"
## Builds the small scenes that tests share. Voxels are 0.1 m unless a test says otherwise.

const CONCRETE_VOXEL_MASS := 2.4

var world: DestructionWorld:
	get:
		return DestructionWorld.of(self)


## Each test gets a world of its own, so that no setting outlasts it.
func _init() -> void:
	add_child(DestructionWorld.new())


## A model of boxes, each given as [first cell, size] or [first cell, size, palette index].
func model_of(boxes: Array) -> DestructibleModel:
	var size := Vector3i.ZERO
	for box in boxes:
		size = size.max(box[0] + box[1])
	var model := DestructibleModel.create(size)
	for box in boxes:
		model.fill_box(box[0], box[1], box[2] if box.size() > 2 else 1)
	return model


func block(size: Vector3i) -> DestructibleModel:
	return model_of([[Vector3i.ZERO, size]])


## Sets [param properties] on a new object and returns it.
func configured(object: Object, properties: Dictionary) -> Object:
	for key in properties:
		assert(key in object, "no property %s" % key)
		object.set(key, properties[key])
	return object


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
	var request := DestructionRequest.new()
	request.transform.origin = center
	request.radius = radius
	request.frag_settings = frag({"pattern": FragSettings.PATTERN_NONE})
	var result := world.apply(configured(request, properties))
	world.flush()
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
