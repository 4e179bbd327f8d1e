extends Exhibit
## The main scene: an imported town hall among generated houses, or the user's own model.

## Outlives a reset.
static var model_path := Arguments.value_of("--model")

## The user's model, if one is shown.
var guest: DestructibleVoxel
var load_error := ""


func _ready() -> void:
	get_window().files_dropped.connect(_on_files_dropped)
	var model := _load(model_path) if model_path else null
	if model:
		$TownHall.free()
		_show_guest(model)
	else:
		($TownHall as DestructibleVoxel).material_overrides = Stuff.materials()
		_build_street()


func _on_files_dropped(paths: PackedStringArray) -> void:
	if _load(paths[0]):
		model_path = paths[0]
		get_tree().reload_current_scene()


func _load(path: String) -> DestructibleModel:
	var model := DestructibleModel.load_vox(path)
	load_error = DestructibleModel.get_load_error()
	stage.say(load_error)
	return model


func _show_guest(model: DestructibleModel) -> void:
	guest = add_body(model, Vector3.ZERO)
	var size := Vector3(model.get_size()) * guest.voxel_size
	var center := Vector3.UP * size.y / 2.0
	stage.camera.look_at_from_position(center + Vector3(0.5, 0.3, 1.0) * size.length(), center)
	stage.offer(KEY_1, "Back to the street", _return_to_street)


func _return_to_street() -> void:
	model_path = ""
	get_tree().reload_current_scene()


func _build_street() -> void:
	_add_house(-16.4, [Stuff.STONE, Stuff.BLUE], Stuff.SLATE, false)
	_add_house(-9.2, [Stuff.BRICK, Stuff.CREAM], Stuff.TILE, true)
	_add_house(9.2, [Stuff.STONE, Stuff.OCHRE], Stuff.TILE, true)
	_add_house(16.4, [Stuff.TAN_BRICK, Stuff.CREAM, Stuff.CREAM], Stuff.SLATE, false)
	var tree := Props.tree()
	var lamp_post := Props.lamp_post()
	for side: float in [-1.0, 1.0]:
		add_body(tree, Vector3(side * 15.0, 0, 3.0)).rotate_y(side * PI / 2.0)
		add_body(tree, Vector3(side * 22.0, 0, -3.0))
		add_body(lamp_post, Vector3(side * 4.5, 0, 4.5))
	var crate := Props.crate()
	for at: Vector3 in [Vector3(7, 0, 1.2), Vector3(7.9, 0, 1.3), Vector3(7.4, 0.8, 1.2)]:
		add_body(crate, at).support = DestructibleVoxel.SUPPORT_NONE


func _add_house(x: float, storeys: Array[int], roof: int, gable_in_front: bool) -> void:
	var house := House.new()
	house.storeys = storeys
	house.roof = roof
	house.gable_in_front = gable_in_front
	add_body(house.to_model(), Vector3(x, 0, -3.0))
