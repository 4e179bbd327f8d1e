extends SceneTree
## Writes the .vox files: godot --headless --path demo --script res://generator/save_models.gd


func _init() -> void:
	quit(TownHall.new().to_model().save_vox("res://models/town_hall.vox"))
