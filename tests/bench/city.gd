extends RefCounted
## A city of 36 buildings and 9 million voxels, with default settings.

enum { SLAB = 1, BRICK, GLASS, TIMBER }

const SIDE := 6
## Meters from one building to the next.
const LOT := 18.0
const STOREY := 30

var bodies: Array[DestructibleVoxel] = []


func _init(parent: Node) -> void:
	var models := [
		building(Vector2i(120, 100), 3),
		building(Vector2i(90, 140), 2),
		building(Vector2i(100, 100), 6),
		building(Vector2i(140, 120), 4),
		building(Vector2i(80, 80), 2),
	]
	for lot in SIDE * SIDE:
		var body := DestructibleVoxel.new()
		body.model = models[lot * 3 % models.size()]
		@warning_ignore("integer_division")
		body.position = Vector3(lot % SIDE, 0, lot / SIDE) * LOT
		parent.add_child(body)
		bodies.append(body)


## Concrete floors on brick walls, with a glazed window in a timber frame every 2 m.
static func building(plan: Vector2i, storeys: int) -> DestructibleModel:
	var model := DestructibleModel.create(Vector3i(plan.x, storeys * STOREY, plan.y))
	var names := {SLAB: "concrete", BRICK: "brick", GLASS: "glass", TIMBER: "wood"}
	for index in names:
		model.set_material(index, DestructibleMaterial.preset(names[index]))
		model.set_color(index, DestructibleMaterial.preset(names[index]).dust_color)
	model.set_transparency(GLASS, 0.6)
	for storey in storeys:
		var y := storey * STOREY
		model.fill_box(Vector3i(0, y, 0), Vector3i(plan.x, STOREY - 3, plan.y), BRICK)
		model.fill_box(Vector3i(3, y, 3), Vector3i(plan.x - 6, STOREY - 3, plan.y - 6), 0)
		@warning_ignore("integer_division")
		model.fill_box(Vector3i(plan.x / 2, y, 3), Vector3i(2, STOREY - 3, plan.y - 20), BRICK)
		model.fill_box(Vector3i(0, y + STOREY - 3, 0), Vector3i(plan.x, 3, plan.y), SLAB)
		for x in range(8, plan.x - 14, 20):
			for z in [0, plan.y - 3]:
				model.fill_box(Vector3i(x, y + 9, z), Vector3i(10, 13, 3), TIMBER)
				model.fill_box(Vector3i(x + 1, y + 10, z), Vector3i(8, 11, 3), 0)
				model.fill_box(Vector3i(x + 1, y + 10, z + 1), Vector3i(8, 11, 1), GLASS)
	return model


## Where a shot from a street meets a building that stands.
func target(random: RandomNumberGenerator) -> Vector3:
	for attempt in 1000:
		var body := bodies[random.randi() % bodies.size()]
		var size := Vector3(body.model.get_size())
		var aim := body.cell_to_world(
			size * Vector3(random.randf(), random.randf(), random.randf())
		)
		var hit := body.raycast(
			aim + Vector3.RIGHT.rotated(Vector3.UP, random.randf() * TAU) * 20, aim
		)
		if hit:
			return hit.position
	return Vector3.ZERO
