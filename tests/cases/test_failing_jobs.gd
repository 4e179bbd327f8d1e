extends "res://fixtures.gd"

const Child := preload("res://peers/child.gd")


func test_a_job_that_panics_is_logged_and_the_world_stays_whole():
	if not world.has_method("_fail_one_job_in"):
		skip("only a debug library can be made to panic")
		return
	for period in [1, 5]:
		var outcome := Child.run("failing_jobs.gd", [period])
		var text: String = outcome.log.strip_edges()
		var report := {"faults": "", "all_completed": true, "goes_on": true}
		check_eq([outcome.code, text.rsplit("\n", true, 1)[-1]], [0, JSON.stringify(report)])
		var on_purpose := text.count("a test fails this job")
		check(on_purpose > 0, "the panics are logged")
		check_eq(text.count("ERROR"), on_purpose, "and nothing else")
