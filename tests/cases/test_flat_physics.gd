extends "res://flat_fixtures.gd"

const FREE := {"support": DestructibleSprite.SUPPORT_NONE, "gravity_scale": 0.0}


func center_of(sprite: DestructibleSprite) -> Vector2:
	return sprite.to_global(sprite.center_of_mass)


## Linear, and angular about a point.
func momentum_of(sprites: Array, about: Vector2) -> Vector3:
	var sum := Vector3.ZERO
	for it: DestructibleSprite in sprites.filter(func(it): return it.get_voxel_count() > 0):
		var linear := it.linear_velocity * it.mass
		var angular := it.inertia * it.angular_velocity + (center_of(it) - about).cross(linear)
		sum += Vector3(linear.x, linear.y, angular)
	return sum


func test_a_cut_pillar_falls_with_the_right_mass() -> void:
	add_ground(200)
	flat.impact_damage = 0
	var pillar := add_sprite(slab(40, 200))
	check_eq(pillar.get_state(), DestructibleSprite.STATE_ANCHORED)
	var box := {"shape": DestructionCaller2D.SHAPE_RECTANGLE, "size": Vector2(60, 60)}
	var top: DestructibleSprite = cut_2d(Vector2(20, 110), 0, box).islands[0]
	check_eq(
		[top.get_voxel_count(), pillar.get_voxel_count(), top.get_state()], [3200, 2400, LOOSE]
	)
	check_near(top.mass, 3200 * CONCRETE_PIXEL_MASS, 0.01)
	check_near(top.inertia, top.mass * (40 * 40 + 80 * 80) / 12.0, 1.0)
	check_close(center_of(top), Vector2(20, 40), 0.01)
	await ticks(200)
	check_close(center_of(top), Vector2(20, 100), 3.0, "it stands on the stump")
	check(top.freeze, "as rubble")
	check(top.is_solid_at(Vector2(20, 130)), "its cells have moved with it")
	cut_2d(Vector2(20, 170), 0, box)
	await ticks(90)
	check_near(center_of(top).y, 160, 3.0, "it falls again")
	check_valid()


func test_fracture_and_slice_keep_pixels_and_momentum() -> void:
	for breaks in [
		func(it): return it.fracture(null),
		func(it): return it.fracture(frag({"pattern": FragSettings.PATTERN_RADIAL})),
		func(it): return it.slice(Vector2(0, 10), Vector2(100, 50))
	]:
		var crate := add_sprite(slab(100, 60), FREE)
		configured(crate, {"linear_velocity": Vector2(120, -50), "angular_velocity": 2.0})
		await ticks(2)
		var about := center_of(crate)
		var before := momentum_of([crate], about)
		breaks.call(crate)
		flat.flush()
		var parts := flat.get_bodies()
		check(parts.filter(func(it): return it.get_voxel_count() > 0).size() >= 2)
		check_eq(voxels_in(parts), 6000)
		var after := momentum_of(parts, about)
		check_close(Vector2(after.x, after.y), Vector2(before.x, before.y), 20, "momentum")
		check_near(after.z / before.z, 1.0, 0.01, "spin")
		flat.clear_pieces()
		crate.free()


func test_a_slice_names_its_sides() -> void:
	var wall := add_sprite(slab(100, 100))
	var result := wall.slice(Vector2(0, 30), Vector2(1, 30))
	check_eq([voxels_in(result.positive), voxels_in(result.negative)], [3000, 7000])
	check_eq([result.negative, result.positive[0].get_state()], [[wall], LOOSE])


func test_sprites_hold_each_other_and_fall_together() -> void:
	var post := add_sprite(slab(20, 100))
	var beam := add_sprite(slab(100, 20), {"position": Vector2(-40, -20)})
	var lamp := add_sprite(slab(10, 10), {"position": Vector2(40, -30)})
	var states := []
	check_eq(beam.get_state(), DestructibleSprite.STATE_CONNECTED)
	beam.state_changed.connect(states.append)
	cut_2d(Vector2(10, 70), 20)
	await ticks(20)
	check_eq([states, post.get_state()], [[LOOSE], DestructibleSprite.STATE_ANCHORED])
	check(beam.global_position.y > -10)
	check_close(beam.to_local(lamp.global_position), Vector2(80, -10), 0.1, "the lamp")


func test_static_colliders_of_any_shape_are_anchors() -> void:
	var circle: Shape2D = configured(CircleShape2D.new(), {"radius": 30})
	for shape in [rectangle(Vector2(60, 60)), circle]:
		var ceiling := add_shaped(StaticBody2D.new(), shape, Vector2(10, -29))
		var icicle := add_sprite(slab(20, 100))
		await ticks(3)
		cut_2d(Vector2(10, 50), 15)
		check(icicle.is_solid_at(Vector2(10, 10)) and not icicle.is_solid_at(Vector2(10, 90)))
		flat.clear_pieces()
		icicle.free()
		ceiling.free()


func add_bridge() -> DestructibleSprite:
	add_ground(100)
	var rects := [Rect2i(0, 0, 400, 16), Rect2i(0, 0, 40, 100), Rect2i(360, 0, 40, 100)]
	return add_sprite(texture_of(rects))


func add_load(mass: float) -> RigidBody2D:
	var weight := add_shaped(RigidBody2D.new(), rectangle(Vector2(40, 40)), Vector2(200, -21))
	weight.mass = mass
	return weight


func wait_for_stress(rounds: int) -> void:
	for turn in rounds:
		await ticks(10)
		flat.flush()


func test_an_overloaded_bridge_breaks() -> void:
	var bridge := add_bridge()
	var light := add_load(50)
	await wait_for_stress(6)
	check_eq(bridge.get_health(), 1.0, "it bears a light load")
	light.free()
	var heavy := add_load(3000)
	await wait_for_stress(12)
	check(not bridge.is_solid_at(Vector2(200, 8)) and heavy.position.y > 20, str(heavy.position))
	check_valid()


func test_a_heavy_sprite_loads_a_bridge_unless_stress_is_off() -> void:
	flat.stress_enabled = false
	var bridge := add_bridge()
	var weight := {"position": Vector2(180, -41), "mass_override": 3000, "gravity_scale": 1.0}
	add_sprite(slab(40, 40), weight.merged(FREE))
	await wait_for_stress(2)
	check_eq(bridge.get_health(), 1.0)
	flat.stress_enabled = true
	await wait_for_stress(12)
	check(not bridge.is_solid_at(Vector2(200, 8)))


func test_a_long_fall_breaks_a_block_and_a_short_one_does_not() -> void:
	add_ground(0)
	var falling := {"support": DestructibleSprite.SUPPORT_NONE}
	var low := add_sprite(slab(80, 80), falling.merged({"position": Vector2(0, -130)}))
	var high := add_sprite(slab(80, 80), falling.merged({"position": Vector2(500, -800)}))
	var knocks := []
	low.impacted.connect(func(at, speed): knocks.append([at, speed]))
	await ticks(110)
	check_eq(low.get_health(), 1.0)
	check(high.get_health() < 0.8 and flat.get_stats().pieces >= 2)
	check_near(knocks[0][0].y, 0, 8)
	check_near(knocks[0][1], sqrt(2 * 980 * 50), 40)


func test_a_ball_shatters_a_sprite_at_its_break_speed() -> void:
	var pane := add_sprite(slab(20, 100), {"impact_break_speed": 400})
	var ball := add_shaped(RigidBody2D.new(), CircleShape2D.new(), Vector2(-100, 50))
	configured(ball, {"gravity_scale": 0, "linear_velocity": Vector2(600, 0)})
	await ticks(30)
	check(pane.is_destroyed())


func test_a_character_walks_up_hills_without_a_catch() -> void:
	var top_at := func(x): return 300 - 0.1 * x + 25 * sin(x / 60.0)
	var ground := add_sprite(hills(Vector2i(1500, 900), top_at))
	cut_2d(Vector2(700, 600), 100)
	for shape in [rectangle(Vector2(16, 32)), CapsuleShape2D.new()]:
		var walker := add_shaped(CharacterBody2D.new(), shape, Vector2(30, top_at.call(30) - 25))
		walker.floor_snap_length = 6
		var stumbles := 0
		for tick in 420:
			await ticks(1)
			var before := walker.position
			walker.velocity = Vector2(200 if tick > 20 else 0, walker.velocity.y + 16)
			walker.move_and_slide()
			var is_smooth: bool = walker.is_on_floor() and not walker.is_on_wall()
			stumbles += int(tick > 20 and not (is_smooth and walker.position.x > before.x + 2))
		check_eq(stumbles, 0, shape.get_class())
		var touch: KinematicCollision2D = walker.move_and_collide(Vector2(0, 20))
		check_eq([touch.get_collider(), touch.get_collider_shape()], [ground, ground])
		walker.free()


func test_large_ground_follows_its_node_and_wakes_what_slept_on_it() -> void:
	var ground := add_sprite(slab(2000, 1000), {"support": DestructibleSprite.SUPPORT_FIXED})
	var ball := add_shaped(RigidBody2D.new(), CircleShape2D.new(), Vector2(1000, -11))
	var ghost := add_shaped(RigidBody2D.new(), CircleShape2D.new(), Vector2(300, -11))
	ground.add_collision_exception_with(ghost)
	await ticks(60)
	check(ball.sleeping and ghost.position.y > 100)
	cut_2d(Vector2(1000, 0), 60)
	await ticks(60)
	check_near(ball.position.y, 50, 3)
	ground.position.y = 40
	await ticks(2)
	check_near(ray_2d(Vector2(1500, -50), Vector2(1500, 90)).position.y, 40, 0.01)
	ground.collision_layer = 0
	await ticks(2)
	check_eq(ray_2d(Vector2(1500, -50), Vector2(1500, 90)), {})


func test_caps_lifetimes_chips_and_the_pool() -> void:
	configured(flat, {"max_pieces": 12, "max_chips": 50, "pool_size": 16, "debris_lifetime": 1.0})
	add_sprite(slab(600, 200), {"support": DestructibleSprite.SUPPORT_FIXED})
	await ticks(5)
	check_eq(flat.get_stats().pooled_pieces, 16)
	var retired := []
	flat.piece_retired.connect(func(piece): retired.append(piece.get_id()))
	for hit in 6:
		add_caller_2d({"radius": 25}).explode_at(Vector2(50 + hit * 90, 0))
		flat.flush()
	check_eq([flat.get_stats().pieces, flat.get_stats().chips], [12, 50])
	var piece: DestructibleSprite = flat.get_bodies()[-1]
	piece.return_to_pool()
	flat.flush()
	check(piece.texture == null and piece.get_parent() == null)
	await ticks(260)
	check(retired.size() >= 12)
	check_eq([flat.get_stats().pieces, flat.get_stats().chips], [0, 0])
	check_valid()


func test_restore_makes_it_whole_where_it_stood() -> void:
	var sign_board := add_sprite(slab(40, 100), {"position": Vector2(7, 9), "scale": Vector2(2, 1)})
	cut_2d(Vector2(47, 109), 50)
	await ticks(20)
	check(sign_board.global_position.y > 20)
	sign_board.restore()
	check_eq([sign_board.get_voxel_count(), sign_board.position], [4000, Vector2(7, 9)])
	await ticks(2)
	check_near(ray_2d(Vector2(200, 50), Vector2(0, 50)).position.x, 87, 0.01)
