extends "res://fixtures.gd"
## A level that the tests of saves, recordings and replicas share.

const Level := preload("res://peers/level.gd")


## In a world of its own, as each run of a game would have.
func add_level() -> Level:
	var viewport := SubViewport.new()
	viewport.own_world_3d = true
	add_child(viewport)
	var level := Level.new()
	viewport.add_child(level)
	return level


func collider_on(level: Level, from: Vector3, to: Vector3) -> Object:
	var query := PhysicsRayQueryParameters3D.create(from, to)
	return level.get_world_3d().direct_space_state.intersect_ray(query).get("collider")


func pieces_in(level: Level) -> Array:
	return level.world.get_bodies().filter(func(body): return body.is_in_group("sunder_pieces"))


func body_with_id(level: Level, id: int) -> DestructibleVoxel:
	for body in level.world.get_bodies():
		if body.get_id() == id:
			return body
	return null


func check_same_state(copy: Level, original: Level, what := "") -> bool:
	check_eq(copy.world.validate(), "", what)
	return check_eq(copy.world.get_state_hash(), original.world.get_state_hash(), what)


## Each body with voxels is where its twin is.
func check_same_places(copy: Level, original: Level, tolerance: float) -> void:
	var places := copy.places()
	for body in original.world.get_bodies().filter(func(it): return it.get_voxel_count() > 0):
		check_near(places.get(body.get_id()), body.global_position, tolerance, body.name)
