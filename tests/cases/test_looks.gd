extends "res://fixtures.gd"

const SETTINGS := {
	"cast_shadow": GeometryInstance3D.SHADOW_CASTING_SETTING_DOUBLE_SIDED,
	"gi_mode": GeometryInstance3D.GI_MODE_DYNAMIC,
	"visibility_range_begin": 0.5,
	"visibility_range_begin_margin": 0.25,
	"visibility_range_end": 80.0,
	"visibility_range_end_margin": 4.0,
	"visibility_range_fade_mode": GeometryInstance3D.VISIBILITY_RANGE_FADE_SELF,
}


func meshes_of(node: Node) -> Array:
	var is_drawn := func(it): return it is MeshInstance3D and it.visible and it.mesh
	return node.get_children(true).filter(is_drawn)


func materials_of(mesh: MeshInstance3D) -> Array:
	return range(mesh.mesh.get_surface_count()).map(mesh.get_active_material)


## A slab of palette index 1 under one of glass.
func glazed() -> DestructibleModel:
	var model := model_of(
		[[Vector3i.ZERO, Vector3i(8, 2, 8)], [Vector3i(0, 2, 0), Vector3i(8, 2, 8), 2]]
	)
	model.set_transparency(2, 0.8)
	return model


func shatter(body: DestructibleVoxel) -> Array:
	var result := body.fracture(frag({"min_speed": 0, "max_speed": 0, "spin": 0, "dust_share": 0}))
	world.flush()
	return result.fragments


func test_render_settings_reach_pieces_and_their_merged_rubble():
	add_floor()
	var own := {
		"render_material": StandardMaterial3D.new(), "glass_material": StandardMaterial3D.new()
	}
	var body := add_body(glazed(), SETTINGS.merged(own).merged({"render_layers": 6}))
	var pieces := shatter(body)
	var meshes: Array = pieces.reduce(func(all, piece): return all + meshes_of(piece), [])
	check(meshes.size() > 1)
	for tick in 600:
		if meshes_of(self).is_empty():
			await ticks(1)
	check_eq(materials_of(meshes_of(self)[0]), own.values(), "the rubble")
	for mesh in meshes + meshes_of(self):
		check_eq(SETTINGS.keys().map(mesh.get) + [mesh.layers], SETTINGS.values() + [6])
		check(materials_of(mesh).all(func(material): return material in own.values()))


func test_render_settings_change_at_once_and_bad_ones_are_refused():
	var body := add_body(glazed())
	configured(body, SETTINGS.merged({"ambient_occlusion": 0.25, "color_variation": 0.5}))
	var mesh: MeshInstance3D = meshes_of(body)[0]
	check_eq(SETTINGS.keys().map(mesh.get), SETTINGS.values())
	for material in materials_of(mesh):
		check_eq(
			["ambient_occlusion", "color_variation"].map(material.get_shader_parameter), [0.25, 0.5]
		)
	for property in SETTINGS.keys() + ["ambient_occlusion", "color_variation"]:
		var before = body.get(property)
		expect_error("`%s` is -1" % property)
		body.set(property, -1)
		check_eq(body.get(property), before)


func test_glass_is_a_surface_of_its_own_that_comes_and_goes():
	var body := add_body(glazed(), {"support": DestructibleVoxel.SUPPORT_FIXED})
	var is_glass := func(material): return "ALPHA" in material.shader.code
	var surfaces := func(): return materials_of(meshes_of(body)[0]).map(is_glass)
	check_eq(surfaces.call(), [false, true])
	check_eq(world.get_stats().triangles, 2 * (6 + 5), "the slab's top shows through")
	cut(Vector3(0.4, 100.2, 0.4), 100.0)
	check_eq(surfaces.call(), [false])
	body.restore()
	cut(Vector3(0.4, -99.8, 0.4), 100.0)
	check_eq(surfaces.call(), [true])
	body.model.set_transparency(2, 0.0)
	world.flush()
	check_eq(surfaces.call(), [false])


func test_a_shader_gets_the_palette():
	var model := block(Vector3i.ONE)
	var texture := model.get_palette_texture()
	model.set_color(1, Color.RED)
	model.set_roughness(1, 0.2)
	model.set_metallic(1, 1.0)
	model.set_emission(1, 4.0)
	var arrays: Array = meshes_of(add_body(model))[0].mesh.surface_get_arrays(0)
	check_eq(arrays[Mesh.ARRAY_COLOR][0], Color.RED)
	check_eq(Array(arrays[Mesh.ARRAY_CUSTOM0].to_byte_array().slice(0, 4)), [1, 51, 128, 63])
	check_eq(model.get_palette_texture(), texture)
	var image: Image = model.duplicate().get_palette_texture().get_image()
	check_eq([image.get_pixel(1, 0), image.get_pixel(1, 1)], [Color.RED, Color8(51, 255, 128, 0)])
	for file in ["voxel", "glass"]:
		var shader: Shader = load("res://addons/sunder/shaders/%s.gdshader" % file)
		check_eq(shader.get_shader_uniform_list().size(), 2, "it compiles")
	expect_error("`emission` is 17")
	model.set_emission(1, 17)
	check_near(model.get_emission(1), 4.0, 0.05)


func test_corners_are_dark_and_voxels_vary_on_screen():
	if DisplayServer.get_name() == "headless":
		skip("it needs --display")
		return
	var boxes := [[Vector3i.ZERO, Vector3i(32, 32, 1)], [Vector3i(16, 16, 1), Vector3i(4, 4, 1)]]
	var model := model_of(boxes)
	model.set_color(1, Color.GRAY)
	var body := add_body(model, {"color_variation": 0})
	var camera := Camera3D.new()
	camera.set_orthogonal(3.2, 0.1, 10)
	camera.position = Vector3(1.6, 1.6, 2)
	add_child(camera)
	add_child(configured(DirectionalLight3D.new(), {"light_specular": 0}))
	var brightness := func(cells: Array):
		await RenderingServer.frame_post_draw
		await RenderingServer.frame_post_draw
		var image := get_viewport().get_texture().get_image()
		var pixels := cells.map(
			func(it): return camera.unproject_position(Vector3(it.x, it.y, 1) * 0.1)
		)
		return pixels.map(func(pixel): return image.get_pixelv(pixel).r)
	var open := range(8).map(func(x): return Vector2(x + 0.5, 3.5))
	var plain: Array = await brightness.call(open)
	check_near(plain.min(), plain.max(), 0.01)
	for x in [15.9, 18, 20.1]:
		for y in [15.9, 18, 20.1]:
			var seen: Array = await brightness.call([Vector2(x, y)])
			check_eq(seen[0] < plain[0] * 0.9, x != 18 or y != 18, "at %s, %s" % [x, y])
	body.color_variation = 0.2
	var varied: Array = await brightness.call(open)
	check(varied.max() - varied.min() > 0.03)


func test_chips_keep_the_look_of_the_body_that_each_came_from():
	var model := block(Vector3i(4, 4, 4))
	model.set_emission(1, 16.0)
	var own := StandardMaterial3D.new()
	add_body(model, {"render_layers": 2})
	add_body(model, {"render_layers": 4, "render_material": own, "position": Vector3.RIGHT})
	cut(Vector3.ZERO, 5.0)
	await ticks(3)
	var by_layers := {}
	for node in get_tree().root.find_children("*", "MultiMeshInstance3D", true, false):
		by_layers[node.layers] = node
	check_eq(
		[by_layers[2].material_override.get_class(), by_layers[4].material_override],
		["ShaderMaterial", own]
	)
	check_near(by_layers[2].multimesh.buffer[15], 15 / 255.0, 0.001, "the alpha says that it glows")
	check_eq(by_layers[4].multimesh.buffer[15], 1.0)
