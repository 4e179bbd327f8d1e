extends "res://game_fixtures.gd"

const STEPS_VOXELS := 48


func test_the_first_example_makes_a_hole():
	var page := ProjectSettings.globalize_path("res://").path_join("../README.md")
	var text := FileAccess.get_file_as_string(page)
	var source := text.get_slice("```gdscript\n", 1).get_slice("```", 0)
	var example := GDScript.new()
	example.source_code = source.replace("res://wall.vox", "res://models/steps.vox")
	if not check_eq(example.reload(), OK, "it compiles"):
		return
	var wall: DestructibleVoxel = add_node(example.new()).get_child(0)
	var left := wall.get_voxel_count()
	check(left > 0 and left < STEPS_VOXELS, "%d voxels are left" % left)
	world.flush()
	check_conserved(STEPS_VOXELS)
