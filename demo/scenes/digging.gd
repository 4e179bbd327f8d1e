extends Exhibit
## Ground is any body with SUPPORT_DEEP. This one comes from a heightmap.

const SIDE := 140

var ground: DestructibleVoxel


func _ready() -> void:
	var heights := Image.create_empty(SIDE, SIDE, false, Image.FORMAT_RF)
	for z in SIDE:
		for x in SIDE:
			var hill := smoothstep(55.0, 0.0, Vector2(x, z).distance_to(Vector2(90, 45)))
			heights.set_pixel(x, z, Color.RED * (0.3 + 0.7 * hill))
	var model := DestructibleModel.from_heightmap(heights, 40)
	model.pivot = Vector3(SIDE, 0, SIDE) / 2.0
	ground = add_body(model, Vector3.ZERO)
	ground.support = DestructibleVoxel.SUPPORT_DEEP

	stage.offer(KEY_X, "Crater", world.crater.bind(Vector3(-4, 1.2, 2), 1.6, 0.9))
	var trench := world.dig_trench.bind(Vector3(-1, 1.2, 4.5), Vector3(6, 1.2, 5), 1.0, 0.8)
	stage.offer(KEY_C, "Trench", trench)
	stage.offer(KEY_B, "Tunnel", world.dig_tunnel.bind(Vector3(2, 2, 3), Vector3(2, 2, -7), 0.8))
