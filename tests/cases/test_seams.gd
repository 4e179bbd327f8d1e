extends "res://game_fixtures.gd"
## Things slide over a floor of several chunks, and along its wall.


func _add_hall(pits := 0) -> DestructibleVoxel:
	var hall := model_of(
		[[Vector3i.ZERO, Vector3i(130, 3, 40)], [Vector3i.ZERO, Vector3i(130, 30, 3)]]
	)
	for pit in pits:
		hall.set_voxel(Vector3i(pit % 60 * 2, 2, 30 + pit / 60 * 2), 0)
	return add_body(hall, FIXED)


func _add_slider(at: Vector3) -> RigidBody3D:
	var slippery: PhysicsMaterial = configured(PhysicsMaterial.new(), {"friction": 0.0})
	var box := add_box(RigidBody3D.new(), Vector3.ONE * 0.4, at)
	return configured(box, {"physics_material_override": slippery, "linear_damp_mode": 1})


func _check_nothing_catches(what: String) -> void:
	var walker := CharacterBody3D.new()
	add_node(CollisionShape3D.new(), {"shape": CapsuleShape3D.new()}, walker)
	add_node(walker, {"position": Vector3(0.6, 1.31, 0.81)})
	var boxes := [_add_slider(Vector3(0.5, 0.5, 2)), _add_slider(Vector3(1.8, 0.6, 0.5))]
	# Off the floor: Godot Physics tilts a box that is pressed into a corner, and so brakes it.
	configured(boxes[1], {"constant_force": Vector3.FORWARD * 3, "gravity_scale": 0.0})
	await ticks(10)
	for box in boxes:
		box.linear_velocity = Vector3.RIGHT
	var hops := [0.0, 0.0, 0.0]
	for tick in 600:
		walker.velocity = Vector3(1, -1, -0.3)
		walker.move_and_slide()
		await ticks(1)
		hops[2] = maxf(hops[2], absf(walker.position.y - 1.3) if walker.is_on_floor() else 1.0)
		for index in 2:
			hops[index] = maxf(hops[index], absf(boxes[index].position.y - [0.5, 0.6][index]))
	check(hops.max() < 0.02, "%s: %s" % [what, hops])
	check_near(walker.position.x, 10.6, 0.1, what + ": the character")
	check_near(boxes[0].position.x, 10.5, 0.3, what + ": the box on the floor")
	check_near(boxes[1].position.x, 11.8, 0.3, what + ": the box along the wall")
	for body in boxes + [walker]:
		body.free()


func test_nothing_catches_on_the_seams_of_a_floor_or_a_wall():
	_add_hall()
	await _check_nothing_catches("whole")
	for x in [2.0, 5.5, 8.0]:
		cut(Vector3(x, 0.3, 3.2), 0.6)
	await _check_nothing_catches("beside holes in the floor")
	cut(Vector3(4, 2.4, 0.15), 0.4)
	await _check_nothing_catches("under a hole in the wall")


func test_nothing_catches_between_the_tiles_of_a_large_body():
	_add_hall(300)
	check(world.get_stats().shapes > 256)
	await _check_nothing_catches("as made")
	cut(Vector3(5.5, 0.3, 3.2), 0.6)
	await _check_nothing_catches("beside a hole")
