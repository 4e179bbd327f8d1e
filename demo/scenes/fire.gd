extends Exhibit
## Materials with `burns` catch fire, char, and go.

var trestle: DestructibleVoxel
var stone: DestructibleVoxel


func _ready() -> void:
	# The default of 30 s would be a long wait.
	world.fire_seconds = 5.0
	trestle = add_body(Props.trestle(), Vector3(1.5, 0, 2))
	stone = add_body(Props.block(Stuff.STONE, Vector3i(8, 5, 8)), Vector3(1.5, 1.4, 2))
	var tree := add_body(Plants.tree(Stuff.AUTUMN, 2), Vector3(-2.5, 0, -1))
	stage.offer(KEY_X, "Light the trestle", _light_trestle)
	stage.offer(KEY_C, "Light the tree", tree.ignite.bind(tree.position + Vector3.UP * 2.2))


func _light_trestle() -> void:
	for leg in 4:
		var offset := Vector3(0.5, 0.6, 0.5).rotated(Vector3.UP, leg * PI / 2.0)
		trestle.ignite(trestle.position + offset)
