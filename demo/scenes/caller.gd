extends Exhibit
## A caller's blacklist, armor by cloned requests, and a projectile that breaks what it hits.

var plain: DestructibleVoxel
var armored: DestructibleVoxel
var spared: DestructibleVoxel

var _cutter := DestructionCaller.new()


func _ready() -> void:
	plain = _add_wall("Plain", Stuff.BRICK, -3.0)
	armored = _add_wall("Armored", Stuff.STEEL, 0.0)
	armored.custom_data = {"armor": 0.6}
	spared = _add_wall("Blacklisted", Stuff.TAN_BRICK, 3.0)

	_cutter.shape = DestructionCaller.SHAPE_CAPSULE
	_cutter.length = 9.0
	_cutter.position = Vector3(0, 2.4, 0.4)
	_cutter.rotation.z = PI / 2.0
	_cutter.blacklist = [spared]
	_cutter.targets_found.connect(_apply_armor)
	add_child(_cutter)
	stage.offer(KEY_X, "Cut across all three", _cutter.explode)
	stage.offer(KEY_C, "Throw a projectile", _throw)


func _add_wall(title: String, kind: int, x: float) -> DestructibleVoxel:
	add_label(title, Vector3(x, 3.7, 0))
	return add_body(Props.block(kind, Vector3i(24, 34, 8)), Vector3(x, 0, 0))


## Takes each armored body out of the hit, and gives it a smaller one of its own.
func _apply_armor(bodies: Array[DestructibleVoxel], request: DestructionRequest) -> void:
	for body in bodies:
		if body.custom_data.has("armor"):
			var weakened := request.clone()
			weakened.whitelist = [body.get_lineage_id()]
			weakened.radius *= 1.0 - body.custom_data.armor
			request.blacklist.append(body.get_lineage_id())
			world.apply(weakened)


func _throw() -> void:
	var ball := add_ball(0.15, stage.camera.position + Vector3.DOWN * 0.3)
	ball.linear_velocity = -stage.camera.basis.z * 40.0
	var warhead := DestructionCaller.new()
	warhead.radius = 0.7
	warhead.trigger_on_contact = true
	warhead.destruction_started.connect(ball.queue_free.unbind(1))
	ball.add_child(warhead)
