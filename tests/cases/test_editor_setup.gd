extends "res://fixtures.gd"
## What is set up in the editor, in the running game.


## A level as "Make breakable" leaves it: a solid wall of 1 m, and a body whose original that is.
func converted_level(is_body_first: bool) -> Node3D:
	var level := Node3D.new()
	var wall := add_box(StaticBody3D.new(), Vector3.ONE, Vector3(0, 0.5, 0))
	remove_child(wall)
	wall.name = "Wall"
	wall.add_child(configured(MeshInstance3D.new(), {"mesh": BoxMesh.new(), "name": "Mesh"}))
	level.add_child(wall)
	var properties := {"name": "Body", "position": wall.position, "original": wall}
	var body := add_body(DestructibleModel.from_mesh(BoxMesh.new(), 0.1), properties, level)
	level.move_child(body, 0 if is_body_first else 1)
	for node in level.find_children("*", "", true, false):
		node.owner = level
	var packed := PackedScene.new()
	packed.pack(level)
	level.free()
	return packed.instantiate()


## A world with nothing in it, under the project settings given. They last until the test ends.
func automatic_world(settings: Dictionary) -> DestructionWorld:
	for path in settings:
		ProjectSettings.set_setting(path, settings[path])
		tree_exiting.connect(func(): ProjectSettings.set_setting(path, null))
	var viewport: SubViewport = configured(SubViewport.new(), {"own_world_3d": true})
	add_child(viewport)
	return DestructionWorld.of(viewport)


func test_a_body_takes_the_place_of_its_original() -> void:
	for is_body_first in [false, true]:
		var level := converted_level(is_body_first)
		add_child(level)
		await ticks(2)
		var mesh: MeshInstance3D = level.get_node("Wall/Mesh")
		var through := [Vector3(0, 0.5, 2), Vector3(0, 0.5, -2)]
		check_eq(physics_ray.callv(through).collider, level.get_node("Body"))
		check(mesh.visible and world.get_stats().meshes == 0, "the original shows")
		level.get_node("Body").position.x += 0.02
		await ticks(2)
		check_near(mesh.global_position.x, 0.02, 1e-4, "and follows")
		cut(Vector3(0, 0.5, 0), 0.55)
		await ticks(2)
		check(not mesh.visible and world.get_stats().meshes > 0, "until the first damage")
		check_eq(physics_ray.callv(through), {}, "nothing is left in the hole")
		level.free()


func test_a_duplicate_of_a_level_replaces_its_own_original() -> void:
	var level := converted_level(false)
	add_child(level)
	var copy := level.duplicate()
	copy.position.x = 5
	add_child(copy)
	cut(Vector3(5, 0.5, 0), 0.55)
	check(level.get_node("Wall/Mesh").visible and not copy.get_node("Wall/Mesh").visible)


func test_a_body_under_its_original_shows_its_voxels() -> void:
	var wall := StaticBody3D.new()
	var mesh: MeshInstance3D = configured(MeshInstance3D.new(), {"mesh": BoxMesh.new()})
	wall.add_child(mesh)
	add_body(block(Vector3i(4, 4, 4)), {"original": wall}, wall)
	add_child(wall)
	check_eq([wall.collision_layer, mesh.layers, world.get_stats().meshes], [0, 0, 1])


func test_the_automatic_world_takes_the_project_settings() -> void:
	var dust := PackedScene.new()
	var puff := Node3D.new()
	dust.pack(puff)
	puff.free()
	ResourceSaver.save(dust, "user://dust.tscn")
	var automatic := automatic_world(
		{
			"sunder/world/enabled": false,
			"sunder/debris/max_pieces": 7,
			"sunder/stress/strength_scale": 2,
			"sunder/effects/sound_bus": "Effects",
			"sunder/effects/dust_scene": "user://dust.tscn",
		}
	)
	check_eq([automatic.max_pieces, automatic.strength_scale], [7, 2.0])
	check_eq(automatic.sound_bus, "Effects")
	check_eq(automatic.dust_scene.resource_path, "user://dust.tscn")
	add_body(block(Vector3i(4, 4, 4)), {}, get_child(-1))
	check_eq(automatic.damage_at(Vector3.ZERO, 1, INF).removed_voxels, 0)
	check_eq(world.max_pieces, 2500, "a world in the scene has its own")


func test_a_wrong_project_setting_is_named() -> void:
	expect_error("sunder/debris/max_pieces is many")
	check_eq(automatic_world({"sunder/debris/max_pieces": "many"}).max_pieces, 2500)


func test_each_counter_has_a_monitor() -> void:
	add_body(block(Vector3i(10, 10, 10)))
	cut(Vector3.ONE, 0.3)
	await ticks(2)
	var stats := world.get_stats()
	for counter: String in stats:
		check(Performance.has_custom_monitor("Sunder/" + counter.capitalize()), counter)
	for counter: String in ["voxels", "dust_voxels", "hits"]:
		check(stats[counter] > 0)
		check_eq(Performance.get_custom_monitor("Sunder/" + counter.capitalize()), stats[counter])
