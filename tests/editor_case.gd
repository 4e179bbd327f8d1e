@tool
extends "res://test_case.gd"
## The base of the tests that run inside the editor. Their project is a scratch copy, so they may
## write to res://. The scenes that a test opens are closed after it.

const PATIENCE_MSEC := 30_000

static var _scene_count := 0

var files := EditorInterface.get_resource_filesystem()


func tear_down() -> void:
	while EditorInterface.get_edited_scene_root():
		await close_scene()


func frames(count := 2) -> void:
	_pending_waits += 1
	for frame in count:
		await get_tree().process_frame
	_pending_waits -= 1


## Waits for [param condition] to hold, and fails the test if it never does.
func until(condition: Callable, what: String) -> bool:
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call() and Time.get_ticks_msec() < deadline:
		await frames(1)
	return check(condition.call(), what)


## Lets the editor find and import changed files, as it does when its window gets the focus.
func rescan() -> void:
	# It notices a new file only by its folder's time, which counts in whole seconds.
	var next_second := ceilf(Time.get_unix_time_from_system()) + 0.02
	await until(func(): return Time.get_unix_time_from_system() > next_second, "a second passes")
	DirAccess.make_dir_absolute("res://touch")
	DirAccess.remove_absolute("res://touch")
	await until(func(): return not files.is_scanning(), "an earlier scan ends")
	var has_ended := [false]
	files.sources_changed.connect(func(_exist): has_ended[0] = true, CONNECT_ONE_SHOT)
	files.scan_sources()
	await until(func(): return has_ended[0], "the scan ends")
	await frames()


## Opens a new scene in the 3D view, and returns its root.
func new_scene() -> Node3D:
	_scene_count += 1
	var path := "res://scene_%d.tscn" % _scene_count
	var file := FileAccess.open(path, FileAccess.WRITE)
	file.store_string('[gd_scene format=3]\n\n[node name="Level" type="Node3D"]\n')
	file.close()
	files.update_file(path)
	return await open_scene(path)


func open_scene(path: String) -> Node:
	EditorInterface.open_scene_from_path(path)
	EditorInterface.set_main_screen_editor("3D")
	await frames()
	return EditorInterface.get_edited_scene_root()


## Discards unsaved changes.
func close_scene() -> void:
	EditorInterface.call("close_scene")
	await frames()


## Saves the open scene, and returns the text of its file.
func save_scene() -> String:
	var path := EditorInterface.get_edited_scene_root().scene_file_path
	EditorInterface.save_scene_as(path, false)
	return FileAccess.get_file_as_string(path)


## Sets [param properties] on a new node, and adds it to the open scene.
func add(node: Node, properties := {}, parent: Node = null) -> Node:
	var scene := EditorInterface.get_edited_scene_root()
	configured(node, properties)
	(parent if parent else scene).add_child(node, true)
	node.owner = scene
	return node


func select(nodes: Array) -> void:
	EditorInterface.get_selection().clear()
	for node in nodes:
		EditorInterface.get_selection().add_node(node)
	await frames()


## Presses a key with Ctrl, or with Command on macOS.
func press_shortcut(key: Key, with_shift := false) -> void:
	var event := InputEventKey.new()
	event.keycode = key
	event.command_or_control_autoremap = true
	event.shift_pressed = with_shift
	event.pressed = true
	get_viewport().push_input(event)
	await frames()


func undo() -> void:
	await press_shortcut(KEY_Z)


func redo() -> void:
	await press_shortcut(KEY_Z, true)


## The undo history of an object: for a node, that of its scene.
func history(object: Object = EditorInterface.get_edited_scene_root()) -> UndoRedo:
	var manager := EditorInterface.get_editor_undo_redo()
	return manager.get_history_undo_redo(manager.get_object_history_id(object))


## Writes a picture of the editor's window to target/editor-tests/screenshots, and returns it.
func screenshot(title: String) -> Image:
	await frames()
	RenderingServer.force_draw()
	var image := get_tree().root.get_texture().get_image()
	var folder := OS.get_environment("SUNDER_SCREENSHOT_DIR")
	DirAccess.make_dir_recursive_absolute(folder)
	image.save_png(folder.path_join(title + ".png"))
	return image


## The warning that the scene dock shows beside a child of the root.
func dock_warning(node: Node) -> String:
	var dock := EditorInterface.get_base_control().find_children("*", "SceneTreeDock", true, false)
	var editors := dock[0].find_children("*", "SceneTreeEditor", true, false)
	var tree_editor: Control = editors.filter(func(it): return it.get_window() == get_window())[0]
	var tree: Tree = tree_editor.find_children("*", "Tree", false, false)[0]
	var item := tree.get_root().get_child(node.get_index())
	for button in item.get_button_count(0):
		if "warning" in item.get_button_tooltip_text(0, button):
			return item.get_button_tooltip_text(0, button)
	return ""
