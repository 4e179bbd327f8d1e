extends Exhibit
## Followers and joints move to the piece that holds the voxels under them.

var gallows: DestructibleVoxel
var lamp := OmniLight3D.new()
var joint := PinJoint3D.new()


func _ready() -> void:
	gallows = add_body(Props.gallows(), Vector3.ZERO)
	var title := add_label("The Broken Beam", Vector3(0, 3.8, 0.21))
	lamp.position = Vector3(-0.4, 3.4, 0.5)
	lamp.light_color = Color.ORANGE
	lamp.light_energy = 3.0
	add_child(lamp)
	gallows.followers = [title, lamp]

	var signboard := add_body(Props.block(Stuff.SHUTTER, Vector3i(8, 10, 1)), Vector3(0.9, 2.5, 0))
	signboard.support = DestructibleVoxel.SUPPORT_NONE
	signboard.linear_velocity = Vector3.BACK
	joint.position = Vector3(0.9, 3.6, 0)
	joint.node_a = gallows.get_path()
	joint.node_b = signboard.get_path()
	add_child(joint)
	stage.offer(KEY_X, "Cut the post", world.damage_at.bind(Vector3(-1.3, 2.4, 0), 0.4, INF))
