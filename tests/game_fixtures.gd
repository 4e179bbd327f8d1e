extends "res://fixtures.gd"
## Scenes for tests in which only hits break things.

const ANCHORED := DestructibleVoxel.STATE_ANCHORED
const CONNECTED := DestructibleVoxel.STATE_CONNECTED
const DISCONNECTED := DestructibleVoxel.STATE_DISCONNECTED
const FIXED := {"support": DestructibleVoxel.SUPPORT_FIXED}
const HELD := {"support": DestructibleVoxel.SUPPORT_NEIGHBORS}
const LOOSE := {"support": DestructibleVoxel.SUPPORT_NONE}
const AFLOAT := {"support": DestructibleVoxel.SUPPORT_NONE, "gravity_scale": 0.0}
const PILLAR := Vector3i(4, 20, 4)
const WALL := Vector3i(30, 30, 3)
const WALL_CENTER := Vector3(1.5, 1.5, 0.15)


## Calls a function in each frame or in each physics step, as a game's script would.
class Ticker:
	extends Node
	var step: Callable
	var is_physics: bool

	func _process(delta: float) -> void:
		if not is_physics:
			step.call(delta)

	func _physics_process(delta: float) -> void:
		if is_physics:
			step.call(delta)


func _ready() -> void:
	world.stress_enabled = false
	world.impact_damage = 0.0
	# So that what lands in a frame does not depend on how busy the machine is.
	world.frame_budget_ms = 1000


func add_node(node: Node, properties := {}, parent: Node = self) -> Node:
	parent.add_child(configured(node, properties))
	return node


func add_ticker(step: Callable, is_physics: bool) -> Node:
	return add_node(Ticker.new(), {"step": step, "is_physics": is_physics})


func add_block(size: Vector3i, at: Vector3, properties := {}, parent: Node = self):
	return add_body(block(size), properties.merged({"position": at}), parent)


func add_wall(properties := {}, parent: Node = self) -> DestructibleVoxel:
	return add_body(block(WALL), properties.merged(FIXED), parent)


func add_piece(size: Vector3i, at: Vector3, properties := {}) -> DestructibleVoxel:
	return add_node(world.take_piece(block(size)), properties.merged({"position": at}))


func cut_box(center: Vector3, size: Vector3, properties := {}) -> DestructionResult:
	return cut(center, 0, properties.merged({"shape": DestructionCaller.SHAPE_BOX, "size": size}))


## Cuts two layers out of a pillar, whatever its pose, above layer [param layer] - 1.
func sever(body: DestructibleVoxel, layer := 6) -> DestructionResult:
	var low := body.cell_to_world(Vector3i(1, layer, 1))
	var high := body.cell_to_world(Vector3i(2, layer + 1, 2))
	var where := Transform3D(body.global_basis.orthonormalized(), (low + high) / 2)
	var only := {"transform": where, "whitelist": [body.get_lineage_id()]}
	return cut_box(Vector3.ZERO, Vector3(0.6, 0.2, 0.6), only)


## Takes out all of a body that is under 2 m long, and nothing else.
func destroy(body: DestructibleVoxel) -> DestructionResult:
	return cut(body.cell_to_world(Vector3i.ZERO), 2.5, {"whitelist": [body.get_lineage_id()]})


func states_of(bodies: Array) -> Array:
	return bodies.map(func(body): return body.get_state())


## Where a point of the source, given in its own space, is now in one of its pieces.
func place_in(piece: DestructibleVoxel, point: Vector3) -> Vector3:
	return piece.cell_to_world(Vector3i.ZERO) + piece.global_basis * (point - Vector3.ONE * 0.05)


func center_of(body: DestructibleVoxel) -> Vector3:
	return body.global_transform * body.center_of_mass


## The filled cells of a body whose model has this size.
func cells_of(body: DestructibleVoxel, size: Vector3i) -> Array[Vector3i]:
	var cells: Array[Vector3i] = []
	for z in size.z:
		for y in size.y:
			for x in size.x:
				if body.get_voxel(Vector3i(x, y, z)) > 0:
					cells.append(Vector3i(x, y, z))
	return cells


func check_conserved(voxels: int) -> void:
	var stats := world.get_stats()
	check_eq(stats.voxels + stats.dust_voxels + stats.retired_voxels, voxels, "all voxels")
	check_valid()
