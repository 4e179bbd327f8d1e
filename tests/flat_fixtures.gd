extends "res://fixtures.gd"
## Builds the small 2D scenes that tests share. A sprite's origin is its upper left corner.

const CONCRETE_PIXEL_MASS := 0.024
const LOOSE := DestructibleSprite.STATE_DISCONNECTED

var flat: DestructionWorld2D:
	get:
		return DestructionWorld2D.of(self)


func _init() -> void:
	add_child(DestructionWorld2D.new())


func image_of(rects: Array, size := Vector2i.ZERO) -> Image:
	for rect: Rect2i in rects:
		size = size.max(rect.end)
	var image := Image.create_empty(size.x, size.y, false, Image.FORMAT_RGBA8)
	for rect: Rect2i in rects:
		image.fill_rect(rect, Color.PERU)
	return image


func texture_of(rects: Array, size := Vector2i.ZERO) -> ImageTexture:
	return ImageTexture.create_from_image(image_of(rects, size))


func slab(width: int, height: int) -> ImageTexture:
	return texture_of([Rect2i(0, 0, width, height)])


## Ground whose top is at [param top_at] of x.
func hills(size: Vector2i, top_at: Callable) -> ImageTexture:
	var column := func(x): return Rect2i(x, int(top_at.call(x)), 1, size.y - int(top_at.call(x)))
	return texture_of(range(size.x).map(column), size)


func add_sprite(texture: Texture2D, properties := {}, parent: Node = self) -> DestructibleSprite:
	var sprite := DestructibleSprite.new()
	configured(sprite, properties.merged({"centered": false, "texture": texture}))
	parent.add_child(sprite)
	return sprite


func add_caller_2d(properties := {}, parent: Node = self) -> DestructionCaller2D:
	var caller: DestructionCaller2D = configured(DestructionCaller2D.new(), properties)
	parent.add_child(caller)
	return caller


func add_shaped(body: CollisionObject2D, shape: Shape2D, center: Vector2) -> CollisionObject2D:
	body.add_child(configured(CollisionShape2D.new(), {"shape": shape}))
	body.position = center
	add_child(body)
	return body


func rectangle(size: Vector2) -> Shape2D:
	return configured(RectangleShape2D.new(), {"size": size})


func add_ground(top: float) -> StaticBody2D:
	return add_shaped(StaticBody2D.new(), rectangle(Vector2(8000, 200)), Vector2(0, top + 100))


## Cuts a circle and lands it. What it takes out becomes chips, so no fragment is in the way.
func cut_2d(center: Vector2, radius: float, properties := {}) -> DestructionResult2D:
	return _cut_in(flat, DestructionRequest2D.new(), center, radius, properties)


func ray_2d(from: Vector2, to: Vector2) -> Dictionary:
	var query := PhysicsRayQueryParameters2D.create(from, to)
	return get_viewport().world_2d.direct_space_state.intersect_ray(query)


func check_close(actual: Vector2, expected: Vector2, tolerance: float, what := "") -> bool:
	return check(
		actual.distance_to(expected) <= tolerance, "%s is %s, not %s" % [what, actual, expected]
	)


func check_valid() -> void:
	check_eq(flat.validate(), "", "the world's own check")
