extends SceneTree
## Writes steps.vox and table.svox:
## godot --headless --path tests --script res://models/make_steps.gd


func _init() -> void:
	var table := FileAccess.open("res://models/table.svox", FileAccess.WRITE)
	table.store_buffer(preload("res://vox_files.gd").table())
	var model := DestructibleModel.create(Vector3i(6, 3, 4))
	for step in 3:
		model.fill_box(Vector3i(0, step, 0), Vector3i(6 - 2 * step, 1, 4), 40 * step + 10)
	quit(model.save_vox("res://models/steps.vox"))
