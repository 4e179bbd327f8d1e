@tool
extends EditorNode3DGizmoPlugin
## Lets bodies be clicked, and draws on the selected ones what the game will make of them.

## The color of each part, and whether it is shown until the user chooses.
const PARTS := {
	"grid": [Color(0.0, 0.0, 0.0, 0.4), false],
	"bounds": [Color(1.0, 1.0, 1.0, 0.6), true],
	"anchors": [Color(0.2, 1.0, 0.35), true],
	"connections": [Color(0.75, 0.3, 1.0), true],
	"colliders": [Color(0.1, 0.85, 1.0), false],
}
## These lie under or between bodies, so they are drawn through them.
const BURIED: Array[String] = ["anchors", "connections"]
const SETTINGS := "sunder_gizmos"

## Off while "Break it now" plays.
var marks_selection := true:
	set(value):
		marks_selection = value
		_redraw_selected()

var _plugin: EditorPlugin
var _selected: Array[Node] = []
var _lit_body: DestructibleVoxel
var _lit_index := 0


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	for part: String in PARTS:
		add_material(part, _material(PARTS[part][0], part in BURIED))
		add_material(part + " voxels", _material(Color(PARTS[part][0], 0.35), true))
	add_material("lit", _material(Color(1.0, 0.3, 0.9, 0.6), true))
	plugin.connect("drafted", _redraw_selected)
	EditorInterface.get_selection().selection_changed.connect(_redraw_selected)


func is_shown(part: String) -> bool:
	var settings := EditorInterface.get_editor_settings()
	return settings.get_project_metadata(SETTINGS, part, PARTS[part][1])


func set_shown(part: String, shown: bool) -> void:
	EditorInterface.get_editor_settings().set_project_metadata(SETTINGS, part, shown)
	_redraw_selected()


## Lights up the voxels of a palette index. Zero lights none.
func light(body: DestructibleVoxel, index: int) -> void:
	_lit_body = body
	_lit_index = index
	_redraw_selected()


func _get_gizmo_name() -> String:
	return "DestructibleVoxel"


func _has_gizmo(node: Node3D) -> bool:
	return node is DestructibleVoxel


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var body := gizmo.get_node_3d()
	var triangles: TriangleMesh = _plugin.get_click_mesh(body)
	if triangles:
		gizmo.add_collision_triangles(triangles)
	if body not in _selected or not marks_selection:
		return
	for part: String in PARTS.keys().filter(is_shown):
		var lines: PackedVector3Array = _plugin.get_lines(body, part)
		if not lines.is_empty():
			gizmo.add_mesh(_line_mesh(lines), get_material(part))
		var voxels: Mesh = _plugin.get_voxels(body, part)
		if voxels:
			gizmo.add_mesh(voxels, get_material(part + " voxels"))
	if _lit_index and body == _lit_body:
		var voxels: Mesh = _plugin.get_voxels_of_index(body, _lit_index)
		if voxels:
			gizmo.add_mesh(voxels, get_material("lit"))


func _redraw_selected() -> void:
	var before := _selected
	_selected = EditorInterface.get_selection().get_selected_nodes()
	for node: Variant in before + _selected:
		if is_instance_valid(node) and node is DestructibleVoxel:
			node.update_gizmos()


static func _material(color: Color, is_on_top: bool) -> StandardMaterial3D:
	var material := StandardMaterial3D.new()
	material.albedo_color = color
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.no_depth_test = is_on_top
	material.disable_fog = true
	return material


static func _line_mesh(lines: PackedVector3Array) -> ArrayMesh:
	var arrays := [lines]
	arrays.resize(Mesh.ARRAY_MAX)
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	return mesh
