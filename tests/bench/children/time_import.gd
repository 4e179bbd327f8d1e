@tool
extends SceneTree
## In an editor, times the whole import of largest.vox by the importer that its argument names.

const FILE := "res://largest.vox"


func _initialize() -> void:
	await process_frame
	var files := EditorInterface.get_resource_filesystem()
	await files.sources_changed
	await process_frame
	var settings := ConfigFile.new()
	settings.load(FILE + ".import")
	settings.set_value("remap", "importer", OS.get_cmdline_user_args()[0])
	settings.save(FILE + ".import")
	var start := Time.get_ticks_usec()
	files.reimport_files([FILE])
	var spent := (Time.get_ticks_usec() - start) / 1000.0
	if load(FILE) is PackedScene == (OS.get_cmdline_user_args()[0] == "sunder.scene"):
		print("MEASURED ", spent)
	root.propagate_notification(Node.NOTIFICATION_WM_CLOSE_REQUEST)
