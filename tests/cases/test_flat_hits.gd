extends "res://flat_fixtures.gd"


func test_a_hole_lets_a_ray_through() -> void:
	var wall := add_sprite(slab(20, 200))
	check_eq(ray_2d(Vector2(-50, 60), Vector2(50, 60)).get("collider"), wall)
	wall.support = DestructibleSprite.SUPPORT_FIXED
	var result := cut_2d(Vector2(10, 60), 25)
	check_eq(ray_2d(Vector2(-50, 60), Vector2(50, 60)), {}, "at once")
	check_eq(flat.raycast(Vector2(-50, 60), Vector2(50, 60)), {})
	check_close(ray_2d(Vector2(10, 60), Vector2(10, 200)).position, Vector2(10, 85), 1.0)
	var exact := flat.raycast(Vector2(-50, 150.5), Vector2(50, 150.5))
	check_close(exact.position, Vector2(0, 150.5), 0.01)
	check_eq([exact.normal, exact.body], [Vector2.LEFT, wall])
	check_eq(wall.get_voxel_count(), 4000 - result.removed_voxels)
	check(not wall.is_solid_at(Vector2(10, 60)) and wall.is_solid_at(Vector2(10, 140)))
	check_valid()


func test_each_shape_takes_the_pixels_whose_centers_are_inside() -> void:
	var shapes := {
		DestructionCaller2D.SHAPE_CIRCLE: func(at): return at.length() <= 20,
		DestructionCaller2D.SHAPE_RECTANGLE: func(at): return abs(at.x) <= 30 and abs(at.y) <= 8,
		DestructionCaller2D.SHAPE_CAPSULE:
		func(at): return Vector2(at.x, maxf(abs(at.y) - 25, 0)).length() <= 20
	}
	var caller := add_caller_2d({"size": Vector2(60, 16), "length": 90, "rotation": 0.5})
	caller.position = Vector2(60.2, 59.9)
	for shape in shapes:
		var wall := add_sprite(slab(120, 120), {"support": DestructibleSprite.SUPPORT_FIXED})
		caller.shape = shape
		caller.explode()
		var wrong := 0
		for index in 120 * 120:
			var at := Vector2(index % 120 + 0.5, floori(index / 120.0) + 0.5)
			wrong += int(wall.is_solid_at(at) == shapes[shape].call(caller.to_local(at)))
		check_eq(wrong, 0, "shape %d" % shape)
		flat.clear_pieces()
		wall.free()


func test_pixels_are_conserved() -> void:
	var wall := add_sprite(slab(300, 200))
	var caller := add_caller_2d({"radius": 30})
	var dust := 0
	seed(3)
	for hit in 25:
		dust += caller.explode_at(Vector2(randf() * 300, randf() * 200)).dust_voxels
	flat.flush()
	check(flat.get_stats().pieces > 20 and wall.get_health() < 0.7)
	check_eq(voxels_in(flat.get_bodies()) + flat.get_stats().dust_voxels, 60000)
	check(dust > 0 and dust <= flat.get_stats().dust_voxels)
	check_valid()


func test_signals_come_in_order_and_a_handler_may_change_the_request() -> void:
	var wall := add_sprite(slab(200, 200))
	var caller := add_caller_2d({"radius": 5})
	var heard := []
	for info in ClassDB.class_get_signal_list("DestructionCaller2D", true):
		caller.connect(info.name, (func(): heard.append(info.name)).unbind(info.args.size()))
	caller.targets_found.connect(func(_bodies, request): request.radius = 30)
	wall.hit.connect(func(request: DestructionRequest2D): heard.append(request.radius))
	var changed := []
	flat.geometry_changed.connect(changed.append)
	var result := caller.explode_at(Vector2(100, 50))
	await result.completed
	var expected := ["destruction_started", "objects_detected", "targets_filtered", "targets_found"]
	expected += [30.0, "object_damaged", "fragment_batch_created", "fragments_completed"]
	var batches := heard.count("fragment_batch_created")
	for extra in batches - 1:
		heard.erase("fragment_batch_created")
	check_eq(heard, expected + ["islands_created", "destruction_completed"])
	check_near(result.removed_voxels, PI * 900, 20)
	check(result.fragments.size() > 3 and result.fragments[0] is DestructibleSprite)
	check_eq(result.targets, [wall])
	check(changed[0].grow(2).encloses(Rect2(71, 21, 58, 58)), str(changed))


func test_lists_and_masks_choose_the_targets() -> void:
	var walls := range(3).map(
		func(at): return add_sprite(slab(30, 30), {"position": Vector2(at * 40, 0)})
	)
	walls[2].collision_layer = 2
	var caller := add_caller_2d({"radius": 200, "collision_mask": 1, "blacklist": [walls[0]]})
	check_eq(caller.find_targets(caller.build_request()), [walls[1]])
	configured(caller, {"collision_mask": 3, "blacklist": [], "whitelist": [walls[2]]})
	check_eq(caller.preview(caller.build_request()).removed_voxels, 900)
	caller.explode()
	check_eq(walls.map(func(it): return it.get_voxel_count()), [900, 900, 0])


func test_damage_adds_up_and_a_shattering_sprite_has_health() -> void:
	var wall := add_sprite(slab(100, 100))
	check_eq(flat.damage_at(Vector2(50, 50), 10, 100).removed_voxels, 0)
	check_near(flat.damage_at(Vector2(50, 50), 10, 100).removed_voxels, 316, 4)
	var vase := add_sprite(slab(40, 40), {"position": Vector2(500, 0), "max_health": 10})
	vase.break_mode = DestructibleSprite.BREAK_SHATTER
	var destroyed := []
	flat.body_destroyed.connect(destroyed.append)
	vase.apply_damage(4)
	check_near(vase.get_health(), 0.6, 1e-5)
	var result := vase.apply_damage(6)
	flat.flush()
	check(vase.is_destroyed() and not wall.is_destroyed() and result.fragments.size() > 2)
	check_eq(destroyed, [vase])


func test_an_explosive_sets_off_a_blast_that_pushes_the_games_bodies() -> void:
	var drum := add_sprite(slab(20, 20), {"explosion_radius": 200})
	var wall := add_sprite(slab(20, 100), {"position": Vector2(50, -50)})
	var ball := add_shaped(RigidBody2D.new(), CircleShape2D.new(), Vector2(-80, 10))
	ball.gravity_scale = 0
	await ticks(2)
	drum.apply_damage(INF)
	await ticks(6)
	check(wall.get_health() < 1.0)
	check(ball.linear_velocity.x < -300, str(ball.linear_velocity))


func test_bad_values_are_named_in_pixels_and_change_nothing() -> void:
	var wall := add_sprite(slab(50, 50))
	expect_error("`radius` is -5, but must be from 0 to 100000")
	check(add_caller_2d({"radius": -5}).explode().error != "")
	expect_error("`position` is")
	add_caller_2d().explode_at(Vector2(NAN, 0))
	expect_error("`from` and `to` must differ")
	wall.slice(Vector2.ONE, Vector2.ONE)
	expect_error("`pixel_size` is 0")
	wall.pixel_size = 0
	check_eq(wall.get_voxel_count(), 2500)


func test_a_handler_may_free_everything() -> void:
	var level := Node2D.new()
	add_child(level)
	add_sprite(slab(100, 100), {}, level)
	var caller := add_caller_2d({}, level)
	caller.object_damaged.connect(func(_body, _request): level.queue_free())
	await caller.explode_at(Vector2(50, 50)).completed
	await ticks(2)
	check_eq(flat.get_bodies(), [])


func test_2d_and_3d_do_not_meet() -> void:
	var body := add_body(block(Vector3i(5, 5, 5)))
	var sprite := add_sprite(slab(50, 50))
	cut_2d(Vector2.ZERO, 20)
	check_eq(body.get_voxel_count(), 125)
	var left := sprite.get_voxel_count()
	cut(Vector3.ZERO, 5)
	check_eq([body.get_voxel_count(), sprite.get_voxel_count()], [0, left])
