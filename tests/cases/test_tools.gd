extends "res://test_case.gd"
## Runs the addon's headless tools as a user would, each in a Godot of its own.

const MODEL := "addons/sunder/example/gateway.svox"
const SCENE := "addons/sunder/example/example.tscn"
const BOTH_LEGS := ["--blast", "5:1.6,1,0:0.8", "--blast=10:-1.6,1,0:0.8"]


## Returns the exit code and the output.
func run_tool(title: String, arguments: Array, with_errors := false) -> Array:
	var command := ["--headless", "--no-header", "--fixed-fps", "60"]
	command += ["--path", ProjectSettings.globalize_path("res://")]
	command += ["--script", "addons/sunder/tools/%s.gd" % title, "--"]
	var output := []
	var code := OS.execute(OS.get_executable_path(), command + arguments, output, with_errors)
	return [code, output[0]]


## With stderr mixed in, so that any error spoils the JSON.
func report_of(title: String, arguments: Array) -> Dictionary:
	var run := run_tool(title, arguments, true)
	check_eq(run[0], 0, run[1])
	return JSON.parse_string(run[1])


func total(entries: Array, key: String) -> float:
	return entries.reduce(func(sum, entry): return sum + entry[key], 0.0)


func write(file: String, text: String) -> String:
	FileAccess.open("user://" + file, FileAccess.WRITE).store_string(text)
	return ProjectSettings.globalize_path("user://" + file)


func scene_with_script(source: String) -> String:
	var text := '[gd_scene format=3]\n[sub_resource type="GDScript" id="s"]\n'
	text += 'script/source = "extends Node\n%s"\n' % source
	return write("tool.tscn", text + '[node name="Game" type="Node"]\nscript = SubResource("s")\n')


func test_fracture_measures_each_piece() -> void:
	var bar := DestructibleModel.create(Vector3i(8, 2, 2))
	bar.fill_box(Vector3i.ZERO, bar.get_size(), 1)
	bar.save_vox("user://bar.vox")
	var arguments := [ProjectSettings.globalize_path("user://bar.vox"), "--voxel-size", "0.5"]
	arguments += ["--material", "wood", "--point", "-2,0.5,0", "--point", "0,0.5,0"]
	var pieces: Array = report_of("fracture", arguments).pieces
	pieces.sort_custom(func(a, b): return a.voxels < b.voxels)
	check_eq(pieces.map(func(piece): return piece.center), [[-1.5, 0.5, 0.0], [0.5, 0.5, 0.0]])
	check_eq(pieces.map(func(piece): return piece.volume), [1.0, 3.0])
	check_eq(pieces.map(func(piece): return piece.triangles), [12.0, 12.0])
	check_near(pieces[1].mass, 3.0 * DestructibleMaterial.preset("wood").density, 0.01)


func test_fracture_keeps_the_whole_and_follows_its_seed() -> void:
	var arguments := [MODEL, "--pattern", "chunks", "--max-fragments", "9", "--seed"]
	var report := report_of("fracture", arguments + ["1"])
	check_eq(report.pieces.size(), 9)
	check_eq(total(report.pieces, "voxels"), load(MODEL).get_voxel_count())
	check_near(total(report.pieces, "mass"), report.whole.mass, 0.5)
	var moment: float = report.pieces.reduce(func(sum, it): return sum + it.mass * it.center[1], 0)
	check_near(moment / report.whole.mass, report.whole.center[1], 0.001)
	check(report_of("fracture", arguments + ["2"]).pieces != report.pieces, "another seed")

	var file := write("report.json", "")
	check_eq(run_tool("fracture", arguments + ["1", "--output", file]), [0, ""])
	check_eq(JSON.parse_string(FileAccess.get_file_as_string(file)), report)


func test_simulate_reports_what_broke_and_fell() -> void:
	var report := report_of("simulate", [SCENE, "--frames", "90"] + BOTH_LEGS)
	check_eq(report.blasts.map(func(blast): return blast.targets), [["Gateway"], ["Gateway"]])
	check_eq(report.broke.size(), 1)
	var gateway: Dictionary = report.broke[0]
	check_eq(gateway.voxels_before, report.stats.voxels + report.stats.dust_voxels)
	check(gateway.destroyed and gateway.voxels < 0.25 * gateway.voxels_before, "stumps are left")
	var top: Dictionary = report.fell[0]
	check_eq([top.body, top.piece, top.frame], ["Gateway", true, 10.0])
	check(top.voxels > 0.5 * gateway.voxels_before and top.from[1] - top.to[1] > 0.5, str(top))


func test_simulate_finds_nothing_where_nothing_happens() -> void:
	var report := report_of("simulate", [SCENE, "--frames", "30", "--blast", "0:0,20,0:1"])
	check_eq([report.blasts[0].targets, report.broke, report.fell], [[], [], []])
	var talker := scene_with_script("func _process(_delta): print(1)")
	check_eq(report_of("simulate", [talker, "--frames", "3"]).broke, [], "its prints are left out")


func test_bad_arguments_get_the_usage_and_failures_do_not() -> void:
	if not on_jolt():
		skip("the engine makes no difference")
		return
	for case in [
		["simulate", [], 2, "name one file"],
		["simulate", ["none.tscn"], 2, "no file none.tscn"],
		["simulate", [SCENE, "--frames"], 2, "--frames needs a value"],
		["simulate", [SCENE, "--frames", "1.5"], 2, "whole number"],
		["simulate", [SCENE, "--blast", "0:1,2:1"], 2, "X,Y,Z"],
		["simulate", [SCENE, "--blast", "300:0,0,0:1"], 2, "0 to 299"],
		["simulate", [SCENE, "--blast", "0:0,0,0:5000"], 2, "radius"],
		["simulate", [MODEL], 1, "does not load as a PackedScene"],
		["simulate", [scene_with_script("func _ready(): get_tree().quit()")], 1, "quit before"],
		["fracture", [MODEL, "--size", "1"], 2, "no option --size"],
		["fracture", [MODEL, "--pattern", "cubes"], 2, "no pattern"],
		["fracture", [MODEL, "--material", "cheese"], 2, "no material"],
		["fracture", [MODEL, "--voxel-size", "0"], 2, "above zero"],
		["fracture", [MODEL, "--min-size", "-1"], 2, "min_size"],
		["fracture", [write("bad.vox", "junk")], 1, "bad.vox"],
		["fracture", [MODEL, "--output", "no/such/folder.json"], 1, "cannot write"],
	]:
		var run := run_tool(case[0], case[1], true)
		check_eq(run[0], case[2], str(case))
		check(case[3] in run[1] and "SCRIPT ERROR" not in run[1], "%s: %s" % [case, run[1]])
		check_eq("[OPTIONS]" in run[1], case[2] == 2, "the usage for %s" % [case])
	check_eq(run_tool("simulate", ["--help"])[0], 0)
	check_eq(run_tool("simulate", ["--wrong=1"]), [2, ""], "stdout stays empty")
