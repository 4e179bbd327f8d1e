extends "res://bench/base.gd"
## Constant fire for SUNDER_ENDURANCE_MINUTES of game time, or else for two.

const Level := preload("res://peers/level.gd")
## In a shorter run the cache of box shapes is still filling up, so it has no target.
const MINUTES_TO_FILL_CAPS := 30
const TICKS_IN_ROUND := 600
## More than a round frees of any kind of RID.
const SPARE_SLOTS := 20000
const COUNTS := {
	"objects": Performance.OBJECT_COUNT,
	"resources": Performance.OBJECT_RESOURCE_COUNT,
	"orphans": Performance.OBJECT_ORPHAN_NODE_COUNT,
}


## Godot's own counter leaves out the addon's memory. Zero where the system does not tell.
func resident_megabytes() -> float:
	var file := FileAccess.open("/proc/self/statm", FileAccess.READ)
	return int(file.get_line().get_slice(" ", 1)) * 4096 / 1e6 if file else 0.0


## The most that a server has had of one kind. Godot does not count them, but the low half of a RID
## is its slot, and free slots are taken first.
func most_rids(server: Object, maker: String) -> int:
	var rids := range(SPARE_SLOTS).map(func(_index): return server.call(maker))
	var slots: int = rids.map(func(rid): return rid.get_id() & 0xffffffff).max() + 1
	rids.map(server.free_rid)
	return slots - SPARE_SLOTS


func bench_endurance():
	var minutes := maxi(int(OS.get_environment("SUNDER_ENDURANCE_MINUTES")), 2)
	var level := Level.new()
	add_child(level)
	configured(level.world, {"max_awake_pieces": 100, "max_pieces": 300})
	var samples := []
	for round_index in minutes * 6:
		for tick in TICKS_IN_ROUND:
			if tick % 6 == 0:
				level.hit_somewhere()
			await ticks(1)
		var sample := {"memory": resident_megabytes()}
		for count in COUNTS:
			sample[count] = Performance.get_monitor(COUNTS[count])
		sample["body RIDs"] = most_rids(PhysicsServer3D, "body_create")
		sample["shape RIDs"] = most_rids(PhysicsServer3D, "box_shape_create")
		sample["mesh RIDs"] = most_rids(RenderingServer, "mesh_create")
		sample["instance RIDs"] = most_rids(RenderingServer, "instance_create")
		samples.append(sample)
		for body in [level.wall, level.tower, level.roof, level.crate, level.drum]:
			body.restore()
		level.fell_tower()
	for count in samples[0]:
		var halves := [samples.slice(0, samples.size() / 2), samples.slice(samples.size() / 2)]
		var peaks := halves.map(func(half): return half.map(func(it): return it[count]).max())
		var figures := [["first half", peaks[0], ""], ["second half", peaks[1], ""]]
		figures.append(["growth", peaks[1] / maxf(peaks[0], 1.0), "x"])
		var most := ["growth", 1.15] if minutes >= MINUTES_TO_FILL_CAPS else []
		report("endurance, %d minutes" % minutes, "most " + count, figures, most)
