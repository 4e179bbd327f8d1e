class_name Artillery
extends Node2D
## Destruction in 2D: a cannon against hills, a bridge and a tower.

const MUZZLE_SPEED_PER_PIXEL := 2.2
const FASTEST_SHELL := 1300.0

var ground: DestructibleSprite
var tower: DestructibleSprite
var bridge: DestructibleSprite

@onready var world: DestructionWorld2D = $World
@onready var caller: DestructionCaller2D = $Caller
@onready var cannon: Node2D = $Cannon


func _ready() -> void:
	ground = _add_sprite(Battlefield.ground(), Vector2.ZERO, "soil")
	ground.support = DestructibleSprite.SUPPORT_BOTTOM
	tower = _add_sprite(Battlefield.tower(), Vector2(950, Battlefield.LEVEL - 300), "stone")
	bridge = _add_sprite(Battlefield.bridge(), Vector2(610, Battlefield.LEVEL - 20), "brick")
	cannon.position.y = Battlefield.top_at(cannon.position.x) - 12
	var overlay: Overlay = $Layer/Overlay
	overlay.describe(name, "The same destruction in 2D. Aim farther to fire harder.", world)
	overlay.say("Click  Fire     Right-click  Blast there     R  Reset")


func _unhandled_input(event: InputEvent) -> void:
	var aim := get_global_mouse_position() - cannon.position
	var click := event as InputEventMouseButton
	var key := event as InputEventKey
	if event is InputEventMouseMotion:
		($Cannon/Barrel as Node2D).rotation = aim.angle()
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT:
		fire((aim * MUZZLE_SPEED_PER_PIXEL).limit_length(FASTEST_SHELL))
	elif click and click.pressed and click.button_index == MOUSE_BUTTON_RIGHT:
		caller.explode_at(get_global_mouse_position())
	elif key and key.pressed and key.physical_keycode == KEY_R:
		get_tree().reload_current_scene()


func fire(velocity: Vector2) -> void:
	($Cannon/Barrel as Node2D).rotation = velocity.angle()
	var shell := Shell.new()
	shell.position = cannon.position + velocity.normalized() * 36.0
	shell.velocity = velocity
	shell.caller = caller
	add_child(shell)


## Fires a shell that reaches a point after some seconds, if nothing is in its way.
func fire_at(target: Vector2, seconds: float) -> void:
	var drift := target - cannon.position - Shell.GRAVITY * seconds * seconds / 2.0
	fire(drift.normalized() * (drift.length() - 36.0) / seconds)


func _add_sprite(texture: Texture2D, corner: Vector2, stuff: String) -> DestructibleSprite:
	var sprite := DestructibleSprite.new()
	sprite.texture = texture
	sprite.centered = false
	sprite.position = corner
	sprite.voxel_material = DestructibleMaterial.preset(stuff)
	add_child(sprite)
	return sprite


## Traces its own flight, so that it cannot pass through anything.
class Shell:
	extends Node2D

	const GRAVITY := Vector2(0, 980)

	var velocity: Vector2
	var caller: DestructionCaller2D

	func _draw() -> void:
		draw_circle(Vector2.ZERO, 5.0, Color("22262e"), true, -1.0, true)

	func _physics_process(delta: float) -> void:
		var next := position + (velocity + GRAVITY * delta / 2.0) * delta
		var hit := DestructionWorld2D.of(self).raycast(position, next)
		velocity += GRAVITY * delta
		position = next
		if hit:
			caller.explode_at(hit.position)
		if hit or position.y > 2.0 * Battlefield.SIZE.y:
			queue_free()
