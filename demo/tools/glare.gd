class_name Glare
## Brief lights, beams and sparks for the tools.

const HOT := Color(2.0, 1.4, 0.6)


static func flash(parent: Node, at: Vector3, radius: float) -> void:
	var light := OmniLight3D.new()
	light.top_level = true
	light.position = at
	light.omni_range = 3.5 * radius
	light.light_color = Color("ffa850")
	light.light_energy = 1.0 * radius
	parent.add_child(light)
	var fade := light.create_tween().set_trans(Tween.TRANS_QUAD).set_ease(Tween.EASE_OUT)
	fade.tween_property(light, "light_energy", 0.0, 0.13 * radius)
	fade.tween_callback(light.queue_free)


static func beam(parent: Node, from: Vector3, to: Vector3, color: Color, seconds: float) -> void:
	var ray := Shapes.box(color, Vector3(0.006, 0.006, from.distance_to(to)))
	ray.top_level = true
	ray.transform = Transform3D(
		Basis(Quaternion(Vector3.BACK, from.direction_to(to))), (from + to) / 2.0
	)
	parent.add_child(ray)
	ray.create_tween().tween_callback(ray.queue_free).set_delay(seconds)


## Glowing cubes that fly along -z, and stay behind when their emitter moves on.
static func sparks(size: float, speed: float) -> CPUParticles3D:
	var mesh := BoxMesh.new()
	mesh.size = Vector3.ONE * size
	mesh.material = Shapes.paint(HOT)
	var particles := CPUParticles3D.new()
	particles.mesh = mesh
	particles.amount = 90
	particles.lifetime = 0.45
	particles.direction = Vector3.FORWARD
	particles.spread = 5.0
	particles.gravity = Vector3.UP
	particles.initial_velocity_min = 0.6 * speed
	particles.initial_velocity_max = speed
	particles.color_ramp = Gradient.new()
	particles.color_ramp.colors = [Color.WHITE, Color(0.3, 0.06, 0.02)]
	particles.scale_amount_curve = Curve.new()
	for point: Vector2 in [Vector2(0, 0.05), Vector2(0.5, 1), Vector2(1, 0)]:
		particles.scale_amount_curve.add_point(point)
	particles.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return particles
