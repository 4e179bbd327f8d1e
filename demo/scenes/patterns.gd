extends Exhibit
## `fracture()` breaks a whole body by a pattern, and `slice()` parts it along a plane.

const PATTERNS: Dictionary[String, int] = {
	"Chunks": FragSettings.PATTERN_CHUNKS,
	"Radial": FragSettings.PATTERN_RADIAL,
	"Slabs": FragSettings.PATTERN_SLABS,
	"Splinters": FragSettings.PATTERN_SPLINTERS,
	"Clusters": FragSettings.PATTERN_CLUSTERS,
	"Shards": FragSettings.PATTERN_SHARDS,
	"Bricks": FragSettings.PATTERN_BRICKS,
	"Points": FragSettings.PATTERN_POINTS,
}

var walls: Array[DestructibleVoxel] = []


func _ready() -> void:
	# Dust would veil the cracks.
	world.dust_amount = 0.0
	for title in PATTERNS:
		var wall := make_wall(title)
		wall.position = Vector3(walls.size() * 2.8 - 9.8, 0, 0)
		add_child(wall)
		walls.append(wall)
		add_label(title, wall.position + Vector3.UP * 3.4).font_size = 80
	stage.offer(KEY_X, "Fracture", _fracture)
	stage.offer(KEY_C, "Slice", _slice)
	stage.offer(KEY_B, "Restore", _restore)


static func make_wall(title: String) -> DestructibleVoxel:
	var wall := DestructibleVoxel.new()
	wall.model = Props.block(Stuff.OCHRE, Vector3i(48, 60, 4))
	wall.voxel_size = 0.05
	wall.frag_settings = _settings_for(PATTERNS[title])
	return wall


static func _settings_for(pattern: int) -> FragSettings:
	var settings := FragSettings.new()
	settings.pattern = pattern
	settings.seed = 7
	settings.max_fragments = 32
	settings.impact_point = Vector3(0, 1.5, 0)
	settings.min_size = 0.1
	settings.min_speed = 0.5
	settings.max_speed = 2.0
	settings.spin = 1.5
	# Staggered rows of points give a honeycomb.
	var points := PackedVector3Array()
	for row in 6:
		for column in 4 + row % 2:
			points.append(Vector3(0.6 * column - 0.9 - 0.3 * (row % 2), 0.25 + 0.5 * row, 0))
	settings.points = points
	return settings


func _fracture() -> void:
	for wall: DestructibleVoxel in walls.filter(_has_voxels):
		wall.fracture(wall.frag_settings)


func _slice() -> void:
	for wall: DestructibleVoxel in walls.filter(_is_whole):
		wall.slice(Plane(Vector3(0.4, 1, 0.8).normalized(), wall.position + Vector3.UP * 1.5))


func _restore() -> void:
	for wall in walls:
		wall.restore()


func _has_voxels(wall: DestructibleVoxel) -> bool:
	return wall.get_voxel_count() > 0


func _is_whole(wall: DestructibleVoxel) -> bool:
	return wall.get_voxel_count() == wall.model.get_voxel_count()
