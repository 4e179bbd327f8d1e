class_name Robot
extends VoxelGroup
## Bodies on the bones of a Skeleton3D. It walks in a circle, and goes limp when it loses a foot.

const SPEED := 1.1
const STRIDES_PER_SECOND := 0.48
## Parent, offset from it, size in cells, stuff, and how far it swings in radians.
const BONES: Dictionary[String, Array] = {
	"hip": ["", Vector3(0, 1.92, 0), Vector3i(8, 4, 4), Stuff.IRON, 0.0],
	"chest": ["hip", Vector3(0, 0.8, 0), Vector3i(12, 8, 7), Stuff.YELLOW_PAINT, 0.0],
	"head": ["chest", Vector3(0, 0.5, 0), Vector3i(7, 5, 5), Stuff.STEEL, 0.05],
	"left_arm": ["chest", Vector3(0.75, 0, 0), Vector3i(3, 8, 3), Stuff.STEEL, -0.4],
	"left_hand": ["left_arm", Vector3(0.05, -0.8, 0), Vector3i(4, 6, 4), Stuff.NAVY, -0.2],
	"right_arm": ["chest", Vector3(-0.75, 0, 0), Vector3i(3, 8, 3), Stuff.STEEL, 0.4],
	"right_hand": ["right_arm", Vector3(-0.05, -0.8, 0), Vector3i(4, 6, 4), Stuff.NAVY, 0.2],
	"left_thigh": ["hip", Vector3(0.3, -0.4, 0), Vector3i(3, 6, 3), Stuff.STEEL, 0.38],
	"left_shin": ["left_thigh", Vector3(0, -0.6, 0), Vector3i(4, 7, 4), Stuff.YELLOW_PAINT, 0.0],
	"left_foot": ["left_shin", Vector3(0, -0.7, 0.1), Vector3i(4, 2, 6), Stuff.IRON, 0.0],
	"right_thigh": ["hip", Vector3(-0.3, -0.4, 0), Vector3i(3, 6, 3), Stuff.STEEL, -0.38],
	"right_shin": ["right_thigh", Vector3(0, -0.6, 0), Vector3i(4, 7, 4), Stuff.YELLOW_PAINT, 0.0],
	"right_foot": ["right_shin", Vector3(0, -0.7, 0.1), Vector3i(4, 2, 6), Stuff.IRON, 0.0],
}

var parts: Dictionary[String, DestructibleVoxel] = {}

var _skeleton := Skeleton3D.new()
var _radius: float
var _phase := 0.0


## It circles the group's origin.
func _init(radius: float) -> void:
	_radius = radius
	_skeleton.position.x = -radius
	add_child(_skeleton)
	for bone in BONES:
		_add_part(bone, BONES[bone][0], BONES[bone][1])


func _physics_process(delta: float) -> void:
	if _is_attached(parts.left_foot) and _is_attached(parts.right_foot):
		_walk(delta)
	elif get_bodies().any(_is_attached):
		ragdoll()


func _walk(delta: float) -> void:
	rotate_y(SPEED / _radius * delta)
	_phase += TAU * STRIDES_PER_SECOND * delta
	for bone in BONES:
		var angle: float = BONES[bone][4] * sin(_phase)
		if bone.ends_with("shin"):
			# A knee bends while its leg swings forward.
			angle = maxf(-2.0 * BONES[BONES[bone][0]][4] * cos(_phase), 0.0)
		_skeleton.set_bone_pose_rotation(
			_skeleton.find_bone(bone), Quaternion(Vector3.RIGHT, angle)
		)


func _add_part(bone: String, parent: String, offset: Vector3) -> void:
	var index := _skeleton.add_bone(bone)
	_skeleton.set_bone_parent(index, _skeleton.find_bone(parent))
	_skeleton.set_bone_pose_position(index, offset)
	var attachment := BoneAttachment3D.new()
	attachment.bone_name = bone
	_skeleton.add_child(attachment)
	var part := DestructibleVoxel.new()
	part.model = _draw(bone, BONES[bone][2], BONES[bone][3])
	part.support = DestructibleVoxel.SUPPORT_FIXED
	if parent:
		part.support = DestructibleVoxel.SUPPORT_NEIGHBORS
		part.required_parts = [parts.hip]
	attachment.add_child(part)
	parts[bone] = part


static func _draw(bone: String, size: Vector3i, kind: int) -> DestructibleModel:
	var sketch := Sketch.new(size)
	sketch.box(kind, Vector3i.ZERO, size)
	if bone == "head":
		sketch.box(Stuff.IRON, Vector3i(0, 1, 4), Vector3i(7, 3, 1))
		for x: int in [1, 5]:
			sketch.box(Stuff.LAMP, Vector3i(x, 2, 4), Vector3i.ONE)
	elif bone == "chest":
		sketch.box(Stuff.RED_PAINT, Vector3i(8, 5, 6), Vector3i(2, 2, 1))
		for y: int in [1, 3]:
			sketch.box(Stuff.IRON, Vector3i(2, y, 6), Vector3i(8, 1, 1))
	# Each part hangs from its bone.
	sketch.model.pivot.y = size.y
	return sketch.model


static func _is_attached(part: DestructibleVoxel) -> bool:
	return part.get_state() != DestructibleVoxel.STATE_DISCONNECTED
