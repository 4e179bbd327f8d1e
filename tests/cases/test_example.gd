extends "res://test_case.gd"
## The scene that ships in the addon.


func test_a_click_breaks_the_gateway_and_enter_restores_it() -> void:
	var view := SubViewport.new()
	view.size = Vector2i(1152, 648)
	add_child(view)
	var example: Node = load("res://addons/sunder/example/example.tscn").instantiate()
	view.add_child(example)
	var gateway: DestructibleVoxel = example.get_node("Gateway")
	var whole := gateway.get_voxel_count()
	await ticks(30)
	check_eq(gateway.get_voxel_count(), whole, "it stands")

	var click := InputEventMouseButton.new()
	click.button_index = MOUSE_BUTTON_LEFT
	click.pressed = true
	click.position = view.get_camera_3d().unproject_position(Vector3(0, 3.2, 0.4))
	view.push_input(click)
	check(gateway.get_voxel_count() < whole, "the click made a hole")

	var enter := InputEventKey.new()
	enter.keycode = KEY_ENTER
	enter.pressed = true
	view.push_input(enter)
	check_eq(gateway.get_voxel_count(), whole)
