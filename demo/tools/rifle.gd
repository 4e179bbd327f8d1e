extends HandTool
## Bullets: glass and wood go at once, and stone and steel take several.

var _bullet := DestructionCaller.new()


func _ready() -> void:
	_bullet.radius = 0.26
	_bullet.damage = 900.0
	_bullet.damage_kind = DestructionCaller.DAMAGE_BULLET
	_bullet.impulse = 20.0
	add_child(_bullet)

	interval = 0.11
	sound.stream = Sounds.burst(0.3, 0.001, 2200.0, 110.0)
	add_box(WOOD, Vector3(0, -1, 10), Vector3(3, 5, 14))
	add_box(METAL, Vector3(0, 0, -3), Vector3(3.4, 4, 14))
	add_box(WOOD, Vector3(0, -0.4, -15), Vector3(3, 3, 10))
	add_box(METAL, Vector3(0, 1, -21), Vector3(1.3, 1.3, 22))
	add_box(METAL, Vector3(0, -5, -5), Vector3(2, 7, 3.5))
	add_box(STEEL, Vector3(0, 2.3, -30), Vector3(0.5, 1.4, 1))


func use(hit: Dictionary) -> void:
	super(hit)
	Glare.beam(self, muzzle(), hit.get("position", muzzle() + forward() * 80.0), Glare.HOT, 0.03)
	if hit:
		_bullet.explode_at(hit.position)
