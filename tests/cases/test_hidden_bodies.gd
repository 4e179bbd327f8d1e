extends "res://game_fixtures.gd"


## The values that `is_visible_in_tree()` has among the pieces.
func looks() -> Array:
	var seen := {}
	for piece in get_tree().get_nodes_in_group("sunder_pieces"):
		if not piece.is_queued_for_deletion():
			seen[piece.is_visible_in_tree()] = true
	return seen.keys()


func shatter(body: Node) -> void:
	body.fracture(null)
	await ticks(3)


func test_pieces_of_a_hidden_body_are_hidden_and_their_nodes_are_shown_when_reused():
	await shatter(add_wall({"visible": false}))
	check_eq(looks(), [false])
	world.clear_pieces()
	await ticks(10)
	await shatter(add_wall())
	check_eq(looks(), [true])


func test_a_hidden_body_gives_no_chips_dust_or_flames():
	var room := add_node(Node3D.new(), {"visible": false})
	var wall := add_wall({"voxel_material": DestructibleMaterial.preset("wood")}, room)
	for is_shown in [false, true]:
		room.visible = is_shown
		check(
			cut(wall.cell_to_world(Vector3i(4 + 8 * int(is_shown), 9, 0)), 0.2).removed_voxels > 0
		)
		check(wall.ignite(wall.cell_to_world(Vector3i.ZERO)))
		await ticks(40)
		var stats := world.get_stats()
		check_eq([stats.chips > 0, stats.puffs > 0], [is_shown, is_shown])


func test_pieces_of_a_hidden_sprite_are_hidden():
	var image := Image.create_empty(30, 30, false, Image.FORMAT_RGBA8)
	image.fill(Color.PERU)
	var properties := {"texture": ImageTexture.create_from_image(image), "visible": false}
	await shatter(add_node(DestructibleSprite.new(), properties))
	check_eq(looks(), [false])


func test_pieces_are_shown_with_their_bodys_parent():
	var room := add_node(Node3D.new(), {"visible": false})
	await shatter(add_wall({}, room))
	check_eq(looks(), [false])
	room.show()
	check_eq(looks(), [true])


func test_pieces_of_a_hidden_room_are_hidden_under_another_parent():
	await shatter(add_wall({"piece_parent": self}, add_node(Node3D.new(), {"visible": false})))
	check_eq(looks(), [false])


func test_pieces_stay_as_they_were_born_also_through_a_save():
	for is_shown in [true, false]:
		var wall := add_wall({"visible": is_shown})
		wall.fracture(null)
		wall.visible = not is_shown
		await ticks(3)
		check_eq(looks(), [is_shown])
		world.load_state(world.save_state())
		await ticks(3)
		check_eq(looks(), [is_shown], "after the load")
		world.clear_pieces()
		await ticks(3)
		wall.free()
