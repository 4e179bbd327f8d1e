extends SceneTree
## Runs each bench_* method of the scripts here whose name contains the filter, on a fresh node.

const FOLDER := "res://bench/"


func _initialize() -> void:
	preload("res://pacing.gd").keep_workers_abreast(self)
	var filter := "".join(OS.get_cmdline_user_args())
	await process_frame
	for file in DirAccess.get_files_at(FOLDER):
		if not (file.begins_with("bench_") and file.ends_with(".gd")):
			continue
		var script: GDScript = load(FOLDER + file)
		for method in script.get_script_method_list():
			if method.name.begins_with("bench_") and (filter.is_empty() or filter in method.name):
				var bench: Node = script.new()
				root.add_child(bench)
				await bench.call(method.name)
				bench.free()
				await process_frame
	quit()
