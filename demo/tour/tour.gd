extends Node
## With `--tour`, demolishes every scene and quits. `--only SCENE` picks one.
## `--shots DIR` saves frames, and `--bare` leaves the keys and the menu out of them.

const Acts := preload("res://tour/acts.gd")


func _ready() -> void:
	if Arguments.has("--tour"):
		_play.call_deferred()


func _play() -> void:
	var only := Arguments.value_of("--only")
	var scenes := PackedStringArray([only]) if only else SceneMenu.SCENES
	var failures := 0
	for scene in scenes:
		failures += await _failures_in(scene)
	print("Tour finished: %d scenes, %d failures" % [scenes.size(), failures])
	get_tree().quit(1 if failures else 0)


func _failures_in(scene: String) -> int:
	seed(1)
	if get_tree().change_scene_to_file(SceneMenu.path_of(scene)) != OK:
		return 1
	await get_tree().process_frame
	await get_tree().process_frame
	var visit := Visit.new(get_tree().current_scene, scene)
	await visit.wait(0.5)
	visit.expect(visit.removed_voxels() == 0, "it stands until it is hit")
	var acts := Acts.new(visit)
	await acts.call(scene, visit.exhibit)
	print(visit.summary())
	return visit.failures
