class_name Exhibit
extends Node3D
## The root of a scene, with shorthands for setting things on its stage.

@onready var stage: Stage = $Stage
@onready var world := DestructionWorld.of(self)


func add_body(model: DestructibleModel, at: Vector3, parent: Node = self) -> DestructibleVoxel:
	var body := DestructibleVoxel.new()
	body.model = model
	body.position = at
	parent.add_child(body)
	return body


func add_label(text: String, at: Vector3) -> Label3D:
	var label := Label3D.new()
	label.text = text
	label.font_size = 56
	label.outline_size = 0
	label.modulate = Color("1c222b")
	label.position = at
	add_child(label)
	return label


## An ordinary rigid body.
func add_ball(radius: float, at: Vector3) -> RigidBody3D:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = 2.0 * radius
	var paint := StandardMaterial3D.new()
	paint.albedo_color = Color.ORANGE_RED
	mesh.material = paint
	var view := MeshInstance3D.new()
	view.mesh = mesh
	var sphere := SphereShape3D.new()
	sphere.radius = radius
	var collider := CollisionShape3D.new()
	collider.shape = sphere
	var ball := RigidBody3D.new()
	ball.position = at
	ball.add_child(view)
	ball.add_child(collider)
	add_child(ball)
	return ball
