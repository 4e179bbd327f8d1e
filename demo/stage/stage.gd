class_name Stage
extends Node3D
## What all scenes share: the light, the floor, the player with the tools, and the keys.

const SLOW_MOTION := 0.2

## What the scene shows, in a line.
@export var caption := ""
@export var viewpoint := Vector3(0, 3, 10)
@export var focus := Vector3(0, 1.5, 0)

var _actions: Dictionary[Key, Callable] = {}

@onready var world: DestructionWorld = $World
@onready var player: Player = $Player
@onready var camera: Camera3D = $Player/Camera
@onready var belt: Toolbelt = $Player/Camera/Toolbelt
@onready var overlay: Overlay = $Overlay


func _ready() -> void:
	camera.look_at_from_position(viewpoint, focus)
	overlay.describe(owner.name, caption, world)
	overlay.follow(player, belt)
	_actions[KEY_F] = func() -> void: player.is_flying = not player.is_flying
	_actions[KEY_T] = func() -> void: _set_speed(SLOW_MOTION if Engine.time_scale == 1.0 else 1.0)
	_actions[KEY_V] = func() -> void: world.show_stress = not world.show_stress
	_actions[KEY_R] = get_tree().reload_current_scene
	_actions[KEY_F1] = func() -> void: overlay.visible = not overlay.visible
	_actions[KEY_F5] = _quick_save
	_actions[KEY_F9] = _quick_load
	_suit_renderer()


func _process(_delta: float) -> void:
	belt.visible = player.is_looking and overlay.visible


func _exit_tree() -> void:
	_set_speed(1.0)


func _unhandled_key_input(event: InputEvent) -> void:
	var key := (event as InputEventKey).physical_keycode
	if event.is_pressed() and not event.is_echo() and key in _actions:
		_actions[key].call()


## Binds a key for this scene, and lists it.
func offer(key: Key, label: String, action: Callable) -> void:
	_actions[key] = action
	overlay.add_action(OS.get_keycode_string(key), label, action)


## Shows a message under the keys.
func say(message: String) -> void:
	overlay.say(message)


## For a scene with ground of its own: hides the floor, and leaves it to catch what falls off.
func sink_floor(height: float) -> void:
	($Floor as Node3D).position.y = height
	($Floor as Node3D).hide()
	player.lowest = height


func _set_speed(speed: float) -> void:
	Engine.time_scale = speed
	AudioServer.playback_speed_scale = sqrt(speed)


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
	var environment := ($Sky as WorldEnvironment).environment
	environment.ssao_enabled = renderer == "forward_plus"
	environment.ssr_enabled = renderer == "forward_plus"
	# Compatibility adds a light that casts shadows in sRGB space, which makes it far brighter.
	if renderer == "gl_compatibility":
		($Sun as Light3D).light_energy *= 0.3
