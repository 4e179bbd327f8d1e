extends HandTool
## Digs ground, and heaps the spoil beside the hole.


func _ready() -> void:
	reach = 6.0
	interval = 0.45
	kick = Vector3(-8, -2, -16)
	swing = -0.3
	sound.stream = Sounds.burst(0.35, 0.05, 1500.0)
	add_box(WOOD, Vector3(0, 0, -3), Vector3(1.8, 1.8, 40))
	add_box(STEEL, Vector3(0, -0.4, -28), Vector3(11, 0.8, 12))
	add_box(STEEL, Vector3(0, -0.4, -35), Vector3(7, 0.8, 3))
	add_box(METAL, Vector3(0, 0, -22), Vector3(2.4, 2.4, 7))


func use(hit: Dictionary) -> void:
	super(hit)
	# A multiplayer client may ask for hits, but not dig.
	if hit and is_multiplayer_authority():
		world.dig(hit.position, 0.8, 0.6)
