extends Node
## Demolishes every scene and quits. `--scene NAME` picks one.
## `--shots DIR` saves frames, and `--bare` leaves the keys and the menu out of them.

const ACTS: Array[GDScript] = [
	preload("town_acts.gd"),
	preload("hit_acts.gd"),
	preload("structure_acts.gd"),
	preload("game_acts.gd")
]


func _ready() -> void:
	var only := Arguments.value_of("--scene")
	var scenes := PackedStringArray([only]) if only else SceneMenu.scenes()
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
	var all: Array = ACTS.map(func(script: GDScript) -> Acts: return script.new(visit))
	var acts: Acts = all.filter(func(some: Acts) -> bool: return some.has_method(scene)).front()
	await acts.call(scene, visit.exhibit)
	print(visit.summary())
	return visit.failures
