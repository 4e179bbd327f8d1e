extends "res://fixtures.gd"

const SLOT := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(0.8, 0.2, 0.8)}
const PRESETS := {
	"concrete": [2400, 160, 0.3, 4.5, FragSettings.PATTERN_CHUNKS, false],
	"brick": [1900, 120, 0.25, 3, FragSettings.PATTERN_BRICKS, false],
	"stone": [2600, 200, 0.35, 5, FragSettings.PATTERN_CHUNKS, false],
	"wood": [600, 70, 0.2, 2, FragSettings.PATTERN_SPLINTERS, true],
	"glass": [2500, 10, 0, 0.6, FragSettings.PATTERN_SHARDS, false],
	"metal": [7800, 500, 0.6, 9, FragSettings.PATTERN_CHUNKS, false],
	"plaster": [1200, 40, 0.15, 1.2, FragSettings.PATTERN_CHUNKS, false],
	"sandbag": [1600, 250, 0.5, 2.5, FragSettings.PATTERN_BRICKS, false],
}


func made_of(boxes: Array, materials: Dictionary, properties := {}) -> DestructibleVoxel:
	var model := model_of(boxes)
	for index in materials:
		var material = materials[index]
		model.set_material(
			index, DestructibleMaterial.preset(material) if material is String else material
		)
	return add_body(model, properties)


func span() -> Array:
	var pole := Vector3i(2, 20, 2)
	var cable := Vector3i(14, 1, 1)
	var poles := [[Vector3i.ZERO, pole], [Vector3i(30, 0, 0), pole]]
	return poles + [[Vector3i(2, 18, 0), cable, 2], [Vector3i(16, 17, 0), cable, 2]]


func test_the_presets_have_their_values():
	for name in PRESETS:
		var it := DestructibleMaterial.preset(name)
		var expected: Array = PRESETS[name]
		check_eq([it.pattern, it.burns], expected.slice(4), name)
		for index in 4:
			var value: float = [it.density, it.toughness, it.crack_share, it.strength][index]
			check_near(value, expected[index], 1e-5, name)
	expect_error('no preset "cheese"')
	check_eq(DestructibleMaterial.preset("cheese"), null)


func test_the_addon_has_each_preset_as_a_resource():
	for name in PRESETS.keys() + ["bedrock", "soil", "rope", "foliage", "water"]:
		var stored := load("res://addons/sunder/materials/%s.tres" % name)
		var built_in := DestructibleMaterial.preset(name)
		for property in ClassDB.class_get_property_list("DestructibleMaterial", true):
			check_eq(
				stored.get(property.name), built_in.get(property.name), name + " " + property.name
			)


func test_an_override_wins_then_the_model_then_the_body():
	var boxes := [1, 2, 3].map(func(x): return [Vector3i(x - 1, 0, 0), Vector3i(1, 10, 10), x])
	var body := made_of(
		boxes, {1: "metal", 2: "metal"}, {"support": DestructibleVoxel.SUPPORT_NONE}
	)
	check_near(body.mass, 780 + 780 + 240, 0.01)
	body.material_overrides = {1: DestructibleMaterial.preset("wood")}
	body.voxel_material = DestructibleMaterial.preset("brick")
	world.flush()
	check_near(body.mass, 60 + 780 + 190, 0.01)
	check_near(body.center_of_mass.x, (60 * 0.05 + 780 * 0.15 + 190 * 0.25) / 1030, 1e-4)
	check_eq(
		body.raycast(Vector3(-1, 0.5, 0.5), Vector3(1, 0.5, 0.5)).material.resource_name, "wood"
	)
	var removed := cut(Vector3.ZERO, 5).removed_by_material
	check_eq(removed[body.voxel_material], 100)
	check_eq(removed.size(), 3)


func test_anchored_voxels_never_fall_and_hold_what_touches_them():
	add_floor()
	var boxes := [[Vector3i.ZERO, Vector3i(2, 20, 2)], [Vector3i(0, 20, 0), Vector3i(2, 2, 2), 2]]
	var body := made_of(boxes, {2: "bedrock"})
	check_eq(cut(Vector3(0.1, 0.5, 0.1), 0, SLOT).islands, [])
	cut(Vector3(0.1, 2.1, 0.1), 0.5)
	check_eq(body.get_voxel(Vector3i(0, 21, 0)), 2, "it is unbreakable too")


func test_cutting_a_cable_drops_the_span():
	var body := made_of(span(), {2: "rope"})
	await ticks(10)
	world.flush()
	check_eq(world.get_bodies(), [body])
	check_eq(cut(Vector3(1, 1.85, 0.05), 0.1).islands.size(), 2)
	check_eq(body.get_voxel_count(), 160, "the poles alone")


func test_felling_a_pole_drops_the_span_and_the_cable_holds_nothing():
	var body := made_of(span(), {2: "rope"})
	cut(Vector3(0.1, 0.5, 0.1), 0, SLOT)
	check_eq([Vector3i(0, 18, 0), Vector3i(25, 17, 0)].map(body.get_voxel), [0, 0])
	check_eq(body.get_voxel(Vector3i(30, 19, 0)), 1)


func test_a_cable_of_its_own_hangs_between_two_bodies():
	add_floor()
	var pole := block(Vector3i(2, 20, 2))
	add_body(pole)
	add_body(pole, {"position": Vector3(3, 0, 0)})
	var rope := {"voxel_material": DestructibleMaterial.preset("rope")}
	var cable := add_body(
		block(Vector3i(28, 1, 1)), rope.merged({"position": Vector3(0.2, 1.8, 0)})
	)
	await ticks(3)
	check_eq(cable.get_state(), DestructibleVoxel.STATE_CONNECTED)
	cut(Vector3(3.1, 0.5, 0.1), 0, SLOT)
	check_eq(cable.get_state(), DestructibleVoxel.STATE_DISCONNECTED)


func test_fragile_voxels_burst_into_chips():
	var tree := [
		[Vector3i(3, 0, 3), Vector3i(2, 20, 2)], [Vector3i(0, 20, 0), Vector3i(8, 6, 8), 2]
	]
	var body := made_of(tree, {2: "foliage"})
	var blasted := world.blast(Vector3(0.4, 2.9, 0.4), 0.45, 0.1)
	check(
		blasted.dust_voxels > 0 and blasted.dust_voxels == blasted.removed_voxels, "a faint blast"
	)
	var result := cut(Vector3(0.4, 0.5, 0.4), 0, SLOT)
	check_eq(voxels_in(result.islands), 14 * 4, "the trunk alone")
	check_eq(body.get_voxel_count(), 4 * 4)
	check(world.get_stats().chips > 300)


func test_decor_has_no_collision_and_stays_unless_it_rides():
	var grass := configured(DestructibleMaterial.preset("water"), {"falls_with_voxel_below": true})
	var top := Vector3i(1, 2, 2)
	var boxes := [[Vector3i.ZERO, Vector3i(2, 20, 2)], [Vector3i(0, 20, 0), top, 2]]
	var body := made_of(boxes + [[Vector3i(1, 20, 0), top, 3]], {2: "water", 3: grass})
	await ticks(1)
	check_near(physics_ray(Vector3(0.05, 5, 0.05), Vector3(0.05, 0, 0.05)).position.y, 2.0, 0.001)
	var island := cut(Vector3(0.1, 0.5, 0.1), 0, SLOT).islands[0]
	check_eq([body.get_voxel(Vector3i(0, 21, 0)), island.get_voxel(Vector3i(1, 21, 0))], [2, 3])
	check_near(island.mass, 14 * 4 * CONCRETE_VOXEL_MASS, 0.01)
