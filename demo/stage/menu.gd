class_name SceneMenu
extends VBoxContainer
## A button for each scene, shown while the mouse is free.

const SCENES: PackedStringArray = [
	"street",
	"patterns",
	"caller",
	"support",
	"lift",
	"rig",
	"followers",
	"debris",
	"colliders",
	"tower",
	"bridge",
	"yard",
	"together",
	"artillery",
]


static func path_of(scene: String) -> String:
	return "res://scenes/%s.tscn" % scene


func _ready() -> void:
	for scene in SCENES:
		var button := Button.new()
		button.text = scene.capitalize()
		button.focus_mode = Control.FOCUS_NONE
		button.pressed.connect(get_tree().change_scene_to_file.bind(path_of(scene)))
		add_child(button)


func _process(_delta: float) -> void:
	visible = Input.mouse_mode != Input.MOUSE_MODE_CAPTURED
