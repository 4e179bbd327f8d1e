class_name ModelViewer
extends Exhibit
## An imported `.vox` file, or one that is read while the game runs.

const IMPORTED := preload("res://models/town_hall.vox")

## The user's file. It outlives a reset.
static var path := Arguments.value_of("--model")

var body: DestructibleVoxel
var load_error := ""


static func open(paths: PackedStringArray, tree: SceneTree) -> void:
	path = paths[0]
	tree.change_scene_to_file(SceneMenu.path_of("model"))


func _ready() -> void:
	var model := DestructibleModel.load_vox(path) if path else null
	if path and not model:
		load_error = DestructibleModel.get_load_error()
		stage.say(load_error)
	body = add_body(model if model else IMPORTED, Vector3.ZERO)
	if not model:
		body.material_overrides = Stuff.materials()
	var size := Vector3(body.model.get_size()) * body.voxel_size
	var center := Vector3.UP * size.y / 2.0
	stage.camera.look_at_from_position(center + Vector3(0.4, 0.1, 1.0) * size.length(), center)
