extends "command.gd"
## Fractures a model and reports each piece.

const USAGE := """Fractures a model and prints its pieces as JSON.

godot --headless --no-header --script addons/sunder/tools/fracture.gd -- MODEL [OPTIONS]

  MODEL            A .vox file, or a saved DestructibleModel
  --voxel-size M   The side of a voxel, in meters
  --material NAME  A preset, such as wood, or a saved DestructibleMaterial
  --settings FILE  A saved FragSettings, which the next options override
  --pattern NAME   One of %s
  --point X,Y,Z    The middle of a fragment, for the pattern "points". May be repeated
  --seed N, --max-fragments N, --min-size M, --max-size M, --impact-focus SHARE,
  --impact-point X,Y,Z
                   As in FragSettings
"""

var _settings := FragSettings.new()
var _overrides := {}
var _body_properties := {}


func _usage() -> String:
	return USAGE % ", ".join(_patterns().keys())


func _take_option(option: String, text: String) -> bool:
	var property := option.trim_prefix("--").replace("-", "_")
	match option:
		"--voxel-size":
			_body_properties[property] = read_positive(option, text)
		"--material":
			_body_properties["voxel_material"] = _read_material(text)
		"--settings":
			_settings = read_resource(text, "FragSettings")
		"--pattern":
			if text not in _patterns():
				refuse('there is no pattern "%s"' % text)
			_overrides[property] = _patterns().get(text)
		"--point":
			_overrides.get_or_add("points", []).append(read_vector(option, text))
			_overrides.get_or_add("pattern", FragSettings.PATTERN_POINTS)
		"--seed", "--max-fragments":
			_overrides[property] = read_integer(option, text)
		"--min-size", "--max-size", "--impact-focus":
			_overrides[property] = read_number(option, text)
		"--impact-point":
			_overrides[property] = read_vector(option, text)
		_:
			return false
	return true


func _run(path: String) -> Dictionary:
	var model := _read_model(path)
	if not model:
		return {}
	# Its own world, with room for every fragment, whatever the project's defaults and autoloads.
	var stage := SubViewport.new()
	stage.own_world_3d = true
	root.add_child(stage)
	var world := DestructionWorld.new()
	world.quality = DestructionWorld.QUALITY_HIGH
	world.max_pieces = 1 << 16
	world.max_awake_pieces = world.max_pieces
	world.stress_enabled = false
	stage.add_child(world)
	var body := DestructibleVoxel.new()
	body.model = model
	# Only a loose body has a center of mass.
	body.support = DestructibleVoxel.SUPPORT_NONE
	for property: String in _body_properties:
		body.set(property, _body_properties[property])
	stage.add_child(body)
	world.flush()

	var report := {"model": path, "voxel_size": rounded(body.voxel_size), "whole": _describe(body)}
	for property: String in _overrides:
		_settings.set(property, _overrides[property])
	var result := body.fracture(_settings)
	world.flush()
	if result.error:
		refuse(result.error)
	report.dust_voxels = result.dust_voxels
	report.pieces = (result.fragments + result.islands).map(_describe)
	return report


static func _describe(body: DestructibleVoxel) -> Dictionary:
	return {
		"center": to_list(center_of(body)),
		"voxels": body.get_voxel_count(),
		"volume": rounded(body.get_voxel_count() * body.voxel_size ** 3),
		"mass": rounded(body.mass),
		"triangles": body.get_triangle_count(),
	}


static func _patterns() -> Dictionary:
	var patterns := {}
	for constant in ClassDB.class_get_integer_constant_list(&"FragSettings", true):
		if constant.begins_with("PATTERN_"):
			var value := ClassDB.class_get_integer_constant(&"FragSettings", constant)
			patterns[constant.trim_prefix("PATTERN_").to_lower()] = value
	return patterns


func _read_material(text: String) -> DestructibleMaterial:
	if text.get_extension():
		return read_resource(text, "DestructibleMaterial")
	var material := DestructibleMaterial.preset(text)
	if not material:
		refuse('there is no material "%s"' % text)
	return material


## An imported model comes with its import options. Any other .vox file is read as it is.
func _read_model(path: String) -> DestructibleModel:
	var is_vox := path.get_extension().to_lower() in ["vox", "svox"]
	if not is_vox or not FileAccess.file_exists(path):
		return read_resource(path, "DestructibleModel")
	if ResourceLoader.exists(path):
		var imported := load(path) as DestructibleModel
		if imported:
			return imported
	var model := DestructibleModel.load_vox(path)
	if not model:
		fail(DestructibleModel.get_load_error())
	return model
