class_name Stage
extends Node3D
## What all scenes share: the light, the floor, the camera with its gun, and the keys.

const CONTROLS := """WASD, Q, E  Fly      Shift  Faster      Esc  Menu
Click  Shoot      Right-click  Blast      V  Stress view      R  Reset
F5  Quick save      F9  Quick load"""

## What the scene shows, in a line.
@export var caption := ""
@export var viewpoint := Vector3(0, 3, 10)
@export var focus := Vector3(0, 1.5, 0)

var _actions: Dictionary[Key, Callable] = {}
var _action_lines: PackedStringArray = []

@onready var world: DestructionWorld = $World
@onready var camera: Camera3D = $Camera
@onready var gun: Gun = $Camera/Gun


func _ready() -> void:
	camera.look_at_from_position(viewpoint, focus)
	($Overlay/Readout as Readout).world = world
	_actions[KEY_R] = get_tree().reload_current_scene
	_actions[KEY_V] = func() -> void: world.show_stress = not world.show_stress
	_actions[KEY_F5] = _quick_save
	_actions[KEY_F9] = _quick_load
	_suit_renderer()
	say("")


func _unhandled_key_input(event: InputEvent) -> void:
	var key := (event as InputEventKey).physical_keycode
	if event.is_pressed() and not event.is_echo() and key in _actions:
		_actions[key].call()


## Binds a key for this scene, and lists it.
func offer(key: Key, label: String, action: Callable) -> void:
	_actions[key] = action
	_action_lines.append("%s  %s" % [OS.get_keycode_string(key), label])
	say("")


## Shows a message under the keys.
func say(message: String) -> void:
	var parts: PackedStringArray = [caption, CONTROLS, "      ".join(_action_lines), message]
	($Overlay/Help as Label).text = "\n".join(parts).replace("\n\n", "\n").strip_edges()


func _save_path() -> String:
	return "user://%s.save" % owner.name


func _quick_save() -> void:
	var bytes := world.save_state()
	var file := FileAccess.open(_save_path(), FileAccess.WRITE)
	var is_saved := file != null and file.store_buffer(bytes)
	say("Saved %s." % String.humanize_size(bytes.size()) if is_saved else "It could not be saved.")


func _quick_load() -> void:
	if not FileAccess.file_exists(_save_path()):
		say("Nothing has been saved in this scene.")
	elif world.load_state(FileAccess.get_file_as_bytes(_save_path())) == OK:
		say("Loaded.")
	else:
		say("The save does not fit. The log says why.")


func _suit_renderer() -> void:
	var renderer := RenderingServer.get_current_rendering_method()
	($Sky as WorldEnvironment).environment.ssao_enabled = renderer == "forward_plus"
	# Compatibility adds a light that casts shadows in sRGB space, which makes it far brighter.
	if renderer == "gl_compatibility":
		($Sun as Light3D).light_energy *= 0.3
