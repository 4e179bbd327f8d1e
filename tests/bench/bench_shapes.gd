extends "res://bench/base.gd"
## The worst shapes, each at two sizes. Times are for each voxel, so they should not grow.


func cube(side: int, index_at: Callable) -> DestructibleModel:
	var cells := PackedByteArray()
	for z in side:
		for y in side:
			for x in side:
				cells.append(index_at.call(x, y, z))
	return DestructibleModel.from_data(Vector3i.ONE * side, cells)


func checkerboard(side: int) -> DestructibleModel:
	return cube(side, func(x, y, z): return (x + y + z + 1) % 2)


func noise(side: int) -> DestructibleModel:
	return cube(side, func(_x, _y, _z): return random.randi_range(1, 255) * (random.randi() % 2))


func lattice(side: int) -> DestructibleModel:
	return cube(
		side, func(x, y, z): return int(mini(x % 4, 1) + mini(y % 4, 1) + mini(z % 4, 1) < 2)
	)


func rod(length: int) -> DestructibleModel:
	return block(Vector3i(1, length, 1))


func bench_worst_shapes():
	world.stress_enabled = false
	var caller := add_caller()
	for shape in [[checkerboard, 30, 65], [noise, 30, 65], [lattice, 45, 97], [rod, 200, 2000]]:
		var times := []
		for size in shape.slice(1):
			var model: DestructibleModel = shape[0].call(size)
			var start := Time.get_ticks_usec()
			var body := add_body(model)
			world.flush()
			var entering := (Time.get_ticks_usec() - start) / 1000.0
			await ticks(3)
			var spent := []
			for hit in 5:
				var cell := model.get_size() * Vector3i(0, 5 - hit, 3) / 6
				spent.append(await time_hit(caller, body.cell_to_world(cell)))
			times.append([entering, percentile(spent, 0.5), model.get_voxel_count()])
			body.free()
		var figures := [["voxels", times[1][2], ""], ["entering", times[1][0], "ms"]]
		figures += [["hit", times[1][1], "ms"], ["hit on a tenth", times[0][1], "ms"]]
		var growth: float = times[1][0] / times[0][0] * times[0][2] / times[1][2]
		figures += [["entering grows", growth, "x"]]
		report("worst shapes", shape[0].get_method(), figures, ["entering grows", 2])
