extends "res://flat_fixtures.gd"

## An L in a texture of 32 by 16: a post on the left, and a foot along the bottom.
const ELL := [Rect2i(0, 0, 8, 16), Rect2i(0, 12, 32, 4)]


## Compares its cells and its collider with what a Sprite2D of the same properties shows.
func check_like_a_sprite(texture: Texture2D, properties: Dictionary, is_opaque: Callable) -> void:
	var sprite := add_sprite(texture, properties)
	var plain: Sprite2D = configured(Sprite2D.new(), {"centered": false, "texture": texture})
	add_child(configured(plain, properties))
	var rect := plain.get_rect()
	var wrong := [0, 0]
	for index in int(rect.get_area()):
		var pixel := Vector2i(index % int(rect.size.x), int(index / rect.size.x))
		var at := Vector2(pixel) + Vector2(0.5, 0.5)
		at.x = rect.size.x - at.x if plain.flip_h else at.x
		at.y = rect.size.y - at.y if plain.flip_v else at.y
		var query := PhysicsPointQueryParameters2D.new()
		query.position = plain.to_global(rect.position + at)
		var is_felt := not (
			sprite.get_world_2d().direct_space_state.intersect_point(query).is_empty()
		)
		wrong[0] += int(sprite.is_solid_at(query.position) != is_opaque.call(pixel))
		wrong[1] += int(is_felt != is_opaque.call(pixel))
	check_eq(wrong, [0, 0], "cells and collider with %s" % properties)
	sprite.free()


func is_in_ell(pixel: Vector2i) -> bool:
	return ELL.any(func(rect): return rect.has_point(pixel))


func test_flipped_offset_turned_and_scaled() -> void:
	for properties in [
		{},
		{"flip_h": true},
		{"flip_v": true, "centered": true},
		{"flip_h": true, "flip_v": true, "offset": Vector2(5, -9)},
		{"scale": Vector2(3, 2), "position": Vector2(40, 7), "rotation": 0.4},
		{"scale": Vector2(-2, 2)},
	]:
		check_like_a_sprite(texture_of(ELL), properties, is_in_ell)


func test_an_atlas_gives_its_region_and_keeps_its_margin() -> void:
	var image := image_of([Rect2i(0, 0, 100, 100)])
	image.blit_rect(image_of(ELL), Rect2i(0, 0, 32, 16), Vector2i(40, 20))
	var whole := ImageTexture.create_from_image(image)
	var atlas := configured(AtlasTexture.new(), {"atlas": whole, "region": Rect2(40, 20, 32, 16)})
	check_like_a_sprite(atlas, {"centered": true}, is_in_ell)
	var inner := configured(AtlasTexture.new(), {"atlas": atlas, "region": Rect2(4, 0, 20, 16)})
	check_like_a_sprite(inner, {}, func(pixel): return is_in_ell(pixel + Vector2i(4, 0)))
	atlas.margin = Rect2(3, 2, 10, 4)
	check_like_a_sprite(atlas, {"flip_h": true}, func(it): return is_in_ell(it - Vector2i(3, 2)))


func test_compressed_and_other_formats() -> void:
	# DXT5 blocks of 4 by 4 pixels, as only the editor can compress.
	var blocks := PackedByteArray()
	for index in 32:
		var alpha := 255 if is_in_ell(Vector2i(index % 8, index >> 3) * 4) else 0
		blocks.append_array([alpha, alpha, 0, 0, 0, 0, 0, 0, 0, 248, 0, 248, 0, 0, 0, 0])
	var compressed := Image.create_from_data(32, 16, false, Image.FORMAT_DXT5, blocks)
	var texture := ImageTexture.create_from_image(compressed)
	check_like_a_sprite(texture, {}, is_in_ell)
	check(texture.get_image().is_compressed(), "the texture is left as it was")
	var part := configured(AtlasTexture.new(), {"atlas": texture, "region": Rect2(0, 0, 18, 15)})
	check_like_a_sprite(part, {}, is_in_ell)
	var image := image_of(ELL)
	image.convert(Image.FORMAT_RGBAH)
	image.generate_mipmaps()
	check_like_a_sprite(ImageTexture.create_from_image(image), {}, is_in_ell)
	image.convert(Image.FORMAT_RGB8)
	check_eq(add_sprite(ImageTexture.create_from_image(image)).get_voxel_count(), 512)


func test_a_scaled_sprite_gets_a_round_hole_and_pieces_of_its_scale() -> void:
	for properties in [{"scale": Vector2(4, 2)}, {"scale": Vector2(2, 1), "pixel_size": 2}]:
		var pillar := add_sprite(slab(10, 100), properties)
		check_near(pillar.mass, 8000 * CONCRETE_PIXEL_MASS, 0.01)
		var top: DestructibleSprite = cut_2d(Vector2(20, 120), 30).islands[0]
		check_near(ray_2d(Vector2(20, 120), Vector2(20, 0)).position.y, 90, 2.1)
		check_near(ray_2d(Vector2(90, 20), Vector2(0, 20)).position.x, 40, 0.01)
		check_near(top.mass, top.get_voxel_count() * 8 * CONCRETE_PIXEL_MASS, 0.01)
		flat.clear_pieces()
		pillar.free()


func test_a_missing_clear_or_huge_texture_gets_a_warning() -> void:
	var sprite := add_sprite(null)
	check("Set `texture`" in sprite.get_warnings()[0])
	sprite.texture = texture_of([], Vector2i(8, 8))
	check("fully clear" in sprite.get_warnings()[0])
	check_eq(cut_2d(Vector2.ZERO, 20).removed_voxels, 0)
	expect_error("16384")
	sprite.texture = slab(16385, 1)
	check_eq([sprite.get_warnings().size(), sprite.get_voxel_count()], [1, 0])
	sprite.texture = slab(8, 8)
	check_eq([sprite.get_warnings().size(), sprite.get_voxel_count()], [0, 64])


func test_a_changed_texture_is_followed_and_never_heals() -> void:
	var atlas := texture_of(ELL + [Rect2i(32, 0, 32, 16)])
	var texture := configured(AtlasTexture.new(), {"atlas": atlas, "region": Rect2(32, 0, 32, 16)})
	var whole := add_sprite(texture, {"position": Vector2(100, 0)})
	var damaged := add_sprite(texture)
	var left := 512 - cut_2d(Vector2.ZERO, 5).removed_voxels
	texture.region = Rect2(0, 0, 32, 16)
	await ticks(2)
	check_eq([whole.get_voxel_count(), damaged.get_voxel_count()], [224, left])


func test_pieces_look_like_their_source() -> void:
	var layer := configured(Node2D.new(), {"z_index": 3, "modulate": Color.RED})
	layer.texture_filter = CanvasItem.TEXTURE_FILTER_NEAREST
	add_child(layer)
	var own := {"z_index": 2, "material": CanvasItemMaterial.new(), "custom_data": {"ore": 1}}
	var wall := add_sprite(slab(60, 60), own, layer)
	var result := wall.fracture(null)
	flat.flush()
	var piece := result.fragments[0]
	check_eq([piece.z_index, piece.modulate, piece.material], [5, Color.RED, wall.material])
	check_eq([piece.texture_filter, piece.texture], [layer.texture_filter, wall.texture])
	check_eq([piece.custom_data, piece.get_parent()], [{"ore": 1}, layer])
