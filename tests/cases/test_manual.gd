extends "res://game_fixtures.gd"
## Runs the manual's snippets as they stand. Those of scripting.md are in res://examples.


func snippet(page: String, index := 0) -> String:
	var path := ProjectSettings.globalize_path("res://").path_join("../docs/%s.md" % page)
	var text := FileAccess.get_file_as_string(path)
	return text.get_slice("```gdscript\n", index + 1).get_slice("```", 0)


func node_of(source: String) -> Node:
	var script := GDScript.new()
	script.source_code = source
	check_eq(script.reload(), OK, source)
	return add_node(script.new())


## Runs some lines in a node that has these variables.
func run(lines: String, variables := {}) -> void:
	var source := "extends Node3D\n"
	for variable in variables:
		source += "var %s: %s\n" % [variable, variables[variable].get_class()]
	await configured(node_of(source + "func run():\n" + lines.indent("\t")), variables).run()


func test_a_blast():
	var wall := add_wall()
	await run(snippet("damage"))
	check(wall.get_voxel_count() < 2700)


func test_a_piece_from_the_pool():
	var retired := []
	add_wall({"position": Vector3.RIGHT * 9})
	world.piece_retired.connect(retired.append)
	await run(snippet("debris"), {"world": world, "model": block(PILLAR), "muzzle": self})
	check_eq(retired.size(), 1)


func test_fracture_and_slice():
	var vase = add_block(Vector3i(8, 8, 8), Vector3.RIGHT * 9)
	var pillar = add_block(PILLAR, Vector3.ZERO)
	await run(snippet("fragments"), {"vase": vase, "pillar": pillar, "settings": frag()})
	check_eq([vase.get_voxel_count(), pillar.get_voxel_count()], [0, 160])


func test_a_hip_needs_both_feet_or_either():
	for index in 2:
		var rig := add_node(VoxelGroup.new(), {"position": Vector3.BACK * 9 * index})
		var parts := {
			"left_foot": add_block(Vector3i(2, 4, 2), Vector3.ZERO, HELD, rig),
			"right_foot": add_block(Vector3i(2, 4, 2), Vector3.RIGHT * 0.6, HELD, rig),
			"hip": add_block(Vector3i(8, 2, 2), Vector3.UP * 0.4, HELD, rig),
		}
		await run(snippet("groups", index), parts)
		await ticks(2)
		destroy(parts.left_foot)
		check_eq(parts.hip.get_state() == DISCONNECTED, index == 0)


func test_bonds():
	var bridge = add_block(PILLAR, Vector3.ZERO)
	await run(snippet("stress"), {"bridge": bridge})
	check(not bridge.get_bonds().is_empty())


func test_quick_save_and_quick_load():
	var wall := add_wall()
	var game := node_of(snippet("saving"))
	game.quick_save()
	cut(WALL_CENTER, 0.5)
	check_eq([game.quick_load(), wall.get_voxel_count()], [OK, 2700])


func test_a_judge_of_requests():
	var judge: Callable = node_of(snippet("multiplayer")).accept_request
	var request := DestructionRequest.new()
	check_eq([judge.call(2, request), request.damage], [true, 200.0])
	check(not judge.call(2, configured(request, {"radius": 3.0})))
