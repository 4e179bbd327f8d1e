class_name SceneMenu
extends PanelContainer
## A button for each scene.

const GROUPS: Dictionary[String, Array] = {
	"Play": ["town", "model"],
	"Hits": ["caller", "patterns", "materials", "explosions", "fire", "digging", "meshes"],
	"Structures": ["support", "tower", "bridge", "cables"],
	"Pieces": ["lift", "rig", "followers", "debris", "colliders"],
	"Games": ["navigation", "replay", "together", "artillery"],
}


static func scenes() -> PackedStringArray:
	var all := PackedStringArray()
	for group in GROUPS:
		all.append_array(GROUPS[group])
	return all


static func path_of(scene: String) -> String:
	return "res://scenes/%s.tscn" % scene


static func button(text: String, action: Callable) -> Button:
	var made := Button.new()
	made.text = text
	made.alignment = HORIZONTAL_ALIGNMENT_LEFT
	made.focus_mode = Control.FOCUS_NONE
	made.pressed.connect(action)
	return made


func _ready() -> void:
	var column := VBoxContainer.new()
	add_child(column)
	for group in GROUPS:
		var heading := Label.new()
		heading.text = group
		heading.modulate = Overlay.ACCENT
		column.add_child(heading)
		var grid := GridContainer.new()
		grid.columns = 2
		column.add_child(grid)
		for scene: String in GROUPS[group]:
			var open := get_tree().change_scene_to_file.bind(path_of(scene))
			var choice := button(scene.capitalize(), open)
			choice.custom_minimum_size.x = 86
			grid.add_child(choice)
