extends "res://game_fixtures.gd"


## An L, 1 m high on the left and 0.2 m on the right.
func ell() -> DestructibleModel:
	return model_of([[Vector3i.ZERO, Vector3i(10, 2, 4)], [Vector3i.ZERO, Vector3i(2, 10, 4)]])


func height_at(x: float) -> float:
	return physics_ray(Vector3(x, 5, 0.15), Vector3(x, -1, 0.15)).get("position", -Vector3.ONE).y


func test_each_mode_standing_and_loose():
	var heights := {
		DestructibleVoxel.COLLIDER_SMART: 0.2,
		DestructibleVoxel.COLLIDER_EXACT: 0.2,
		DestructibleVoxel.COLLIDER_CONVEX: 0.6,
		DestructibleVoxel.COLLIDER_BOX: 1.0,
		DestructibleVoxel.COLLIDER_NONE: -1.0,
	}
	for properties: Dictionary in [FIXED, AFLOAT]:
		var switched := add_body(ell(), properties.merged({"position": Vector3.RIGHT * 5}))
		check_eq(switched.collider_mode, DestructibleVoxel.COLLIDER_SMART)
		for mode in heights:
			var body := add_body(ell(), properties.merged({"collider_mode": mode}))
			switched.collider_mode = mode
			await ticks(2)
			check_near(height_at(0.6), heights[mode], 0.01, "mode %d" % mode)
			check_near(height_at(5.6), heights[mode], 0.01, "switched to mode %d" % mode)
			check_eq(world.raycast(Vector3(0.65, 5, 0.2), Vector3(0.65, 0, 0.2)).body, body)
			cut_box(Vector3(0.1, 0.7, 0.2), Vector3(1, 1, 1))
			await ticks(1)
			check_near(height_at(0.1), minf(heights[mode], 0.2), 0.01, "cut in mode %d" % mode)
			body.free()
		switched.free()


func test_tightness_simplifies_pieces_only():
	var ball := DestructibleModel.create(Vector3i(12, 12, 12))
	for cell in cells_of(add_block(Vector3i(12, 12, 12), Vector3.BACK * 5), ball.get_size()):
		ball.set_voxel(cell, int(Vector3(cell).distance_to(Vector3.ONE * 5.5) < 6))
	var counts := []
	for tightness in [0.0, 0.8, 1.0]:
		var properties := {
			"collider_tightness": tightness, "position": Vector3.RIGHT * 2 * len(counts)
		}
		counts.append(add_node(world.take_piece(ball), properties).get_shape_owners().size())
	check(counts[0] * 2 < counts[1] and counts[1] * 2 < counts[2], str(counts))
	add_body(ell(), {"collider_tightness": 0.0, "position": Vector3.LEFT * 5})
	await ticks(2)
	check_near(height_at(-4.4), 0.2, 0.001)


func test_pieces_keep_the_mode_of_their_source():
	add_floor()
	for mode in 5:
		var pillar = add_block(PILLAR, Vector3.RIGHT * mode, {"collider_mode": mode})
		var top := sever(pillar).islands[0]
		await ticks(40)
		check_eq(top.collider_mode, mode)
		check_eq(top.position.y > -0.25, mode != DestructibleVoxel.COLLIDER_NONE, str(mode))
