extends "res://bench/base.gd"
## explode_at and flush with default fragments and chips, on seeded points of the surface.
## Stress is off, as flush would wait for its solver.

const HITS := 400
## A small model is made whole again this often, so that there is something left to hit.
const HITS_ON_ONE_BODY := 20
const MODELS := ["monu3", "monu7", "monu9", "monu10", "teapot", "dragon", "menger", "nature"]


func time_hits(model: DestructibleModel, within: Vector3, radius: float, count: int) -> Array:
	world.stress_enabled = false
	random.seed = 1
	var caller := add_caller({"radius": radius})
	var body := add_body(model)
	var spent := []
	for hit in count:
		if hit % HITS_ON_ONE_BODY == 0:
			body.restore()
			await ticks(10)
		spent.append(await time_hit(caller, surface_point(body, within)))
	body.free()
	return spent


## Thirty copies side by side on one thin slab.
func thirty_of(model: DestructibleModel) -> DestructibleModel:
	var size := model.get_size()
	var rows := []
	for z in size.z:
		for y in size.y:
			var row := PackedByteArray(
				range(size.x).map(func(x): return model.get_voxel(Vector3i(x, y, z)))
			)
			rows.append(row + row + row + row + row + row)
	var cells := PackedByteArray()
	for copy in 5:
		for row in rows:
			cells.append_array(row)
	return DestructibleModel.from_data(size * Vector3i(6, 1, 5), cells)


func bench_hit_monu3():
	var model := public_model("monu3")
	if model == null:
		return
	var size := Vector3(model.get_size())
	var spent := await time_hits(model, size, 0.5, HITS)
	var median := percentile(spent, 0.5)
	report("hit", "monu3, 0.5 m, median", [["time", median, "ms"]], ["time", 0.5])
	report("hit", "monu3, 0.5 m, p99", [["time", percentile(spent, 0.99), "ms"]], ["time", 1.5])
	var large := percentile(await time_hits(thirty_of(model), size, 0.5, HITS), 0.5)
	var figures := [["time", large, "ms"], ["against one", large / median, "x"]]
	report("hit", "30 times the voxels, median", figures, ["against one", 1.5])


func bench_hits_on_models():
	var all := {0.5: [], 1.5: []}
	for model_name in MODELS:
		var model := public_model(model_name)
		for radius in [0.5, 1.5] if model else []:
			var spent := await time_hits(model, model.get_size(), radius, 100)
			all[radius] += spent
			report("hits on models", "%s, %s m" % [model_name, radius], spread_of(spent))
	for target in [[0.5, "median", 0.3], [0.5, "p99", 1], [1.5, "median", 1], [1.5, "p99", 3]]:
		if all[target[0]]:
			var case := "all, %s m, %s" % target.slice(0, 2)
			report("hits on models", case, spread_of(all[target[0]]), target.slice(1))


func spread_of(spent: Array) -> Array:
	return [["median", percentile(spent, 0.5), "ms"], ["p99", percentile(spent, 0.99), "ms"]]
