extends Acts
## The scenes about what a game needs around the destruction.


func navigation(scene: Exhibit) -> void:
	var map := scene.get_world_3d().navigation_map
	var is_within := func(shortest: float, longest: float) -> bool:
		# The map is built beside the frames, in real time.
		scene.navigation.flush()
		OS.delay_msec(20)
		var path := NavigationServer3D.map_get_path(
			map, Vector3.FORWARD * 5, Vector3.BACK * 5, true
		)
		var length := 0.0
		for corner in range(1, path.size()):
			length += path[corner].distance_to(path[corner - 1])
		return length > shortest and length < longest
	await _visit.expect_within(60.0, is_within.bind(16.0, 24.0), "the way leads around the wall")
	_visit.press(KEY_X)
	await _visit.expect_within(60.0, is_within.bind(9.0, 12.0), "it leads through the breach")
	var is_in_breach := func() -> bool: return scene.agent.get_parent().position.length() < 2.0
	await _visit.expect_within(15.0, is_in_breach, "the walker takes it")


func replay(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	var removed := _visit.removed_voxels()
	_visit.press(KEY_C)
	_visit.expect(
		removed > 0 and _visit.removed_voxels() == 0, "the replay starts with a whole house"
	)
	var has_ended := func() -> bool: return not scene.world.is_replaying()
	await _visit.expect_within(4.0, has_ended, "it ends")
	_visit.expect(_visit.removed_voxels() >= removed, "it makes the hole again")


func together(scene: Exhibit) -> void:
	scene.world.damage_at(Vector3(1.5, 1.4, 1.5), 0.4, INF)
	_visit.press(KEY_F5)
	var saved := scene.world.get_state_hash()
	scene.world.blast(Vector3(-1.5, 1.4, 1.5), 2.4, 400.0)
	await _visit.wait(1.0)
	_visit.press(KEY_F9)
	_visit.expect(scene.world.get_state_hash() == saved, "a quick load brings back the quick save")

	var window := SubViewport.new()
	window.own_world_3d = true
	scene.add_child(window)
	scene.get_tree().set_multiplayer(SceneMultiplayer.new(), window.get_path())
	var guest: Exhibit = (load(scene.scene_file_path) as PackedScene).instantiate()
	window.add_child(guest)
	scene.host(0)
	guest.join((scene.multiplayer.multiplayer_peer as ENetMultiplayerPeer).host.get_local_port())
	await guest.replicator.synchronized
	var shot := guest.world.damage_at(Vector3(-1.5, 1.4, -1.5), 0.4, INF)
	await shot.completed
	_visit.expect(shot.removed_voxels > 0, "the guest's shot makes a hole")
	scene.world.enabled = false
	var agree := func() -> bool: return guest.world.get_state_hash() == scene.world.get_state_hash()
	await _visit.expect_within(5.0, agree, "host and guest agree")


func artillery(scene: Artillery) -> void:
	for target: Vector2 in [Vector2(380, 520), Vector2(500, 460), Vector2(740, 500)]:
		scene.fire_at(target, 1.2)
		await _visit.wait(0.4)
	await _visit.wait(1.5)
	_visit.expect(scene.ground.get_health() < 1.0, "shells make craters")
	_visit.expect(not scene.bridge.is_solid_at(Vector2(740, 505)), "a shell breaks the bridge")
	for shell in 3:
		scene.fire_at(Vector2(970, 450), 1.0)
		await _visit.wait(0.5)
	var has_fallen := func() -> bool: return not scene.tower.is_solid_at(Vector2(995, 250))
	await _visit.expect_within(4.0, has_fallen, "the tower falls")
	await _visit.wait(3.0)
