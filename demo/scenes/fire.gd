extends Exhibit
## Materials with `burns` catch fire, char, and go.

var trestle: DestructibleVoxel
var stone: DestructibleVoxel


func _ready() -> void:
	# The default of 30 s would be a long wait.
	world.fire_seconds = 5.0
	trestle = add_body(Props.trestle(), Vector3(1.5, 0, 2))
	stone = add_body(Props.block(Stuff.STONE, Vector3i(8, 5, 8)), Vector3(1.5, 1.4, 2))
	add_body(Plants.tree(Stuff.LEAF, 1), Vector3(-2.5, 0, -1))
	var flame := DestructionCaller.new()
	flame.damage_kind = DestructionCaller.DAMAGE_FIRE
	flame.damage = 1.0
	flame.radius = 1.4
	add_child(flame)
	stage.offer(KEY_X, "Light the trestle", _light_trestle)
	stage.offer(KEY_C, "Light the tree", flame.explode_at.bind(Vector3(-2, 3, 1)))


func _light_trestle() -> void:
	for leg in 4:
		var offset := Vector3(0.5, 0.6, 0.5).rotated(Vector3.UP, leg * PI / 2.0)
		trestle.ignite(trestle.position + offset)
