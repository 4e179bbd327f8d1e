extends SceneTree
## Prints the resident memory of each of 1,000 bodies of a model that stand apart on a floor, in KB.
## "plain" makes them of Godot's own nodes, with the same meshes and boxes.

const COUNT := 1000


func resident_kb() -> float:
	var status := FileAccess.open("/proc/self/status", FileAccess.READ)
	var line := ""
	while not line.begins_with("RssAnon:"):
		line = status.get_line()
	return line.to_int() * 1.024


func plain_copy(first: DestructibleVoxel) -> RigidBody3D:
	var body := RigidBody3D.new()
	body.freeze = true
	for child in first.get_children(true):
		var instance := MeshInstance3D.new()
		instance.mesh = child.mesh
		instance.material_override = child.material_override
		body.add_child(instance)
	for source in first.get_shape_owners():
		var copy := body.create_shape_owner(body)
		body.shape_owner_set_transform(copy, first.shape_owner_get_transform(source))
		for index in first.shape_owner_get_shape_count(source):
			body.shape_owner_add_shape(copy, first.shape_owner_get_shape(source, index))
	return body


func ticks(count: int) -> void:
	for tick in count:
		await physics_frame


func _initialize() -> void:
	await process_frame
	var first := DestructibleVoxel.new()
	first.model = DestructibleModel.load_vox(OS.get_cmdline_user_args()[0])
	var spacing := Vector3(first.model.get_size()).length() * first.voxel_size + 1
	var ground := StaticBody3D.new()
	var slab := BoxShape3D.new()
	slab.size = Vector3(spacing * 80, 1, spacing * 80)
	ground.shape_owner_add_shape(ground.create_shape_owner(ground), slab)
	ground.position.y = -0.5
	root.add_child(ground)
	root.add_child(first)
	await ticks(60)
	var before := resident_kb()
	for index in range(1, COUNT + 1):
		var is_plain := OS.get_cmdline_user_args()[1] == "plain"
		var body: RigidBody3D = plain_copy(first) if is_plain else DestructibleVoxel.new()
		if not is_plain:
			body.model = first.model
		body.position = Vector3(index & 31, 0, index >> 5) * spacing
		root.add_child(body)
		if index % 50 == 0:
			await ticks(3)
	await ticks(60)
	print("MEASURED ", (resident_kb() - before) / COUNT)
	quit()
