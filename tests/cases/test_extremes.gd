extends "res://fixtures.gd"
## Godot Physics spreads a velocity that is not a number to all that a body touches.

const MASSES := [1e-3, 1e9]


func _break_and_watch(bodies: Array, in_world: Node, what: String) -> void:
	await ticks(3)
	bodies[0].fracture(null)
	for tick in 30:
		await ticks(1)
		var is_lost := func(it):
			return not (it.transform.is_finite() and it.linear_velocity.length() < 1e6)
		if not check_eq(in_world.get_bodies().filter(is_lost).size(), 0, what):
			break
	check_eq(in_world.validate(), "", what)
	in_world.clear_pieces()
	for body in bodies:
		body.free()


func _loose(mass: float) -> Dictionary:
	return {"mass_override": mass, "support": DestructibleVoxel.SUPPORT_NONE}


func test_voxels_of_any_mass_and_size_move_by_numbers():
	add_floor()
	for size in [0.001, 0.1, 60.0]:
		for mass in MASSES:
			var model := block(Vector3i(8, 12, 8))
			var under := add_body(model, _loose(mass).merged({"voxel_size": size}))
			var place := {"voxel_size": size, "position": Vector3(size, 11 * size, 0)}
			var bodies := [under, add_body(model, _loose(0).merged(place))]
			await _break_and_watch(
				bodies, world, "%s kg, %s m" % [String.num_scientific(mass), size]
			)


func test_pixels_of_any_mass_and_size_move_by_numbers():
	var image := Image.create_empty(30, 40, false, Image.FORMAT_RGBA8)
	image.fill(Color.PERU)
	var texture := ImageTexture.create_from_image(image)
	for size in [0.1, 1.0, 60.0]:
		for mass in MASSES:
			var bodies := [mass, 0].map(
				func(it): return configured(DestructibleSprite.new(), _loose(it))
			)
			for index in 2:
				var place := Vector2(size, -38 * size) * index
				configured(
					bodies[index], {"texture": texture, "pixel_size": size, "position": place}
				)
				add_child(bodies[index])
			var what := "%s kg, %s px" % [String.num_scientific(mass), size]
			await _break_and_watch(bodies, DestructionWorld2D.of(self), what)


func test_a_ragdoll_of_any_masses_and_sizes_moves_by_numbers():
	add_floor()
	for size in [0.001, 0.1, 2.0, 60.0]:
		for mass in MASSES:
			var group := VoxelGroup.new()
			add_child(group)
			var limbs := [0, 1, 2, 3].map(
				func(it):
					return add_body(
						block(Vector3i(2, 6, 2)), {"position": Vector3.UP * it * 0.6}, group
					)
			)
			check_eq(group.ragdoll().size(), 3)
			await ticks(3)
			configured(limbs[2], {"mass_override": mass, "voxel_size": size})
			await _break_and_watch(
				limbs, world, "%s kg, %s m" % [String.num_scientific(mass), size]
			)


func test_a_sprites_offset_has_a_limit():
	var sprite := DestructibleSprite.new()
	expect_error("`offset` is")
	sprite.offset = Vector2(5, 1e30)
	check_eq(sprite.offset, Vector2.ZERO)
	sprite.free()


func test_turned_bodies_whose_faces_lie_in_one_plane_move_by_numbers():
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var model := model_of(
		range(6).map(func(it): return [Vector3i(it, 0, 2 * it), Vector3i(12 - it, 3 + 3 * it, 2)])
	)
	for pair in 100:
		var turn := Vector3(random.randf(), random.randf(), random.randf())
		for copy in 2:
			add_body(
				model, _loose(0).merged({"rotation": turn, "position": Vector3(pair * 9, 0, 0)})
			)
	await ticks(4)
	check(world.get_bodies().all(func(it): return it.transform.is_finite()))
