extends SceneTree
## Lets the wild player play. Its argument is the number of steps, which is also the seed.


func _initialize() -> void:
	preload("res://pacing.gd").keep_workers_abreast(self)
	await process_frame
	var player := preload("res://wild_player.gd").new()
	root.add_child(player)
	await player.play_all(int(OS.get_cmdline_user_args()[0]))
	player.free()
	await process_frame
	quit()
