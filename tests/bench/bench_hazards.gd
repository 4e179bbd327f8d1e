extends "res://bench/base.gd"
## Stress, craters and fire, with default settings.


## A million voxels: six storeys on 25 columns, with a wing on two more.
func building() -> DestructibleModel:
	var boxes := []
	for storey in 6:
		boxes.append([Vector3i(0, storey * 30 + 26, 0), Vector3i(240, 4, 170)])
		for column in 25:
			var corner := Vector3i(column % 5 * 40, storey * 30, column / 5 * 41)
			boxes.append([corner, Vector3i(6, 26, 6)])
	for z in [0, 164]:
		boxes.append([Vector3i(234, 0, z), Vector3i(6, 180, 6)])
	return model_of(boxes)


## Frames follow the clock here, since the solver runs beside them.
func bench_stress():
	add_floor()
	var delays := []
	var collapses := []
	for run in 5:
		var body := add_body(building())
		await ticks(30)
		var caller := add_caller(
			{"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(1, 0.6, 20)}
		)
		caller.explode_at(Vector3(23.7, 1, 8))
		var start := Time.get_ticks_usec()
		var after_hit := body.get_voxel_count()
		var spent := []
		while body.get_voxel_count() == after_hit and spent.size() < 300:
			spent += await time_frames(1, func(_frame): OS.delay_usec(16000))
		delays.append((Time.get_ticks_usec() - start) / 1000.0)
		spent += await time_frames(240, func(_frame): OS.delay_usec(8000))
		collapses.append([spent.max(), percentile(spent, 0.99), world.get_stats().pieces])
		world.clear_pieces()
		body.free()
	collapses.sort()
	var bench := "stress in a million voxels"
	report(bench, "first failure", [["time", percentile(delays, 0.5), "ms"]], ["time", 250])
	var middle: Array = collapses[2]
	var figures := [["worst frame", middle[0], "ms"], ["p99", middle[1], "ms"]]
	figures += [["pieces", middle[2], ""], ["worst of all five", collapses[4][0], "ms"]]
	report(bench, "main thread in the median collapse", figures, ["worst frame", 2])


func bench_crater():
	var medians := []
	for side in [128, 1024]:
		var image := Image.create(side, side, false, Image.FORMAT_RF)
		image.fill(Color.WHITE)
		var model := DestructibleModel.from_heightmap(image, 64)
		var ground := add_body(model, {"support": DestructibleVoxel.SUPPORT_DEEP})
		var spent := []
		for crater in 36:
			if crater % 4 == 0:
				ground.restore()
				await ticks(10)
			var start := Time.get_ticks_usec()
			world.crater(Vector3(3.2 + crater % 2 * 6.4, 6.4, 3.2 + crater / 2 % 2 * 6.4), 2, 1)
			world.flush()
			spent.append((Time.get_ticks_usec() - start) / 1000.0)
			world.clear_pieces()
			await ticks(3)
		medians.append(percentile(spent, 0.5))
		ground.free()
	var figures := [["128 x 64 x 128", medians[0], "ms"], ["1024 x 64 x 1024", medians[1], "ms"]]
	figures.append(["ratio", medians[1] / medians[0], "x"])
	report("crater and flush", "2 m", figures, ["ratio", 1.5])


func bench_fire():
	var wood := {"voxel_material": DestructibleMaterial.preset("wood")}
	var deck := add_body(block(Vector3i(200, 2, 200)), wood.merged(FIXED))
	for spot in 9:
		deck.ignite(Vector3(4 + spot % 3 * 6, 0.2, 4 + spot / 3 * 6))
	while world.get_stats().burning_voxels < 10000:
		await ticks(1)
	var spent := await time_frames(300)
	var figures := [["mean", mean(spent), "ms"]]
	figures += [["p99", percentile(spent, 0.99), "ms"]]
	figures += [["burning at the end", world.get_stats().burning_voxels, ""]]
	report("fire", "from 10,000 burning voxels, with flames", figures, ["mean", 0.3])
