extends HandTool
## An ordinary rigid body, which bounces off voxels until its fuse has burnt down.

const SPEED := 17.0
const FUSE := 2.0
const RADIUS := 3.5
const DAMAGE := 300.0
const GREEN := Color("4c5c36")


func _ready() -> void:
	interval = 0.6
	kick = Vector3(0, -20, -10)
	sound.stream = Sounds.burst(0.3, 0.1, 700.0)
	add_box(GREEN, Vector3(0, 0, 0), Vector3(6, 8, 6))
	add_box(GREEN, Vector3(0, 0, 0), Vector3(7, 5, 7))
	add_box(STEEL, Vector3(0, 5, 0), Vector3(2.5, 2, 2.5))
	add_box(STEEL, Vector3(2.5, 5.5, 0), Vector3(4, 0.6, 1.6))


func use(hit: Dictionary) -> void:
	super(hit)
	var grenade := Shapes.ball(GREEN, 0.1)
	grenade.position = muzzle()
	grenade.linear_velocity = forward() * SPEED + Vector3.UP * 2.0
	grenade.angular_damp = 8.0
	grenade.continuous_cd = true
	belt.launch(grenade)
	grenade.create_tween().tween_callback(_go_off.bind(grenade)).set_delay(FUSE)


func _go_off(grenade: RigidBody3D) -> void:
	belt.blast(grenade.position, RADIUS, DAMAGE)
	grenade.queue_free()
