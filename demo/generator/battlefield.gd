class_name Battlefield
## Paints the textures of the artillery scene.

const SIZE := Vector2i(1280, 720)
const LEVEL := 520
const MORTAR := Color("5d564f")


## Hills on the left, a gorge, and level ground on the right.
static func top_at(x: float) -> int:
	var hills := 70.0 * sin(x / 95.0 + 0.2) + 9.0 * sin(x / 27.0) + 50.0
	var gorge := 130.0 * (smoothstep(640, 670, x) - smoothstep(810, 840, x))
	return roundi(LEVEL - hills * (1.0 - smoothstep(470, 590, x)) + gorge)


static func ground() -> Texture2D:
	var noise := FastNoiseLite.new()
	noise.frequency = 0.03
	var grain := noise.get_image(SIZE.x, SIZE.y)
	var image := Image.create_empty(SIZE.x, SIZE.y, false, Image.FORMAT_RGBA8)
	for x in SIZE.x:
		var top := top_at(x)
		for y in range(top, SIZE.y):
			var speck := grain.get_pixel(x, y).r
			var stratum := 0.5 + 0.5 * sin(y / 14.0 + x / 160.0 + speck * 2.0)
			var color := Color("6f4a2f").lerp(Color("a5763f"), stratum * 0.6 + speck * 0.4)
			if y < top + 6 + 8 * speck and y < LEVEL + 30:
				color = Color("4f9a3a").lerp(Color("8cc84b"), speck)
			image.set_pixel(x, y, color)
	return ImageTexture.create_from_image(image)


## Masonry that fills some rectangles, less others.
static func masonry(size: Vector2i, tint: Color, gaps: Array[Rect2i]) -> Texture2D:
	var random := RandomNumberGenerator.new()
	random.seed = 1
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	image.fill(MORTAR)
	for y in range(0, size.y, 10):
		for x in range(-(y % 20), size.x, 20):
			image.fill_rect(Rect2i(x, y, 19, 9), tint.darkened(random.randf() * 0.25))
	for gap in gaps:
		image.fill_rect(gap, Color.TRANSPARENT)
	return ImageTexture.create_from_image(image)


static func tower() -> Texture2D:
	var gaps: Array[Rect2i] = [Rect2i(25, 230, 40, 70)]
	for step in 2:
		gaps.append(Rect2i(18 + 36 * step, 0, 18, 20))
		gaps.append(Rect2i(35, 60 + 80 * step, 20, 40))
	return masonry(Vector2i(90, 300), Color("c9c2b4"), gaps)


static func bridge() -> Texture2D:
	return masonry(Vector2i(260, 20), Color("c4684a"), [])
