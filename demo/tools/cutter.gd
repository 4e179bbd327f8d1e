extends HandTool
## A thin, deep cut along the way that the crosshair takes. It leaves chips and no fragments.

const KERF := 0.16
const DEPTH := 1.2
const LONGEST_STROKE := 1.5
const LIGHT := Color(0.6, 1.8, 2.5)

var _blade := DestructionCaller.new()
var _last_way: Vector3
var _last_tick := 0


func _ready() -> void:
	_blade.shape = DestructionCaller.SHAPE_BOX
	_blade.frag_settings = FragSettings.new()
	_blade.frag_settings.pattern = FragSettings.PATTERN_NONE
	add_child(_blade)

	reach = 60.0
	interval = 0.04
	kick = Vector3(0, 0, 0.6)
	swing = 0.0
	sound.stream = Sounds.burst(0.15, 0.01, 300.0, 620.0)
	add_box(Color("e8ac28"), Vector3(0, 0, -4), Vector3(5, 5, 22))
	add_box(METAL, Vector3(0, -6, 3), Vector3(3, 8, 3))
	add_box(STEEL, Vector3(0, 1, -22), Vector3(2, 2, 16))
	for z: float in [-18.0, -22.0, -26.0]:
		add_box(LIGHT, Vector3(0, 1, z), Vector3(3.4, 3.4, 1))


func use(hit: Dictionary) -> void:
	super(hit)
	var end: Vector3 = hit.get("position", global_position + forward() * reach)
	Glare.beam(self, muzzle(), end, LIGHT, interval)
	var was_cutting := Engine.get_physics_frames() - _last_tick < 20
	var stroke := (forward() - _last_way).slide(forward()) * global_position.distance_to(end)
	stroke = stroke.limit_length(LONGEST_STROKE if was_cutting else 0.0)
	_last_way = forward()
	_last_tick = Engine.get_physics_frames()
	if hit:
		_blade.size = Vector3(KERF, KERF + stroke.length(), DEPTH)
		_blade.global_basis = Basis.looking_at(forward(), stroke + global_basis.y * 0.001)
		_blade.explode_at(end - stroke / 2.0 + forward() * 0.4 * DEPTH)
