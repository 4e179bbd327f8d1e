extends Exhibit
## The cables are voxels of the material `rope`, which has BEHAVIOR_TENSION.

var line: DestructibleVoxel


func _ready() -> void:
	line = add_body(Structures.power_line(2), Vector3.ZERO)
	stage.offer(KEY_X, "Cut a cable", world.damage_at.bind(Vector3(-4.5, 5.75, 0.75), 0.3, INF))
	stage.offer(KEY_C, "Fell a pole", world.blast.bind(Vector3(8.7, 0.8, 0), 1.5, 200.0))
