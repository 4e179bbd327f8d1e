extends Acts
## The scenes about structures and their pieces.


func support(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	_visit.expect(scene.vase.get_state() != LOOSE, "one pillar holds the beam and the vase")
	_visit.press(KEY_C)
	await _visit.wait(1.5)
	_visit.expect(scene.vase.get_state() == LOOSE, "the vase comes loose")
	_visit.expect(scene.beam.global_position.y < 2.5, "the beam falls")


func tower(scene: Exhibit) -> void:
	_visit.press(KEY_V)
	_visit.expect(scene.world.show_stress, "a key shows the stress")
	_visit.press(KEY_X)
	await _visit.wait(1.5)
	_visit.expect(scene.tower.get_health() > 0.95, "it stands on three legs")
	_visit.press(KEY_X)
	await _visit.expect_within(6.0, _is_clear.bind(Vector3(0, 9, 0)), "it topples on two")
	await _visit.wait(2.5)


func bridge(scene: Exhibit) -> void:
	_visit.press(KEY_V)
	_visit.press(KEY_X)
	await _visit.wait(1.5)
	_visit.expect(_visit.removed_voxels() == 0, "it carries the light load")
	_visit.press(KEY_C)
	await _visit.expect_within(6.0, _is_below.bind(scene.cargo, 2.5), "the heavy load breaks it")
	await _visit.wait(2.0)


func cables(scene: Exhibit) -> void:
	var hangs := func(x: float, z: float) -> bool:
		return not scene.line.raycast(Vector3(x, 8, z), Vector3(x, 4, z)).is_empty()
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	_visit.expect(not hangs.call(-7.0, 0.75), "the cut cable falls")
	_visit.expect(hangs.call(-7.0, -0.75) and hangs.call(4.0, 0.75), "the others stay")
	_visit.press(KEY_C)
	await _visit.wait(1.5)
	_visit.expect(not hangs.call(4.0, 0.75), "a pole takes its cables along")


func lift(scene: Exhibit) -> void:
	await _visit.wait(2.0)
	_visit.expect(scene.crate.position.y > 2.0, "the lift carries the crate")
	_visit.press(KEY_X)
	await _visit.wait(1.5)
	_visit.expect(scene.cabin.get_voxel(Vector3i(14, 27, 9)) == 0, "the roof falls")
	_visit.expect(scene.cabin.global_position.y > 3.5, "the lift goes on")


func rig(scene: Exhibit) -> void:
	var parts: Dictionary = scene.robot.parts
	await _visit.wait(1.0)
	_visit.expect(_visit.islands == 0, "walking detaches no limb")
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	_visit.expect(parts.left_hand.get_state() == LOOSE, "the hand drops")
	_visit.expect(parts.chest.get_state() != LOOSE, "the rest walks on")
	_visit.press(KEY_C)
	await _visit.wait(2.5)
	var head: Vector3 = parts.head.global_position
	_visit.expect(head.y < 2.0, "the ragdoll falls")
	_visit.expect(head.distance_to(parts.chest.global_position) < 0.8, "its head stays on")


func followers(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(2.0)
	var holder: Node = scene.joint.get_node_or_null(scene.joint.node_a)
	_visit.expect(holder != null and holder != scene.gallows, "the joint moves to a piece")
	_visit.expect(scene.lamp.global_position.y < 2.5, "the light falls with the beam")


func debris(scene: Exhibit) -> void:
	for pour in 3:
		_visit.press(KEY_X)
		await _visit.wait(1.2)
	_visit.expect(_visit.stat("pieces") <= scene.world.max_pieces, "the cap holds")
	await _visit.wait(6.0)
	_visit.expect(_visit.stat("pieces") in range(1, 100), "the small pieces go and the large stay")
	_visit.expect(_visit.stat("awake_pieces") < _visit.stat("pieces"), "the rubble comes to rest")


func colliders(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(2.0)
	var balls: Dictionary = scene.balls
	for mode: String in ["Smart", "Exact"]:
		_visit.expect(absf(balls[mode].position.y - 0.75) < 0.1, "a ball lies in the trough")
	_visit.expect(balls.Convex.position.x > 0.8, "a ball rolls off the hull")
	_visit.expect(balls.Box.position.y > 1.8, "a ball lies on the box")
	_visit.expect(balls.None.position.y < 0.4, "a ball falls through")
