extends "res://fixtures.gd"

const MIDDLE := Vector3(1.55, 1.55, 0.15)


func add_wall(properties := {}) -> DestructibleVoxel:
	var fixed := {"support": DestructibleVoxel.SUPPORT_FIXED}
	return add_body(block(Vector3i(30, 30, 3)), properties.merged(fixed))


func test_from_collider_finds_only_destructible_bodies():
	var wall := add_wall()
	world.flush()
	var hit := physics_ray(MIDDLE + Vector3.BACK, MIDDLE + Vector3.FORWARD)
	check_eq(DestructibleVoxel.from_collider(hit.collider), wall)
	for other in [add_floor(), null, 7]:
		check_eq(DestructibleVoxel.from_collider(other), null)


func test_raycast_with_honors_the_mask_and_exclusions():
	var far := add_wall({"collision_layer": 2})
	var near := add_wall({"position": Vector3(0, 0, 1)})
	world.flush()
	var query := PhysicsRayQueryParameters3D.create(MIDDLE + Vector3(0, 0, 5), MIDDLE)
	check(near.to_local(world.raycast_with(query).position).z > 0.29)
	query.collision_mask = 2
	check_near(world.raycast_with(query).position.z, 0.3, 0.001)
	query.exclude = [far.get_rid()]
	check_eq(world.raycast_with(query), {})


func test_any_number_of_workers_cuts_the_same_hole():
	var removed := []
	for threads in [0, 1, 4]:
		world.worker_threads = threads
		var wall := add_wall({"position": Vector3(0, 0, 4 * threads)})
		removed.append(cut(wall.position + MIDDLE, 0.75).removed_voxels)
		check_eq(wall.get_voxel_count(), 2700 - removed[0])
	check(removed[0] > 400, str(removed))
	check_valid()


func test_a_world_that_is_not_enabled_takes_no_hits():
	var wall := add_wall()
	for enabled in [false, true]:
		world.enabled = enabled
		cut(MIDDLE, 0.5)
		check_eq(wall.get_voxel_count() < 2700, enabled)


func test_cast_shadow_reaches_the_meshes_of_a_body_and_its_fragments():
	var off := GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	var wall := add_wall({"cast_shadow": off})
	var result := add_caller({"radius": 0.8}).explode_at(MIDDLE)
	world.flush()
	for body in [wall, result.fragments[0]]:
		var meshes: Array = body.get_children(true).filter(func(child): return child.mesh != null)
		check(meshes.size() > 0 and meshes.all(func(mesh): return mesh.cast_shadow == off))
