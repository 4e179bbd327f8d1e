extends SceneTree
## Draws the manual's sheet of all patterns. It needs a display:
## godot --path demo --script res://pictures/pattern_sheet.gd -- --out FILE.png

const Patterns := preload("res://scenes/patterns.gd")
const COLUMNS := 4
const CELL := Vector2(3.1, 4.1)
const PIXELS_PER_METER := 100
## How far the pieces are drawn apart, as a share of their distance from the wall's center.
const SPREAD := 0.12

var _sheet := SubViewport.new()


func _initialize() -> void:
	await process_frame
	var extent := CELL * Vector2(COLUMNS, 2)
	_sheet.size = extent * PIXELS_PER_METER
	_sheet.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	root.add_child(_sheet)
	RenderingServer.set_default_clear_color(Color("1c222b"))
	PhysicsServer3D.set_active(false)
	var camera := Camera3D.new()
	camera.set_orthogonal(extent.y, 1.0, 20.0)
	camera.position = Vector3((extent.x - CELL.x) / 2.0, -0.3, 10.0)
	_sheet.add_child(camera)
	var titles := Patterns.PATTERNS.keys()
	for number in titles.size():
		_add_wall(
			titles[number], Vector3(number % COLUMNS * CELL.x, -(number / COLUMNS) * CELL.y, 0)
		)
	await process_frame
	await RenderingServer.frame_post_draw
	quit(_sheet.get_texture().get_image().save_png(Arguments.value_of("--out")))


func _add_wall(title: String, at: Vector3) -> void:
	var wall := Patterns.make_wall(title)
	wall.position = at
	_sheet.add_child(wall)
	var world := DestructionWorld.of(wall)
	world.dust_amount = 0.0
	var result := wall.fracture(wall.frag_settings)
	world.flush()
	var center := at + wall.frag_settings.impact_point
	var hue := 0.0
	for piece in result.fragments:
		hue = fmod(hue + 0.618, 1.0)
		var tint := StandardMaterial3D.new()
		tint.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		tint.albedo_color = Color.from_ok_hsl(hue, 0.7, 0.68)
		piece.render_material = tint
		piece.global_position += (piece.to_global(piece.center_of_mass) - center) * SPREAD
	var label := Label3D.new()
	label.text = title
	label.font_size = 56
	label.outline_size = 0
	label.position = at + Vector3.UP * 3.47
	_sheet.add_child(label)
