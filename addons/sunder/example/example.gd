extends Node3D
## A click blows a hole, and Enter makes the gateway whole again.

@onready var _camera: Camera3D = $Camera
@onready var _caller: DestructionCaller = $Caller
@onready var _gateway: DestructibleVoxel = $Gateway


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		var from := _camera.project_ray_origin(click.position)
		var to := from + _camera.project_ray_normal(click.position) * 100.0
		var hit := DestructionWorld.of(self).raycast(from, to)
		if hit:
			_caller.explode_at(hit.position)
	elif event.is_action_pressed(&"ui_accept"):
		_gateway.restore()
