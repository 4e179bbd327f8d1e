class_name Stuff
## The palette of all the demo's models: a few shades of each kind of stuff, and its material.

enum {
	AIR,
	BRICK,
	TAN_BRICK,
	STONE,
	TRIM,
	CONCRETE,
	CREAM,
	OCHRE,
	BLUE,
	TIMBER,
	PLANK,
	SHUTTER,
	TILE,
	SLATE,
	COPPER,
	GLASS,
	IRON,
	STEEL,
	GOLD,
	RED_PAINT,
	LEAF,
	BLOSSOM,
	ROPE,
	SANDBAG,
	SOIL,
	GRASS,
}

const SHADES := 6
## Color, material preset, the block of cells that shares a shade, and how far the shades differ.
const KINDS: Dictionary[int, Array] = {
	BRICK: [Color("a85640"), "brick", Vector3i(4, 2, 4), 0.13],
	TAN_BRICK: [Color("c0905e"), "brick", Vector3i(4, 2, 4), 0.1],
	STONE: [Color("8f8c86"), "stone", Vector3i(6, 3, 6), 0.1],
	TRIM: [Color("ddd2ba"), "stone", Vector3i(4, 3, 4), 0.04],
	CONCRETE: [Color("b0aea6"), "concrete", Vector3i(8, 4, 8), 0.04],
	CREAM: [Color("eadfc6"), "plaster", Vector3i(7, 5, 7), 0.02],
	OCHRE: [Color("e2b05c"), "plaster", Vector3i(7, 5, 7), 0.025],
	BLUE: [Color("8fb2c4"), "plaster", Vector3i(7, 5, 7), 0.025],
	TIMBER: [Color("5c3d28"), "wood", Vector3i(6, 6, 6), 0.1],
	PLANK: [Color("b08650"), "wood", Vector3i(16, 2, 2), 0.1],
	SHUTTER: [Color("3f7060"), "wood", Vector3i(16, 1, 16), 0.1],
	TILE: [Color("bd5a34"), "brick", Vector3i(3, 2, 3), 0.12],
	SLATE: [Color("535e70"), "brick", Vector3i(3, 2, 3), 0.12],
	COPPER: [Color("5aa08c"), "brick", Vector3i(3, 4, 3), 0.07],
	GLASS: [Color("5686a8"), "glass", Vector3i(3, 4, 3), 0.16],
	IRON: [Color("33363c"), "metal", Vector3i(8, 8, 8), 0.06],
	STEEL: [Color("8b9aa8"), "metal", Vector3i(4, 4, 4), 0.06],
	GOLD: [Color("f0bc3c"), "metal", Vector3i(4, 4, 4), 0.05],
	RED_PAINT: [Color("c8362c"), "metal", Vector3i(4, 4, 4), 0.05],
	LEAF: [Color("5a8c38"), "foliage", Vector3i(2, 2, 2), 0.18],
	BLOSSOM: [Color("e0506a"), "foliage", Vector3i(1, 1, 1), 0.2],
	ROPE: [Color("3a3028"), "rope", Vector3i(4, 4, 4), 0.1],
	SANDBAG: [Color("b8a478"), "sandbag", Vector3i(6, 2, 6), 0.12],
	SOIL: [Color("705238"), "soil", Vector3i(8, 2, 8), 0.1],
	GRASS: [Color("6c9044"), "soil", Vector3i(4, 8, 4), 0.06],
}


static func index(kind: int, shade: int = 0) -> int:
	return (kind - 1) * SHADES + shade + 1


static func grain(kind: int) -> Vector3i:
	return KINDS[kind][2]


## A material for each palette index. A .vox file holds none, so its body takes these as overrides.
static func materials() -> Dictionary:
	var by_index := {}
	for kind in KINDS:
		var material := DestructibleMaterial.preset(KINDS[kind][1])
		for shade in SHADES:
			by_index[index(kind, shade)] = material
	return by_index


static func set_palette(model: DestructibleModel) -> void:
	var by_index := materials()
	for kind in KINDS:
		var color: Color = KINDS[kind][0]
		var spread: float = KINDS[kind][3]
		for shade in SHADES:
			var brightness := 1.0 + spread * remap(shade, 0, SHADES - 1, -1.0, 1.0)
			model.set_color(index(kind, shade), Color(color * brightness, 1.0))
			model.set_material(index(kind, shade), by_index[index(kind, shade)])
