extends SceneTree
## Goes past each stated limit, and prints whether the world is as it was. Its argument is a folder.

const Level := preload("res://peers/level.gd")

var level := Level.new()


func _initialize() -> void:
	root.add_child(level)
	await process_frame
	var before := level.world.get_state_hash()
	overstep_models()
	overstep_files(OS.get_cmdline_user_args()[0])
	overstep_hits()
	level.world.flush()
	print("unchanged: ", level.world.get_state_hash() == before)
	quit()


func overstep_models() -> void:
	DestructibleModel.create(Vector3i(16385, 1, 1))
	DestructibleModel.create(Vector3i.ONE * 16384).fill_box(Vector3i.ZERO, Vector3i.ONE * 16384, 1)
	DestructibleModel.from_mesh(BoxMesh.new(), 0.001)
	DestructibleModel.from_heightmap(Image.create_empty(8, 8, false, Image.FORMAT_L8), 1 << 30)
	level.wall.set_voxel(Vector3i(16384, 0, 0), 1)


func overstep_files(folder: String) -> void:
	var huge := FileAccess.open(folder.path_join("huge.vox"), FileAccess.WRITE)
	huge.resize((1 << 30) + 1)
	huge.close()
	var files := {
		"instances": scene_of(1, 65537, 1),
		"nested": scene_of(1, 1, 257),
		"voxels": scene_of(64000, 4001, 1)
	}
	for file in files:
		FileAccess.open(folder.path_join(file + ".vox"), FileAccess.WRITE).store_buffer(files[file])
	for file in files.keys() + ["huge"]:
		if DestructibleModel.load_vox(folder.path_join(file + ".vox")) == null:
			print(DestructibleModel.get_load_error())
	var header := "SNDS".to_ascii_buffer() + PackedByteArray([1]) + words([(256 << 20) + 1, 0, 0])
	level.world.load_state(header)


func overstep_hits() -> void:
	level.hit(Vector3.ZERO, 1001.0)
	level.hit(Vector3.INF)
	level.world.damage_at(Vector3.ZERO, 1.0, NAN)
	level.caller.destruction_started.connect(func(_request): level.hit(Vector3.UP * 99))
	level.hit(Vector3.UP * 99)


func words(numbers: Array) -> PackedByteArray:
	return PackedInt32Array(numbers).to_byte_array()


func chunk(id: String, content: PackedByteArray) -> PackedByteArray:
	return id.to_ascii_buffer() + words([content.size(), 0]) + content


## A model of some voxels, shown so many times from within so many groups.
func scene_of(voxels: int, instances: int, depth: int) -> PackedByteArray:
	var cells := range(voxels).map(
		func(it): return it % 40 | it / 40 % 40 << 8 | it / 1600 << 16 | 1 << 24
	)
	var chunks := chunk("SIZE", words([40, 40, 40])) + chunk("XYZI", words([voxels] + cells))
	for group in depth:
		var children := range(instances if group == depth - 1 else 1).map(
			func(_it): return group + 1
		)
		chunks += chunk("nGRP", words([group, 0, children.size()] + children))
	chunks += chunk("nSHP", words([depth, 0, 1, 0, 0]))
	return (
		"VOX ".to_ascii_buffer()
		+ words([150])
		+ "MAIN".to_ascii_buffer()
		+ words([0, chunks.size()])
		+ chunks
	)
