@tool
extends Node
## Makes a body of each model that is dragged into a 3D view. The views take only scenes and
## meshes, so a sheet lies over each while a model is dragged.

const SceneEdits := preload("scene_edits.gd")
const VIEW_COUNT := 4
## How far a drop may land from the camera, and where it lands when it meets nothing.
const REACH := 200.0
const DISTANCE_IN_THE_AIR := 10.0

var _plugin: EditorPlugin
var _sheets: Array[Control] = []
## The bodies to be, which follow the mouse.
var _ghosts: Array[DestructibleVoxel] = []


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin


func _notification(what: int) -> void:
	if what == NOTIFICATION_DRAG_BEGIN:
		_begin(get_viewport().gui_get_drag_data())
	elif what == NOTIFICATION_DRAG_END:
		_end.call_deferred()


func _begin(data: Variant) -> void:
	if data is not Dictionary or data.get("type") not in ["files", "files_and_dirs"]:
		return
	var files := EditorInterface.get_resource_filesystem()
	for path: String in data.files:
		if files.get_file_type(path) == "DestructibleModel":
			_ghosts.append(_body_of(path))
	if _ghosts.is_empty():
		return
	for index in VIEW_COUNT:
		var view := EditorInterface.get_editor_viewport_3d(index)
		var sheet := Control.new()
		sheet.set_anchors_preset(Control.PRESET_FULL_RECT)
		sheet.set_drag_forwarding(Callable(), _hover.bind(view), _drop)
		sheet.mouse_exited.connect(func() -> void: _ghosts.map(_hide))
		view.get_parent().get_parent().add_child.call_deferred(sheet)
		_sheets.append(sheet)


func _end() -> void:
	for node: Node in _sheets + _ghosts:
		node.free()
	_sheets.clear()
	_ghosts.clear()


func _hide(ghost: DestructibleVoxel) -> void:
	ghost.hide()


func _hover(point: Vector2, _data: Variant, view: SubViewport) -> bool:
	var container: Control = view.get_parent()
	var position := _landing(view.get_camera_3d(), point * Vector2(view.size) / container.size)
	for ghost in _ghosts:
		if not ghost.is_inside_tree():
			add_child(ghost)
		var width := ghost.model.get_size().x * ghost.voxel_size
		var pivot := ghost.model.pivot * ghost.voxel_size
		# Side by side, and each on its lowest layer.
		ghost.position = position + Vector3(0.0, pivot.y, 0.0)
		ghost.show()
		position.x += width
	return EditorInterface.get_edited_scene_root() or EditorInterface.has_method("add_root_node")


func _drop(_point: Vector2, _data: Variant) -> void:
	if not EditorInterface.get_edited_scene_root():
		var root := Node3D.new()
		root.name = "Node3D"
		EditorInterface.call("add_root_node", root)
	var scene := EditorInterface.get_edited_scene_root()
	var parents := {}
	for ghost in _ghosts:
		var body := _body_of(ghost.model.resource_path)
		body.transform = ghost.transform
		if scene is Node3D:
			body.transform = scene.global_transform.affine_inverse() * ghost.transform
		parents[body] = scene
	SceneEdits.add_nodes("Add Destructible Body", parents)


## On the first voxel or collider under the mouse, or else on the ground plane.
func _landing(camera: Camera3D, point: Vector2) -> Vector3:
	var from := camera.project_ray_origin(point)
	var way := camera.project_ray_normal(point)
	var far := from + way * REACH
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		far += way * camera.far
	var end: Vector3 = _plugin.trace(from, far)
	var query := PhysicsRayQueryParameters3D.create(from, end)
	end = camera.get_world_3d().direct_space_state.intersect_ray(query).get("position", end)
	if end != far:
		return end
	var ground: Variant = Plane.PLANE_XZ.intersects_segment(from, far)
	if ground != null:
		return ground
	# A side view looks along the ground from far away.
	if camera.projection == Camera3D.PROJECTION_ORTHOGONAL:
		return from.slide(way)
	return from + way * DISTANCE_IN_THE_AIR


static func _body_of(path: String) -> DestructibleVoxel:
	var body := DestructibleVoxel.new()
	body.name = path.get_file().get_basename().to_pascal_case().validate_node_name()
	body.model = load(path)
	return body
