class_name Shapes
## Ordinary meshes and bodies, which are no voxels.


static func box(color: Color, size: Vector3) -> MeshInstance3D:
	var mesh := BoxMesh.new()
	mesh.size = size
	var view := painted(mesh, color)
	view.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	return view


static func ball(color: Color, radius: float) -> RigidBody3D:
	var mesh := SphereMesh.new()
	mesh.radius = radius
	mesh.height = 2.0 * radius
	var sphere := SphereShape3D.new()
	sphere.radius = radius
	var collider := CollisionShape3D.new()
	collider.shape = sphere
	var body := RigidBody3D.new()
	body.add_child(painted(mesh, color))
	body.add_child(collider)
	return body


static func painted(mesh: PrimitiveMesh, color: Color) -> MeshInstance3D:
	mesh.material = paint(color)
	var view := MeshInstance3D.new()
	view.mesh = mesh
	return view


## A color brighter than white glows.
static func paint(color: Color) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.roughness = 0.6
	if color.v > 1.0:
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.vertex_color_use_as_albedo = true
	return material
