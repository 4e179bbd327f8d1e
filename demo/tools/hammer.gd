extends HandTool
## A blow that knocks what it breaks away from the player.

var _blow := DestructionCaller.new()


func _ready() -> void:
	_blow.radius = 0.55
	_blow.damage = 600.0
	_blow.falloff = 0.5
	_blow.damage_kind = DestructionCaller.DAMAGE_MELEE
	_blow.impulse = 250.0
	add_child(_blow)

	reach = 4.0
	interval = 0.4
	kick = Vector3(-14, 2, -16)
	swing = -0.9
	sound.stream = Sounds.burst(0.2, 0.04, 500.0)
	add_box(WOOD, Vector3(0, -5, -4), Vector3(2, 28, 2))
	add_box(METAL, Vector3(0, 10, -4), Vector3(5.5, 5.5, 11))
	add_box(STEEL, Vector3(0, 10, -4), Vector3(4.5, 4.5, 13))


func use(hit: Dictionary) -> void:
	super(hit)
	if hit:
		_blow.direction = forward()
		_blow.explode_at(hit.position)
