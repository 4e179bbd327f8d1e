class_name Readout
extends Label
## Frame time and the world's counts, refreshed slowly enough to read.

const REFRESH_USEC := 250_000
const FORMAT := "Frame %.1f ms      Addon %d µs, peak %d      Pieces %d, awake %d      Voxels %d"

## A DestructionWorld, or a DestructionWorld2D.
var world: Node

var _frames := 0
var _addon_usec := 0
var _peak_usec := 0
var _since_usec := Time.get_ticks_usec()


func _process(_delta: float) -> void:
	var stats: Dictionary = world.get_stats()
	_frames += 1
	_addon_usec += stats.frame_usec
	_peak_usec = maxi(_peak_usec, stats.frame_usec)
	var elapsed_usec := Time.get_ticks_usec() - _since_usec
	if elapsed_usec < REFRESH_USEC and text:
		return
	var times := [elapsed_usec / 1000.0 / _frames, _addon_usec / float(_frames), _peak_usec]
	text = FORMAT % (times + [stats.pieces, stats.awake_pieces, stats.voxels])
	_since_usec += elapsed_usec
	_frames = 0
	_addon_usec = 0
	_peak_usec = 0
