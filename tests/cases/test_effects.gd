extends "res://fixtures.gd"


func add_wall(material := DestructibleMaterial.new()) -> DestructibleVoxel:
	var fixed := {"support": DestructibleVoxel.SUPPORT_FIXED, "voxel_material": material}
	return add_body(block(Vector3i(400, 10, 3)), fixed)


func effect_nodes(type: String) -> Array[Node]:
	return get_tree().root.find_children("*", type, true, false)


func test_dust_is_tinted_and_scales_to_zero():
	add_wall(configured(DestructibleMaterial.new(), {"dust_color": Color.MAGENTA}))
	var marker := GDScript.new()
	marker.source_code = "extends Node3D\nvar played = []\n"
	marker.source_code += "func play(_size, color): played.append(color)"
	marker.reload()
	var root := Node3D.new()
	root.set_script(marker)
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	await ticks(400)
	configured(world, {"dust_amount": 0.0, "max_chips": 0})
	cut(Vector3(1, 0.5, 0), 0.4)
	await ticks(3)
	check_eq([world.get_stats().puffs, world.get_stats().chips], [0, 0])
	world.dust_amount = 1
	cut(Vector3(2, 0.5, 0), 0.4)
	await ticks(3)
	check(world.get_stats().puffs > 0)
	await ticks(300)
	world.dust_scene = scene
	for hit in 40:
		cut(Vector3(3 + 0.9 * hit, 0.5, 0), 0.3)
		await ticks(1)
	var instances := effect_nodes("Node3D").filter(func(node): return node.get_script() == marker)
	check_eq([instances.size(), world.get_stats().puffs], [32, 0], "the user's scene, pooled")
	check_eq(instances[0].played, [Color.MAGENTA, Color.MAGENTA])


func test_each_material_has_its_sound_and_voices_are_limited():
	var own := AudioStreamWAV.new()
	var sounds := []
	for material in ["concrete", "glass", "wood", "metal", "sandbag", "brick"].map(
		DestructibleMaterial.preset
	):
		material.break_sound = own if material.resource_name == "brick" else null
		var wall := add_wall(material)
		await ticks(200)
		var place := Vector3(1 + sounds.size(), 0.5, 0.15)
		cut(place, 0.4)
		await ticks(2)
		var is_there := func(player): return player.position.distance_to(place) < 0.3
		sounds.append(effect_nodes("AudioStreamPlayer3D").filter(is_there)[0].stream)
		wall.free()
	check_eq(sounds.pop_back(), own)
	check(sounds.all(func(sound): return sound.get_length() > 0.3 and sounds.count(sound) == 1))
	add_wall()
	world.max_voices = 3
	for hit in 20:
		cut(Vector3(1 + hit, 0.5, 0), 0.4)
	await ticks(2)
	check_eq(world.get_stats().voices, 3)
