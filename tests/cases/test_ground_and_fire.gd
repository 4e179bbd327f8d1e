extends "res://fixtures.gd"

const TOP := 2.0


## 12.8 m square around the origin, with its top at TOP.
func add_ground() -> DestructibleVoxel:
	var image := Image.create(128, 128, false, Image.FORMAT_RF)
	image.fill(Color(0.5, 0, 0))
	var deep := {"support": DestructibleVoxel.SUPPORT_DEEP, "position": Vector3(-6.4, 0, -6.4)}
	return add_body(DestructibleModel.from_heightmap(image, 40), deep)


func height_at(x: float, z := 0.0) -> float:
	return physics_ray(Vector3(x + 0.03, 20, z + 0.03), Vector3(x + 0.03, -1, z + 0.03)).position.y


func wood(properties := {}) -> Dictionary:
	return properties.merged({"voxel_material": DestructibleMaterial.preset("wood")})


func test_a_heightmap_gives_its_heights():
	var image := Image.create(3, 1, false, Image.FORMAT_L8)
	image.set_pixel(1, 0, Color(0.5, 0.5, 0.5))
	image.set_pixel(2, 0, Color.WHITE)
	var model := DestructibleModel.from_heightmap(image, 10)
	check_eq([model.get_size(), model.get_voxel_count()], [Vector3i(3, 10, 1), 1 + 5 + 10])
	check_eq(model.get_material(model.get_voxel(Vector3i.ZERO)).resource_name, "soil")
	expect_error("the height is 0")
	check_eq(DestructibleModel.from_heightmap(image, 0), null)


func test_a_blast_leaves_a_crater_with_a_rim():
	add_ground()
	configured(world, {"max_awake_pieces": 0})
	world.blast(Vector3(0, TOP, 0), 5, 200)
	world.flush()
	check(height_at(0) < TOP - 0.6 and height_at(1.6) < TOP, "a bowl of 2 m")
	check(range(20, 30).any(func(x): return height_at(x * 0.1) > TOP + 0.05), "a rim")
	check_near(height_at(5), TOP, 0.001)
	check_valid()


func test_crater_scale_sets_the_width_of_the_bowl():
	add_ground()
	configured(world, {"max_awake_pieces": 0, "crater_scale": 0.2})
	world.blast(Vector3(0, TOP, 0), 5, 200)
	world.flush()
	check(height_at(0.6) < TOP - 0.05 and height_at(1.6) > TOP - 0.05, "a bowl of 1 m")


func test_smoke_outlasts_a_fire_by_smoke_seconds():
	for seconds in [0, 60]:
		configured(world, {"fire_seconds": 2, "smoke_seconds": seconds})
		var plank := add_body(block(Vector3i(4, 2, 4)), wood({"position": Vector3(seconds, 0, 0)}))
		check(plank.ignite(plank.position + Vector3.ONE * 0.1))
		await ticks(25 * 60)
		var stats := world.get_stats()
		check_eq([stats.burning_voxels, stats.puffs > 0], [0, seconds > 0], "%d s" % seconds)


func test_digging_and_filling():
	var ground := add_ground()
	var before := ground.get_voxel_count()
	var dug := world.dig(Vector3(-3, TOP, -3), 0.8, 0.6)
	check(dug.removed_voxels > 300)
	check_near(
		ground.get_voxel_count(), before, 0.1 * dug.removed_voxels, "the spoil lies beside it"
	)
	check(world.fill(Vector3(3, TOP, -3), 1.0, 0.8).added_voxels > 500)
	world.dig_trench(Vector3(-4, TOP, 4), Vector3(4, TOP, 4), 1.0, 1.0)
	world.dig_tunnel(Vector3(-7, 0.9, 0), Vector3(7, 0.9, 0), 0.5)
	world.flush()
	world.clear_pieces()
	await ticks(1)
	check_near(height_at(-3, -3), TOP - 0.6, 0.11)
	check_near(height_at(3, -3), TOP + 0.8, 0.11)
	check_near(height_at(1, 4), TOP - 1.0, 0.11)
	check_near(height_at(1), TOP, 0.001, "thick ground holds itself over the tunnel")
	check_eq(physics_ray(Vector3(-7, 0.93, 0.03), Vector3(7, 0.93, 0.03)), {})
	expect_error("radius")
	check_eq(world.crater(Vector3.ZERO, NAN, 1).removed_voxels, 0)
	check_valid()


func test_an_undercut_ledge_falls():
	var ledge := [Vector3i(10, 17, 0), Vector3i(10, 3, 10)]
	var model := model_of([[Vector3i.ZERO, Vector3i(10, 20, 10)], ledge])
	add_body(model, {"support": DestructibleVoxel.SUPPORT_DEEP})
	var neck := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.2, 1, 2)}
	check_eq(voxels_in(cut(Vector3(1.1, 1.9, 0.5), 0, neck).islands), 8 * 3 * 10)


func test_added_voxels_give_support_and_collision():
	var arm := [Vector3i(0, 9, 0), Vector3i(6, 1, 1)]
	var body := add_body(model_of([[Vector3i.ZERO, Vector3i(1, 10, 1)], arm]))
	for y in 9:
		body.set_voxel(Vector3i(5, y, 0), 2)
	body.set_voxel(Vector3i(0, 4, 0), 0)
	world.flush()
	check_eq(world.get_bodies(), [body])
	check_eq(physics_ray(Vector3(0.55, 0.45, 1), Vector3(0.55, 0.45, -1)).get("collider"), body)
	check_eq(physics_ray(Vector3(0.05, 0.45, 1), Vector3(0.05, 0.45, -1)), {})


func test_a_prop_that_burns_through_drops_the_stone_on_it():
	add_floor()
	var prop := add_body(block(Vector3i(3, 10, 3)), wood())
	var stone := add_body(block(Vector3i(3, 3, 3)), {"position": Vector3(0, 1, 0)})
	check(not stone.ignite(Vector3(0.1, 1.1, 0.1)))
	check(prop.ignite(Vector3(0.1, 0.5, 0.1)))
	await ticks(5 * 60)
	var stats := world.get_stats()
	check(stats.burning_voxels > 20 and stats.puffs > 0, str(stats))
	check_eq(stone.get_state(), DestructibleVoxel.STATE_CONNECTED)
	await ticks(45 * 60)
	check(stone.position.y < 0.5, "the stone is at %s" % stone.position)
	check_eq([prop.get_voxel_count(), stone.get_voxel_count()], [0, 27])
	await ticks(20 * 60)
	check_eq([world.get_stats().burning_voxels, world.get_stats().puffs], [0, 0])
	check_valid()


func test_fire_starts_from_a_blast_and_crosses_to_the_next_body():
	world.fire_seconds = 6
	var planks := [0, 1, 2.5].map(
		func(x): return add_body(block(Vector3i(10, 2, 4)), wood({"position": Vector3(x, 0, 0)}))
	)
	world.blast(Vector3(0, 0.3, 0.2), 0.5, 20)
	await ticks(40 * 60)
	check_eq(planks.map(func(plank): return plank.get_voxel_count()), [0, 0, 80])
	world.fire_enabled = false
	check(not planks[2].ignite(Vector3(3, 0.1, 0.1)))
