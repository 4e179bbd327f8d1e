extends HandTool
## Fire damage, which lights what can burn.

var _flame := DestructionCaller.new()
var _jet := Glare.sparks(0.12, 12.0)
var _cutoff := Timer.new()


func _ready() -> void:
	_flame.radius = 0.35
	_flame.damage = 2.0
	_flame.damage_kind = DestructionCaller.DAMAGE_FIRE
	add_child(_flame)

	reach = 6.0
	interval = 0.1
	kick = Vector3(0, 0, 0.6)
	swing = 0.0
	sound.stream = Sounds.burst(0.4, 0.08, 600.0)
	add_box(Color("c8362c"), Vector3(0, -5, 0), Vector3(6, 10, 6))
	add_box(Color("d0a040"), Vector3(0, 1, -12), Vector3(1.6, 1.6, 28))
	add_box(METAL, Vector3(0, 1, -27), Vector3(3, 3, 5))
	_jet.emitting = false
	add_child(_jet)
	_jet.position = to_local(muzzle())
	_cutoff.one_shot = true
	_cutoff.timeout.connect(_jet.set_emitting.bind(false))
	add_child(_cutoff)


func use(hit: Dictionary) -> void:
	super(hit)
	_jet.emitting = true
	_cutoff.start(2.0 * interval)
	if hit:
		_flame.explode_at(hit.position)
