extends "res://bench/base.gd"
## Each public method on a job and on ten times that job: ten times the voxels, the bodies,
## or the volume of the hit. The time includes a flush, with stress off.

const City := preload("res://bench/city.gd")
const RUNS := 5
## Under so many milliseconds, a ratio says more about the timer than about the work.
const NOISE := 0.02
## Ten times the job may take this many times as long: large jobs leave the processor's caches.
const MOST_GROWTH := 15.0
## Timed by bench_navigation.gd and bench_sharing.gd, in scenes of their own.
const ELSEWHERE := ["flush", "is_baking", "rebake", "get_active_region", "is_synchronized"]

var timed := []
## The world that is timed, and its bodies.
var destruction: Node
var authored: Array
var model: DestructibleModel
var spare: DestructibleModel
var missed: DestructionResult
var body: DestructibleVoxel
var ground: DestructibleVoxel
var group: VoxelGroup
var caller: DestructionCaller
var point := Vector3(4, 2.8, 4)
var cell := Vector3i(1, 1, 1)
var bytes: PackedByteArray


func model_jobs(times: int) -> Dictionary:
	var size := model.get_size()
	var cells := PackedByteArray()
	cells.resize(size.x * size.y * size.z)
	cells.fill(1)
	var side := int(100 * sqrt(times))
	var image := Image.create(side, side, false, Image.FORMAT_RF)
	image.fill(Color.GRAY)
	var sphere := SphereMesh.new()
	var fine := 0.02 / pow(times, 1 / 3.0)
	var path := "user://bench.vox"
	model.save_vox(path)
	var vox := FileAccess.get_file_as_bytes(path)
	spare = DestructibleModel.from_vox_bytes(vox)
	var all := {
		"create": func(): DestructibleModel.create(size),
		"from_data": func(): DestructibleModel.from_data(size, cells),
		"from_heightmap": func(): DestructibleModel.from_heightmap(image, 32),
		"from_mesh": func(): DestructibleModel.from_mesh(sphere, fine),
		"from_vox_bytes": func(): DestructibleModel.from_vox_bytes(vox),
		"load_vox": func(): DestructibleModel.load_vox(path),
		"get_load_error": func(): DestructibleModel.get_load_error(),
		"preset": func(): DestructibleMaterial.preset("wood"),
		"save_vox": model.save_vox.bind(path),
		"fill_box": spare.fill_box.bind(cell, size - cell * 2, 3),
		"set_color": spare.set_color.bind(1, Color.RED),
		"set_material": spare.set_material.bind(1, DestructibleMaterial.new()),
		"get_color": model.get_color.bind(1),
		"get_material": model.get_material.bind(1),
		"get_size": model.get_size,
		"get_palette_texture": model.get_palette_texture,
	}
	for finish in ["emission", "metallic", "roughness", "transparency"]:
		all["get_" + finish] = Callable(model, "get_" + finish).bind(1)
		all["set_" + finish] = Callable(spare, "set_" + finish).bind(1, 0.5)
	return all


func body_jobs() -> Dictionary:
	var all := {
		"add_child": func(): add_body(model, {"position": Vector3(0, 0, -30)}).queue_free(),
		"apply_damage": body.apply_damage.bind(20),
		"apply_preset": body.apply_preset.bind("wall"),
		"cell_to_world": body.cell_to_world.bind(cell),
		"world_to_cell": body.world_to_cell.bind(point),
		"fracture": body.fracture.bind(frag()),
		"slice": body.slice.bind(Plane(Vector3(1, 0, 1).normalized(), point)),
		"from_collider": func(): DestructibleVoxel.from_collider(body),
		"get_damage": body.get_damage.bind(cell),
		"get_voxel": body.get_voxel.bind(cell),
		"set_voxel": body.set_voxel.bind(cell, 0),
		"highlight_cell": body.highlight_cell.bind(cell),
		"ignite": body.ignite.bind(Vector3(0.85, 1, 0)),
		"add_collision_exception_with": body.add_collision_exception_with.bind(ground),
		"remove_collision_exception_with": body.remove_collision_exception_with.bind(ground),
		"restore": [caller.explode_at.bind(point), body.restore],
		"take_piece": func(): world.take_piece(model).free(),
		"return_to_pool":
		[
			caller.explode_at.bind(point),
			func(): get_tree().get_first_node_in_group("sunder_pieces").return_to_pool()
		],
		"ragdoll": func(): group.ragdoll().map(func(joint): joint.queue_free()),
	}
	for method in ["get_bonds", "get_group_id", "get_health", "get_id", "get_lineage_id"]:
		all[method] = Callable(body, method)
	for method in ["get_state", "get_triangle_count", "get_voxel_count", "is_destroyed"]:
		all[method] = Callable(body, method)
	for method in ["clear_highlight", "refresh_support", "to_model", "wake"]:
		all[method] = Callable(body, method)
	for push in [
		"central_impulse", "impulse", "torque_impulse", "central_force", "force", "torque"
	]:
		all["apply_" + push] = Callable(body, "apply_" + push).bind(Vector3.UP)
	return all


func hit_jobs(times: int) -> Dictionary:
	var reach := pow(times, 1 / 3.0)
	caller.radius = 0.7 * reach
	caller.position = point
	var request := caller.build_request()
	missed = caller.explode_at(Vector3.UP * 1000)
	var soil := Vector3(40, 3.2, 10)
	var along := Vector3(0.8 * times, 0, 0)
	var add_mesh := func():
		var box: BoxMesh = configured(BoxMesh.new(), {"size": Vector3.ONE * 2 * reach})
		add_child(configured(MeshInstance3D.new(), {"mesh": box, "position": Vector3(-20, 0, 0)}))
	var convert := func(): world.make_breakable(get_child(-1), "wall", 0.1)[0].queue_free()
	return {
		"build_request": caller.build_request,
		"clone": request.clone,
		"explode": caller.explode,
		"explode_at": caller.explode_at.bind(point),
		"explode_with": caller.explode_with.bind(request),
		"find_targets": caller.find_targets.bind(request),
		"preview": caller.preview.bind(request),
		"is_completed": missed.is_completed,
		"apply": world.apply.bind(request),
		"blast": world.blast.bind(point, 1.5 * reach, 300),
		"damage_at": world.damage_at.bind(point, reach, 100),
		"crater": world.crater.bind(soil, reach, 0.5 * reach),
		"dig": world.dig.bind(soil, reach, 0.5 * reach),
		"fill": world.fill.bind(soil, reach, 0.5 * reach),
		"dig_trench": world.dig_trench.bind(soil, soil + along, 0.8, 1),
		"dig_tunnel": world.dig_tunnel.bind(soil + Vector3.DOWN, soil + Vector3.DOWN + along, 0.5),
		"make_breakable": [add_mesh, convert],
	}


func world_jobs(times: int) -> Dictionary:
	var batter := func():
		for hit in 3 * times:
			caller.radius = 0.5
			caller.explode_at(Vector3(0, 0.5 + hit, 1 + hit % 3 * 3))
	var save := func():
		batter.call()
		bytes = world.save_state()
		body.restore()
	var film := func():
		world.start_recording()
		batter.call()
	var record := func():
		film.call()
		bytes = world.stop_recording()
	var ends := [Vector3(4, 300, 4), Vector3(4, 0, 4)]
	var all := {
		"of": func(): DestructionWorld.of(self),
		"raycast": world.raycast.bindv(ends),
		"raycast_with":
		world.raycast_with.bind(PhysicsRayQueryParameters3D.create(ends[0], ends[1])),
		"load_state": [save, func(): world.load_state(bytes)],
		"replay": [record, func(): world.replay(bytes)],
		"start_recording": [batter, world.start_recording, world.stop_recording],
		"stop_recording": [film, world.stop_recording],
		"is_replaying": world.is_replaying,
		"stop_replay": world.stop_replay,
	}
	for method in ["clear_pieces", "get_bodies", "get_state_hash", "get_stats", "save_state"]:
		all[method] = [batter, Callable(world, method)]
	all.validate = world.validate
	return all


## A job is what is timed, or a list: what prepares it, what is timed, and what ends it.
func time_job(job: Variant) -> float:
	var steps: Array = job if job is Array else [func(): pass, job]
	var spent := []
	for run in RUNS:
		var before: int = destruction.get_state_hash()
		steps[0].call()
		destruction.flush()
		var start := Time.get_ticks_usec()
		steps[1].call()
		destruction.flush()
		spent.append((Time.get_ticks_usec() - start) / 1000.0)
		steps.slice(2).map(func(step): step.call())
		if destruction.get_state_hash() != before:
			authored.map(func(it): it.restore())
		await ticks(3)
	return percentile(spent, 0.5)


func time_all(times: int) -> Dictionary:
	model = City.building(Vector2i(80, 80), times)
	body = add_body(model)
	var soil := {
		"voxel_material": DestructibleMaterial.preset("soil"), "position": Vector3(30, 0, 0)
	}
	ground = add_body(block(Vector3i(240, 32, 200)), soil)
	ground.support = DestructibleVoxel.SUPPORT_DEEP
	group = VoxelGroup.new()
	add_child(configured(group, {"position": Vector3(0, 0, 40)}))
	for link in 5 * times:
		add_body(block(Vector3i(4, 4, 4)), {"position": Vector3.UP * link * 0.4}, group)
	caller = add_caller()
	await settle()
	destruction = world
	var jobs := model_jobs(times).merged(body_jobs()).merged(hit_jobs(times))
	return await time_each(jobs.merged(world_jobs(times)))


## A wall of 500 x 100 pixels, or ten times as high.
func time_flat(times: int) -> Dictionary:
	var image := Image.create(500, 100 * times, false, Image.FORMAT_RGBA8)
	image.fill(Color.GRAY)
	var sprite := DestructibleSprite.new()
	add_child(configured(sprite, {"texture": ImageTexture.create_from_image(image)}))
	var gun: DestructionCaller2D = configured(
		DestructionCaller2D.new(), {"radius": 20 * sqrt(times)}
	)
	add_child(gun)
	destruction = DestructionWorld2D.of(self)
	destruction.stress_enabled = false
	await ticks(60)
	var save := func():
		gun.explode()
		bytes = destruction.save_state()
		sprite.restore()
	var jobs := {
		"explode": gun.explode,
		"preview": gun.preview.bind(gun.build_request()),
		"blast": destruction.blast.bind(Vector2.ZERO, 2 * gun.radius, 300),
		"damage_at": destruction.damage_at.bind(Vector2.ZERO, gun.radius, 100),
		"raycast": destruction.raycast.bind(Vector2(0, -2000), Vector2.ZERO),
		"save_state": [gun.explode, destruction.save_state],
		"load_state": [save, func(): destruction.load_state(bytes)],
		"restore": [gun.explode, sprite.restore],
		"apply_damage": sprite.apply_damage.bind(20),
		"fracture": sprite.fracture.bind(frag()),
		"slice": sprite.slice.bind(Vector2(0, -2000), Vector2(10, 2000)),
		"is_solid_at": sprite.is_solid_at.bind(Vector2.ZERO),
		"get_warnings": sprite.get_warnings,
	}
	return await time_each(jobs)


func time_each(jobs: Dictionary) -> Dictionary:
	authored = destruction.get_bodies()
	timed += jobs.keys()
	var spent := {}
	for method in jobs:
		spent[method] = await time_job(jobs[method])
	for child in get_children().slice(1):
		child.queue_free()
	await ticks(2)
	return spent


func bench_methods():
	world.stress_enabled = false
	for set_up in [["methods", time_all], ["methods in 2D", time_flat]]:
		var usual: Dictionary = await set_up[1].call(1)
		var large: Dictionary = await set_up[1].call(10)
		for method in usual:
			var figures := [["usual", usual[method], "ms"], ["ten times", large[method], "ms"]]
			figures.append(["growth", maxf(large[method], NOISE) / maxf(usual[method], NOISE), "x"])
			report(set_up[0], method, figures, ["growth", MOST_GROWTH])
	for type in ClassDB.get_class_list():
		var is_ours := ClassDB.class_get_api_type(type) == ClassDB.API_EXTENSION
		if is_ours and not type.begins_with("Sunder"):
			name_untimed(type)


## A method that both dimensions share counts as timed in either.
func name_untimed(type: String) -> void:
	var known := timed + ELSEWHERE
	for property in ClassDB.class_get_property_list(type, true):
		known += ["get_" + property.name, "set_" + property.name]
	for method in ClassDB.class_get_method_list(type, true):
		if not (method.name in known or method.name.begins_with("_")):
			push_error("%s.%s is not timed" % [type, method.name])
