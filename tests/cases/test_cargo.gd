extends "res://game_fixtures.gd"


func add_pin(at: Vector3, first: Node, second: Node) -> PinJoint3D:
	var paths := {"node_a": first.get_path(), "node_b": second.get_path() if second else ^""}
	return add_node(PinJoint3D.new(), paths.merged({"position": at}))


func test_followers_go_with_the_voxels_under_them_through_generations():
	var pillar := add_body(block(PILLAR), {"gravity_scale": 0.0})
	var low := add_node(Decal.new(), {"position": Vector3(0.2, 0.2, 0.4)}, pillar)
	var middle := add_node(OmniLight3D.new(), {"position": Vector3(0.2, 0.9, 0.4)}, pillar)
	var high := add_node(Label3D.new(), {"position": Vector3(0.2, 1.9, 0.4)})
	pillar.followers = [low, middle, high]
	var top := sever(pillar).islands[0]
	check_eq([pillar.followers, top.followers], [[low], [middle, high]])
	top.linear_velocity = Vector3.RIGHT
	await ticks(30)
	var tip := sever(top, 16).islands[0]
	check_eq([low, middle, high].map(func(node): return node.get_parent()), [pillar, top, tip])
	await ticks(10)
	check_near(high.global_position, place_in(tip, Vector3(0.2, 1.9, 0.4)), 0.001)


func test_a_follower_goes_with_a_fragment_and_its_parents_retiring_can_save_it():
	var wall := add_wall()
	var lamp := add_node(OmniLight3D.new(), {"position": Vector3(1.9, 1.5, 0.3)}, wall)
	wall.followers = [lamp]
	var result := cut(WALL_CENTER, 1.0, {"frag_settings": frag({"dust_share": 0.0})})
	var piece := lamp.get_parent()
	check(piece in result.fragments)
	var heard := []
	piece.retiring.connect(lamp.reparent.bind(self))
	world.piece_retired.connect(heard.append)
	world.clear_pieces()
	check_eq(heard.size(), result.fragments.size())
	await ticks(2)
	check(is_instance_valid(lamp) and not is_instance_valid(piece))


func test_a_body_of_the_users_is_never_freed_with_a_piece():
	var pillar := add_body(block(PILLAR))
	var plate = add_block(Vector3i(2, 2, 1), Vector3(0, 1.6, 0.4), {}, pillar)
	pillar.followers = [plate]
	await ticks(3)
	sever(pillar)
	await ticks(10)
	world.clear_pieces()
	await ticks(2)
	check(is_instance_valid(plate))
	check_valid()


func test_restoring_a_body_brings_its_followers_and_joints_back():
	var pillar := add_body(block(PILLAR))
	var joint := add_pin(Vector3(0.2, 2, 0.2), pillar, null)
	var lamp := add_node(OmniLight3D.new(), {"position": Vector3(0.2, 1.9, 0.4)}, pillar)
	pillar.followers = [lamp]
	sever(sever(pillar).islands[0], 16)
	await ticks(20)
	pillar.restore()
	await ticks(2)
	check_eq(joint.get_node(joint.node_a), pillar)
	if check(is_instance_valid(lamp)):
		check_eq([lamp.get_parent(), pillar.followers], [pillar, [lamp]])
		check_near(lamp.position, Vector3(0.2, 1.9, 0.4), 0.001)


func test_a_joint_follows_the_piece_that_holds_its_pivot():
	var pillar := add_body(block(PILLAR))
	var lamp := add_box(RigidBody3D.new(), Vector3.ONE * 0.2, Vector3(0.6, 1.9, 0.2))
	lamp.mass = 50
	var joint := add_pin(Vector3(0.4, 1.9, 0.2), lamp, pillar)
	var staying := add_pin(Vector3(0.2, 0.1, 0.2), pillar, null)
	await ticks(3)
	var top := sever(pillar).islands[0]
	check_eq([joint.get_node(joint.node_b), staying.get_node(staying.node_a)], [top, pillar])
	top.linear_velocity = Vector3.LEFT * 4
	await ticks(40)
	check(lamp.position.x < -1)
	check_near(lamp.position.distance_to(place_in(top, Vector3(0.4, 1.9, 0.2))), 0.2, 0.03)


func test_a_hanging_body_that_is_cut_hangs_on_by_its_pivot():
	var rod := add_body(block(PILLAR), LOOSE)
	add_pin(Vector3(0.2, 2, 0.2), rod, null)
	await ticks(10)
	var stub := sever(rod, 14).islands[0]
	await ticks(40)
	check(rod.position.y < -1)
	check_near(place_in(stub, Vector3(0.2, 2, 0.2)), Vector3(0.2, 2, 0.2), 0.03)


func test_a_joint_holds_a_whole_by_its_light_part():
	var base = add_block(PILLAR, Vector3.ZERO)
	var beam = add_block(PILLAR, Vector3(0, 2, 0))
	var hook = add_block(Vector3i(4, 2, 4), Vector3(0, 4, 0))
	add_pin(Vector3(0.2, 4.2, 0.2), hook, null)
	await ticks(3)
	base.free()
	await ticks(40)
	check_near(beam.position.y, 2.0, 0.05)
	cut(beam.cell_to_world(Vector3i(2, 19, 2)), 0.4, {"whitelist": [beam.get_id()]})
	await ticks(40)
	check(beam.position.y < 1, "the joint is back on the hook")
	check_near(hook.position.y, 4.0, 0.05)


func test_data_and_ids_pass_to_every_generation():
	var group := add_node(VoxelGroup.new())
	var pillar := add_body(block(PILLAR), {"custom_data": {"loot": ["coin"]}}, group)
	var top := sever(pillar).islands[0]
	top.custom_data.loot.append("gem")
	var tip := sever(top, 16).islands[0]
	var result := tip.fracture(null)
	world.flush()
	for piece in [top] + result.fragments:
		check_eq(piece.custom_data, {"loot": ["coin", "gem"]})
		check_eq(piece.get_lineage_id(), pillar.get_id())
		check_eq(piece.get_group_id(), group.get_group_id())
		check(piece.get_id() != pillar.get_id())
	check_eq(pillar.custom_data, {"loot": ["coin"]})


func test_a_pooled_node_carries_nothing_of_its_last_life():
	var pillar := add_body(block(PILLAR), {"custom_data": {"tag": 1}, "collision_layer": 4})
	var piece := sever(pillar).islands[0]
	var old_id := piece.get_id()
	var child := add_node(Node3D.new(), {}, piece)
	var heard := []
	piece.hit.connect(heard.append)
	piece.retiring.connect(func(): heard.append("retiring"))
	renamed.connect(piece.hide)
	piece.set_meta("owner", 1)
	piece.add_to_group("burning")
	piece.add_collision_exception_with(pillar)
	pillar.add_collision_exception_with(piece)
	configured(piece, {"constant_force": Vector3.UP, "lock_rotation": true, "mass_override": 3.0})
	var joint := add_pin(Vector3.UP, piece, add_floor())
	piece.return_to_pool()
	await ticks(2)
	var again := add_piece(Vector3i(2, 2, 2), Vector3(5, 9, 0))
	check(again == piece and not is_instance_valid(child))
	check_eq([again.custom_data, again.get_children(), again.get_meta_list()], [{}, [], []])
	check_eq([again.get_groups(), again.get_collision_exceptions()], [[&"sunder_pieces"], []])
	check_eq([again.collision_layer, again.visible, again.lock_rotation], [1, true, false])
	check_eq(pillar.get_collision_exceptions(), [])
	check(again.get_id() > old_id and again.get_lineage_id() == again.get_id())
	check_near(again.mass, 8 * CONCRETE_VOXEL_MASS, 0.001)
	check(not renamed.is_connected(again.hide))
	await ticks(20)
	check(again.position.y < 8.7 and is_instance_valid(joint))
	cut(again.global_position, 0.1)
	check_eq(heard, ["retiring"])


func test_pieces_go_to_the_piece_parent_and_outlive_their_source():
	var heap := add_node(Node3D.new(), {"position": Vector3(9, 9, 9)})
	var pillar := add_body(block(PILLAR), {"piece_parent": heap})
	var result := add_caller().explode_at(Vector3(0.2, 0.8, 0.2))
	pillar.free()
	await result.completed
	check_eq(result.islands.map(func(piece): return piece.get_parent()), [heap])
	check_near(place_in(result.islands[0], Vector3.ZERO), Vector3.ZERO, 0.05)
