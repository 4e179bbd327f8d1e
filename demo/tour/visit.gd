class_name Visit
## The tour's stay in one scene: presses its keys, lets time pass, and keeps count.
## With `--shots DIR` and a display, it saves frames as time passes, and draws no others.

const TICKS_PER_SHOT := 20
const POLL_SECONDS := 0.25

## An Exhibit, or a 2D scene.
var exhibit: Node
var failures := 0
var pieces := 0
## The islands of the callers' hits, and the whole bodies that came loose.
var islands := 0

var _title: String
var _ticks := 0
var _bodies: Array
var _voxels_at_start: int
var _shots := Arguments.value_of("--shots") if DisplayServer.get_name() != "headless" else ""


func _init(visited: Node, title: String) -> void:
	_title = title
	_watch(visited)


func _watch(visited: Node) -> void:
	exhibit = visited
	_bodies = exhibit.world.get_bodies()
	_voxels_at_start = _voxels_left()
	exhibit.world.piece_spawned.connect(_count_piece)
	for body: Node in _bodies:
		body.state_changed.connect(_count_if_loose.bind(body))
	for type: String in ["DestructionCaller", "DestructionCaller2D"]:
		for caller in exhibit.find_children("", type, true, false):
			caller.destruction_completed.connect(_count_islands)
	(exhibit.find_child("Overlay") as Control).visible = not Arguments.has("--bare")
	if _shots:
		DirAccess.make_dir_recursive_absolute(_shots)
		RenderingServer.render_loop_enabled = false
		exhibit.get_viewport().disable_3d = true


func press(key: Key) -> void:
	_set_key(key, true)
	_set_key(key, false)


## Presses R, and goes on in the scene that comes of it.
func reset() -> void:
	var tree := exhibit.get_tree()
	press(KEY_R)
	await tree.process_frame
	await tree.process_frame
	_watch(tree.current_scene)


func hold(key: Key, seconds: float) -> void:
	_set_key(key, true)
	await wait(seconds)
	_set_key(key, false)


func click(button: MouseButton, seconds := 0.0) -> void:
	set_button(button, true)
	await wait(seconds)
	set_button(button, false)


func set_button(button: MouseButton, is_pressed: bool) -> void:
	var event := InputEventMouseButton.new()
	event.button_index = button
	event.pressed = is_pressed
	event.position = exhibit.get_window().size / 2
	_send(event)


## Ends with a flush: without a display, game time runs far ahead of the workers.
func wait(seconds: float) -> void:
	for tick in roundi(seconds * Engine.physics_ticks_per_second):
		await exhibit.get_tree().process_frame
		if _shots and _ticks % TICKS_PER_SHOT == 0:
			_save_frame()
		_ticks += 1
		if _ticks % 16 == 0:
			# At thousands of steps a second, Jolt runs out of job slots if its threads fall behind.
			var task: int = WorkerThreadPool.add_task(func() -> void: pass, true)
			WorkerThreadPool.wait_for_task_completion(task)
	exhibit.world.flush()


func expect_within(seconds: float, condition: Callable, what: String) -> void:
	while seconds > 0.0 and not condition.call():
		await wait(POLL_SECONDS)
		seconds -= POLL_SECONDS
	expect(condition.call(), what)


func expect(holds: bool, what: String) -> void:
	if not holds:
		failures += 1
		push_error("%s: expected that %s" % [_title, what])


func stat(key: String) -> int:
	return exhibit.world.get_stats()[key]


## What the scene's own bodies have lost, to pieces or to dust.
func removed_voxels() -> int:
	return _voxels_at_start - _voxels_left()


func summary() -> String:
	var counts := [_title, removed_voxels(), _voxels_at_start, pieces, stat("pieces"), islands]
	return (
		"%-10s %6d of %7d voxels removed, %4d pieces broken off, %3d lying about, %2d islands"
		% counts
	)


func _set_key(key: Key, is_pressed: bool) -> void:
	var event := InputEventKey.new()
	event.physical_keycode = key
	event.pressed = is_pressed
	_send(event)


func _send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func _count_islands(result: RefCounted) -> void:
	islands += result.islands.size()


## With the loop off, Vulkan still draws while it has resources to free, so 3D is off as well.
func _save_frame() -> void:
	var viewport := exhibit.get_viewport()
	viewport.disable_3d = false
	RenderingServer.force_draw()
	viewport.disable_3d = true
	viewport.get_texture().get_image().save_png(_shots.path_join("%s_%04d.png" % [_title, _ticks]))


func _count_piece(_piece: Node) -> void:
	pieces += 1


func _count_if_loose(state: int, body: Node) -> void:
	if state == DestructibleVoxel.STATE_DISCONNECTED and body.get_voxel_count() > 0:
		islands += 1


func _voxels_left() -> int:
	var count := 0
	for body: Node in _bodies:
		count += body.get_voxel_count()
	return count
