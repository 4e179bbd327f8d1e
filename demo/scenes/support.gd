extends Exhibit
## Touching bodies hold each other up, at any rotation and voxel size.

var beam: DestructibleVoxel
var vase: DestructibleVoxel

var _cutter := DestructionCaller.new()


func _ready() -> void:
	# Without stress, one pillar holds the beam however far it juts out.
	world.stress_enabled = false
	var pillar := Props.block(Stuff.STONE, Vector3i(3, 14, 3))
	for x: float in [-2.0, 2.0]:
		var body := add_body(pillar, Vector3(x, 0, 0))
		body.voxel_size = 0.2
		body.rotate_y(x / 4.0)
	beam = add_body(Props.block(Stuff.PLANK, Vector3i(54, 4, 10)), Vector3(0, 2.8, 0))
	vase = add_body(Props.vase(), Vector3(0, 3.2, 0))
	vase.voxel_size = 0.03

	_cutter.radius = 0.9
	add_child(_cutter)
	stage.offer(KEY_X, "Cut the left pillar", _cutter.explode_at.bind(Vector3(-2, 1.2, 0)))
	stage.offer(KEY_C, "Cut the right pillar", _cutter.explode_at.bind(Vector3(2, 1.2, 0)))
