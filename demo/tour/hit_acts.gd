extends Acts
## The scenes about hits.


func model(scene: ModelViewer) -> void:
	_visit.expect(not scene.load_error, "the model loads: " + scene.load_error)
	var size := Vector3(scene.body.model.get_size()) * scene.body.voxel_size
	# A model of any shape is met by some of these rays from all sides.
	for number in 64:
		var aim := Vector3(randf() - 0.5, 2.0 * randf(), randf() - 0.5) * size / 2.0
		var way := Vector3(0, 0.3, 1).rotated(Vector3.UP, 2.4 * number) * size.length()
		var hit := scene.body.raycast(aim + way, aim - way)
		if hit and _visit.stat("hits") < 4:
			scene.world.blast(hit.position, 1.5, 500.0)
			await _visit.wait(0.2)
	_visit.expect(_visit.removed_voxels() > 0, "the model loses voxels")


func caller(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	_visit.expect(scene.spared.get_health() == 1.0, "the blacklisted wall is whole")
	_visit.expect(scene.armored.get_health() < 1.0, "the armored wall is marked")
	_visit.expect(scene.armored.get_health() > scene.plain.get_health(), "armor softens the hit")
	scene.stage.camera.look_at(scene.spared.position + Vector3.UP * 2.0)
	_visit.press(KEY_C)
	await _visit.wait(1.0)
	_visit.expect(scene.spared.get_health() < 1.0, "the projectile breaks what it hits")


func patterns(scene: Exhibit) -> void:
	_visit.press(KEY_C)
	await _visit.wait(1.0)
	_visit.expect(_visit.pieces >= scene.walls.size(), "each wall is sliced")
	_visit.press(KEY_B)
	await _visit.wait(0.3)
	_visit.expect(_visit.removed_voxels() == 0, "the walls are restored")
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	for wall: DestructibleVoxel in scene.walls:
		_visit.expect(_pieces_of(wall).size() >= 4, "each wall falls into pieces")


func materials(scene: Exhibit) -> void:
	var is_holed := func(title: String) -> bool: return scene.walls[title].get_health() < 1.0
	for holed: Array in [["glass", "wood"], ["glass", "wood", "brick"]]:
		_visit.press(KEY_X)
		await _visit.wait(0.5)
		_visit.expect(scene.walls.keys().filter(is_holed) == holed, "only %s break" % [holed])


func explosions(scene: Exhibit) -> void:
	_visit.press(KEY_X)
	await _visit.wait(0.5)
	_visit.expect(scene.exposed_crate.is_destroyed(), "the grenade destroys the exposed crate")
	_visit.expect(not scene.sheltered_crate.is_destroyed(), "the sandbags shield the other")
	_visit.press(KEY_C)
	await _visit.wait(0.5)
	_visit.expect(scene.window.is_destroyed(), "the weak blast takes out the glass")
	_visit.expect(scene.wall.get_health() == 1.0, "it leaves the concrete")
	_visit.press(KEY_B)
	await _visit.wait(1.5)
	for drum: DestructibleVoxel in scene.drums:
		_visit.expect(drum.is_destroyed(), "each drum sets off the next")


func fire(scene: Exhibit) -> void:
	_visit.press(KEY_C)
	await _visit.wait(0.5)
	_visit.expect(_visit.stat("burning_voxels") > 0, "the tree catches fire")
	_visit.press(KEY_X)
	await _visit.expect_within(20.0, _is_below.bind(scene.stone, 1.0), "the fire drops the stone")


func digging(scene: Exhibit) -> void:
	var places := {
		KEY_X: Vector3(-4, 0.7, 2), KEY_C: Vector3(3, 0.7, 4.8), KEY_B: Vector3(2, 2, -2)
	}
	for key: Key in places:
		var cell: Vector3i = scene.ground.world_to_cell(places[key])
		var was_solid: bool = scene.ground.get_voxel(cell) != 0
		_visit.press(key)
		await _visit.wait(0.4)
		_visit.expect(was_solid and scene.ground.get_voxel(cell) == 0, "the ground gets a hole")


func meshes(scene: Exhibit) -> void:
	_visit.expect(scene.bodies.size() == 3, "each mesh has a body")
	_visit.press(KEY_X)
	await _visit.wait(1.0)
	for body: DestructibleVoxel in scene.bodies:
		_visit.expect(body.get_health() < 1.0, "each mesh is chipped")
	await _visit.reset()
	for body: DestructibleVoxel in _visit.exhibit.bodies:
		_visit.expect(body.get_health() == 1.0, "a reset makes it whole")


func _pieces_of(body: DestructibleVoxel) -> Array[DestructibleVoxel]:
	return _visit.exhibit.world.get_bodies().filter(
		func(other: DestructibleVoxel) -> bool:
			return other != body and other.get_lineage_id() == body.get_lineage_id()
	)
