extends "res://random_player.gd"
## Beside what the random player does, it calls every method of every public class, which it learns
## from ClassDB, with any values. So it cannot tell which errors are due, and runs where a test can
## read its log.

const NUMBERS := [0.0, 0.05, 0.1, 0.3, 0.5, 1.0, 2.0]
const ABSURD_NUMBERS := [-1.0, 60.0, 1e30, 1e-30, NAN, INF, -INF]
const ABSURD_INTEGERS := [-1, 9, 255, 256, 20000, (1 << 31) - 1, -(1 << 31)]
const STEPS_BETWEEN_RESETS := 60

var _folder := DirAccess.create_temp("sunder")
## One of each class that is not a body.
var _things := {}
var _cards := []
var _deck := []
var _decks_played := 0
var _bytes := [PackedByteArray()]
var _flat_level := Node2D.new()
var _markers := Node3D.new()
var _client: DestructionReplicator
## The engine forbids much in its own callbacks, so only the addon's API is called there.
var _is_in_callback := false


func play_all(steps: int) -> void:
	await set_up(steps)
	_furnish()
	for step in steps:
		if step == steps / 2:
			_client = add_client()
		if step % STEPS_BETWEEN_RESETS == 0:
			_reset()
		handler_depth = 0
		act()
		var worlds := (
			[world, _things.DestructionWorld2D]
			+ ([DestructionWorld.of(_client)] if _client else [])
		)
		if not check_eq(
			worlds.filter(func(it): return it.validate()).map(func(it): return it.validate()),
			[],
			"step %d" % step
		):
			break
		await ticks(random.randi() % 3)
	handler_depth = 9
	get_tree().paused = false
	if _client:
		remove_client(_client)
	if _decks_played > 1:
		print("has called all %d methods" % _cards.size())


func act() -> void:
	if _is_in_callback or random.randf() < 0.3:
		_call_next()
		return
	if (
		(
			_bodies("DestructibleSprite")
			. filter(func(it): return not it.is_in_group("sunder_pieces"))
			. size()
		)
		< 4
	):
		_add_sprite()
	match random.randi() % 4:
		0:
			_use_the_engine()
		1:
			_things.DestructionCaller2D.explode_at(_flat_point())
		_:
			super()
	for count in 3:
		_call_next()


## The methods of states are on the cards, and may be refused.
func act_on_state() -> void:
	if random.randf() < 0.2:
		change_scene()


func _furnish() -> void:
	for title in ClassDB.get_class_list():
		if (
			ClassDB.class_get_api_type(title) == ClassDB.API_EXTENSION
			and not title.begins_with("Sunder")
		):
			for method in ClassDB.class_get_method_list(title, true):
				if not method.name.begins_with("_"):
					_cards.append([title, method])
			if not title.begins_with("Destructible") or not ClassDB.is_parent_class(title, "Node"):
				_things[title] = null
	add_child(_flat_level)
	add_child(_markers)
	var ground := StaticBody2D.new()
	ground.add_child(configured(CollisionShape2D.new(), {"shape": WorldBoundaryShape2D.new()}))
	ground.position.y = 200
	var flat_area := Area2D.new()
	flat_area.add_child(
		configured(
			CollisionShape2D.new(), {"shape": configured(CircleShape2D.new(), {"radius": 150.0})}
		)
	)
	var region := NavigationRegion3D.new()
	region.navigation_mesh = configured(
		NavigationMesh.new(),
		{
			"filter_baking_aabb": AABB(-Vector3.ONE, Vector3.ONE * 7),
			"geometry_parsed_geometry_type": NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		}
	)
	for title in [
		"DestructionWorld2D",
		"DestructionCaller2D",
		"DestructionNavigation",
		"DestructionReplicator"
	]:
		_things[title] = ClassDB.instantiate(title)
	region.add_child(_things.DestructionNavigation)
	[ground, flat_area, region].map(add_child)
	[_things.DestructionWorld2D, _things.DestructionCaller2D, _things.DestructionReplicator].map(
		_flat_level.add_child
	)
	_things.merge({"DestructionWorld": world, "DestructionCaller": caller}, true)
	var area := add_box(Area3D.new(), Vector3.ONE * 3, Vector3.ONE * 2)
	for told in [
		area.body_entered, area.body_exited, flat_area.body_entered, get_tree().node_added
	]:
		told.connect(_meddle_in_callback.unbind(1))
	for told in ["piece_spawned", "piece_retired", "geometry_changed", "body_destroyed"]:
		_things.DestructionWorld2D.connect(told, meddle.unbind(1))


func _meddle_in_callback() -> void:
	var was_in_callback := _is_in_callback
	_is_in_callback = true
	meddle()
	_is_in_callback = was_in_callback


## Or the world would soon be off, and all hits refused.
func _reset() -> void:
	get_tree().paused = false
	for title in _things:
		if not ClassDB.is_parent_class(title, "Node"):
			_things[title] = ClassDB.instantiate(title)
		elif title != "VoxelGroup":
			for property in ClassDB.class_get_property_list(title, true):
				if property.usage & PROPERTY_USAGE_STORAGE:
					_things[title].set(
						property.name,
						ClassDB.class_get_property_default_value(title, property.name)
					)
	_things.DestructibleModel = block(Vector3i(6, 12, 6))
	for each in [world, _things.DestructionWorld2D]:
		configured(each, {"max_awake_pieces": 40, "max_pieces": 80})
		each.stop_replay()


func _flat_point() -> Vector2:
	return Vector2(random.randf(), random.randf()) * 200


## It may go with a piece.
func _marker() -> Node3D:
	var marker := Node3D.new()
	marker.position = point()
	_markers.add_child(marker)
	get_tree().create_timer(2).timeout.connect(marker.queue_free)
	return marker


func _texture() -> Texture2D:
	var image := Image.create_empty(40, 60, false, Image.FORMAT_RGBA8)
	for bar in 4:
		image.fill_rect(Rect2i(_flat_point() / 8, _flat_point() / 4), Color.PERU)
	return ImageTexture.create_from_image(image)


func _add_sprite() -> void:
	var properties := {
		"texture": _texture(), "position": _flat_point(), "support": random.randi() % 6
	}
	var sprite := configured(DestructibleSprite.new(), properties)
	sprite.hit.connect(meddle.unbind(1))
	_flat_level.add_child(sprite)


func _bodies(title: String) -> Array:
	var all: Array = (
		(world if title == "DestructibleVoxel" else _things.DestructionWorld2D).get_bodies()
	)
	return all.filter(func(it): return it.is_inside_tree() and it.save_key != &"marker")


func _use_the_engine() -> void:
	var bodies := _bodies(pick(["DestructibleVoxel", "DestructibleSprite"]))
	if bodies.is_empty():
		return
	var body: Node = pick(bodies)
	match random.randi() % 8:
		0:
			body.visible = not body.visible
		1:
			body.process_mode = pick([PROCESS_MODE_DISABLED, PROCESS_MODE_INHERIT])
		2:
			body.get_parent().add_child(body.duplicate(0))
		3:
			body.reparent(self)
		4:
			body.collision_layer = random.randi() % 4
		5:
			# Godot Physics logs errors if a pause begins between ticks and ends within one.
			if handler_depth == 0:
				get_tree().paused = random.randf() < 0.2
		_:
			body.queue_free()


func _any_body(title: String) -> Node:
	var bodies := _bodies(title)
	var own := bodies.filter(func(it): return not it.is_in_group("sunder_pieces"))
	return pick(own if own and random.randf() < 0.5 else bodies) if bodies else null


func _scene() -> PackedScene:
	var scene := PackedScene.new()
	var root: Node = pick([Node3D, Node]).new()
	scene.pack(root)
	root.free()
	return scene


func _object(title: String) -> Object:
	var any_node := func(): return pick([parents[0], _any_body("DestructibleVoxel")])
	var makers := {
		"DestructibleVoxel": _any_body.bind(title),
		"DestructibleSprite": _any_body.bind(title),
		"VoxelGroup": func(): return parents[1],
		"Node": any_node,
		"Node3D": any_node,
		"Texture2D": _texture,
		"Image": func(): return _texture().get_image(),
		"PackedScene": _scene,
		"Mesh": func(): return BoxMesh.new(),
		"Material": func(): return StandardMaterial3D.new(),
		"AudioStream": func(): return AudioStreamWAV.new(),
	}
	if title in makers:
		return makers[title].call()
	return _things[title] if title in _things else ClassDB.instantiate(title)


func _value(argument: Dictionary, absurdity: float) -> Variant:
	var is_absurd := random.randf() < absurdity
	var number: float = pick(ABSURD_NUMBERS if is_absurd else NUMBERS)
	var integer: int = pick(ABSURD_INTEGERS) if is_absurd else random.randi() % 4
	var text: String = pick(PRESETS + MATERIALS + ["", "auto"])
	var place := point() * (number if is_absurd else 1.0)
	var flat_place := _flat_point() * (number if is_absurd else 1.0)
	var value: Variant
	match argument.type:
		TYPE_OBJECT:
			value = null if is_absurd else _object(argument.class_name)
		TYPE_NIL when argument.name in ["node", "body"] and not is_absurd:
			value = _object("Node")
		TYPE_ARRAY:
			var other: Variant = pick([null, integer, _marker()])
			value = [_any_body("DestructibleVoxel"), other].slice(integer % 3)
		TYPE_CALLABLE:
			value = pick([Callable(), is_inside_tree, func(_a, _b): return integer > 0])
		TYPE_PACKED_BYTE_ARRAY:
			value = pick(_bytes).slice(0, integer) if is_absurd else pick(_bytes)
		TYPE_STRING when argument.name == "path":
			value = _folder.get_current_dir().path_join(text)
		var type:
			var plain := {
				TYPE_NIL: pick([null, number, caller, {text: place}]),
				TYPE_BOOL: random.randf() < 0.7,
				TYPE_INT: integer,
				TYPE_FLOAT: number,
				TYPE_STRING: text,
				TYPE_STRING_NAME: StringName(text),
				TYPE_VECTOR2: flat_place,
				TYPE_VECTOR3: place,
				TYPE_VECTOR3I: Vector3i.ONE * integer if is_absurd else cell(),
				TYPE_COLOR: Color(number, 0.5, 0.5, number),
				TYPE_PLANE: Plane(place, number),
				TYPE_TRANSFORM2D: Transform2D(Vector2.RIGHT * number, Vector2.DOWN, flat_place),
				TYPE_TRANSFORM3D: Transform3D(Basis() * number, place),
				TYPE_DICTIONARY: {integer: pick([_things.DestructibleMaterial, text])},
				TYPE_PACKED_VECTOR3_ARRAY: PackedVector3Array([place, point()]),
			}
			value = plain[type]
	return value


func _call_next() -> void:
	if _deck.is_empty():
		_deck = _cards.duplicate()
		_decks_played += 1
	var card: Array = _deck.pop_at(random.randi() % _deck.size())
	var target := _object(card[0])
	# These pass their arguments to Godot, whose own errors would follow.
	var is_inherited := target is CollisionObject3D or target is CollisionObject2D
	is_inherited = is_inherited and ClassDB.class_has_method("RigidBody3D", card[1].name)
	var arguments: Array = card[1].args.map(_value.bind(0.0 if is_inherited else 0.25))
	if is_inherited and arguments[0] is Node:
		arguments = [_object(card[0])]
	if not is_instance_valid(target) or (is_inherited and not target.can_process()):
		_deck.append(card)
		return
	if OS.has_environment("SUNDER_SOAK_TRACE"):
		printerr(card[0], ".", card[1].name, arguments.map(func(it): return str(it).left(40)))
	_keep(target.callv(card[1].name, arguments))


## What a call gives is what later ones take.
func _keep(result: Variant) -> void:
	if result is PackedByteArray and result:
		_bytes = _bytes.slice(-3) + [result]
	elif result is DestructibleVoxel and not result.is_inside_tree():
		result.free()
	elif result is RefCounted and result.get_class() in _things:
		_things[result.get_class()] = result
