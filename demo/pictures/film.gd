extends SceneTree
## Films three rockets in the town, for the README. It needs a display, and `img2webp` of libwebp:
## godot --path demo --fixed-fps 60 --script res://pictures/film.gd -- --out FILE.webp

const SIZE := Vector2i(880, 440)
const VIEWPOINT := Vector3(-6, 7.5, 28.5)
const FOCUS := Vector3(2.5, 6.6, -3)
const TICKS := 380
const TICKS_PER_FRAME := 4
## Without frequent key frames, smoke leaves blocks behind. This stays under 3 MB.
const ENCODING := "-kmin 7 -kmax 8 -lossy -m 6 -q 76 -d %d"
## The tick at which each rocket is fired, from where, and at what.
const ROCKETS: Dictionary[int, Array] = {
	0: [Vector3(-2, 7, 14), Vector3(-8.9, 6, -3.8)],
	24: [Vector3(4, 9, 8), Vector3(-8.2, 6.4, -6)],
	56: [Vector3(2, 7, 20), Vector3(16.7, 0.5, 5)],
}

var _screen := SubViewport.new()
var _frames := DirAccess.create_temp("sunder")


func _initialize() -> void:
	# Only the frames of the film are drawn.
	RenderingServer.render_loop_enabled = false
	_screen.size = SIZE
	_screen.msaa_3d = Viewport.MSAA_4X
	_screen.render_target_update_mode = SubViewport.UPDATE_DISABLED
	root.add_child(_screen)
	var town: Town = (load(SceneMenu.path_of("town")) as PackedScene).instantiate()
	_screen.add_child(town)
	await create_timer(1.0).timeout
	town.world.flush()
	# So that the film does not depend on the speed of the machine that draws it.
	town.world.frame_budget_ms = 30.0
	town.stage.overlay.hide()
	town.stage.camera.fov = 42.0
	town.stage.belt.select(Toolbelt.TOOLS.keys().find("Rocket"))
	var files := PackedStringArray()
	for tick in TICKS:
		if tick in ROCKETS:
			town.stage.camera.look_at_from_position(ROCKETS[tick][0], ROCKETS[tick][1])
			town.stage.belt.held().use({})
		await process_frame
		if tick % TICKS_PER_FRAME == 0:
			town.stage.camera.look_at_from_position(VIEWPOINT, FOCUS)
			town.stage.camera.force_update_transform()
			files.append(_save_frame(tick))
	var options := ENCODING % (TICKS_PER_FRAME * 1000.0 / 60.0)
	var output := PackedStringArray(["-o", Arguments.value_of("--out")])
	quit(OS.execute("img2webp", options.split(" ") + files + output))


func _save_frame(tick: int) -> String:
	var path := _frames.get_current_dir().path_join("%04d.png" % tick)
	_screen.render_target_update_mode = SubViewport.UPDATE_ONCE
	RenderingServer.force_draw()
	_screen.get_texture().get_image().save_png(path)
	return path
