extends HandTool
## A blast where the rocket strikes.

const SPEED := 42.0
const RADIUS := 3.5
const DAMAGE := 600.0


func _ready() -> void:
	interval = 0.7
	kick = Vector3(0, 0, 8)
	sound.stream = Sounds.burst(1.0, 0.02, 900.0, 70.0)
	add_box(Color("55663f"), Vector3(1, 0, -4), Vector3(6, 6, 40))
	add_box(METAL, Vector3(1, 0, -23), Vector3(7.5, 7.5, 4))
	add_box(METAL, Vector3(-3, 4, -10), Vector3(2, 3, 5))
	add_box(Color("c8362c"), Vector3(1, 0, -28), Vector3(4.5, 4.5, 8))


func use(hit: Dictionary) -> void:
	super(hit)
	var missile := Missile.new()
	missile.transform = global_transform
	missile.struck.connect(belt.blast.bind(RADIUS, DAMAGE))
	belt.launch(missile)


## Traces its own flight, so that it cannot pass through anything.
class Missile:
	extends Node3D

	signal struck(at: Vector3)

	var _seconds_left := 6.0

	func _ready() -> void:
		add_child(Shapes.box(Glare.HOT, Vector3(0.08, 0.08, 0.4)))
		# A trail from the very start would fill the view.
		hide()
		create_tween().tween_callback(_light).set_delay(0.05)

	func _light() -> void:
		add_child(Glare.sparks(0.14, -3.0))
		show()

	func _physics_process(delta: float) -> void:
		var next := position - basis.z * SPEED * delta
		var hit := DestructionWorld.of(self).raycast(position, next)
		position = next
		_seconds_left -= delta
		if hit:
			struck.emit(hit.position + hit.normal * 0.1)
		if hit or _seconds_left < 0.0:
			queue_free()
