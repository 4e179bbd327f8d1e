extends "res://game_fixtures.gd"

const PANE := Vector3i(32, 20, 2)
const PANE_CENTER := Vector3(1.6, 1.0, 0.1)
const FACES := [
	Vector3i.LEFT, Vector3i.RIGHT, Vector3i.UP, Vector3i.DOWN, Vector3i.FORWARD, Vector3i.BACK
]


## The cells of each fragment of a whole pane.
func break_pane(properties: Dictionary, size := PANE) -> Array:
	var body := add_body(block(size), AFLOAT)
	var usual := {"seed": 7, "impact_point": PANE_CENTER, "min_size": 0.1, "max_size": 10.0}
	var result := body.fracture(frag(properties.merged(usual)))
	world.flush()
	var fragments := result.fragments.map(cells_of.bind(size))
	world.clear_pieces()
	body.free()
	return fragments


func bounds_of(cells: Array) -> AABB:
	var around := func(all: AABB, cell): return all.merge(AABB(cell, Vector3.ONE))
	return cells.reduce(around, AABB(cells[0], Vector3.ONE))


func median(values: Array) -> float:
	values.sort()
	return values[values.size() / 2]


func distance_from_impact(cell: Vector3i) -> float:
	return (Vector3(cell) + Vector3.ONE / 2).distance_to(PANE_CENTER * 10)


func is_one_part(cells: Array) -> bool:
	var unseen := {}
	for cell in cells.slice(1):
		unseen[cell] = true
	var front := [cells[0]]
	while front:
		var cell: Vector3i = front.pop_back()
		for face in FACES:
			if unseen.erase(cell + face):
				front.append(cell + face)
	return unseen.is_empty()


## The mass, the momentum, and the angular momentum about the origin.
func totals(bodies: Array) -> Array:
	var sums := [0.0, Vector3.ZERO, Vector3.ZERO]
	for body: DestructibleVoxel in bodies:
		var axes := body.global_basis
		var momentum := body.linear_velocity * body.mass
		sums[0] += body.mass
		sums[1] += momentum
		sums[2] += axes * (body.inertia * (body.angular_velocity * axes))
		sums[2] += center_of(body).cross(momentum)
	return sums


func test_every_pattern_gives_connected_fragments_and_loses_nothing():
	var seen := []
	for pattern in range(FragSettings.PATTERN_CHUNKS, FragSettings.PATTERN_POINTS):
		var fragments := break_pane({"pattern": pattern})
		var what := "pattern %d" % pattern
		check(fragments.size() >= 8 and fragments.size() <= 20, "%s: %d" % [what, len(fragments)])
		check(fragments.all(is_one_part), what)
		check_eq(fragments.reduce(func(sum, cells): return sum + len(cells), 0), 1280, what)
		check(fragments not in seen, what + " is its own")
		seen.append(fragments)


func test_every_pattern_breaks_a_cut_within_the_sizes():
	var sizes := {"min_size": 0.15, "max_size": 0.8, "max_fragments": 16, "seed": 3}
	for pattern in range(FragSettings.PATTERN_CHUNKS, FragSettings.PATTERN_POINTS):
		var wall := add_wall()
		var settings := frag(sizes.merged({"pattern": pattern}))
		var result := cut(WALL_CENTER, 1.0, {"frag_settings": settings})
		var what := "pattern %d" % pattern
		check(result.fragments.size() >= 4 and result.fragments.size() <= 16, what)
		check_eq(voxels_in(result.fragments) + result.dust_voxels, result.removed_voxels, what)
		for cells in result.fragments.map(cells_of.bind(WALL)):
			check(is_one_part(cells) and cells.size() >= 4, what)
			check(bounds_of(cells).get_longest_axis_size() <= 8, what)
		world.clear_pieces()
		wall.free()


func test_impact_focus_crowds_chunks_at_the_impact():
	var near := []
	for focus in [0.0, 1.0]:
		var settings := {"pattern": FragSettings.PATTERN_CHUNKS, "impact_focus": focus}
		var is_near := func(cells): return distance_from_impact(bounds_of(cells).get_center()) < 7
		near.append(break_pane(settings.merged({"max_fragments": 40})).filter(is_near).size())
	check(near[1] >= near[0] * 1.5, str(near))


func test_shards_all_point_at_the_impact_and_radial_has_rings():
	var nearest := func(cells): return cells.map(distance_from_impact).min()
	check(median(break_pane({"pattern": FragSettings.PATTERN_SHARDS}).map(nearest)) < 3)
	var rings := break_pane({"pattern": FragSettings.PATTERN_RADIAL}).map(nearest)
	check(rings.filter(func(gap): return gap < 3).size() >= 6, "wedges")
	check(rings.filter(func(gap): return gap > 5).size() >= 6, "an outer ring")


func test_slabs_are_flat_and_splinters_follow_the_long_axis():
	var ratio := func(cells): return bounds_of(cells).size.x / bounds_of(cells).size.y
	check(median(break_pane({"pattern": FragSettings.PATTERN_SLABS}).map(ratio)) >= 5)
	var splinters := {"pattern": FragSettings.PATTERN_SPLINTERS}
	check(median(break_pane(splinters).map(ratio)) >= 3)
	check(median(break_pane(splinters, Vector3i(20, 32, 2)).map(ratio)) <= 1 / 3.0)


func test_bricks_are_staggered_boxes_and_clusters_are_rough():
	var joints := {}
	for cells in break_pane({"pattern": FragSettings.PATTERN_BRICKS}):
		var brick := bounds_of(cells)
		check_eq(brick.get_volume(), cells.size())
		if brick.position.x > 0:
			joints.get_or_add(brick.position.y, []).append(brick.position.x)
	joints.sort()
	var courses := joints.values()
	check(courses.size() >= 3 and not courses[0].any(courses[1].has), str(joints))
	var outline := func(cells):
		var open := func(cell): return FACES.filter(func(face): return cell + face not in cells)
		return (
			cells.reduce(func(sum, cell): return sum + open.call(cell).size(), 0) / 1.0 / len(cells)
		)
	var chunks := median(break_pane({"pattern": FragSettings.PATTERN_CHUNKS}).map(outline))
	check(median(break_pane({"pattern": FragSettings.PATTERN_CLUSTERS}).map(outline)) > chunks)


func test_points_are_the_middles_of_the_fragments():
	var points := PackedVector3Array([Vector3(0.5, 1, 0.1), Vector3(1.5, 1, 0.1)])
	var fragments := break_pane({"pattern": FragSettings.PATTERN_POINTS, "points": points})
	check_eq(fragments.map(func(cells): return bounds_of(cells).size.x), [22.0, 10.0])


func test_more_points_than_the_default_most_fragments_all_count():
	var points := PackedVector3Array()
	for index in 32:
		points.append(Vector3(index % 8 * 0.4 + 0.2, index / 8 * 0.5 + 0.25, 0.1))
	var settings := {"pattern": FragSettings.PATTERN_POINTS, "points": points}
	check_eq(break_pane(settings).size(), 20, "max_fragments holds")
	check_eq(break_pane(settings.merged({"max_fragments": 32})).size(), 32)


func test_the_seed_and_the_count_decide_a_fracture():
	var chunks := {"pattern": FragSettings.PATTERN_CHUNKS}
	var first := break_pane(chunks)
	check(first == break_pane(chunks))
	check(first != break_pane(chunks.merged({"seed": 8})))
	for count in [2, 5, 12, 30]:
		check_eq(break_pane(chunks.merged({"max_fragments": count})).size(), count)


func test_speeds_spin_dust_and_chips_follow_the_settings():
	add_body(block(Vector3i(90, 30, 3)), FIXED)
	var settings := frag({"min_speed": 3.0, "max_speed": 4.0, "spin": 2.0, "chip_amount": 0.0})
	var result := cut(WALL_CENTER, 1.0, {"frag_settings": settings})
	check(result.fragments.size() > 5)
	for piece in result.fragments:
		check_near(piece.linear_velocity.length(), 3.5, 0.501)
		check_near(piece.angular_velocity.length(), 1.01, 1.0)
	check_eq(world.get_stats().chips, 0)
	configured(settings, {"dust_share": 0.6, "chip_amount": 1.0, "spin": 0.0})
	result = cut(WALL_CENTER + Vector3.RIGHT * 4, 1.0, {"frag_settings": settings})
	check_near(result.dust_voxels / float(result.removed_voxels), 0.65, 0.2)
	check(result.fragments.all(func(piece): return piece.angular_velocity.is_zero_approx()))
	check(world.get_stats().chips > 100)


func test_the_callers_settings_win_and_a_resource_is_reusable():
	var path := "user://three.tres"
	ResourceSaver.save(frag({"max_fragments": 3}), path)
	add_body(block(Vector3i(90, 30, 3)), FIXED.merged({"frag_settings": load(path)}))
	check_eq(cut(WALL_CENTER, 1.0, {"frag_settings": null}).fragments.size(), 3)
	var five := {"frag_settings": frag({"max_fragments": 5})}
	check_eq(cut(WALL_CENTER + Vector3.RIGHT * 5, 1.0, five).fragments.size(), 5)


func test_fracture_and_slice_conserve_mass_momentum_and_spin():
	var model := model_of(
		[[Vector3i.ZERO, Vector3i(16, 5, 6)], [Vector3i.ZERO, Vector3i(5, 14, 6)]]
	)
	for is_sliced in [false, true]:
		var body := add_body(model, AFLOAT.merged({"rotation": Vector3(0.3, 0.5, 0.2)}))
		body.linear_velocity = Vector3(2, 1, 0)
		body.angular_velocity = Vector3(1, -2, 0.5)
		await ticks(5)
		var before := totals([body])
		var plane := Plane(Vector3(1, 0.2, 0).normalized(), center_of(body))
		var result := body.slice(plane) if is_sliced else body.fracture(null)
		world.flush()
		var parts := result.positive + result.negative if is_sliced else result.fragments
		var after := totals(parts)
		check(parts.size() >= 2)
		check_eq(voxels_in(parts), model.get_voxel_count())
		check_near(after[0], before[0], 0.01)
		check_near(after[1], before[1], before[1].length() * 0.001)
		check_near(after[2], before[2], before[2].length() * 0.005)
		world.clear_pieces()
		body.free()


func test_a_slice_names_its_sides_and_the_top_is_not_thrown():
	add_floor()
	var pillar := add_body(block(PILLAR))
	var plane := Plane(Vector3(1.5, 1, 0).normalized(), Vector3(0.2, 1, 0.2))
	var result := pillar.slice(plane)
	check_eq(result.negative, [pillar])
	var top := result.positive[0]
	for body in [pillar, top]:
		for cell in cells_of(body, PILLAR):
			check_eq(plane.is_point_over(body.cell_to_world(cell)), body == top)
	check_eq(states_of([pillar, top]), [ANCHORED, DISCONNECTED])
	await result.completed
	check_eq(result.islands, [top])
	await ticks(5)
	check(top.linear_velocity.length() < 1 and not top.freeze, str(top.linear_velocity))
	check_conserved(320)


func test_what_cannot_break_is_refused_with_the_reason():
	var steel: DestructibleMaterial = configured(DestructibleMaterial.new(), {"unbreakable": true})
	var bodies := {
		"`breakable` is off": add_block(PILLAR, Vector3.ZERO, {"breakable": false}),
		"unbreakable material": add_block(PILLAR, Vector3.LEFT, {"voxel_material": steel}),
		"a single voxel": add_block(Vector3i.ONE, Vector3.RIGHT),
		"no voxels": add_body(DestructibleModel.create(PILLAR)),
		"not in a running scene": configured(DestructibleVoxel.new(), {"model": block(PILLAR)}),
	}
	for reason in bodies:
		for result in [bodies[reason].fracture(null), bodies[reason].slice(Plane(Vector3.UP, 1))]:
			expect_error(reason)
			check(reason in result.error and result.is_completed(), result.error)
	bodies["not in a running scene"].free()
	var pillar = add_block(PILLAR, Vector3.BACK)
	expect_error("does not pass through")
	pillar.slice(Plane(Vector3.UP, 9))
	expect_error("must have a finite distance")
	await pillar.slice(Plane(Vector3.UP, NAN)).completed
	check_eq(world.get_stats().voxels, 3 * 320 + 1)
