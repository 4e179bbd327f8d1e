extends "res://bench/base.gd"
## Importing, and the memory of instances. Each is measured in a process of its own.

const SCRATCH := "user://import_bench"


## Runs a script of bench/children in another Godot, and returns the number that it prints last.
func measured_by(script: String, options: Array, arguments: Array) -> float:
	var output := []
	var path := ProjectSettings.globalize_path("res://bench/children/" + script)
	var command := ["--headless", "--script", path] + options + ["--"] + arguments
	OS.execute(OS.get_executable_path(), command, output, true)
	# An editor that runs a script reports leaks of its own as it quits.
	var halves: PackedStringArray = output[0].split("MEASURED ")
	assert(halves.size() == 2 and "ERROR" not in halves[0], output[0])
	return halves[1].get_slice("\n", 0).to_float()


func copy_folder(from: String, to: String) -> void:
	DirAccess.make_dir_recursive_absolute(to)
	for file in DirAccess.get_files_at(from):
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))
	# The manual is hidden from Godot by a file that this would not copy.
	for folder in Array(DirAccess.get_directories_at(from)).filter(func(it): return it != "manual"):
		copy_folder(from.path_join(folder), to.path_join(folder))


func bench_import():
	var model := public_model("airstrip_tower")
	if model == null:
		return
	var project := ProjectSettings.globalize_path(SCRATCH)
	copy_folder("res://addons/sunder", project + "/addons/sunder")
	DirAccess.make_dir_recursive_absolute(project + "/.godot")
	DirAccess.copy_absolute(
		"res://.godot/extension_list.cfg", project + "/.godot/extension_list.cfg"
	)
	FileAccess.open(project + "/project.godot", FileAccess.WRITE).store_line("config_version=5")
	var source := OS.get_environment("SUNDER_VOX_DIR") + "/public/airstrip_tower.vox"
	var copy := FileAccess.open(project + "/largest.vox", FileAccess.WRITE)
	copy.store_buffer(FileAccess.get_file_as_bytes(source))
	copy.close()
	for product in ["model", "scene"]:
		var options := ["--editor", "--path", project]
		var spent := measured_by("time_import.gd", options, ["sunder." + product])
		var figures := [["time", spent, "ms"], ["voxels", model.get_voxel_count(), ""]]
		report("import", "airstrip_tower as a %s" % product, figures, ["time", 1000])


func bench_instances():
	if OS.get_name() != "Linux":
		print("The memory of instances is measured only on Linux.")
		return
	var options := ["--path", ProjectSettings.globalize_path("res://")]
	var models := ["res://models/steps.vox"]
	for model_name in ["chr_knight", "monu9"].filter(public_model):
		models.append("%s/public/%s.vox" % [OS.get_environment("SUNDER_VOX_DIR"), model_name])
	for model in models:
		var own := measured_by("weigh_instances.gd", options, [model, "voxels"])
		var plain := measured_by("weigh_instances.gd", options, [model, "plain"])
		var figures := [["each", own - plain, "KB"], ["Godot's nodes and bodies", plain, "KB"]]
		report("1,000 instances", model.get_file(), figures, ["each", 5])
