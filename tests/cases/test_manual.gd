extends "res://manual_fixtures.gd"
## The snippets of the manual's pages. Three of scripting.md are in res://examples.


## Runs a `godot` command line in this project, and returns the JSON that it prints.
func json_of(command: String) -> Dictionary:
	var words := command.replace("\\\n", "").strip_edges().split(" ", false)
	var arguments := ["--path", ProjectSettings.globalize_path("res://")] + Array(words.slice(1))
	var output := []
	check_eq(OS.execute(OS.get_executable_path(), arguments, output, true), 0, command)
	return JSON.parse_string(output[0])


func test_models_from_a_mesh_and_from_a_script():
	var shed := add_node(MeshInstance3D.new(), {"mesh": BoxMesh.new()})
	await run(snippet("docs/models.md", "Ordinary meshes"), {"shed": shed})
	check_eq(cut(Vector3.UP * 0.5, 0.3).removed_by_material.keys()[0].resource_name, "wood")
	var wall := add_wall({"position": Vector3.RIGHT * 9})
	await run(snippet("docs/models.md", "From a script"), {"wall": wall})
	check_eq(wall.get_voxel_count(), (30 * 20 - 10 * 15) * 3)


func test_a_blast():
	var wall := add_wall()
	await run(snippet("docs/damage.md", "Explosions"))
	check(wall.get_voxel_count() < 2700)


func test_ground_is_dug():
	var image := Image.create_empty(64, 64, false, Image.FORMAT_R8)
	image.fill(Color.RED)
	var ground = (await run(snippet("docs/damage.md", "Ground"), {"image": image})).get_child(0)
	check_eq(ground.get_voxel(Vector3i(30, 17, 30)), 0, "the hole")
	check(ground.get_voxel(Vector3i(30, 10, 30)) > 0, "its floor")


func test_small_debris_gets_its_own_layer():
	await run(snippet("docs/debris.md", "Keeping debris out of the way"))
	var pillar := add_body(block(Vector3i(2, 11, 2)))
	var top := cut_box(Vector3(0.1, 0.8, 0.1), Vector3(1, 0.2, 1)).islands[0]
	check_eq([top.get_collision_layer_value(4), top.get_collision_layer_value(1)], [true, false])
	check_eq(pillar.collision_layer, 1)


func test_a_piece_from_the_pool():
	var retired := []
	add_wall({"position": Vector3.RIGHT * 9})
	world.piece_retired.connect(retired.append)
	var variables := {"world": world, "model": block(PILLAR), "muzzle": self}
	await run(snippet("docs/debris.md", "The pool"), variables)
	check_eq(retired.size(), 1)


func test_fracture_and_slice():
	var vase = add_block(Vector3i(8, 8, 8), Vector3.RIGHT * 9)
	var pillar = add_block(PILLAR, Vector3.ZERO)
	var variables := {"vase": vase, "pillar": pillar, "settings": frag()}
	await run(snippet("docs/fragments.md", "Breaking a whole body"), variables)
	check_eq([vase.get_voxel_count(), pillar.get_voxel_count()], [0, 160])


func test_a_hip_needs_both_feet_or_either():
	var rules := [snippet("docs/groups.md", "Rigs"), snippet("docs/groups.md", "Rigs", 1)]
	for index in 2:
		var rig := add_node(VoxelGroup.new(), {"position": Vector3.BACK * 9 * index})
		var parts := {
			"left_foot": add_block(Vector3i(2, 4, 2), Vector3.ZERO, HELD, rig),
			"right_foot": add_block(Vector3i(2, 4, 2), Vector3.RIGHT * 0.6, HELD, rig),
			"hip": add_block(Vector3i(8, 2, 2), Vector3.UP * 0.4, HELD, rig),
		}
		await run(rules[index], parts)
		await ticks(2)
		destroy(parts.left_foot)
		check_eq(parts.hip.get_state() == DISCONNECTED, index == 0)


func test_bonds():
	var bridge = add_block(PILLAR, Vector3.ZERO)
	await run(snippet("docs/stress.md", "Reading the stress"), {"bridge": bridge})
	check(not bridge.get_bonds().is_empty())


func test_a_shader_of_ones_own_compiles():
	var shader := Shader.new()
	shader.code = snippet("docs/looks.md", "Your own material")
	var uniforms := shader.get_shader_uniform_list().map(func(uniform): return uniform.name)
	check("ambient_occlusion" in uniforms and "color_variation" in uniforms, str(uniforms))


func test_a_result_is_awaited():
	add_wall()
	var caller := add_caller({"position": WALL_CENTER})
	await run(snippet("docs/scripting.md", "Results"), {"caller": caller})
	check(world.get_stats().pieces > 0)


func test_quick_save_and_quick_load():
	var wall := add_wall()
	var game := node_of(snippet("docs/saving.md", "Saving and replay"))
	game.quick_save()
	cut(WALL_CENTER, 0.5)
	check_eq([game.quick_load(), wall.get_voxel_count()], [OK, 2700])


func test_a_replay_in_slow_motion():
	var wall := add_wall()
	var hits := []
	wall.hit.connect(hits.append)
	await run(snippet("docs/saving.md", "Recordings"), {"world": world})
	check_eq([hits.size(), world.is_replaying()], [2, false])


func test_a_judge_of_requests():
	var judge: Callable = node_of(snippet("docs/multiplayer.md", "Multiplayer")).accept_request
	var request := DestructionRequest.new()
	check_eq([judge.call(2, request), request.damage], [true, 200.0])
	check(not judge.call(2, configured(request, {"radius": 3.0})))


func test_a_sprite_gets_a_hole():
	var image := Image.create_empty(200, 200, false, Image.FORMAT_RGBA8)
	image.fill(Color.WHITE)
	var texture := ImageTexture.create_from_image(image)
	texture.take_over_path("res://ground.png")
	var ground = (await run(snippet("docs/2d.md", "2D"), {}, "Node2D")).get_child(0)
	check_eq([ground.is_solid_at(Vector2(0, 40)), ground.is_solid_at(Vector2.ZERO)], [false, true])


func test_the_commands_of_the_tools():
	var simulated := json_of(snippet("docs/tools.md", "Simulate a scene"))
	check_eq(simulated.blasts.size(), 2)
	check(not simulated.fell.is_empty())
	var fractured := json_of(snippet("docs/tools.md", "Fracture a model"))
	var shown: Dictionary = JSON.parse_string(snippet("docs/tools.md", "Fracture a model", 1))
	check_eq([fractured.pieces.size(), fractured.pieces[0].keys()], [3, shown.keys()])


func test_the_sample_test_passes():
	var sample := node_of(snippet("docs/building.md", "Writing a GDScript test"))
	await sample.test_a_body_falls()
	check_eq(sample.get_flaw(), "")
