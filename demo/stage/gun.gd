class_name Gun
extends Node3D
## Shoots or blasts what a click points at.

const REACH := 500.0

var _shot := DestructionCaller.new()
var _blast := DestructionCaller.new()


func _ready() -> void:
	_shot.radius = 0.4
	_shot.impulse = 60.0
	add_child(_shot)
	_blast.radius = 2.4
	_blast.damage = 400.0
	_blast.damage_kind = DestructionCaller.DAMAGE_BLAST
	_blast.falloff = 1.0
	_blast.impulse = 600.0
	_blast.frag_settings = FragSettings.new()
	_blast.frag_settings.max_fragments = 80
	add_child(_blast)


func _unhandled_input(event: InputEvent) -> void:
	var click := event as InputEventMouseButton
	if not click or not click.pressed:
		return
	var way := -global_basis.z
	if Input.mouse_mode != Input.MOUSE_MODE_CAPTURED:
		way = get_viewport().get_camera_3d().project_ray_normal(click.position)
	var hit := DestructionWorld.of(self).raycast(global_position, global_position + way * REACH)
	if hit and click.button_index == MOUSE_BUTTON_LEFT:
		shoot(hit.position)
	elif hit and click.button_index == MOUSE_BUTTON_RIGHT:
		blast(hit.position)


func shoot(at: Vector3) -> DestructionResult:
	return _shot.explode_at(at)


func blast(at: Vector3) -> DestructionResult:
	var request := _blast.build_request()
	request.transform.origin = at
	request.craters = true
	request.ignites = true
	return _blast.explode_with(request)
