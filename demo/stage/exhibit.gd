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
	var ball := Shapes.ball(Color.ORANGE_RED, radius)
	ball.position = at
	add_child(ball)
	return ball
