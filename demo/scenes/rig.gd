extends Exhibit
## A rig is a VoxelGroup with bodies on bones. `town/robot.gd` builds this one.

var robot := Robot.new(2.0)


func _ready() -> void:
	add_child(robot)
	stage.offer(KEY_X, "Shoot an arm", _shoot.bind("left_arm"))
	stage.offer(KEY_C, "Shoot a shin", _shoot.bind("left_shin"))


func _shoot(bone: String) -> void:
	world.damage_at(robot.parts[bone].cell_to_world(Vector3i(1, 3, 1)), 0.32, INF)
