extends Exhibit
## DestructionNavigation keeps the navigation mesh true to the voxels.

const SPEED := 4.0
const GOAL := Vector3(0, 0.5, 5)

var agent := NavigationAgent3D.new()
var navigation := DestructionNavigation.new()

var _walker := Shapes.painted(CapsuleMesh.new(), Color.ORANGE_RED)


func _ready() -> void:
	add_body(Props.block(Stuff.BRICK, Vector3i(140, 24, 3)), Vector3.ZERO)
	var lawn := add_body(Props.block(Stuff.GRASS, Vector3i(200, 1, 140)), Vector3.DOWN * 0.09)
	lawn.breakable = false
	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	# Else fragments that come to rest in the breach may shut it again.
	navigation.min_rubble_size = 2.5
	region.add_child(navigation)
	add_child(region)

	_walker.position = Vector3(0, 1, -GOAL.z)
	agent.path_height_offset = -0.5
	_walker.add_child(agent)
	add_child(_walker)
	agent.target_position = GOAL
	stage.offer(KEY_X, "Breach the wall", world.blast.bind(Vector3(0, 1, 0.3), 2.0, INF))


func _physics_process(delta: float) -> void:
	_walker.position = _walker.position.move_toward(agent.get_next_path_position(), SPEED * delta)
	if _walker.position.distance_to(agent.target_position) < 1.2:
		agent.target_position *= Vector3(1, 1, -1)
