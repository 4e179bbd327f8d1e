extends Node3D
## Blasts an imported model and the addon's example, and prints what came of it on one line.

const EXAMPLE := preload("res://addons/sunder/example/example.tscn")

@onready var body: DestructibleVoxel = $Body
@onready var world: DestructionWorld = $World


func _ready() -> void:
	var result := world.blast(world.raycast(Vector3.UP * 100, Vector3.DOWN).position, 0.8, INF)
	world.flush()
	var outcome := {
		"voxels": body.model.get_voxel_count(),
		"colors": hash(range(1, 256).map(body.model.get_color)),
		"materials": hash(range(1, 256).map(density_of)),
		"removed_voxels": result.removed_voxels,
		"fragments": result.fragments.size(),
		"pieces": result.fragments.map(func(piece): return [piece.get_voxel_count(), piece.mass]),
		"triangles": body.get_triangle_count(),
	}

	var example := EXAMPLE.instantiate()
	example.position.x = 100
	add_child(example)
	var hit: DestructionResult = example.get_node("Caller").explode_at(Vector3(101.6, 1, 0))
	outcome.example_removed_voxels = hit.removed_voxels
	for tick in 30:
		await get_tree().physics_frame

	var report := {
		"outcome": outcome,
		"has_source_file": FileAccess.file_exists("res://model.vox"),
		"has_tools": ResourceLoader.exists("res://addons/sunder/tools/simulate.gd"),
		"is_jolt": get_world_3d().direct_space_state.get_class().begins_with("Jolt"),
		"is_release": OS.has_feature("template_release"),
	}
	print(JSON.stringify(report))
	get_tree().quit()


func density_of(index: int) -> float:
	var material := body.model.get_material(index)
	return (material if material else body.voxel_material).density
