@tool
extends EditorPlugin
## Runs the tests in res://editor. `cargo xtask test` enables it in a scratch copy of the project.


func _ready() -> void:
	var files := EditorInterface.get_resource_filesystem()
	while files.is_scanning() or files.get_filesystem().get_file_count() == 0:
		await get_tree().process_frame
	for frame in 5:
		await get_tree().process_frame
	await load("res://suite.gd").new().run("res://editor", "editor/")
	get_tree().quit()


## Drawing in software would take most of the time. Tests that look force a frame, and the editor's
## thumbnails wait for one.
func _process(_delta: float) -> void:
	RenderingServer.render_loop_enabled = Engine.get_process_frames() % 200 == 0
	OS.low_processor_usage_mode_sleep_usec = 5000
