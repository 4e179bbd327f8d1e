extends Exhibit
## Bodies on the bones of a Skeleton3D. A part stays while its attachments lead to the hip.

## Parent, offset from it, size in cells, stuff, and how far it swings in radians.
const BONES: Dictionary[String, Array] = {
	"hip": ["", Vector3(0, 2.0, 0), Vector3i(8, 4, 4), Stuff.STEEL, 0.0],
	"chest": ["hip", Vector3(0, 0.8, 0), Vector3i(12, 8, 6), Stuff.GOLD, 0.0],
	"head": ["chest", Vector3(0, 0.5, 0), Vector3i(5, 5, 5), Stuff.STEEL, 0.0],
	"left_arm": ["chest", Vector3(0.75, 0, 0), Vector3i(3, 9, 3), Stuff.STEEL, -0.5],
	"left_hand": ["left_arm", Vector3(0, -0.9, 0), Vector3i(3, 6, 3), Stuff.RED_PAINT, -0.3],
	"right_arm": ["chest", Vector3(-0.75, 0, 0), Vector3i(3, 9, 3), Stuff.STEEL, 0.5],
	"right_hand": ["right_arm", Vector3(0, -0.9, 0), Vector3i(3, 6, 3), Stuff.RED_PAINT, 0.3],
	"left_thigh": ["hip", Vector3(0.25, -0.4, 0), Vector3i(3, 6, 3), Stuff.GOLD, 0.4],
	"left_shin": ["left_thigh", Vector3(0, -0.6, 0), Vector3i(3, 7, 3), Stuff.STEEL, 0.2],
	"left_foot": ["left_shin", Vector3(0, -0.7, 0.1), Vector3i(3, 2, 5), Stuff.RED_PAINT, 0.0],
	"right_thigh": ["hip", Vector3(-0.25, -0.4, 0), Vector3i(3, 6, 3), Stuff.GOLD, -0.4],
	"right_shin": ["right_thigh", Vector3(0, -0.6, 0), Vector3i(3, 7, 3), Stuff.STEEL, -0.2],
	"right_foot": ["right_shin", Vector3(0, -0.7, 0.1), Vector3i(3, 2, 5), Stuff.RED_PAINT, 0.0],
}

var parts: Dictionary[String, DestructibleVoxel] = {}

var _robot := VoxelGroup.new()
var _skeleton := Skeleton3D.new()
var _seconds := 0.0


func _ready() -> void:
	_robot.add_child(_skeleton)
	for bone in BONES:
		_add_part(bone, BONES[bone][0], BONES[bone][1], Props.block(BONES[bone][3], BONES[bone][2]))
	add_child(_robot)
	stage.offer(KEY_1, "Shoot a shin", _shoot_shin)
	stage.offer(KEY_2, "Ragdoll", _go_limp)


func _physics_process(delta: float) -> void:
	_seconds += delta
	for bone in BONES:
		var swing := Quaternion(Vector3.RIGHT, BONES[bone][4] * sin(3.0 * _seconds))
		_skeleton.set_bone_pose_rotation(_skeleton.find_bone(bone), swing)


func _add_part(bone: String, parent: String, offset: Vector3, model: DestructibleModel) -> void:
	var index := _skeleton.add_bone(bone)
	_skeleton.set_bone_parent(index, _skeleton.find_bone(parent))
	_skeleton.set_bone_pose_position(index, offset)
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = bone
	_skeleton.add_child(attachment)
	# Each part hangs from its bone.
	model.pivot.y = model.get_size().y
	parts[bone] = add_body(model, Vector3.ZERO, attachment)
	if parent:
		parts[bone].support = DestructibleVoxel.SUPPORT_NEIGHBORS
		parts[bone].required_parts = [parts.hip]
	else:
		parts[bone].support = DestructibleVoxel.SUPPORT_FIXED


func _shoot_shin() -> void:
	stage.gun.shoot(parts.left_shin.cell_to_world(Vector3i(1, 4, 1)))


func _go_limp() -> void:
	set_physics_process(false)
	_robot.ragdoll()
