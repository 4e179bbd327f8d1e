extends "res://game_fixtures.gd"

const Projectile := preload("res://examples/projectile.gd")
const CALLER_SIGNALS := [
	"destruction_started",
	"objects_detected",
	"targets_filtered",
	"targets_found",
	"object_damaged",
	"fragment_batch_created",
	"fragments_completed",
	"islands_created",
	"destruction_completed",
]
const BODY_SIGNALS := ["hit", "fragments_created", "state_changed", "destroyed"]
const WORLD_SIGNALS := ["piece_spawned", "body_destroyed", "geometry_changed"]


class Crate:
	extends DestructibleVoxel
	var result: DestructionResult
	var calls := {}

	func _enter_tree() -> void:
		calls.enter = true

	func _ready() -> void:
		var caller := DestructionCaller.new()
		add_child(caller)
		result = caller.explode_at(cell_to_world(Vector3i(2, 8, 2)))

	func _notification(what: int) -> void:
		calls[what] = true

	func _integrate_forces(_state: PhysicsDirectBodyState3D) -> void:
		calls.forces = true


## Connects a handler that takes nothing, whatever the signal gives.
func listen(emitter: Object, signal_name: String, handler: Callable, flags := 0) -> void:
	for entry in emitter.get_signal_list():
		if entry.name == signal_name:
			var count: int = entry.args.size()
			emitter.connect(signal_name, handler.unbind(count) if count else handler, flags)


func emitter_of(signal_name: String, caller: Node, body: Node) -> Node:
	return {true: caller, false: body if signal_name in BODY_SIGNALS else world}[
		signal_name in CALLER_SIGNALS
	]


func add_ball(ball: RigidBody3D, at: Vector3, velocity: Vector3) -> RigidBody3D:
	configured(ball, {"linear_velocity": velocity, "gravity_scale": 0.0})
	return add_box(ball, Vector3.ONE * 0.1, at)


func test_masks_and_lists_narrow_the_targets_in_turn():
	var masked := add_wall({"collision_layer": 2})
	var listed := add_wall()
	var tough := add_wall({"breakable": false})
	var plain := add_wall()
	var caller := add_caller({"collision_mask": 1, "blacklist": [listed]})
	var heard := []
	caller.objects_detected.connect(heard.append)
	caller.targets_filtered.connect(heard.append)
	caller.targets_found.connect(heard.append.unbind(1))
	check_eq(caller.explode_at(WALL_CENTER).targets, [plain])
	check_eq(heard, [[listed, tough, plain], [tough, plain], [plain]])
	check_eq(voxels_in([masked, listed, tough]), 3 * 2700)
	configured(caller, {"collision_mask": 3, "whitelist": [masked, listed]})
	check_eq(caller.explode_at(Vector3.ZERO).targets, [masked], "the blacklist wins")


func test_pieces_count_as_their_source_in_lists():
	var pillar := add_body(block(PILLAR))
	var top := sever(pillar).islands[0]
	var wall := add_wall()
	var caller := add_caller({"position": Vector3(0.2, 1.6, 0.2), "whitelist": [pillar]})
	check_eq(caller.build_request().whitelist, [pillar.get_id()])
	check_eq(caller.find_targets(caller.build_request()), [top])
	configured(caller, {"whitelist": [], "blacklist": [pillar]})
	check_eq(caller.find_targets(caller.build_request()), [wall])


func test_a_clone_is_its_own_and_handlers_may_change_the_request():
	var wall := add_wall()
	var caller := add_caller({"position": WALL_CENTER})
	var request := caller.build_request()
	request.user_data = "shell"
	var copy := request.clone()
	copy.whitelist.append(99)
	copy.radius = 2
	check_eq([request.whitelist, request.radius, copy.user_data], [[], 0.5, "shell"])
	caller.targets_found.connect(func(_bodies, asked): asked.radius = 0.1)
	var result := caller.explode_with(request)
	check(result.request == request and result.removed_voxels == 4, str(result.removed_voxels))
	check_eq([wall.get_voxel_count(), caller.radius], [2696, 0.5])


func test_a_preview_changes_nothing_and_tells_what_the_hit_does():
	add_body(block(Vector3i(6, 40, 6)))
	var caller := add_caller({"position": Vector3(0.3, 1.5, 0.3), "radius": 0.6})
	var heard := []
	for signal_name in CALLER_SIGNALS:
		listen(caller, signal_name, func(): heard.append(signal_name))
	var preview := caller.preview(caller.build_request())
	await ticks(2)
	check_eq([heard, world.get_stats().voxels, world.get_stats().hits], [[], 1440, 0])
	var result := caller.explode()
	world.flush()
	check_eq(preview.targets, result.targets)
	check_eq(preview.removed_voxels, result.removed_voxels)
	check_eq(preview.dust_voxels, result.dust_voxels)
	for kind in ["fragments", "islands"]:
		var counts: Array = result.get(kind).map(func(piece): return piece.get_voxel_count())
		check(counts.size() > 0)
		check_eq(preview[kind].map(func(piece): return piece.voxels), counts)


func test_every_signal_comes_once_and_in_order():
	var pillar := add_body(block(Vector3i(6, 20, 6)), {"destroyed_below": 0.9})
	var caller := add_caller({"radius": 0.6, "frag_settings": frag({"max_fragments": 1})})
	await ticks(2)
	var heard := []
	for signal_name in CALLER_SIGNALS + BODY_SIGNALS + WORLD_SIGNALS:
		listen(
			emitter_of(signal_name, caller, pillar), signal_name, func(): heard.append(signal_name)
		)
	var result := caller.explode_at(Vector3(0.3, 0.1, 0.3))
	check_eq(heard, CALLER_SIGNALS.slice(0, 4) + ["hit", "object_damaged"])
	heard.clear()
	result.completed.connect(func(): heard.append("completed"))
	await ticks(10)
	var landing := ["state_changed", "destroyed", "body_destroyed", "geometry_changed"]
	var pieces := ["piece_spawned", "fragment_batch_created", "fragments_created"]
	check_eq(heard, landing + pieces + CALLER_SIGNALS.slice(6) + ["completed"])


func test_a_miss_and_a_freed_caller_still_complete():
	var caller := add_caller()
	var heard := []
	for signal_name in CALLER_SIGNALS:
		listen(caller, signal_name, func(): heard.append(signal_name))
	await caller.explode().completed
	check_eq(heard, CALLER_SIGNALS.slice(0, 4) + CALLER_SIGNALS.slice(6))
	add_wall()
	var result := caller.explode_at(WALL_CENTER)
	caller.free()
	await result.completed
	check(result.fragments.size() > 0)


func test_any_handler_may_query_hit_again_and_free_the_emitter():
	for signal_name in CALLER_SIGNALS + BODY_SIGNALS + WORLD_SIGNALS:
		var level := add_node(Node3D.new())
		var pillar := add_body(block(Vector3i(6, 40, 6)), {"destroyed_below": 0.9}, level)
		var caller := add_caller({"radius": 0.6}, level)
		var emitter := emitter_of(signal_name, caller, pillar)
		var nested := []
		var handler := func():
			var before := pillar.get_voxel_count()
			check_valid()
			nested.append(caller.explode_at(pillar.cell_to_world(Vector3i(3, 39, 3))))
			check(pillar.get_voxel_count() < before, signal_name)
			(pillar if emitter == world else emitter).queue_free()
		listen(emitter, signal_name, handler, CONNECT_ONE_SHOT)
		await caller.explode_at(Vector3(0.3, 0.1, 0.3)).completed
		await ticks(5)
		check(nested.size() == 1 and nested[0].is_completed(), signal_name)
		check_valid()
		level.free()


func test_any_handler_may_free_all_other_nodes_at_once():
	for signal_name in CALLER_SIGNALS + BODY_SIGNALS + WORLD_SIGNALS:
		var level := add_node(Node3D.new())
		var pillar := add_body(block(Vector3i(6, 40, 6)), {"destroyed_below": 0.9}, level)
		add_wall({}, level).position.z = 0.65
		var caller := add_caller({"radius": 0.6}, level)
		var emitter := emitter_of(signal_name, caller, pillar)
		var handler := func():
			for node in level.get_children():
				if node != emitter:
					node.free()
		listen(emitter, signal_name, handler, CONNECT_ONE_SHOT)
		var result := caller.explode_at(Vector3(0.3, 0.1, 0.3))
		await ticks(5)
		check(result.is_completed(), signal_name)
		check_valid()
		level.free()


func test_hits_that_nest_without_end_stop_at_the_limit():
	add_wall()
	var caller := add_caller({"radius": 0.1})
	caller.destruction_started.connect(func(_request): caller.explode_at(WALL_CENTER))
	expect_error("64 deep")
	await caller.explode().completed
	check_conserved(2700)


func test_a_scripted_body_is_hit_from_its_own_ready():
	var level := Node3D.new()
	var crate: Crate = configured(Crate.new(), {"model": block(Vector3i(4, 30, 4))})
	level.add_child(crate)
	add_child(level)
	check(crate.result.removed_voxels > 0 and crate.calls.enter)
	await crate.result.completed
	check_eq(crate.result.islands.size(), 1)
	check(crate.result.islands[0].get_parent() == level)
	check(crate.result.islands[0].get_script() == null)
	crate.support = DestructibleVoxel.SUPPORT_NONE
	await ticks(20)
	check(crate.position.y < -0.2 and crate.calls.has("forces"))
	check_conserved(480)


func test_a_contact_triggers_once_at_any_speed_over_the_filter():
	for speed in [1.0, 4.0, 60.0, 450.0]:
		var wall := add_wall()
		var start := WALL_CENTER + Vector3.BACK * maxf(0.6, speed / 20)
		var ball := add_ball(RigidBody3D.new(), start, Vector3.FORWARD * speed)
		var none := frag({"pattern": FragSettings.PATTERN_NONE})
		var caller := add_caller({"trigger_on_contact": true, "frag_settings": none}, ball)
		var places := []
		caller.destruction_started.connect(func(request): places.append(request.transform.origin))
		await ticks(40)
		if check_eq(places.size(), int(speed > 2), "at %s m/s" % speed) and places:
			check_near(places[0], Vector3(1.5, 1.5, 0.3), 0.1)
			check_eq(wall.get_voxel(Vector3i(15, 15, 0)), 0)
		ball.free()
		wall.free()


func test_a_body_that_rests_or_slides_does_not_trigger():
	add_floor()
	var ball := add_ball(RigidBody3D.new(), Vector3(0, 0.05, 0), Vector3.RIGHT * 8)
	ball.gravity_scale = 1
	add_caller({"trigger_on_contact": true}, ball)
	await ticks(90)
	check_eq(world.get_stats().hits, 0)


func test_a_contact_with_what_flies_at_a_resting_trigger_sets_it_off():
	var mine := add_ball(RigidBody3D.new(), Vector3.ZERO, Vector3.ZERO)
	var caller := add_caller({"trigger_on_contact": true}, mine)
	var crate = add_block(Vector3i(10, 10, 10), Vector3(-0.5, -0.5, 1), AFLOAT)
	crate.linear_velocity = Vector3.FORWARD * 8
	caller.destruction_started.connect(mine.queue_free.unbind(1))
	await ticks(30)
	check(crate.get_voxel_count() < 1000)


func test_the_tag_example():
	var pillar := add_body(block(PILLAR), {"custom_data": {"tag": "vault"}})
	var top := sever(pillar).islands[0]
	add_wall()
	var reader := add_node(preload("res://examples/tag_reader.gd").new())
	reader.explode_at(WALL_CENTER)
	check_eq(reader.alarms, 0)
	reader.explode_at(top.cell_to_world(Vector3i(2, 19, 2)))
	check_eq(reader.alarms, 1)


func test_the_armor_example():
	var walls := [add_wall(), add_wall({"custom_data": {"armor": 0.5}})]
	var caller := add_node(preload("res://examples/armor.gd").new(), {"position": WALL_CENTER})
	caller.radius = 1.0
	caller.explode_against_armor()
	check_near(2700 - walls[0].get_voxel_count(), PI * 100 * 3, 20)
	check_near(2700 - walls[1].get_voxel_count(), PI * 25 * 3, 20)


func test_the_projectile_example():
	var wall := add_wall()
	var shell := add_ball(Projectile.new(), WALL_CENTER + Vector3.BACK * 20, Vector3.FORWARD * 200)
	await ticks(30)
	check(not is_instance_valid(shell))
	check_eq([wall.get_voxel(Vector3i(15, 15, 0)), world.get_stats().hits], [0, 1])


func test_the_manual_quotes_the_examples_as_they_are():
	var page := ProjectSettings.globalize_path("res://").path_join("../docs/scripting.md")
	for example in ["tag_reader", "armor", "projectile"]:
		var source := FileAccess.get_file_as_string("res://examples/%s.gd" % example)
		check("```gdscript\n%s```" % source in FileAccess.get_file_as_string(page), example)
