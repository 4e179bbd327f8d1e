extends "res://test_case.gd"

const Child := preload("res://peers/child.gd")
## Under the size of the largest file. Only processor time counts, which no busy machine adds to.
const CAPS := ["prlimit", "--data=900000000", "--cpu=20"]
const REFUSALS := [
	"DestructibleModel: the size \\[16385, 1, 1\\] is over the limit of 16384 cells an axis",
	"DestructibleModel: the box takes it over the limit of 1048576 chunks",
	"DestructibleModel: .*limit of 256000000",
	"DestructibleModel: .*16384\\b(?! cells an axis)",
	"Wall: the cell is .*from 0 to 16383",
	"instances.vox: .*limit of 65536 instances",
	"nested.vox: .*limit of 256 levels",
	"voxels.vox: .*limit of 256000000 voxels",
	"huge.vox: .*1 GiB",
	"DestructionWorld .*limit of 268435456",
	"DestructionCaller .*`radius` is 1001, but must be from 0 to 1000",
	"DestructionCaller .*`position` is .*must be finite",
	"DestructionWorld .*`damage` is NaN",
	"DestructionCaller .*limit of 64 deep",
]


func test_each_limit_is_named_once_within_caps_on_memory_and_time():
	var folder := DirAccess.create_temp("sunder")
	var caps := CAPS if OS.get_name() == "Linux" else []
	var outcome := Child.run("overstepper.gd", [folder.get_current_dir()], caps)
	check_eq(Child.faults_in(outcome), [])
	for refusal in REFUSALS:
		check_eq(RegEx.create_from_string(refusal).search_all(outcome.log).size(), 1, refusal)
	check("unchanged: true" in outcome.log)
