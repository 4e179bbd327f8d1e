class_name Toolbelt
extends Node3D
## Picks a tool by the number keys or the wheel, and uses it while the left button is held.

const TOOLS: Dictionary[String, GDScript] = {
	"Rifle": preload("rifle.gd"),
	"Rocket": preload("rocket.gd"),
	"Grenade": preload("grenade.gd"),
	"Hammer": preload("hammer.gd"),
	"Cutter": preload("cutter.gd"),
	"Shovel": preload("shovel.gd"),
	"Torch": preload("torch.gd"),
}
const WHEEL: Dictionary[MouseButton, int] = {MOUSE_BUTTON_WHEEL_UP: -1, MOUSE_BUTTON_WHEEL_DOWN: 1}

var selected := 0
## Whether the crosshair is on something that the tool reaches.
var has_target := false

var _tools: Array[HandTool] = []
var _is_held := false
var _seconds_to_wait := 0.0

@onready var _player: Player = get_parent().get_parent()
@onready var _world := DestructionWorld.of(self)


func _ready() -> void:
	for script: GDScript in TOOLS.values():
		_tools.append(script.new())
		add_child(_tools[-1])
	select(0)
	_world.body_destroyed.connect(_on_body_destroyed)


func _physics_process(delta: float) -> void:
	_seconds_to_wait -= delta
	_is_held = _is_held and Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)
	has_target = not _aim(held().reach).is_empty()
	if _is_held:
		_use()


func _unhandled_input(event: InputEvent) -> void:
	var key := event as InputEventKey
	var click := event as InputEventMouseButton
	if key and key.pressed and key.physical_keycode - KEY_1 in range(_tools.size()):
		select(key.physical_keycode - KEY_1)
	elif click and click.pressed and _player.is_looking:
		_on_click(click.button_index)


func select(number: int) -> void:
	selected = posmod(number, _tools.size())
	_seconds_to_wait = 0.0
	for tool in _tools:
		tool.visible = tool == held()


func held() -> HandTool:
	return _tools[selected]


## Puts a projectile into the scene.
func launch(projectile: Node3D) -> void:
	_player.add_sibling(projectile)


func blast(at: Vector3, radius: float, damage: float) -> void:
	_world.blast(at, radius, damage)
	_show_blast(at, radius)


func _on_click(button: MouseButton) -> void:
	if button == MOUSE_BUTTON_LEFT:
		_is_held = true
		_use()
	elif button == MOUSE_BUTTON_RIGHT:
		var hit := _aim(500.0)
		if hit:
			blast(hit.position + hit.normal * 0.1, 4.5, 1000.0)
	elif button in WHEEL:
		select(selected + WHEEL[button])


func _use() -> void:
	if _seconds_to_wait <= 0.0:
		_seconds_to_wait = held().interval
		held().use(_aim(held().reach))


func _aim(reach: float) -> Dictionary:
	return _world.raycast(global_position, global_position - global_basis.z * reach)


func _on_body_destroyed(body: DestructibleVoxel) -> void:
	if body.explosion_radius > 0.0:
		_show_blast(body.global_position + Vector3.UP, body.explosion_radius)


func _show_blast(at: Vector3, radius: float) -> void:
	Glare.flash(_player, at, radius)
	_player.shake(radius / maxf(global_position.distance_to(at), radius))
