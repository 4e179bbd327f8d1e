extends RigidBody3D
## Needs a collision shape, like any rigid body.


func _ready() -> void:
	var caller: DestructionCaller = DestructionCaller.new()
	caller.radius = 0.6
	caller.trigger_on_contact = true
	caller.min_contact_speed = 5.0
	caller.destruction_started.connect(queue_free.unbind(1))
	add_child(caller)
