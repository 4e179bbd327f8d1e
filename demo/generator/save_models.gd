extends SceneTree
## Writes the .vox files: godot --headless --path demo --script res://generator/save_models.gd


func _init() -> void:
	var example := ProjectSettings.globalize_path("res://").path_join("../addons/sunder/example")
	var errors: Array[Error] = [
		TownHall.new().to_model().save_vox("res://models/town_hall.vox"),
		Gateway.model().save_vox(example.path_join("gateway.svox")),
	]
	quit(errors.max())
