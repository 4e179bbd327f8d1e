extends Camera3D
## Flies by the keys. A click takes the mouse for looking around, and Escape gives it back.

const SPEED := 8.0
const SHIFT_FACTOR := 3.0
const RADIANS_PER_PIXEL := 0.0025
const STEEPEST := 1.5


func _process(delta: float) -> void:
	var way := basis.x * _axis(KEY_A, KEY_D) + basis.z * _axis(KEY_W, KEY_S)
	way.y += _axis(KEY_Q, KEY_E)
	var speed := SPEED * (SHIFT_FACTOR if Input.is_physical_key_pressed(KEY_SHIFT) else 1.0)
	position += way.normalized() * speed * delta
	position.y = maxf(position.y, 2.0 * near)


func _unhandled_input(event: InputEvent) -> void:
	var is_looking := Input.mouse_mode == Input.MOUSE_MODE_CAPTURED
	if event.is_action_pressed("ui_cancel"):
		Input.mouse_mode = Input.MOUSE_MODE_VISIBLE if is_looking else Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseButton and event.is_pressed():
		Input.mouse_mode = Input.MOUSE_MODE_CAPTURED
	elif event is InputEventMouseMotion and is_looking:
		var turn := (event as InputEventMouseMotion).screen_relative * RADIANS_PER_PIXEL
		rotation.y -= turn.x
		rotation.x = clampf(rotation.x - turn.y, -STEEPEST, STEEPEST)


static func _axis(negative: Key, positive: Key) -> float:
	return (
		int(Input.is_physical_key_pressed(positive)) - int(Input.is_physical_key_pressed(negative))
	)
