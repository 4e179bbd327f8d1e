class_name Player
extends CharacterBody3D
## Walks or flies. Flying passes through things, and keeps its speed in slow motion.

const EYE := Vector3(0, 1.65, 0)
const WALKING_SPEED := 4.5
const FLYING_SPEED := 9.0
const SHIFT_FACTOR := 2.2
const JUMP_SPEED := 5.5
const RADIANS_PER_PIXEL := 0.0025
const STEEPEST := 1.5

var is_flying := true:
	set(value):
		is_flying = value
		# After a low flight, the feet must not start under the ground.
		var feet := camera.position - EYE
		position = DestructionWorld.of(self).raycast(camera.position, feet).get("position", feet)
		velocity = Vector3.ZERO
		reset_physics_interpolation()
## Whether the mouse turns the view, or is free for the menu.
var is_looking := false:
	set(value):
		is_looking = value
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED if value else Input.MOUSE_MODE_VISIBLE
## The height of the floor.
var lowest := 0.0

var _tremor := 0.0

@onready var camera: Camera3D = $Camera


func _ready() -> void:
	# A reset keeps the mouse.
	is_looking = Input.mouse_mode == Input.MOUSE_MODE_CAPTURED


func _process(delta: float) -> void:
	if is_flying:
		var way := _way(camera.basis) + Vector3.UP * _axis(KEY_Q, KEY_E)
		camera.position += way.normalized() * _speed(FLYING_SPEED) * delta / Engine.time_scale
		camera.position.y = maxf(camera.position.y, lowest + 0.3)
	else:
		var eye := get_global_transform_interpolated().origin + EYE
		# Steps are taken at once, so the eye follows softly.
		eye.y = lerpf(eye.y, camera.position.y, exp(-18.0 * delta))
		camera.position = eye
	_tremor = move_toward(_tremor, 0.0, 1.5 * delta * (0.2 + _tremor))
	camera.rotation.z = 0.03 * _tremor * sin(70.0 * sqrt(_tremor))


func _physics_process(delta: float) -> void:
	if is_flying:
		return
	var pace := _way(Basis(Vector3.UP, camera.rotation.y)).normalized() * _speed(WALKING_SPEED)
	velocity = Vector3(pace.x, velocity.y, pace.z) + get_gravity() * delta
	if is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE):
		velocity.y = JUMP_SPEED
	move_and_slide()
	if position.y < lowest - 20.0:
		is_flying = true


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		is_looking = not is_looking
	elif event is InputEventMouseButton and event.is_pressed():
		is_looking = true
	elif event is InputEventMouseMotion and is_looking:
		var turn := (event as InputEventMouseMotion).screen_relative * RADIANS_PER_PIXEL
		camera.rotation.y -= turn.x
		camera.rotation.x = clampf(camera.rotation.x - turn.y, -STEEPEST, STEEPEST)


## `strength` is from 0 to 1.
func shake(strength: float) -> void:
	_tremor = maxf(_tremor, strength)


static func _way(facing: Basis) -> Vector3:
	return facing.x * _axis(KEY_A, KEY_D) + facing.z * _axis(KEY_W, KEY_S)


static func _speed(usual: float) -> float:
	return usual * (SHIFT_FACTOR if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0)


static func _axis(negative: Key, positive: Key) -> float:
	return (
		int(Input.is_physical_key_pressed(positive)) - int(Input.is_physical_key_pressed(negative))
	)
