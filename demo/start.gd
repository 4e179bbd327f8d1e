extends Node
## Opens the town, or what the arguments ask for: `--scene NAME`, `--model FILE.vox` or `--tour`.

const Tour := preload("res://tour/tour.gd")


func _ready() -> void:
	var tree := get_tree()
	# The window outlives this node, and so does a static function.
	get_window().files_dropped.connect(ModelViewer.open.bind(tree))
	var scene := Arguments.value_of("--scene")
	if scene and scene not in SceneMenu.scenes():
		push_error("There is no scene %s. There are: %s" % [scene, ", ".join(SceneMenu.scenes())])
		tree.quit(1)
	elif Arguments.has("--tour"):
		tree.root.add_child.call_deferred(Tour.new())
	else:
		var first := scene if scene else "model" if ModelViewer.path else "town"
		tree.change_scene_to_file.call_deferred(SceneMenu.path_of(first))
