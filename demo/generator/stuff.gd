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
	ROSE,
	MINT,
	COBBLE,
	SAND,
	PINE,
	AUTUMN,
	CANVAS,
	RED_CANVAS,
	NAVY,
	LAMP,
	WATER,
	YELLOW_PAINT,
}

const SHADES := 6
## The indices before it are left to the shades of a heightmap.
const FIRST_INDEX := 9
## Color, material preset, the block of cells that shares a shade, and how far the shades differ.
const KINDS: Dictionary[int, Array] = {
	BRICK: [Color("a85640"), "brick", Vector3i(4, 2, 4), 0.13],
	TAN_BRICK: [Color("c0905e"), "brick", Vector3i(4, 2, 4), 0.1],
	STONE: [Color("9a9284"), "stone", Vector3i(6, 3, 6), 0.1],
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
	GLASS: [Color("4f86a6"), "glass", Vector3i(8, 16, 8), 0.1],
	IRON: [Color("33363c"), "metal", Vector3i(8, 8, 8), 0.06],
	STEEL: [Color("8b9aa8"), "metal", Vector3i(4, 4, 4), 0.06],
	GOLD: [Color("f0bc3c"), "metal", Vector3i(4, 4, 4), 0.05],
	RED_PAINT: [Color("c8362c"), "metal", Vector3i(4, 4, 4), 0.05],
	LEAF: [Color("62923a"), "foliage", Vector3i(2, 2, 2), 0.24],
	BLOSSOM: [Color("e0506a"), "foliage", Vector3i(1, 1, 1), 0.2],
	ROPE: [Color("3a3028"), "rope", Vector3i(4, 4, 4), 0.1],
	SANDBAG: [Color("b8a478"), "sandbag", Vector3i(6, 2, 6), 0.12],
	SOIL: [Color("705238"), "soil", Vector3i(48, 1, 48), 0.14],
	GRASS: [Color("6c9440"), "soil", Vector3i(5, 8, 5), 0.05],
	ROSE: [Color("d98f7c"), "plaster", Vector3i(7, 5, 7), 0.025],
	MINT: [Color("a4c0a0"), "plaster", Vector3i(7, 5, 7), 0.025],
	COBBLE: [Color("9c9184"), "stone", Vector3i(3, 1, 2), 0.08],
	SAND: [Color("c9ae7c"), "soil", Vector3i(6, 1, 6), 0.04],
	PINE: [Color("35683f"), "foliage", Vector3i(4, 2, 4), 0.18],
	AUTUMN: [Color("d88a2c"), "foliage", Vector3i(2, 2, 2), 0.2],
	CANVAS: [Color("efe8d8"), "wood", Vector3i(8, 8, 8), 0.03],
	RED_CANVAS: [Color("c23f36"), "wood", Vector3i(8, 8, 8), 0.04],
	NAVY: [Color("33587e"), "wood", Vector3i(16, 1, 16), 0.1],
	LAMP: [Color("ffcf80"), "glass", Vector3i(8, 8, 8), 0.0],
	WATER: [Color("3f9cb0"), "water", Vector3i(4, 4, 4), 0.06],
	YELLOW_PAINT: [Color("e8ac28"), "metal", Vector3i(4, 4, 4), 0.04],
}
## Roughness, metallic, emission and transparency, of the kinds that are not matte.
const FINISHES: Dictionary[int, Vector4] = {
	GLASS: Vector4(0.08, 0.3, 0, 0.35),
	WATER: Vector4(0.1, 0, 0, 0.25),
	LAMP: Vector4(0.5, 0, 3, 0),
	GOLD: Vector4(0.35, 0.6, 0, 0),
	STEEL: Vector4(0.45, 0.4, 0, 0),
	IRON: Vector4(0.5, 0.3, 0, 0),
	RED_PAINT: Vector4(0.45, 0, 0, 0),
	YELLOW_PAINT: Vector4(0.45, 0, 0, 0),
	SLATE: Vector4(0.6, 0, 0, 0),
}


static func index(kind: int, shade: int = 0) -> int:
	return (kind - 1) * SHADES + shade + FIRST_INDEX


static func grain(kind: int) -> Vector3i:
	return KINDS[kind][2]


static func material(kind: int) -> DestructibleMaterial:
	var preset := DestructibleMaterial.preset(KINDS[kind][1])
	# Else it would stay in the air when its basin goes.
	preset.falls_with_voxel_below = kind == WATER
	return preset


## A material for each palette index. A .vox file holds none, so its body takes these as overrides.
static func materials() -> Dictionary:
	var by_index := {}
	for kind in KINDS:
		var shared := material(kind)
		for shade in SHADES:
			by_index[index(kind, shade)] = shared
	return by_index


## Sets a kind's entries in a model's palette.
static func enter(kind: int, model: DestructibleModel) -> void:
	var shared := material(kind)
	var spread: float = KINDS[kind][3]
	for shade in SHADES:
		var entry := index(kind, shade)
		var brightness := 1.0 + spread * remap(shade, 0, SHADES - 1, -1.0, 1.0)
		model.set_color(entry, Color(KINDS[kind][0] * brightness, 1.0))
		model.set_material(entry, shared)
		if kind in FINISHES:
			model.set_roughness(entry, FINISHES[kind].x)
			model.set_metallic(entry, FINISHES[kind].y)
			model.set_emission(entry, FINISHES[kind].z)
			model.set_transparency(entry, FINISHES[kind].w)
