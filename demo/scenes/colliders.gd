extends Exhibit
## The same trough with each kind of collider, and a ball to show it.

const MODES: Dictionary[String, int] = {
	"Smart": DestructibleVoxel.COLLIDER_SMART,
	"Exact": DestructibleVoxel.COLLIDER_EXACT,
	"Convex": DestructibleVoxel.COLLIDER_CONVEX,
	"Box": DestructibleVoxel.COLLIDER_BOX,
	"None": DestructibleVoxel.COLLIDER_NONE,
}

var troughs: Dictionary[String, DestructibleVoxel] = {}
var balls: Dictionary[String, RigidBody3D] = {}


func _ready() -> void:
	var model := Props.trough()
	for title in MODES:
		var trough := add_body(model, Vector3(troughs.size() * 2.6 - 5.2, 0, 0))
		trough.collider_mode = MODES[title]
		troughs[title] = trough
		add_label(title, trough.position + Vector3.UP * 2.8)
	stage.offer(KEY_X, "Drop balls", _drop_balls)


func _drop_balls() -> void:
	for title in troughs:
		balls[title] = add_ball(0.35, troughs[title].position + Vector3.UP * 2.4)
