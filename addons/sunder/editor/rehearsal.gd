@tool
extends Node
## "Break it now": runs a real world on copies of the scene's bodies, and draws it in their place.
## The scene itself never changes.

signal ended

const SceneEdits := preload("scene_edits.gd")
const SECONDS := 5.0
## A copy has its own place, runs no script and takes no node out of the scene.
const NOT_COPIED: Array[String] = [
	"script",
	"transform",
	"top_level",
	"visible",
	"visibility_parent",
	"original",
	"followers",
	"piece_parent",
	"trigger_on_contact",
	"everything_breaks"
]

var _plugin: EditorPlugin
var _viewport: SubViewport
var _ground: Array[RID] = []
var _paused_worlds: Array[World3D] = []
var _seconds_left := 0.0


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	plugin.scene_changed.connect(stop.unbind(1))
	EditorInterface.get_editor_undo_redo().version_changed.connect(stop)
	EditorInterface.get_editor_undo_redo().history_changed.connect(stop)


func _exit_tree() -> void:
	stop()


func _physics_process(delta: float) -> void:
	_seconds_left -= delta
	if _seconds_left <= 0.0:
		stop()


static func can_play(node: Node) -> bool:
	return (
		node is DestructionCaller or (node is DestructibleVoxel and node.model and node.breakable)
	)


func is_playing() -> bool:
	return _viewport != null


## Breaks the bodies among [param nodes], and fires the callers.
func play(nodes: Array[Node]) -> void:
	_viewport = SubViewport.new()
	_viewport.world_3d = World3D.new()
	_viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	add_child(_viewport)
	_plugin.rehearse_in(_viewport)
	get_tree().node_added.connect(_show)
	_ground = _plugin.copy_ground(_viewport.world_3d.space)
	var copies := _copy_scene()
	_start_physics()
	_seconds_left = SECONDS
	for node: Node in nodes.filter(can_play):
		_break(copies[node])
	if _ground.is_empty():
		_add_floor()


func stop() -> void:
	if not is_playing():
		return
	PhysicsServer3D.set_active(false)
	for world in _paused_worlds:
		PhysicsServer3D.space_set_active(world.space, true)
	_paused_worlds.clear()
	get_tree().node_added.disconnect(_show)
	_ground.map(PhysicsServer3D.free_rid)
	_viewport.free()
	_viewport = null
	_plugin.rehearse_in(null)
	ended.emit()


## The editor's physics is off, and must stay so for the scene's own rigid bodies.
func _start_physics() -> void:
	var viewports := get_tree().root.find_children("*", "Viewport", true, false)
	for viewport: Viewport in viewports + [get_tree().root]:
		var world := viewport.find_world_3d()
		if world and world != _viewport.world_3d and world not in _paused_worlds:
			PhysicsServer3D.space_set_active(world.space, false)
			_paused_worlds.append(world)
	PhysicsServer3D.set_active(true)


## The copies have a world of their own for physics, but are drawn in the scene's.
func _show(node: Node) -> void:
	if node is VisualInstance3D and node.get_viewport() == _viewport:
		RenderingServer.instance_set_scenario(
			node.get_instance(), get_tree().root.world_3d.scenario
		)


## Returns the copy of each node.
func _copy_scene() -> Dictionary:
	var copies := {}
	for type: String in [
		"DestructionWorld", "VoxelGroup", "DestructibleVoxel", "DestructionCaller"
	]:
		for node in SceneEdits.nodes_of(type):
			copies[node] = ClassDB.instantiate(type)
			copies[node].name = node.name
	for node: Node in copies:
		_copy_properties(node, copies)
		var group := node.get_parent()
		while group and group is not VoxelGroup:
			group = group.get_parent()
		if node is Node3D:
			copies[node].visible = node.is_visible_in_tree()
			copies[node].top_level = true
			copies[node].transform = node.global_transform
		copies.get(group if node is Node3D else null, _viewport).add_child(copies[node])
	return copies


func _copy_properties(node: Node, copies: Dictionary) -> void:
	var copy: Node = copies[node]
	for property in copy.get_property_list():
		if property.usage & PROPERTY_USAGE_STORAGE and property.name not in NOT_COPIED:
			var value: Variant = node.get(property.name)
			if value is Array:
				value = value.map(func(entry: Variant) -> Variant: return copies.get(entry))
			if value != copy.get(property.name):
				copy.set(property.name, value)


func _break(node: Node) -> void:
	if node is DestructionCaller:
		node.explode()
	elif node.break_mode == DestructibleVoxel.BREAK_SHATTER:
		node.apply_damage(INF)
	else:
		node.fracture(null)


## With no ground in the scene, the pieces would be out of sight at once.
func _add_floor() -> void:
	var bounds: AABB = _plugin.get_bounds()
	var shape := CollisionShape3D.new()
	shape.shape = WorldBoundaryShape3D.new()
	var body := StaticBody3D.new()
	body.collision_layer = 0xFFFFFFFF
	body.position = bounds.get_center() - Vector3(0.0, bounds.size.y / 2.0, 0.0)
	body.add_child(shape)
	_viewport.add_child(body)
