extends "res://fixtures.gd"


## Only a debug library counts its allocations.
func test_a_world_at_rest_allocates_nothing() -> void:
	var pitted := block(Vector3i(120, 4, 120))
	for index in 400:
		pitted.set_voxel(Vector3i(index % 20 * 6, 0, index / 20 * 6), 0)
	add_body(pitted, {"position": Vector3(-6, -0.4, -6)})
	add_body(block(Vector3i(20, 20, 4)))
	add_box(RigidBody3D.new(), Vector3.ONE, Vector3(-3, 0.5, -3))
	add_caller({"frag_settings": frag({"max_speed": 2.0})}).explode_at(Vector3(1, 1, 0.2))
	await ticks(900)
	world.flush()
	await ticks(30)
	var before := world.get_stats()
	check(before.pieces > 0 and before._allocations > 0)
	await ticks(120)
	check_eq(world.get_stats()._allocations, before._allocations)
