extends RefCounted
## What the tour does in each scene, and what must come of it. A method has its scene's name.

const LOOSE := DestructibleVoxel.STATE_DISCONNECTED

var _visit: Visit


func _init(visit: Visit) -> void:
	_visit = visit


func street(scene: Exhibit) -> void:
	if scene.load_error:
		_visit.expect(false, "the model loads: " + scene.load_error)
		return
	if scene.guest:
		await _demolish(scene.guest, scene.stage.gun)
		return
	var gun: Gun = scene.stage.gun
	for at: Vector3 in [Vector3(9, 4, 0), Vector3(10.5, 2, 0), Vector3(-8, 4.5, 0)]:
		_visit.expect(gun.shoot(at).removed_voxels > 0, "a shot makes a hole")
		await _visit.wait(0.1)
	for at: Vector3 in [Vector3(7, 3, 0.3), Vector3(-1, 6, 2.6), Vector3(-1.2, 6, 0)]:
		gun.blast(at)
		await _visit.wait(0.3)
	gun.blast(Vector3(1.5, 6.4, 2.4))
	await _visit.expect_within(6.0, _is_clear.bind(Vector3(0, 14, 1.3)), "the clock tower falls")
	await _visit.wait(3.0)


func artillery(scene: Artillery) -> void:
	for target: Vector2 in [Vector2(380, 520), Vector2(500, 460), Vector2(740, 500)]:
		scene.fire_at(target, 1.2)
		await _visit.wait(0.4)
	await _visit.wait(1.5)
	_visit.expect(scene.ground.get_health() < 1.0, "shells make craters")
	_visit.expect(not scene.bridge.is_solid_at(Vector2(740, 505)), "a shell breaks the bridge")
	for shell in 3:
		scene.fire_at(Vector2(1010, 450), 1.0)
		await _visit.wait(0.5)
	var has_fallen := func() -> bool: return not scene.tower.is_solid_at(Vector2(1035, 250))
	await _visit.expect_within(4.0, has_fallen, "the tower falls")
	await _visit.wait(3.0)


func together(scene: Exhibit) -> void:
	var gun: Gun = scene.stage.gun
	gun.shoot(Vector3(1.5, 1.4, 1.5))
	_visit.press(KEY_F5)
	var saved := scene.world.get_state_hash()
	gun.blast(Vector3(-1.5, 1.4, 1.5))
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
	var shot := guest.stage.gun.shoot(Vector3(-1.5, 1.4, -1.5))
	await shot.completed
	_visit.expect(shot.removed_voxels > 0, "the guest's shot makes a hole")
	scene.world.enabled = false
	var agree := func() -> bool: return guest.world.get_state_hash() == scene.world.get_state_hash()
	await _visit.expect_within(5.0, agree, "host and guest agree")


func patterns(scene: Exhibit) -> void:
	_visit.press(KEY_2)
	await _visit.wait(1.0)
	_visit.expect(_visit.pieces >= scene.walls.size(), "each wall is sliced")
	_visit.press(KEY_3)
	await _visit.wait(0.3)
	_visit.expect(_visit.removed_voxels() == 0, "the walls are restored")
	_visit.press(KEY_1)
	await _visit.wait(1.0)
	for wall: DestructibleVoxel in scene.walls:
		_visit.expect(_pieces_of(wall).size() >= 4, "each wall falls into pieces")


func caller(scene: Exhibit) -> void:
	_visit.press(KEY_1)
	await _visit.wait(1.0)
	_visit.expect(scene.spared.get_health() == 1.0, "the blacklisted wall is whole")
	_visit.expect(scene.armored.get_health() < 1.0, "the armored wall is marked")
	_visit.expect(scene.armored.get_health() > scene.plain.get_health(), "armor softens the hit")
	scene.stage.camera.look_at(scene.spared.position + Vector3.UP * 2.0)
	_visit.press(KEY_2)
	await _visit.wait(1.0)
	_visit.expect(scene.spared.get_health() < 1.0, "the projectile breaks what it hits")


func support(scene: Exhibit) -> void:
	_visit.press(KEY_1)
	await _visit.wait(1.0)
	_visit.expect(scene.vase.get_state() != LOOSE, "one pillar holds the beam and the vase")
	_visit.press(KEY_2)
	await _visit.wait(1.5)
	_visit.expect(scene.vase.get_state() == LOOSE, "the vase comes loose")
	_visit.expect(scene.beam.global_position.y < 2.5, "the beam falls")


func lift(scene: Exhibit) -> void:
	await _visit.wait(2.0)
	_visit.expect(scene.crate.position.y > 2.0, "the lift carries the crate")
	_visit.press(KEY_1)
	await _visit.wait(1.5)
	_visit.expect(_visit.islands > 0, "the roof falls")
	_visit.expect(scene.cabin.global_position.y > 3.5, "the lift goes on")


func rig(scene: Exhibit) -> void:
	await _visit.wait(1.0)
	_visit.expect(_visit.islands == 0, "walking detaches no limb")
	_visit.press(KEY_1)
	await _visit.wait(1.0)
	_visit.expect(scene.parts.left_foot.get_state() == LOOSE, "the foot drops")
	_visit.expect(scene.parts.left_thigh.get_state() != LOOSE, "the thigh stays")
	_visit.press(KEY_2)
	await _visit.wait(2.5)
	var head: Vector3 = scene.parts.head.global_position
	_visit.expect(head.y < 2.0, "the ragdoll falls")
	_visit.expect(head.distance_to(scene.parts.chest.global_position) < 0.8, "its head stays on")


func followers(scene: Exhibit) -> void:
	_visit.press(KEY_1)
	await _visit.wait(2.0)
	var holder: Node = scene.joint.get_node_or_null(scene.joint.node_a)
	_visit.expect(holder != null and holder != scene.gallows, "the joint moves to a piece")
	_visit.expect(scene.lamp.global_position.y < 2.5, "the light falls with the beam")


func debris(scene: Exhibit) -> void:
	for pour in 3:
		_visit.press(KEY_1)
		await _visit.wait(1.2)
	_visit.expect(_visit.stat("pieces") <= scene.world.max_pieces, "the cap holds")
	await _visit.wait(6.0)
	_visit.expect(_visit.stat("pieces") in range(1, 100), "the small pieces go and the large stay")
	_visit.expect(_visit.stat("awake_pieces") < _visit.stat("pieces"), "the rubble comes to rest")


func colliders(scene: Exhibit) -> void:
	_visit.press(KEY_1)
	await _visit.wait(2.0)
	var balls: Dictionary = scene.balls
	for mode: String in ["Smart", "Exact"]:
		_visit.expect(absf(balls[mode].position.y - 0.75) < 0.1, "a ball lies in the trough")
	_visit.expect(balls.Convex.position.x > 0.8, "a ball rolls off the hull")
	_visit.expect(balls.Box.position.y > 1.8, "a ball lies on the box")
	_visit.expect(balls.None.position.y < 0.4, "a ball falls through")


func tower(scene: Exhibit) -> void:
	_visit.press(KEY_V)
	_visit.press(KEY_1)
	await _visit.wait(1.5)
	_visit.expect(scene.tower.get_health() > 0.95, "it stands on three legs")
	_visit.press(KEY_1)
	await _visit.expect_within(6.0, _is_clear.bind(Vector3(0, 9, 0)), "it topples on two")
	await _visit.wait(2.5)


func bridge(scene: Exhibit) -> void:
	_visit.press(KEY_V)
	_visit.press(KEY_1)
	await _visit.wait(1.5)
	_visit.expect(_visit.removed_voxels() == 0, "it carries the light load")
	_visit.press(KEY_2)
	await _visit.expect_within(6.0, _is_below.bind(scene.cargo, 2.5), "the heavy load breaks it")
	await _visit.wait(2.0)


func yard(scene: Exhibit) -> void:
	_visit.press(KEY_5)
	_visit.press(KEY_1)
	await _visit.wait(0.5)
	_visit.expect(scene.exposed_crate.is_destroyed(), "the grenade destroys the exposed crate")
	_visit.expect(not scene.sheltered_crate.is_destroyed(), "the sandbags shield the other")
	_visit.press(KEY_2)
	await _visit.wait(0.5)
	_visit.expect(scene.window.is_destroyed(), "the weak blast takes out the glass")
	_visit.expect(scene.wall.get_health() == 1.0, "it leaves the concrete")
	_visit.press(KEY_4)
	_visit.expect(scene.ring.get_health() == 1.0, "one bullet only marks the ring")
	for bullet in 3:
		await _visit.wait(0.3)
		_visit.press(KEY_4)
	_visit.expect(scene.ring.get_health() < 1.0, "more bullets break it")
	for key: Key in [KEY_6, KEY_7]:
		var holes := _empty_cells(scene.ground, 6)
		_visit.press(key)
		_visit.expect(_empty_cells(scene.ground, 6) > holes, "the ground gets a hole")
	_visit.press(KEY_3)
	await _visit.wait(3.0)
	for drum: DestructibleVoxel in scene.drums:
		_visit.expect(drum.is_destroyed(), "each drum sets off the next")
	await _visit.expect_within(20.0, _is_below.bind(scene.stone, 1.0), "the fire drops the stone")


## Blasts a model of any shape at the first voxels that rays from all sides meet.
func _demolish(body: DestructibleVoxel, gun: Gun) -> void:
	var size := Vector3(body.model.get_size()) * body.voxel_size
	for number in 16:
		var aim := (
			Vector3(randf() - 0.5, number / 24.0, randf() - 0.5) * size * Vector3(0.5, 1, 0.5)
		)
		var way := Vector3(0, 0.3, 1).rotated(Vector3.UP, 2.4 * number) * size.length()
		var hit := body.raycast(aim + way, aim - way)
		if hit:
			(gun.blast if number % 2 else gun.shoot).call(hit.position)
		await _visit.wait(0.2)
	await _visit.wait(2.0)
	_visit.expect(_visit.removed_voxels() > 0, "the model loses voxels")


## Whether nothing lies within 2 m of a point along x.
func _is_clear(point: Vector3) -> bool:
	var reach := Vector3.RIGHT * 2.0
	return _visit.exhibit.world.raycast(point - reach, point + reach).is_empty()


func _is_below(node: Node3D, height: float) -> bool:
	return node.global_position.y < height


func _pieces_of(body: DestructibleVoxel) -> Array[DestructibleVoxel]:
	return _visit.exhibit.world.get_bodies().filter(
		func(other: DestructibleVoxel) -> bool:
			return other != body and other.get_lineage_id() == body.get_lineage_id()
	)


func _empty_cells(body: DestructibleVoxel, layer: int) -> int:
	var count := 0
	for x in body.model.get_size().x:
		for z in body.model.get_size().z:
			count += int(body.get_voxel(Vector3i(x, layer, z)) == 0)
	return count
