extends Acts
## The town, played through the keys and the mouse.

var _town: Town


func town(scene: Town) -> void:
	_town = scene
	var lift := scene.cabin.global_position
	var robot := scene.robot.parts.hip.global_position
	await _visit.click(MOUSE_BUTTON_LEFT)
	_visit.expect(_visit.stat("hits") == 0, "the click that takes the mouse does not fire")
	await _walk()
	_visit.expect(scene.cabin.global_position.distance_to(lift) > 0.5, "the lift moves")
	_visit.expect(scene.robot.parts.hip.global_position.distance_to(robot) > 0.5, "the robot walks")
	_visit.expect(_visit.removed_voxels() == 0, "nothing breaks by itself")
	await _use_hand_tools()
	await _stop_lift()
	await _slow_down()
	await _use_explosives()


func _walk() -> void:
	var player := _town.stage.player
	_look(Vector3(0.5, 2, 8), Vector3(10, 2, 8))
	_visit.press(KEY_F)
	await _visit.hold(KEY_W, 1.8)
	_visit.expect(player.position.x > 7.5, "the player walks up the bridge")
	_visit.expect(absf(player.position.y - 1.2) < 0.2, "the player stands on it")
	_visit.press(KEY_F)
	await _visit.hold(KEY_E, 0.3)
	_visit.expect(player.camera.position.y > 4.5, "the player flies")


func _use_hand_tools() -> void:
	var house := _town.shop
	await _expect_hole(KEY_1, house, Vector3(-2.4, 4.2, 2), Vector3(-2.6, 4.2, -4), 0.3)
	await _expect_hole(KEY_4, _town.factory, Vector3(20.8, 1.5, -2), Vector3(20.8, 1.5, -4.3), 0.0)
	_visit.expect(_town.factory.get_health() > 0.99, "the factory bears a blow of the hammer")
	await _expect_hole(KEY_6, _town.ground, Vector3(25, 2, 10), Vector3(27.5, 1, 7.5), 0.0)

	_visit.press(KEY_5)
	_look(Vector3(-4, 1.5, 16), Vector3(-4.5, 1.5, 12.6))
	_visit.set_button(MOUSE_BUTTON_LEFT, true)
	for step in 10:
		_look(Vector3(-4, 1.5, 16), Vector3(-4.5 + 0.1 * step, 1.5, 12.6))
		await _visit.wait(0.05)
	_visit.set_button(MOUSE_BUTTON_LEFT, false)
	_visit.expect(_town.lamp_posts[2].get_health() < 0.6, "the cutter fells a lamp post")

	_visit.press(KEY_7)
	_look(Vector3(-2.5, 1.6, 7), Vector3(-2.5, 0.5, 3.7))
	await _visit.click(MOUSE_BUTTON_LEFT, 0.3)
	_visit.expect(_visit.stat("burning_voxels") > 0, "the torch lights a stall")


func _use_explosives() -> void:
	_visit.press(KEY_3)
	_look(Vector3(-19.5, 2, 6), Vector3(-19.5, 0, 4))
	await _visit.click(MOUSE_BUTTON_LEFT)

	_visit.press(KEY_2)
	_look(Vector3(10, 5, 22), _town.drums[0].position + Vector3.UP * 0.5)
	await _visit.click(MOUSE_BUTTON_LEFT, 0.6)
	_visit.expect(_town.drums[0].is_destroyed(), "the rocket sets off a drum")
	await _visit.expect_within(6.0, _is_clear.bind(Vector3(19, 11, 3)), "the water tower falls")
	var is_wrecked := func() -> bool: return _town.stalls[0].get_health() < 0.9
	await _visit.expect_within(2.0, is_wrecked, "the grenade wrecks a stall")

	_look(Vector3(-14, 8, 14), Vector3(-10.5, 7, -4))
	await _visit.click(MOUSE_BUTTON_RIGHT)
	_visit.expect(_town.hall.get_health() < 0.99, "a right click blasts the clock tower")


func _stop_lift() -> void:
	_town.world.damage_at(Vector3(28.1, 9.2, -4), 0.8, INF)
	await _visit.wait(0.2)
	_visit.expect(_town.cabin.get_state() == LOOSE, "the lift drops with the top of its mast")


func _slow_down() -> void:
	_visit.press(KEY_T)
	var heading := _town.robot.rotation.y
	await _visit.wait(0.5)
	var turn := angle_difference(heading, _town.robot.rotation.y)
	_visit.expect(turn > 0.0 and turn < 0.05, "slow motion slows the robot")
	_visit.press(KEY_T)


func _expect_hole(
	key: Key, body: DestructibleVoxel, from: Vector3, to: Vector3, seconds: float
) -> void:
	var cell: Vector3i = body.raycast(from, from.lerp(to, 2.0)).cell
	_visit.press(key)
	_look(from, to)
	await _visit.click(MOUSE_BUTTON_LEFT, seconds)
	await _visit.wait(0.2)
	_visit.expect(
		body.get_voxel(cell) == 0, "the %s makes a hole" % Toolbelt.TOOLS.keys()[key - KEY_1]
	)


func _look(from: Vector3, at: Vector3) -> void:
	_town.stage.camera.look_at_from_position(from, at)
