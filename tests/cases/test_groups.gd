extends "res://game_fixtures.gd"

const LIMB := Vector3i(2, 6, 2)
const DECK := Vector3i(30, 2, 30)


class Walker:
	extends CharacterBody3D

	func _physics_process(delta: float) -> void:
		velocity.y -= 9.8 * delta
		move_and_slide()


func _animate(node: Node3D, to: Vector3, mode: int) -> void:
	var animation := Animation.new()
	animation.length = 4
	var track := animation.add_track(Animation.TYPE_POSITION_3D)
	animation.track_set_path(track, get_path_to(node))
	animation.position_track_insert_key(track, 0, node.position)
	animation.position_track_insert_key(track, 4, to)
	var library := AnimationLibrary.new()
	library.add_animation("move", animation)
	var player: AnimationPlayer = add_node(AnimationPlayer.new(), {"callback_mode_process": mode})
	player.add_animation_library("", library)
	player.play("move")


## A hip with two legs, each of a thigh, a shin and a foot, on the bones of a skeleton.
func _add_rig(properties := {}) -> Dictionary:
	var rig := {"group": VoxelGroup.new(), "skeleton": Skeleton3D.new()}
	var skeleton: Skeleton3D = add_node(rig.skeleton, {}, rig.group)
	var add_limb := func(limb: String, parent: String, offset: Vector3, size: Vector3i):
		var bone := skeleton.add_bone(limb)
		skeleton.set_bone_parent(bone, skeleton.find_bone(parent))
		skeleton.set_bone_rest(bone, Transform3D(Basis(), offset))
		skeleton.reset_bone_pose(bone)
		var attachment := add_node(BoneAttachment3D.new(), {"bone_name": limb}, skeleton)
		rig[limb] = add_body(block(size), properties, attachment)
	add_limb.call("hip", "", Vector3(0, 1.8, 0), Vector3i(8, 3, 2))
	for side in ["left", "right"]:
		add_limb.call(side + "_thigh", "hip", Vector3(0.6 * int(side == "right"), -0.6, 0), LIMB)
		add_limb.call(side + "_shin", side + "_thigh", Vector3(0, -0.6, 0), LIMB)
		add_limb.call(side + "_foot", side + "_shin", Vector3(0, -0.6, 0), LIMB)
	return rig


## Its limbs are held by the hip alone.
func _add_hanging_rig() -> Dictionary:
	var rig := _add_rig(HELD)
	rig.hip.support = DestructibleVoxel.SUPPORT_FIXED
	add_child(rig.group)
	return rig


func _loose_limbs(rig: Dictionary) -> Array:
	var is_loose := func(limb): return rig[limb].get_state() == DISCONNECTED
	return rig.keys().slice(2).filter(is_loose)


func _check_a_lift_carries(start: Callable, what: String, deck_model := block(DECK)) -> void:
	var group := add_node(VoxelGroup.new())
	var deck := add_body(deck_model, {}, group)
	var walker := add_box(Walker.new(), Vector3(0.4, 1, 0.4), Vector3(1, 0.72, 1))
	var crate := add_box(RigidBody3D.new(), Vector3.ONE * 0.4, Vector3(2, 0.42, 2))
	await ticks(20)
	start.call(group)
	await ticks(Engine.physics_ticks_per_second)
	cut(group.to_global(Vector3(2.8, 0.2, 0.2)), 0.3)
	await ticks(Engine.physics_ticks_per_second)
	check_near(group.position, Vector3(2, 2, 0), 0.1, what)
	check_near(deck.position, Vector3.ZERO, 0.001, what + ": the deck")
	check_near(walker.position - group.position, Vector3(1, 0.7, 1), 0.15, what + ": the walker")
	check_near(crate.position - group.position, Vector3(2, 0.4, 2), 0.3, what + ": the crate")
	check(walker.is_on_floor() and deck.get_voxel_count() < deck_model.get_voxel_count(), what)
	for child in get_children().slice(1):
		child.free()


func test_a_lift_carries_a_character_and_a_crate_however_it_is_animated():
	for is_physics in [true, false]:
		var by_script := func(group):
			add_ticker(func(delta): group.position += Vector3(1, 1, 0) * delta, is_physics)
		var by_player := _animate.bind(Vector3(4, 4, 0), int(not is_physics))
		for rate in [60, 25, 30, 90, 120]:
			Engine.physics_ticks_per_second = rate
			await _check_a_lift_carries(by_script, "script, physics %s, %d Hz" % [is_physics, rate])
		Engine.physics_ticks_per_second = 60
		await _check_a_lift_carries(by_player, "player, physics %s" % is_physics)


func test_a_lift_of_many_boxes_carries_too():
	var model := block(Vector3i(120, 2, 80))
	for index in 1500:
		model.set_voxel(Vector3i(40 + index % 40 * 2, 1, index / 40 * 2), 0)
	await _check_a_lift_carries(_animate.bind(Vector3(4, 4, 0), 0), "proxies", model)


func test_a_member_is_animated_by_itself():
	for is_physics in [true, false]:
		var door := add_body(block(PILLAR), {}, add_node(VoxelGroup.new()))
		var ticker := add_ticker(func(delta): door.position.x += delta, is_physics)
		await ticks(60)
		ticker.free()
		await ticks(3)
		check_near(door.position.x, 1.0, 0.04, "physics %s" % is_physics)
		check_eq(physics_ray(Vector3(1.2, 3, 0.2), Vector3(1.2, 0, 0.2)).get("collider"), door)
		door.position.x = 5
		await ticks(3)
		check_near(door.position.x, 5.0, 0.001)
		door.free()


func test_a_group_never_attaches_to_the_level():
	add_floor()
	var wall := add_wall()
	var group := add_node(VoxelGroup.new())
	var door = add_block(PILLAR, Vector3(0, 0, 0.3), {}, group)
	var stranger = add_block(LIMB, Vector3(0, 2, 0.5), HELD)
	await ticks(3)
	check_eq(stranger.get_state(), DISCONNECTED)
	check_eq(sever(door).islands.size(), 1, "the wall beside it does not hold its top")
	check_eq([wall.get_group_id(), door.get_group_id()], [0, group.get_group_id()])
	check_eq(group.get_bodies(), [door])


func test_what_breaks_off_leaves_with_the_groups_velocity():
	for is_physics in [true, false]:
		var group := add_node(VoxelGroup.new())
		var mast := add_body(block(PILLAR), {}, group)
		var flag = add_block(LIMB, Vector3(0, 2, 0), {}, group)
		var heard := []
		group.member_detached.connect(heard.append)
		var ticker := add_ticker(func(delta): group.position.x += 5 * delta, is_physics)
		await ticks(20)
		var top: DestructibleVoxel
		for layer in [16, 11, 6]:
			await ticks(1)
			top = sever(mast, layer).islands[0]
			check_near(top.linear_velocity, Vector3(5, 0, 0), 0.05)
		check_eq([heard, top.get_group_id()], [[flag], group.get_group_id()])
		ticker.free()
		var start: float = flag.global_position.x
		group.position.z += 50
		await ticks(6)
		check_near(flag.global_position, Vector3(start + 0.5, 1.9, 0), 0.15)
		group.free()


func test_what_breaks_off_a_turning_group_flies_on_its_tangent():
	for way in [[60, false], [120, false], [25, false], [120, true], [25, true]]:
		var rate: int = way[0]
		Engine.physics_ticks_per_second = rate
		await get_tree().process_frame
		var group := add_node(VoxelGroup.new())
		var mast = add_block(PILLAR, Vector3(3, 0, 0), {}, group)
		var ticker := add_ticker(group.rotate_y, way[1])
		await ticks(20)
		for layer in [16, 11, 6]:
			await ticks(1)
			var top := sever(mast, layer).islands[0]
			check_near(top.angular_velocity, Vector3.UP, 0.05, "%d Hz" % rate)
			check_near(top.linear_velocity, Vector3.UP.cross(center_of(top)), 0.2, "%d Hz" % rate)
			top.free()
		ticker.free()
		group.free()
	Engine.physics_ticks_per_second = 60


func test_a_shot_shin_drops_the_foot():
	var rig := _add_rig(FIXED)
	for side in ["left", "right"]:
		rig[side + "_foot"].required_parts = [rig.hip]
	add_child(rig.group)
	await ticks(3)
	check_eq(_loose_limbs(rig), [])
	destroy(rig.left_shin)
	check_eq(_loose_limbs(rig), ["left_shin", "left_foot"])
	await ticks(20)
	check(rig.left_foot.global_position.y < -0.3)


func test_a_hip_that_requires_both_feet_drops_when_one_is_gone():
	for lose: Callable in [destroy, func(foot): foot.free()]:
		var rig := _add_rig(HELD)
		var feet := [rig.left_foot, rig.right_foot]
		configured(rig.hip, {"required_parts": feet, "required_as_anchor": true})
		add_child(rig.group)
		await ticks(3)
		check_eq(_loose_limbs(rig), [])
		lose.call(rig.left_foot)
		check_eq(states_of([rig.hip, rig.right_foot]), [DISCONNECTED, DISCONNECTED])
		rig.group.free()


func test_rules_that_are_set_or_appended_later_count():
	var rig := _add_hanging_rig()
	await ticks(3)
	configured(rig.hip, {"required_parts": [rig.left_foot], "required_as_anchor": true})
	rig.hip.support = DestructibleVoxel.SUPPORT_NEIGHBORS
	await ticks(3)
	check_eq(_loose_limbs(rig), [])
	rig.hip.required_parts.append(rig.right_foot)
	destroy(rig.right_foot)
	check_eq(rig.hip.get_state(), DISCONNECTED)


func test_required_as_anchor_can_be_switched_in_mid_stride():
	var rig := _add_hanging_rig()
	rig.left_shin.required_parts = [rig.left_foot]
	await ticks(3)
	rig.skeleton.set_bone_pose_position(rig.skeleton.find_bone("left_foot"), Vector3(0, -1, 0))
	await ticks(3)
	rig.left_shin.required_as_anchor = true
	destroy(rig.left_thigh)
	check_eq(_loose_limbs(rig), ["left_thigh"])
	rig.left_shin.required_as_anchor = false
	check_eq(_loose_limbs(rig), ["left_thigh", "left_shin", "left_foot"])


func test_require_check_replaces_the_rule():
	var rig := _add_rig(HELD)
	rig.hip.required_as_anchor = true
	rig.hip.required_parts = [rig.left_foot]
	rig.hip.require_check = func(source: DestructibleVoxel, attached: Array[DestructibleVoxel]):
		return source == rig.hip and (rig.left_foot in attached or rig.right_foot in attached)
	add_child(rig.group)
	await ticks(3)
	destroy(rig.left_shin)
	check_eq(_loose_limbs(rig), ["left_shin", "left_foot"])
	destroy(rig.right_foot)
	check_eq(rig.hip.get_state(), DISCONNECTED)


func test_gaps_of_an_animation_detach_nothing():
	var rig := _add_hanging_rig()
	var shin: int = rig.skeleton.find_bone("left_shin")
	var swing := func(delta):
		var pose: Transform3D = rig.skeleton.get_bone_pose(shin)
		rig.skeleton.set_bone_pose(shin, pose.translated(Vector3.BACK * delta * 8))
	add_ticker(swing, false)
	await ticks(30)
	check(rig.left_foot.global_position.z > 3)
	check_near(rig.left_foot.position, Vector3.ZERO, 0.001)
	cut(rig.left_shin.cell_to_world(Vector3i(0, 3, 0)), 0.05)
	cut(rig.left_thigh.cell_to_world(Vector3i(0, 0, 0)), 0.05)
	check_eq(_loose_limbs(rig), [])
	check_eq(rig.left_shin.get_voxel_count(), 23)
	sever(rig.left_shin, 2)
	check_eq(_loose_limbs(rig), ["left_foot"])
	check_valid()


func test_stress_and_impacts_leave_a_walking_rig_and_a_loaded_lift_whole():
	configured(world, {"stress_enabled": true, "impact_damage": 1.0})
	var rig := _add_hanging_rig()
	var deck = add_block(DECK, Vector3(3, 0, 0), {}, rig.group)
	add_box(Walker.new(), Vector3(0.4, 1, 0.4), Vector3(4, 0.72, 1))
	await ticks(10)
	cut(rig.left_shin.cell_to_world(Vector3i(0, 3, 0)), 0.05)
	var walk := func(delta):
		rig.group.position.y += delta * 2
		var swing := Quaternion(Vector3.RIGHT, sin(rig.group.position.y * 3))
		rig.skeleton.set_bone_pose_rotation(rig.skeleton.find_bone("left_thigh"), swing)
	add_ticker(walk, false)
	await ticks(180)
	world.flush()
	check_eq([_loose_limbs(rig), deck.get_voxel_count(), world.get_stats().pieces], [[], 1800, 0])


func test_a_ragdoll_falls_joined_and_severed_limbs_stay_severed():
	add_floor()
	var rig := _add_hanging_rig()
	rig.group.position.y = 1
	await ticks(3)
	destroy(rig.left_shin)
	var joints: Array = rig.group.ragdoll()
	check_eq([joints.size(), _loose_limbs(rig).size()], [4, 7])
	rig.hip.apply_central_impulse(Vector3.BACK * 300)
	rig.left_foot.linear_velocity = Vector3.LEFT * 5
	add_ticker(func(delta): rig.group.position.x += delta * 9, false)
	await ticks(180)
	check(center_of(rig.hip).y < 0.7 and absf(center_of(rig.hip).x) < 3, str(center_of(rig.hip)))
	for pair in [
		["right_foot", "right_shin"], ["right_shin", "right_thigh"], ["left_thigh", "hip"]
	]:
		var end: Vector3 = rig[pair[0]].to_global(Vector3(0.1, 0.6, 0.1))
		check_near(end, rig[pair[1]].to_global(Vector3(0.1, 0, 0.1)), 0.08, pair[0])
	check(center_of(rig.left_foot).distance_to(center_of(rig.left_thigh)) > 1.5)
	check_eq(rig.group.ragdoll(), [])
	check_valid()


func test_a_ragdoll_from_a_handler_and_from_ready():
	var rig := _add_hanging_rig()
	var joints := []
	rig.left_foot.hit.connect(func(_request): joints.append_array(rig.group.ragdoll()))
	await ticks(3)
	cut(rig.left_foot.cell_to_world(Vector3i.ZERO), 0.05)
	check_eq(joints.size(), 6)
	var corpse := _add_rig()
	corpse.group.position.x = 5
	corpse.group.ready.connect(func(): joints.append_array(corpse.group.ragdoll()))
	add_child(corpse.group)
	await ticks(20)
	check_eq(joints.size(), 12)
	check(corpse.hip.global_position.y < 1.6)


func test_a_ragdoll_hangs_from_a_disabled_limb_and_falls_whole_when_that_is_enabled():
	add_floor()
	var rig := _add_hanging_rig()
	rig.group.position.y = 2
	await ticks(3)
	rig.group.ragdoll()
	var gap := func(limb, upper):
		return limb.to_global(Vector3(0.1, 0.6, 0.1)).distance_to(
			upper.to_global(Vector3(0.1, 0, 0.1))
		)
	for mode in [PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT]:
		rig.left_shin.process_mode = mode
		await ticks(150)
		check_eq(center_of(rig.left_foot).y > 2, mode == PROCESS_MODE_DISABLED)
		check_near(gap.call(rig.left_foot, rig.left_shin), 0, 0.1)
		check_near(gap.call(rig.left_shin, rig.left_thigh), 0, 0.1)


func test_a_ragdoll_stays_joined_under_a_new_parent():
	add_floor()
	var rig := _add_hanging_rig()
	rig.group.position.y = 2
	await ticks(3)
	rig.group.ragdoll()
	rig.group.reparent(add_node(Node3D.new()))
	rig.left_foot.linear_velocity = Vector3.LEFT * 9
	await ticks(90)
	check(center_of(rig.hip).y < 2.5, "it has fallen")
	var end: Vector3 = rig.left_foot.to_global(Vector3(0.1, 0.6, 0.1))
	check_near(end, rig.left_shin.to_global(Vector3(0.1, 0, 0.1)), 0.1)
	rig.left_shin.process_mode = PROCESS_MODE_DISABLED
	rig.left_foot.restore()
	rig.left_thigh.restore()


func test_a_copy_of_a_ragdolls_limb_has_no_joint():
	var rig := _add_hanging_rig()
	await ticks(3)
	for joint in rig.group.ragdoll():
		var copy: Node = joint.get_parent().duplicate()
		check_eq(copy.find_children("*", "Joint3D", true, false), [])
		copy.free()


func test_a_restored_ragdoll_has_no_joints_left():
	var rig := _add_hanging_rig()
	await ticks(3)
	var joints: Array = rig.group.ragdoll()
	await ticks(20)
	for body in rig.group.get_bodies():
		body.restore()
	await ticks(3)
	check_eq(_loose_limbs(rig), [])
	check_near(rig.left_foot.global_position, Vector3.ZERO, 0.001)
	check_eq(joints.filter(is_instance_valid).size(), 0)


func test_a_ragdoll_is_saved_with_its_joints_and_their_limits():
	add_floor()
	var rig := _add_hanging_rig()
	rig.group.position.y = 1
	await ticks(3)
	var standing := world.save_state()
	for joint in rig.group.ragdoll():
		joint.swing_span = deg_to_rad(20)
	var bend := func():
		return rad_to_deg(rig.left_foot.global_basis.y.angle_to(rig.left_shin.global_basis.y))
	rig.hip.axis_lock_linear_y = true
	rig.left_foot.constant_torque = Vector3.RIGHT * 150
	rig.left_shin.lock_rotation = true
	for attempt in 3:
		var most := 0.0
		for tick in 30:
			await ticks(1)
			most = maxf(most, bend.call())
		check_near(most, 20, 6, "the bend after %d loads" % attempt)
		check_eq(world.load_state(world.save_state()), OK)
	await ticks(30)
	var joints := get_tree().get_nodes_in_group("sunder_ragdoll_joints")
	check_eq(joints.size(), 6)
	check_near(
		rig.right_foot.to_global(Vector3(0.1, 0.6, 0.1)),
		rig.right_shin.to_global(Vector3(0.1, 0, 0.1)),
		0.08
	)
	check(rig.left_shin in rig.left_foot.get_collision_exceptions())
	world.load_state(standing)
	await ticks(3)
	check_eq([joints.filter(is_instance_valid).size(), _loose_limbs(rig)], [0, []])
