@tool
extends EditorNode3DGizmoPlugin
## Draws a caller's shape, with a handle for each of its measures.

## By shape, the property that the handle on each axis sets.
const HANDLES := [
	["radius", "radius", "radius"], ["size", "size", "size"], ["radius", "length", "radius"]
]
const AXES: Array[Vector3] = [Vector3.RIGHT, Vector3.UP, Vector3.BACK]
const STEP := 0.01
const SNAP_STEP := 0.1
const FAR := 4096.0


func _init() -> void:
	create_material("shape", Color(1.0, 0.55, 0.15))
	create_handle_material("handles")


func _get_gizmo_name() -> String:
	return "DestructionCaller"


func _has_gizmo(node: Node3D) -> bool:
	return node is DestructionCaller


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var caller: DestructionCaller = gizmo.get_node_3d()
	var half := _half_size(caller)
	if not half.is_finite() or half[half.min_axis_index()] < 0.0:
		return
	if caller.shape < 0 or caller.shape >= HANDLES.size() or not caller.global_basis.determinant():
		return
	# A hit ignores scale.
	var unscale := caller.global_transform.affine_inverse() * _frame(caller)
	var outline := _shape(caller, half).get_debug_mesh().surface_get_arrays(0)
	var lines: PackedVector3Array = unscale * (outline[Mesh.ARRAY_VERTEX] as PackedVector3Array)
	gizmo.add_lines(lines, get_material("shape", gizmo))
	gizmo.add_collision_segments(lines)
	var handles := PackedVector3Array(AXES.map(func(axis: Vector3) -> Vector3: return axis * half))
	gizmo.add_handles(unscale * handles, get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, axis: int, _secondary: bool) -> String:
	return _property(gizmo, axis).capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, axis: int, _secondary: bool) -> Variant:
	return gizmo.get_node_3d().get(_property(gizmo, axis))


func _set_handle(
	gizmo: EditorNode3DGizmo, axis: int, _secondary: bool, camera: Camera3D, point: Vector2
) -> void:
	var caller: DestructionCaller = gizmo.get_node_3d()
	var to_local := _frame(caller).affine_inverse()
	var eye := camera.project_ray_origin(point)
	var far := eye + camera.project_ray_normal(point) * FAR
	var nearest := Geometry3D.get_closest_points_between_segments(
		Vector3.ZERO, AXES[axis] * FAR, to_local * eye, to_local * far
	)
	var property := _property(gizmo, axis)
	var step := SNAP_STEP if Input.is_key_pressed(KEY_CTRL) else STEP
	var measure := nearest[0][axis] * (1.0 if property == "radius" else 2.0)
	measure = maxf(snappedf(measure, step), step)
	if property == "size":
		caller.size[axis] = measure
	else:
		caller.set(property, measure)


func _commit_handle(
	gizmo: EditorNode3DGizmo, axis: int, _secondary: bool, restore: Variant, cancel: bool
) -> void:
	var caller := gizmo.get_node_3d()
	var property := _property(gizmo, axis)
	if cancel:
		caller.set(property, restore)
		return
	var history := EditorInterface.get_editor_undo_redo()
	history.create_action("Change Caller " + property.capitalize())
	history.add_do_property(caller, property, caller.get(property))
	history.add_undo_property(caller, property, restore)
	history.commit_action()


static func _property(gizmo: EditorNode3DGizmo, axis: int) -> String:
	return HANDLES[gizmo.get_node_3d().shape][axis]


static func _frame(caller: DestructionCaller) -> Transform3D:
	return caller.global_transform.orthonormalized()


static func _half_size(caller: DestructionCaller) -> Vector3:
	match caller.shape:
		DestructionCaller.SHAPE_BOX:
			return caller.size / 2.0
		DestructionCaller.SHAPE_CAPSULE:
			return Vector3(caller.radius, maxf(caller.length / 2.0, caller.radius), caller.radius)
	return Vector3.ONE * caller.radius


static func _shape(caller: DestructionCaller, half: Vector3) -> Shape3D:
	if caller.shape == DestructionCaller.SHAPE_BOX:
		var box := BoxShape3D.new()
		box.size = 2.0 * half
		return box
	var capsule := CapsuleShape3D.new()
	capsule.radius = half.x
	capsule.height = 2.0 * half.y
	return capsule
