extends "res://game_fixtures.gd"
## Bodies whose model, properties or original change during play.


func add_solid(body: PhysicsBody3D, center: Vector3) -> PhysicsBody3D:
	body.add_child(configured(MeshInstance3D.new(), {"mesh": BoxMesh.new()}))
	return add_box(body, Vector3.ONE, center)


func test_a_restored_body_keeps_its_id_and_what_names_it():
	var pillar := add_body(block(PILLAR))
	var attached := {"position": Vector3(0, 2, 0), "attach_only_to": [pillar]}
	var top := add_body(block(Vector3i(4, 4, 4)), attached.merged({"required_parts": [pillar]}))
	await ticks(3)
	var id := pillar.get_id()
	pillar.restore()
	await ticks(3)
	pillar.model.set_color(1, Color.RED)
	await ticks(3)
	check_eq([pillar.get_id(), top.get_state()], [id, CONNECTED])
	check_valid()


func test_restoring_a_fallen_body_tells_of_its_state():
	var pillar := add_body(block(PILLAR))
	var states := []
	pillar.state_changed.connect(states.append)
	cut(Vector3(0.2, 0, 0.2), 0.4)
	pillar.restore()
	await ticks(3)
	check_eq(states, [DISCONNECTED, ANCHORED])


func test_a_hit_sees_an_edit_of_the_model_in_the_same_frame():
	var wall := add_wall()
	wall.model.fill_box(Vector3i.ZERO, Vector3i(30, 5, 3), 0)
	cut(WALL_CENTER, 0.5)
	check_eq(wall.get_voxel_count(), 2700 - 450 - 232)


func test_an_unhit_body_follows_its_model_after_a_new_material_or_a_time_outside():
	var wall := add_wall()
	await ticks(3)
	wall.voxel_material = DestructibleMaterial.preset("wood")
	await ticks(1)
	remove_child(wall)
	wall.model.fill_box(Vector3i.ZERO, Vector3i(30, 5, 3), 0)
	add_child(wall)
	check_eq(wall.get_voxel_count(), 2700 - 450)


func test_ground_that_is_made_unbreakable_cannot_be_dug():
	var ground := add_body(block(Vector3i(40, 20, 40)), {"support": DestructibleVoxel.SUPPORT_DEEP})
	await ticks(3)
	ground.breakable = false
	check_eq(world.dig(Vector3(2, 2, 2), 0.5, 0.5).removed_voxels, 0)


func test_damage_by_script_is_a_hit():
	var wall := add_wall()
	var amounts := []
	wall.hit.connect(func(request): amounts.append(request.damage))
	wall.apply_damage(10)
	check_eq(amounts, [10.0])


func test_a_large_hit_completes_during_a_pause():
	add_wall()
	await ticks(3)
	world.max_pieces_per_frame = 2
	get_tree().paused = true
	var result := add_caller({"radius": 1.0}).explode_at(WALL_CENTER)
	await ticks(30)
	get_tree().paused = false
	check(result.is_completed() and result.fragments.size() > 10)


func test_a_converted_body_shows_itself_when_its_original_is_freed():
	var original := add_solid(StaticBody3D.new(), Vector3.ZERO)
	var body := world.make_breakable(original, "wall")[0]
	original.free()
	await ticks(2)
	check(is_instance_valid(body) and world.get_stats().meshes > 0)


func test_everything_breaks_spares_projectiles_and_leaves_nothing_behind():
	world.everything_breaks = true
	var crate := add_solid(RigidBody3D.new(), Vector3.ZERO)
	var shell := add_solid(RigidBody3D.new(), Vector3(5, 0, 0))
	add_caller({"trigger_on_contact": true}, shell)
	await ticks(2)
	check_eq([world.get_bodies().size(), shell.freeze], [1, false])
	crate.queue_free()
	await ticks(3)
	check_eq(world.get_bodies(), [])
