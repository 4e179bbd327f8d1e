extends "res://game_fixtures.gd"
## Physics interpolation at ten ticks a second, where a streak would be plain to see.


func _exit_tree() -> void:
	get_tree().physics_interpolation = false
	Engine.physics_ticks_per_second = 60


func test_a_reused_piece_is_first_drawn_at_its_break():
	get_tree().physics_interpolation = true
	Engine.physics_ticks_per_second = 10
	var still := {"frag_settings": frag({"max_speed": 0.0, "spin": 0.0})}
	var caller := add_caller(still)
	var returned := []
	for x in [20.0, 70.0]:
		add_wall({"position": Vector3.RIGHT * x, "gravity_scale": 0.0})
		await ticks(2)
		await get_tree().process_frame
		var result := caller.explode_at(WALL_CENTER + Vector3.RIGHT * x)
		await result.completed
		check(returned.is_empty() or result.fragments.any(returned.has), "nodes are reused")
		for frame in 12:
			for piece in result.fragments:
				var mesh: MeshInstance3D = piece.get_child(0, true)
				var drawn := mesh.get_global_transform_interpolated() * mesh.get_aabb()
				check_near(drawn.get_center(), WALL_CENTER + Vector3.RIGHT * x, 0.7)
			await get_tree().process_frame
		returned = result.fragments.duplicate()
		returned.map(func(piece): piece.return_to_pool())
