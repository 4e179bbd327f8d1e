extends "res://random_player.gd"
## SUNDER_SOAK_STEPS makes the runs longer, and is their seed.

const Child := preload("res://peers/child.gd")

var steps := maxi(int(OS.get_environment("SUNDER_SOAK_STEPS")), 600)


func test_a_random_player_breaks_no_rule():
	await set_up(steps)
	await play(steps)
	check(world.get_stats().dust_voxels > 1000)


func test_a_client_keeps_up_with_a_random_player():
	var replicator := add_client()
	replicator.repaired.connect(check.bind(false, "the client had to be repaired"))
	await set_up(steps + 1)
	await play(steps)
	configured(world, {"enabled": false, "removal": DestructionWorld.REMOVAL_STAY})
	await ticks(200)
	var copy := DestructionWorld.of(replicator)
	check_eq([copy.get_state_hash(), copy.validate()], [world.get_state_hash(), ""])
	remove_client(replicator)


func test_a_wild_player_gets_no_error_but_the_addons_own():
	var outcome := Child.run("wild.gd", [steps])
	check_eq(Child.faults_in(outcome), [])
	check("has called all" in outcome.log)
