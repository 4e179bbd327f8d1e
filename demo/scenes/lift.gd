extends Exhibit
## A VoxelGroup moves under animation, carries what stands on it, and never joins the level.

var cabin: DestructibleVoxel
var crate: DestructibleVoxel


func _ready() -> void:
	add_body(Props.block(Stuff.BRICK, Vector3i(40, 70, 6)), Vector3(0, 0, -1.5))
	var lift := VoxelGroup.new()
	lift.position.y = 0.1
	add_child(lift)
	cabin = add_body(Props.lift_cabin(), Vector3.ZERO, lift)
	crate = add_body(Props.crate(), Vector3(0.6, 0.3, 0.5))
	crate.support = DestructibleVoxel.SUPPORT_NONE

	var ride := create_tween().set_loops().set_trans(Tween.TRANS_SINE)
	ride.set_process_mode(Tween.TWEEN_PROCESS_PHYSICS)
	ride.tween_property(lift, "position:y", 4.0, 4.0)
	ride.tween_property(lift, "position:y", 0.1, 4.0)
	stage.offer(KEY_X, "Shoot the roof's post", _shoot_post)


func _shoot_post() -> void:
	world.damage_at(cabin.cell_to_world(Vector3i(14, 16, 2)), 0.4, INF)
