extends Exhibit
## Weight counts: the tower stands on three legs, but not on two.

var tower: DestructibleVoxel

var _legs: Array[Vector3] = [
	Vector3(-1.5, 1.4, 1.5),
	Vector3(-1.5, 1.4, -1.5),
	Vector3(1.5, 1.4, 1.5),
	Vector3(1.5, 1.4, -1.5)
]
var _cutter := DestructionCaller.new()


func _ready() -> void:
	tower = add_body(Structures.water_tower(), Vector3.ZERO)
	_cutter.radius = 1.1
	add_child(_cutter)
	stage.offer(KEY_X, "Cut a leg", _cut_leg)


func _cut_leg() -> void:
	if _legs:
		_cutter.explode_at(_legs.pop_front())
