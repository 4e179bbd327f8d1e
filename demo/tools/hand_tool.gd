class_name HandTool
extends Node3D
## What the player holds. Each kind sets itself up in `_ready()`, and acts in `use()`.

## Its looks are tiny and near the eye, so that they never poke into a wall.
const UNIT := 0.004
const GRIP := Vector3(0.085, -0.075, -0.2)
const METAL := Color("3a3e46")
const STEEL := Color("9aa6b2")
const WOOD := Color("8a5a32")

## How far it works, in meters.
var reach := 500.0
## Seconds between uses while the button is held.
var interval := 0.5
## How a use moves it, in units, and tips it, in radians.
var kick := Vector3(0, 0, 3)
var swing := 0.05
var sound := AudioStreamPlayer.new()

var _looks := Node3D.new()
var _recoil := 0.0

@onready var world := DestructionWorld.of(self)
@onready var belt: Toolbelt = get_parent()


func _init() -> void:
	_looks.scale = Vector3.ONE * UNIT
	add_child(_looks)
	sound.volume_db = -12.0
	sound.max_polyphony = 4
	add_child(sound)


func _process(delta: float) -> void:
	_recoil = move_toward(_recoil, 0.0, delta / maxf(interval, 0.15))
	_looks.position = GRIP + kick * UNIT * _recoil * _recoil
	_looks.rotation = Vector3(swing * _recoil * _recoil, 0.06, 0)


## `hit` is what the crosshair is on, as from `DestructionWorld.raycast()`: empty if out of reach.
func use(_hit: Dictionary) -> void:
	_recoil = 1.0
	sound.pitch_scale = randf_range(0.94, 1.06)
	Sounds.play(sound)


## The way that it points.
func forward() -> Vector3:
	return -global_basis.z


func muzzle() -> Vector3:
	return to_global(GRIP + Vector3(-1.5, 1, -30) * UNIT)


func add_box(color: Color, center: Vector3, size: Vector3) -> void:
	var box := Shapes.box(color, size)
	box.position = center
	_looks.add_child(box)
