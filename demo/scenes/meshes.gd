extends Exhibit
## `make_breakable()` takes any mesh, CSG tree or physics body.

var bodies: Array[DestructibleVoxel] = []


func _ready() -> void:
	var torus := TorusMesh.new()
	torus.inner_radius = 0.6
	torus.outer_radius = 1.2
	_add(Shapes.painted(torus, Color("408cc0")), Vector3(-3, 1.17, 0)).rotation.x = PI / 2.0
	_add(Shapes.painted(CapsuleMesh.new(), Color("e0a030")), Vector3(0, 1, 0))
	_add(Shapes.painted(PrismMesh.new(), Color("c8503c")), Vector3(3, 1, 0)).scale *= 2.0
	for view: Node in find_children("", "MeshInstance3D", false, false):
		bodies.append_array(world.make_breakable(view, "pillar", 0.05))
	stage.offer(KEY_X, "Chip each", _chip)


func _add(view: MeshInstance3D, at: Vector3) -> MeshInstance3D:
	view.position = at
	add_child(view)
	return view


func _chip() -> void:
	for at: Vector3 in [Vector3(-2.3, 1.8, 0.2), Vector3(0.3, 1.4, 0.3), Vector3(3.2, 1.1, 1)]:
		world.damage_at(at, 0.5, INF)
