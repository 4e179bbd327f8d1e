@tool
extends "res://editor_case.gd"
## Small scenes for the editor tests, and the user's mouse and eyes. Voxels are 0.1 m.

const BoxModels := preload("res://box_models.gd")

var plugin: EditorPlugin = get_editor_node("SunderEditorPlugin")
var view := EditorInterface.get_editor_viewport_3d(0)


static func get_editor_node(type: String) -> Node:
	for node in EditorInterface.get_base_control().get_parent().get_children():
		if node.get_class() == type:
			return node
	return null


## Its origin is its foot.
func model_of(boxes: Array) -> DestructibleModel:
	var model := BoxModels.of(boxes)
	var size := model.get_size()
	model.pivot = Vector3(size.x / 2.0, 0, size.z / 2.0)
	return model


func add_block(size: Vector3i, properties := {}, parent: Node = null) -> DestructibleVoxel:
	properties.model = model_of([[Vector3i.ZERO, size, 88]])
	return add(DestructibleVoxel.new(), properties, parent)


## A slab of 864 voxels on a post of 6 x 12 x 6.
func add_table() -> DestructibleVoxel:
	var post := [Vector3i(3, 0, 3), Vector3i(6, 12, 6), 88]
	var model := model_of([post, [Vector3i(0, 12, 0), Vector3i(12, 6, 12), 9]])
	return add(DestructibleVoxel.new(), {"model": model, "name": "Table"})


## A static box whose top is at y = 0.
func add_floor(size := Vector3(20, 1, 20)) -> StaticBody3D:
	var body := add(StaticBody3D.new(), {"position": Vector3(0, -size.y / 2, 0), "name": "Floor"})
	add(CollisionShape3D.new(), {"shape": BoxShape3D.new()}, body).shape.size = size
	return body


## Lets the addon notice all changes, without waiting for its next look at the scene.
func settle() -> void:
	for look in 3:
		await frames(1)
		plugin.look(true)
	await frames(1)


## The meshes that the editor draws for a body.
func drawn_tiles(body: Node) -> Array:
	return body.get_children(true).filter(
		func(child): return child is MeshInstance3D and child.mesh and child.visible
	)


func toolbar_button(text: String) -> Button:
	var toolbar := EditorInterface.get_base_control().find_child("SunderToolbar", true, false)
	for child in toolbar.get_children():
		if child is Button and child.text == text and child.is_visible_in_tree():
			return child
	return null


## Where a point of the scene is in the editor's window.
func on_screen(point: Vector3) -> Vector2:
	return view.get_parent().global_position + view.get_camera_3d().unproject_position(point)


func move_mouse(point: Vector2, is_held := false) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = point - get_viewport().get_mouse_position()
	event.position = point
	event.global_position = point
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if is_held else 0
	Input.warp_mouse(point)
	Input.parse_input_event(event)
	await frames()


func press_mouse(point: Vector2, is_pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.position = point
	event.global_position = point
	event.button_index = MOUSE_BUTTON_LEFT
	event.button_mask = MOUSE_BUTTON_MASK_LEFT if is_pressed else 0
	event.pressed = is_pressed
	Input.parse_input_event(event)
	await frames()


func click(point: Vector2) -> void:
	await move_mouse(point)
	await press_mouse(point, true)
	await press_mouse(point, false)


func click_on(control: Control) -> void:
	await click(control.get_global_rect().get_center())


func hold_key(key: Key, is_pressed: bool) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.pressed = is_pressed
	Input.parse_input_event(event)
	Input.flush_buffered_events()


## The color that the 3D view shows at a point of the scene.
func color_at(point: Vector3) -> Color:
	RenderingServer.force_draw()
	return view.get_texture().get_image().get_pixelv(view.get_camera_3d().unproject_position(point))
