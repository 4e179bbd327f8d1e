extends "res://bench/base.gd"
## Worlds of one and of a hundred million voxels.

const SAVED := "user://hundred_million.res"
const HEIGHT := 48


## Hills in bands of color, about 40 cells deep. Its corner is the same at every size.
func terrain(side: int) -> DestructibleModel:
	var tile := Image.create(160, 160, false, Image.FORMAT_RF)
	for z in 160:
		for x in 160:
			var height := 0.83 + 0.16 * sin(x * TAU / 160) * cos(z * TAU / 80)
			tile.set_pixel(x, z, Color(height, 0, 0))
	var image := Image.create(side, side, false, Image.FORMAT_RF)
	for z in range(0, side, 160):
		for x in range(0, side, 160):
			image.blit_rect(tile, Rect2i(0, 0, 160, 160), Vector2i(x, z))
	return DestructibleModel.from_heightmap(image, HEIGHT)


func bench_world_sizes():
	world.stress_enabled = false
	var caller := add_caller()
	var medians := []
	for side in [160, 1600]:
		var body := add_body(terrain(side))
		await settle()
		random.seed = 1
		var spent := []
		for hit in 150:
			var above := Vector3(random.randf_range(1, 15), 6, random.randf_range(1, 15))
			spent.append(
				await time_hit(caller, body.raycast(above, above - Vector3.UP * 6).position)
			)
		medians.append([str(body.get_voxel_count()), percentile(spent, 0.5), "ms"])
		body.free()
	var ratio := [["ratio", medians[1][1] / medians[0][1], "x"]]
	report("world size", "a hit of 0.5 m", medians + ratio, ["ratio", 1.5])


## A square ring in the air, held at one corner. A cut at the far corner leaves it connected,
## which only the whole way round can show.
func ring(side: int, with_block: int) -> DestructibleModel:
	var boxes := [[Vector3i.ZERO, Vector3i(11, 50, 11)]]
	for far in [0, side - 11]:
		boxes.append([Vector3i(0, 50, far), Vector3i(side, 11, 11)])
		boxes.append([Vector3i(far, 50, 0), Vector3i(11, 11, side)])
	if with_block:
		boxes.append([Vector3i(11, 0, 11), Vector3i(with_block, 40, with_block)])
	return model_of(boxes)


func bench_ring():
	world.stress_enabled = false
	var caller := add_caller({"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.3, 2, 2)})
	var times := []
	for shape in [[2000, 0], [2000, 1580], [16000, 0]]:
		var body := add_body(ring(shape[0], shape[1]))
		var place := body.cell_to_world(Vector3i(shape[0] - 100, 55, shape[0] - 5))
		var worst := []
		for run in 7:
			await settle()
			var frames := await play(6, func(frame): return frame > 0 or caller.explode_at(place))
			worst.append(frames.addon.max())
			body.restore()
		times.append(percentile(worst, 0.5))
		var case := "%d m long, in %d voxels" % [shape[0] * 0.4, body.get_voxel_count()]
		# The last is as long as a model can be, and shows how the time grows.
		var most := ["worst frame", 2] if times.size() < 3 else []
		report("cutting a ring", case, [["worst frame", times[-1], "ms"]], most)
		body.free()
	var ratio := [["ratio", times[1] / times[0], "x"]]
	report("cutting a ring", "the larger world against the smaller", ratio, ["ratio", 1.5])


## From the call of load() until the frame after a first hit has landed.
func bench_loading():
	ResourceSaver.save(terrain(1600), SAVED)
	add_box(StaticBody3D.new(), Vector3(400, 1, 400), Vector3(80, -0.5, 80))
	var start := Time.get_ticks_usec()
	var body := add_body(load(SAVED))
	await ticks(2)
	var ground: Vector3 = physics_ray(Vector3(80, 9, 80), Vector3(80, 0, 80)).position
	await add_caller().explode_at(ground).completed
	await ticks(1)
	var figures := [["playable after", (Time.get_ticks_usec() - start) / 1e6, "s"]]
	report("loading", "%d voxels" % body.get_voxel_count(), figures, ["playable after", 2])
	DirAccess.remove_absolute(SAVED)
