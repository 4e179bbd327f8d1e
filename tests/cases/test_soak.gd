extends "res://fixtures.gd"
## A seeded player calls the API in any order, from signal handlers too. SUNDER_SOAK_STEPS makes
## the run longer.

const PRESETS := ["wall", "brick_wall", "wood", "window", "door", "crate", "fuel_drum", "vase"]
const MATERIALS := ["concrete", "wood", "glass", "rope", "foliage", "water", "bedrock"]
const ROOM := 5.0

var random := RandomNumberGenerator.new()
var caller: DestructionCaller
var parents: Array[Node3D] = []
var handler_depth := 0


func pick(choices: Array) -> Variant:
	return choices[random.randi() % choices.size()]


func point() -> Vector3:
	return Vector3(random.randf(), random.randf() * 0.6, random.randf()) * ROOM


func cell() -> Vector3i:
	return Vector3i(random.randi() % 20, random.randi() % 20, random.randi() % 20)


func add_random_body() -> void:
	var beams := []
	for index in 5:
		beams.append(
			[cell(), Vector3i.ONE * 2 + cell() * pick([Vector3i.UP, Vector3i.RIGHT]), 1 + index]
		)
	var model := model_of(beams + [[Vector3i.ZERO, Vector3i(12, 3, 12)]])
	model.set_material(2, DestructibleMaterial.preset(pick(MATERIALS)))
	var properties := {"position": point().floor(), "support": random.randi() % 6}
	properties.rotation = Vector3(0, pick([0, 0, 0.6]), 0)
	var body := add_body(model, properties, pick(parents))
	for name in ["hit", "state_changed", "fragments_created"]:
		body.connect(name, meddle.unbind(1))
	body.destroyed.connect(meddle)


func meddle() -> void:
	if handler_depth < 2 and random.randf() < 0.05:
		handler_depth += 1
		act()
		handler_depth -= 1


func act() -> void:
	var bodies := world.get_bodies().filter(func(body): return body.is_inside_tree())
	if bodies.filter(func(body): return not body.is_in_group("sunder_pieces")).size() < 8:
		add_random_body()
	elif random.randf() < 0.4:
		act_on_world()
	else:
		act_on(pick(bodies))


func act_on_world() -> void:
	match random.randi() % 12:
		0:
			world.blast(point(), 2.0, 150)
		1:
			world.damage_at(point(), 1.0, 90)
		2:
			world.flush()
		3:
			world.dig(point(), 0.6, 0.4)
		4:
			caller.preview(caller.build_request())
		5:
			pick(parents).position.x += 0.3 * random.randfn()
		6:
			world.set(pick(["show_stress", "merge_rubble", "stress_enabled"]), random.randf() < 0.7)
		7:
			if random.randf() < 0.1:
				pick([world.clear_pieces, parents[1].ragdoll]).call()
		_:
			caller.radius = random.randf_range(0.1, 0.9)
			caller.explode_at(point())


func act_on(body: DestructibleVoxel) -> void:
	var is_piece := body.is_in_group("sunder_pieces")
	match random.randi() % 12:
		0:
			body.queue_free()
		1:
			pick([body.wake, body.refresh_support, body.get_bonds, body.to_model]).call()
		2:
			(body.return_to_pool if is_piece else body.restore).call()
		3:
			body.reparent(pick(parents))
		4:
			body.set_voxel(cell(), random.randi() % 3)
		5:
			body.apply_damage(100)
		6:
			body.ignite(body.cell_to_world(cell()))
		7:
			body.apply_preset(pick(PRESETS))
		8:
			body.set(pick(["collider_mode", "support"]), random.randi() % 5)
		9:
			body.global_position += point() * 0.1
		_:
			caller.explode_at(body.cell_to_world(cell()))


func test_a_random_player_breaks_no_rule():
	var steps := maxi(int(OS.get_environment("SUNDER_SOAK_STEPS")), 600)
	random.seed = steps
	add_floor()
	world.max_awake_pieces = 60
	parents.assign([Node3D.new(), VoxelGroup.new(), Node3D.new()])
	parents.map(add_child)
	caller = add_caller({"impulse": 200.0})
	caller.fragments_completed.connect(meddle.unbind(1))
	world.piece_spawned.connect(meddle.unbind(1))
	world.piece_retired.connect(meddle.unbind(1))
	for step in steps:
		act()
		if not check_eq(world.validate(), "", "step %d" % step):
			break
		await ticks(random.randi() % 3)
	handler_depth = 2
	check(world.get_stats().dust_voxels > 1000)
