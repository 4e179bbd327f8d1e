extends "res://flat_fixtures.gd"
## The API works while physics is telling of its last step.


class Thinker:
	extends DestructibleVoxel
	var act: Callable

	func _integrate_forces(_state: PhysicsDirectBodyState3D) -> void:
		if act:
			var once := act
			act = Callable()
			once.call(self)


func test_a_body_may_break_itself_in_its_own_integrate_forces():
	var acts := {
		"cut": [func(it): cut(it.cell_to_world(Vector3i.ZERO), 1.2), 1],
		"restore": [func(it): it.restore(), 0],
		"load": [func(_it): world.load_state(world.save_state()), 0],
		"resize": [func(it): it.voxel_size = 0.2, 0],
	}
	for what in acts:
		var properties := {
			"model": block(Vector3i.ONE * 20),
			"support": DestructibleVoxel.SUPPORT_NONE,
			"collider_mode": DestructibleVoxel.COLLIDER_EXACT
		}
		var body: Thinker = configured(Thinker.new(), properties)
		add_child(body)
		await ticks(3)
		body.act = acts[what][0]
		await ticks(20)
		check_eq(
			[signi(8000 - body.get_voxel_count()), world.validate()], [acts[what][1], ""], what
		)
		check(body.linear_velocity.y < -2, what)
		var top := body.cell_to_world(Vector3i(18, 19, 18))
		check_eq(physics_ray(top + Vector3.UP, top).get("collider"), body, what)
		body.free()


func test_an_area_may_cut_and_flush_what_enters_it():
	var area := add_box(Area3D.new(), Vector3(9, 1, 9), Vector3.DOWN)
	var entered := []
	area.body_entered.connect(
		func(body):
			entered.append(body)
			cut(body.cell_to_world(Vector3i(10, 19, 10)), 0.8)
	)
	var body := add_body(
		block(Vector3i.ONE * 20),
		{
			"support": DestructibleVoxel.SUPPORT_NONE,
			"collider_mode": DestructibleVoxel.COLLIDER_EXACT
		}
	)
	await ticks(30)
	check_eq(area.get_overlapping_bodies(), [body])
	# Godot Physics has any body enter anew when it loses the shapes that were inside.
	check_eq(entered.size(), 1 if on_jolt() else 2)
	check(body.get_voxel_count() < 8000)


func test_a_2d_area_may_fell_pool_and_restore():
	var pillar := add_sprite(slab(20, 200), {"support": DestructibleSprite.SUPPORT_BOTTOM})
	var in_callback := func(act: Callable):
		var area := add_shaped(Area2D.new(), rectangle(Vector2.ONE * 50), Vector2.LEFT * 500)
		var ball := add_shaped(RigidBody2D.new(), rectangle(Vector2.ONE), area.position)
		area.body_entered.connect(act.unbind(1))
		await ticks(20)
		area.free()
		ball.free()
	await in_callback.call(func(): cut_2d(Vector2(10, 100), 15))
	var top: DestructibleSprite = flat.get_bodies()[1]
	await in_callback.call(top.return_to_pool)
	check_eq(flat.get_bodies(), [pillar])
	await in_callback.call(func(): cut_2d(Vector2(10, 200), 15))
	check(pillar.position.y > 20, "it falls")
	await in_callback.call(pillar.restore)
	check_eq([pillar.position, pillar.get_voxel_count()], [Vector2.ZERO, 4000])
	check_valid()


func test_a_sprite_is_hit_where_its_parent_has_just_put_it():
	var parent := Node2D.new()
	add_child(parent)
	var sprites := range(40).map(
		func(x): return add_sprite(slab(8, 8), {"position": Vector2(x * 20, 0)}, parent)
	)
	await ticks(3)
	parent.position.y = 500
	check_eq(cut_2d(Vector2(4, 504), 3).targets, [sprites[0]])


func test_a_piece_may_go_to_the_pool_from_within_an_area():
	add_body(block(Vector3i.ONE), {"position": Vector3.RIGHT * 50})
	var area := add_box(Area3D.new(), Vector3.ONE * 9, Vector3.ZERO)
	var piece := world.take_piece(block(Vector3i.ONE))
	add_child(piece)
	await ticks(3)
	check_eq(area.get_overlapping_bodies(), [piece])
	piece.return_to_pool()
	await ticks(3)
	check_eq([area.get_overlapping_bodies(), piece.tree_exiting.get_connections()], [[], []])


func test_a_sprite_that_is_unfrozen_comes_loose():
	var sprite := add_sprite(slab(8, 8))
	await ticks(3)
	sprite.freeze = false
	await ticks(10)
	check(sprite.get_state() == LOOSE and sprite.position.y > 5)
