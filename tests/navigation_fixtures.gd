extends "res://fixtures.gd"
## Levels and paths for the tests of navigation.

const FIXED := {"support": DestructibleVoxel.SUPPORT_FIXED}
const DOOR := {"shape": DestructionCaller.SHAPE_BOX, "size": Vector3(1, 5, 2.5)}
const WEST := Vector3(-4, 0, 0)
const EAST := Vector3(4, 0, 0)

var region: NavigationRegion3D
var navigation: DestructionNavigation


func add_region(settings := {}, properties := {}) -> void:
	var colliders := {
		"geometry_parsed_geometry_type": NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	}
	region = NavigationRegion3D.new()
	region.navigation_mesh = configured(NavigationMesh.new(), colliders.merged(settings, true))
	add_child(region)
	navigation = configured(DestructionNavigation.new(), properties)
	region.add_child(navigation)


func add_scenery(size: Vector3, center: Vector3) -> StaticBody3D:
	var body := add_box(StaticBody3D.new(), size, center)
	body.reparent(region)
	return body


## A region over a square floor whose top is at y = 0.
func add_level(side := 30.0, settings := {}, properties := {}) -> void:
	add_region(settings, properties)
	add_scenery(Vector3(side, 1, side), Vector3(0, -0.5, 0))


## 16 m long and 3 m high, between WEST and EAST.
func add_wall(properties := FIXED) -> DestructibleVoxel:
	var place := {"position": Vector3(-0.2, 0, -8)}
	return add_body(block(Vector3i(4, 30, 160)), place.merged(properties))


## A tick in real time, since Godot's map and the bakes run beside the frames.
func paced_ticks(count: int) -> void:
	for tick in count:
		OS.delay_usec(16667)
		await ticks(1)


## Waits until the map shows the world as it is.
func baked() -> void:
	navigation.flush()
	# Maps without the new mesh may be on their way. One with a later marker has it.
	var map := get_world_3d().navigation_map
	var marker := NavigationServer3D.region_create()
	var mesh := NavigationMesh.new()
	var far := Vector3(0, 5000, 0)
	mesh.vertices = [far, far + Vector3.RIGHT, far + Vector3.BACK]
	mesh.add_polygon([0, 1, 2])
	var rid := navigation.get_active_region().get_rid() as RID
	if NavigationServer3D.has_method("region_set_use_async_iterations"):
		for each in [rid, marker]:
			NavigationServer3D.call("region_set_use_async_iterations", each, false)
	await paced_ticks(2)
	NavigationServer3D.region_set_navigation_mesh(marker, mesh)
	NavigationServer3D.region_set_map(marker, map)
	while (
		NavigationServer3D.map_get_iteration_id(map) == 0
		or NavigationServer3D.map_get_closest_point_owner(map, far) != marker
	):
		await paced_ticks(1)
	NavigationServer3D.free_rid(marker)


func path(from: Vector3, to: Vector3, layers := 1) -> PackedVector3Array:
	return NavigationServer3D.map_get_path(get_world_3d().navigation_map, from, to, true, layers)


## INF where the path does not get there.
func way(from := WEST, to := EAST, layers := 1) -> float:
	var points := path(from, to, layers)
	if points.is_empty() or points[0].distance_to(from) > 0.8 or points[-1].distance_to(to) > 0.8:
		return INF
	var length := 0.0
	for index in range(1, points.size()):
		length += points[index].distance_to(points[index - 1])
	return length


## Within the height that a bake adds.
func is_walkable(point: Vector3) -> bool:
	var near := NavigationServer3D.map_get_closest_point(get_world_3d().navigation_map, point)
	return absf(near.y - point.y) < 0.6 and (near - point).slide(Vector3.UP).length() < 0.05


## Real-time ticks until [param holds] says yes, or -1 if [param most] are not enough.
func ticks_until(holds: Callable, most := 120) -> int:
	for tick in most + 1:
		if holds.call():
			return tick
		await paced_ticks(1)
	return -1
