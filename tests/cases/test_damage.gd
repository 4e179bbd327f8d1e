extends "res://fixtures.gd"

const FIXED := {"support": DestructibleVoxel.SUPPORT_FIXED}
const TOUGHNESS := 160
const MIDDLE := Vector3(1.55, 1.55, 0.15)
const MIDDLE_CELL := Vector3i(15, 15, 1)


func add_wall(properties := {}) -> DestructibleVoxel:
	return add_body(block(Vector3i(30, 30, 3)), properties.merged(FIXED))


func add_thing(preset: String, size: Vector3i, center: Vector3) -> DestructibleVoxel:
	var body := add_body(block(size), {"position": center - Vector3(size.x, 0, size.z) * 0.05})
	body.apply_preset(preset)
	return body


func colors_of(body: DestructibleVoxel) -> Array:
	var colors := {}
	for child in body.get_children(true).filter(func(child): return child.mesh != null):
		for color in child.mesh.surface_get_arrays(0)[Mesh.ARRAY_COLOR]:
			colors[color] = true
	return colors.keys()


func test_damage_adds_up_and_darkens():
	var wall := add_wall()
	check_eq(world.damage_at(MIDDLE, 0.5, 100).removed_voxels, 0)
	world.flush()
	check_near(wall.get_damage(MIDDLE_CELL), 100.0 / TOUGHNESS, 0.001)
	check_eq(wall.get_damage(Vector3i.ZERO), 0)
	check(colors_of(wall).any(func(color): return color.v < 0.9))
	check(world.damage_at(MIDDLE, 0.5, 61).removed_voxels > 200)


func test_falloff_and_the_multiplier_of_each_kind():
	var wall := add_wall()
	var multipliers := [1, 2, 0.2, 0.6, 1, 1]
	for kind in multipliers.size():
		var cell := Vector3i(3 + 4 * kind, 3, 1)
		cut(wall.cell_to_world(cell), 0.1, {"damage": 50.0, "damage_kind": kind})
		check_near(
			wall.get_damage(cell), 50.0 * multipliers[kind] / TOUGHNESS, 0.001, "kind %d" % kind
		)
	world.melee_multiplier = 2
	var blow := {"damage": 50.0, "damage_kind": DestructionCaller.DAMAGE_MELEE, "falloff": 1.0}
	cut(MIDDLE, 1.0, blow)
	check_near(wall.get_damage(MIDDLE_CELL), 100.0 / TOUGHNESS, 0.001)
	check_near(wall.get_damage(MIDDLE_CELL + Vector3i(5, 0, 0)), 50.0 / TOUGHNESS, 0.001)


func test_sandbags_protect_what_is_behind_them():
	var plaster := {"voxel_material": DestructibleMaterial.preset("plaster")}
	var sheltered := add_wall(plaster.merged({"position": Vector3(0, 0, -2)}))
	var exposed := add_wall(plaster.merged({"position": Vector3(0, 0, 2)}))
	add_thing("sandbags", Vector3i(30, 30, 6), Vector3(1.5, 0, -1))
	world.blast(MIDDLE, 4, 100)
	check_eq(sheltered.get_voxel_count(), 2700)
	check(exposed.get_voxel_count() < 2200)


func test_shielding_is_a_choice_of_the_request():
	var plaster := DestructibleMaterial.preset("plaster")
	var wall := add_wall({"voxel_material": plaster, "position": Vector3(0, 0, -2)})
	add_thing("sandbags", Vector3i(30, 30, 6), Vector3(1.5, 0, -1))
	for shielding in [true, false]:
		cut(MIDDLE, 2.5, {"damage": 100.0, "shielding": shielding})
		check_eq(wall.get_voxel_count() == 2700, shielding, "shielding %s" % shielding)


func test_a_bullet_leaves_a_mark_and_chips():
	var wall := add_wall()
	var bullet := {"damage": 40.0, "damage_kind": DestructionCaller.DAMAGE_BULLET, "radius": 0.02}
	var caller := add_caller(bullet)
	var damaged := []
	caller.object_damaged.connect(func(body, _request): damaged.append(body))
	caller.explode_at(world.raycast(Vector3(1.52, 1.52, 5), Vector3(1.52, 1.52, -5)).position)
	world.flush()
	check_eq([damaged, wall.get_voxel_count(), colors_of(wall).size()], [[wall], 2700, 2])
	check(world.get_stats().chips > 0)


func test_bullet_marks_can_be_turned_off():
	var wall := add_wall()
	var bullet := {"damage": 1.0, "damage_kind": DestructionCaller.DAMAGE_BULLET, "radius": 0.02}
	var caller := add_caller(bullet)
	var darkest := []
	for marks in [false, true]:
		world.bullet_marks = marks
		caller.explode_at(Vector3(1.52, 1.52, 0.3))
		world.flush()
		darkest.append(colors_of(wall).map(func(color): return color.v).min())
	check(darkest[0] > 0.9 and darkest[1] < 0.5, "damage alone darkens a little: %s" % [darkest])


func test_a_break_exposes_the_inside_color():
	var brick := configured(DestructibleMaterial.preset("brick"), {"inside_color": Color.RED})
	var wall := add_wall({"voxel_material": brick})
	check_eq(colors_of(wall), [Color.WHITE])
	var result := add_caller({"radius": 0.8}).explode_at(MIDDLE)
	world.flush()
	for body in [wall, result.fragments[0]]:
		check(Color.RED in colors_of(body) and Color.WHITE in colors_of(body))


func test_a_highlight_moves_with_its_piece():
	var body := add_body(block(Vector3i(8, 8, 8)), {"support": DestructibleVoxel.SUPPORT_NONE})
	body.angular_velocity = Vector3.ONE
	body.highlight_cell(Vector3i(7, 2, 3))
	await ticks(20)
	var outline: Node3D = body.get_node("Highlight")
	check_near(outline.global_position, body.cell_to_world(Vector3i(7, 2, 3)), 1e-4)
	body.clear_highlight()
	check(not outline.visible)


func test_a_blast_pushes_the_games_own_bodies():
	var near := add_box(RigidBody3D.new(), Vector3.ONE * 0.5, Vector3(2, 0, 0))
	var far := add_box(RigidBody3D.new(), Vector3.ONE * 0.5, Vector3(9, 0, 0))
	await ticks(2)
	world.blast(Vector3.ZERO, 4, 100)
	await ticks(3)
	check(near.linear_velocity.x > 3)
	check_eq(far.linear_velocity.x, 0)


func test_a_shattering_body_cracks_and_then_falls_into_pieces():
	var body := add_wall({"break_mode": DestructibleVoxel.BREAK_SHATTER})
	var health := TOUGHNESS * 2.7
	var heard := []
	body.destroyed.connect(heard.append.bind("destroyed"))
	body.apply_damage(0.2 * health)
	world.flush()
	check_near(body.get_health(), 0.8, 0.001)
	check_eq(colors_of(body).size(), 1)
	world.damage_at(MIDDLE, 0.3, 0.2 * health)
	world.flush()
	check_eq([body.get_voxel_count(), colors_of(body).size() > 1], [2700, true], "cracks")
	body.breakable = false
	body.apply_damage(INF)
	check_near(body.get_health(), 0.6, 0.001)
	body.breakable = true
	var result := body.apply_damage(health)
	world.flush()
	check_eq([heard, body.get_voxel_count()], [["destroyed"], 0])
	check(result.fragments.size() > 5)
	check_eq(voxels_in(result.fragments) + result.dust_voxels, 2700)


func test_a_body_can_shatter_into_dust_alone():
	var dust := frag({"pattern": FragSettings.PATTERN_NONE})
	var shatter := {"break_mode": DestructibleVoxel.BREAK_SHATTER, "max_health": 10.0}
	check_eq(add_wall(shatter.merged({"frag_settings": dust})).apply_damage(10).dust_voxels, 2700)


func test_a_drum_destroys_two_crates():
	add_floor()
	add_thing("fuel_drum", Vector3i(6, 9, 6), Vector3.ZERO)
	var crates := [-2.5, 2.5, 9.0].map(
		func(x): return add_thing("crate", Vector3i(8, 8, 8), Vector3(x, 0, 0))
	)
	world.blast(Vector3(0, 0.45, 0), 0.5, 200)
	await ticks(5)
	check_eq(crates.map(func(crate): return crate.is_destroyed()), [true, true, false])
	check_valid()


func test_a_weak_blast_takes_the_glass_and_leaves_the_concrete():
	var model := model_of(
		[[Vector3i.ZERO, Vector3i(30, 30, 2)], [Vector3i(10, 10, 0), Vector3i(10, 10, 2), 2]]
	)
	model.set_material(2, DestructibleMaterial.preset("glass"))
	var wall := add_body(model)
	world.blast(Vector3(1.5, 1.5, 1), 3, 25)
	world.flush()
	check_eq(wall.get_voxel_count(), 1800 - 200)


func test_two_hundred_drums_all_go_off_a_few_in_a_frame():
	add_box(StaticBody3D.new(), Vector3(1000, 1, 100), Vector3(0, -0.5, 0))
	var ticks_of_ends := []
	for index in 200:
		var drum := add_thing("fuel_drum", Vector3i(6, 9, 6), Vector3(2 * index, 0, 0))
		drum.destroyed.connect(func(): ticks_of_ends.append(Engine.get_physics_frames()))
	await ticks(2)
	world.blast(Vector3(0, 0.45, 0), 0.5, 200)
	while world.get_stats().pending_jobs > 0 and ticks_of_ends.size() < 200:
		await ticks(1)
	check_eq(ticks_of_ends.size(), 200)
	check(ticks_of_ends.map(ticks_of_ends.count).max() <= 6)
	check_valid()


func test_each_preset():
	var loose := ["crate", "fuel_drum", "vase", "bomb"]
	var carved := ["wall", "brick_wall", "pillar", "floor", "wood", "sandbags"]
	for name in loose + carved + ["window", "door"]:
		var body := add_thing(name, Vector3i(6, 6, 6), Vector3.ZERO)
		check_eq(body.get_state() == DestructibleVoxel.STATE_DISCONNECTED, name in loose, name)
		check_eq(body.break_mode == DestructibleVoxel.BREAK_CARVE, name in carved, name)
		check_eq(body.structural, name in carved, name)
		check_eq(body.explosion_radius, {"fuel_drum": 4, "bomb": 5}.get(name, 0), name)
		body.free()
	var window := add_wall({"name": "KitchenWindow2"})
	window.preset = "auto"
	world.damage_at(MIDDLE, 0.1, 0.5)
	check(window.is_destroyed())
	expect_error("no preset `cheese`")
	window.apply_preset("cheese")
	check_eq(window.voxel_material.resource_name, "glass")
