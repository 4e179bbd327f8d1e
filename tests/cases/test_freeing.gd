extends "res://game_fixtures.gd"
## A handler frees the very object whose signal or call is running, through its parent.

const CALLER_SIGNALS := preload("res://cases/test_caller.gd").CALLER_SIGNALS
const BODY_SIGNALS := ["hit", "fragments_created", "destroyed"]
const WORLD_SIGNALS := ["geometry_changed", "piece_spawned", "hit_completed", "body_destroyed"]


class Holder:
	var model: DestructibleModel

	func edit() -> void:
		model.fill_box(Vector3i.ZERO, Vector3i.ONE, 2)

	func drop() -> void:
		model = null


func add_viewport() -> SubViewport:
	return add_node(SubViewport.new(), {"own_world_3d": true})


## A body that one hit destroys, and the caller of that hit, each under a parent of its own.
func add_pair(parent: Node, is_flat: bool) -> Array:
	var parents := [add_node(Node.new(), {}, parent), add_node(Node.new(), {}, parent)]
	if not is_flat:
		return [add_body(block(PILLAR), {}, parents[0]), add_caller({"radius": 3.0}, parents[1])]
	var image := Image.create_empty(30, 30, false, Image.FORMAT_RGBA8)
	image.fill(Color.PERU)
	var texture := ImageTexture.create_from_image(image)
	return [
		add_node(DestructibleSprite.new(), {"texture": texture}, parents[0]),
		add_node(DestructionCaller2D.new(), {"radius": 60.0}, parents[1]),
	]


func world_of(node: Node) -> Node:
	return DestructionWorld2D.of(node) if node is Node2D else DestructionWorld.of(node)


func free_at(emitter: Object, signal_name: String, victim: Node) -> void:
	var id := victim.get_instance_id()
	var free_it := func(_first = null, _second = null):
		if is_instance_id_valid(id):
			instance_from_id(id).free()
	emitter.connect(signal_name, free_it, CONNECT_ONE_SHOT)


## [param doom] gets the body and the caller, and returns the node that it has set up to be freed.
func check_goes(doom: Callable, what: String) -> void:
	for is_flat in [false, true]:
		for is_flushed in [false, true]:
			var viewport := add_viewport()
			var pair := add_pair(viewport, is_flat)
			await ticks(2)
			var gone: WeakRef = weakref(doom.call(pair[0], pair[1]))
			var its_world := world_of(pair[1])
			var result = pair[1].explode()
			if is_flushed and is_instance_valid(its_world) and its_world.is_inside_tree():
				its_world.flush()
			await ticks(6)
			var case := "%s, flat: %s, flushed: %s" % [what, is_flat, is_flushed]
			check_eq([gone.get_ref(), result.is_completed()], [null, true], case)
			if is_instance_valid(viewport):
				check_eq(world_of(add_pair(viewport, is_flat)[0]).validate(), "", case)
				viewport.free()


func test_a_caller_in_each_of_its_signals():
	for signal_name in CALLER_SIGNALS:
		var doom := func(_body, caller):
			free_at(caller, signal_name, caller.get_parent())
			return caller
		await check_goes(doom, signal_name)


func test_a_body_in_its_signals():
	for signal_name in BODY_SIGNALS:
		var doom := func(body, _caller):
			free_at(body, signal_name, body.get_parent())
			return body
		await check_goes(doom, signal_name)


func test_a_world_in_its_signals():
	for signal_name in WORLD_SIGNALS:
		var doom := func(body, _caller):
			var host: Node = DestructionWorld2D.new() if body is Node2D else DestructionWorld.new()
			add_node(host, {}, add_node(Node.new(), {}, body.get_parent()))
			free_at(host, signal_name, host.get_parent())
			return host
		await check_goes(doom, signal_name)


func test_the_addons_own_world_in_its_tick():
	for is_flat in [false, true]:
		var viewport := add_viewport()
		var pair := add_pair(viewport, is_flat)
		var its_world := world_of(pair[0])
		its_world.debris_lifetime = 0.05
		its_world.sink_duration = 0.05
		await ticks(2)
		free_at(its_world, "piece_retired", viewport)
		pair[1].explode()
		await ticks(200)
		var left := [is_instance_valid(viewport), is_instance_valid(its_world)]
		check_eq(left, [false, false], "flat: %s" % is_flat)


func test_a_body_in_its_own_setter():
	add_block(Vector3i.ONE, Vector3.BACK * 9)
	var wall := add_wall({}, add_node(Node.new()))
	await ticks(2)
	free_at(wall, "property_list_changed", wall.get_parent())
	wall.preset = "fuel_drum"
	await ticks(2)
	check(not is_instance_valid(wall))
	check_conserved(2701)


func test_a_group_in_its_signal():
	add_block(Vector3i.ONE, Vector3.BACK * 9)
	var group := add_node(VoxelGroup.new(), {}, add_node(Node.new()))
	var mast := add_body(block(PILLAR), {}, group)
	add_block(Vector3i(2, 2, 2), Vector3(0, 2, 0), {}, group)
	await ticks(3)
	free_at(group, "member_detached", group.get_parent())
	sever(mast)
	await ticks(3)
	check(not is_instance_valid(group))
	check_conserved(329)


func test_navigation_in_its_signal():
	var level := add_node(Node3D.new())
	var navigation := add_node(DestructionNavigation.new(), {}, level)
	add_block(Vector3i(40, 2, 40), Vector3.ZERO, FIXED, level)
	await ticks(1)
	free_at(navigation, "updated", level)
	add_block(Vector3i(40, 2, 40), Vector3.RIGHT * 4, FIXED, level)
	navigation.flush()
	await ticks(3)
	check(not is_instance_valid(navigation))


func test_a_freed_node_in_a_typed_variable_is_refused():
	var wall := add_wall()
	var node: Node = add_caller()
	node.free()
	for count in 5:
		expect_error("has been freed")
	check_eq([DestructionWorld.of(node), DestructionWorld2D.of(node)], [null, null])
	check_eq(world.make_breakable(node, "auto", 0.0), [])
	wall.add_collision_exception_with(node)
	wall.remove_collision_exception_with(node)


func test_a_model_that_its_last_user_drops_as_it_changes():
	var holder := Holder.new()
	holder.model = block(PILLAR)
	var gone: WeakRef = weakref(holder.model)
	holder.model.changed.connect(holder.drop)
	holder.edit()
	await ticks(2)
	check_eq(gone.get_ref(), null)
