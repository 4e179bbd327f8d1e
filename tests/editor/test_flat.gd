@tool
extends "res://editor_case.gd"


## A disc in which every pixel has a color of its own.
func disc() -> Image:
	var image := Image.create_empty(160, 144, false, Image.FORMAT_RGBA8)
	for index in 160 * 144:
		var at := Vector2i(index % 160, floori(index / 160.0))
		if at.distance_to(Vector2i(70, 60)) < 75:
			image.set_pixelv(at, Color8(at.x, at.y, index % 251))
	return image


func picture_of(node: Node2D, properties: Dictionary) -> PackedByteArray:
	var viewport := SubViewport.new()
	viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	viewport.canvas_item_default_texture_filter = (
		Viewport.DEFAULT_CANVAS_ITEM_TEXTURE_FILTER_NEAREST
	)
	add_child(viewport)
	node.position = Vector2(256, 256)
	for key in properties:
		node.set(key, properties[key])
	viewport.add_child(node)
	await frames()
	RenderingServer.force_draw()
	var bytes := viewport.get_texture().get_image().get_data()
	viewport.free()
	return bytes


func test_it_is_drawn_as_a_sprite_2d_is() -> void:
	var plain := ImageTexture.create_from_image(disc())
	var compressed := disc()
	compressed.compress(Image.COMPRESS_S3TC)
	var atlas := AtlasTexture.new()
	atlas.atlas = plain
	atlas.region = Rect2(30, 20, 120, 100)
	atlas.margin = Rect2(4, 2, 10, 12)
	var nothing := await picture_of(Sprite2D.new(), {})
	for properties in [
		{"texture": plain},
		{"texture": plain, "flip_h": true, "centered": false, "self_modulate": Color.ORANGE},
		{"texture": plain, "flip_v": true, "scale": Vector2(-2, 3), "offset": Vector2(5, 7)},
		{"texture": atlas},
		{"texture": atlas, "flip_h": true, "flip_v": true},
		{"texture": ImageTexture.create_from_image(compressed)},
	]:
		var expected := await picture_of(Sprite2D.new(), properties)
		var drawn := await picture_of(DestructibleSprite.new(), properties)
		check(drawn == expected and drawn != nothing, str(properties))


func test_the_dock_warns_and_the_scene_keeps_only_properties() -> void:
	await new_scene()
	var sprite := add(DestructibleSprite.new())
	add(DestructionCaller2D.new(), {"shape": DestructionCaller2D.SHAPE_CAPSULE})
	add(DestructionWorld2D.new())
	await frames(10)
	await until(func(): return "Set `texture`" in dock_warning(sprite), "a missing texture")
	sprite.texture = ImageTexture.create_from_image(
		Image.create_empty(8, 8, false, Image.FORMAT_LA8)
	)
	await until(func(): return "fully clear" in dock_warning(sprite), "a clear texture")
	sprite.texture = ImageTexture.create_from_image(disc())
	await until(func(): return dock_warning(sprite) == "", "no warning")
	EditorInterface.set_main_screen_editor("2D")
	await select([sprite])
	await screenshot("sprite")
	var text := save_scene()
	check(not ("freeze" in text or "mass" in text or "Shape2D" in text), "nothing of the addon's")
