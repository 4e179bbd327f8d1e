//! Shows, in real Godot, that `tests/runner.gd` and `tests/test_case.gd` fail when they should.

use std::fs;
use std::time::Duration;

use super::gdscript::{Physics, Suite};
use super::tally::{Outcome, Verdict};
use crate::godot::Godot;
use crate::paths;

/// Runs a project whose one case has these methods, each of one line.
fn run(physics: Physics, filter: &str, methods: &[(&str, &str)]) -> Vec<Outcome> {
    let dir = tempfile::tempdir().unwrap();
    let project = dir.path();
    for file in ["project.godot", "pacing.gd", "runner.gd", "suite.gd", "test_case.gd"] {
        fs::copy(paths::repository().join("tests").join(file), project.join(file)).unwrap();
    }
    let mut source = "extends \"res://test_case.gd\"\n".to_owned();
    source.extend(methods.iter().map(|(name, body)| format!("func test_{name}(): {body}\n")));
    fs::create_dir(project.join("cases")).unwrap();
    fs::write(project.join("cases/test_sample.gd"), source).unwrap();

    let godot = &Godot::find().unwrap();
    let suite = Suite { godot, project, filter, display: false, timeout: Duration::from_secs(2) };
    let mut outcomes = Vec::new();
    suite.run(physics, |outcome| outcomes.push(outcome)).unwrap();
    outcomes
}

#[track_caller]
fn assert_fails_with(outcome: &Outcome, text: &str) {
    let Verdict::Failed(problems) = &outcome.verdict else { panic!("no failure: {outcome}") };
    assert!(problems.iter().any(|problem| problem.contains(text)), "no \"{text}\" in {outcome}");
}

#[test]
#[ignore = "needs Godot"]
fn sound_tests_pass_on_the_chosen_engine() {
    for (physics, engine_check) in
        [(Physics::Jolt, "check(on_jolt())"), (Physics::Godot, "check(not on_jolt())")]
    {
        let methods = [
            ("engine", engine_check),
            ("equal", "check_eq(2, 2.0); check_eq(&'a', 'a'); check_eq([1], [1]); check_eq(null, null)"),
            ("near", "check_near(1, 1.05, 0.1); check_near(Vector3.ONE, Vector3(1, 1, 1.05), 0.1)"),
            (
                "ticks",
                "var n = Engine.get_physics_frames(); await ticks(3); check_eq(Engine.get_physics_frames() - n, 3)",
            ),
            ("announced", "expect_error('a'); expect_warning('b'); push_error('a'); push_warning('b')"),
            ("leaves_a_child", "add_child(Node.new()); printraw('open line'); check(is_inside_tree())"),
            ("starts_fresh", "check_eq(get_child_count(), 0); check_eq(get_parent().get_child_count(), 1)"),
        ];
        let outcomes = run(physics, "", &methods);
        assert!(outcomes.iter().all(|outcome| outcome.verdict == Verdict::Passed), "{outcomes:#?}");
        assert_eq!(outcomes.len(), methods.len());
    }
}

#[test]
#[ignore = "needs Godot"]
fn each_fault_fails_its_own_test() {
    let faults = [
        ("check", "check(false, 'it holds')", "test_sample.gd:2: it holds"),
        ("equal", "await ticks(1); check_eq(1, 2)", "test_sample.gd:3: expected 2, got 1"),
        ("other_type", "check_eq('1', 1)", "expected 1, got \"1\""),
        ("far", "check_near(Vector3.ZERO, Vector3.UP, 0.5)", "within 0.5"),
        ("nan", "check_near(NAN, 0.0, 1.0)", "within 1"),
        ("empty", "pass", "checks nothing"),
        ("error", "check(true); push_error('oh')", "unexpected ERROR: oh"),
        ("warning", "check(true); push_warning('oh')", "unexpected WARNING: oh"),
        ("silent", "expect_error('oh')", "did not appear"),
        ("script_error", "check(true); get_node_or_null('no').free()", "SCRIPT ERROR"),
        ("late_script_error", "check(true); await ticks(1); get_node_or_null('no').free()", "SCRIPT ERROR"),
        ("error_on_exit", "check(true); tree_exiting.connect(func(): push_error('oh'))", "ERROR: oh"),
        ("waits_forever", "check(true); await renamed", "timed out"),
        ("forgets_await", "check(true); ticks(100)", "without await"),
    ];
    let mut methods: Vec<_> = faults.iter().map(|&(name, body, _)| (name, body)).collect();
    methods.push(("sound", "check(true)"));
    let outcomes = run(Physics::Jolt, "", &methods);
    for (outcome, (_, _, text)) in outcomes.iter().zip(faults) {
        assert_fails_with(outcome, text);
    }
    assert_eq!(outcomes[faults.len()].verdict, Verdict::Passed);
}

#[test]
#[ignore = "needs Godot"]
fn the_filter_selects_and_a_skip_is_no_pass() {
    let outcomes = run(Physics::Jolt, "sample.gd::test_b", &[("a", "check(false)"), ("b", "skip('why')")]);
    assert_eq!(outcomes.iter().map(|it| &it.verdict).collect::<Vec<_>>(), [&Verdict::Skipped("why".into())]);
}

#[test]
#[ignore = "needs Godot"]
fn some_faults_fail_the_whole_run() {
    for (body, text) in [
        ("check(", "Parse Error"),
        ("check(Node.new() != null)", "leaked"),
        (
            "check(PhysicsServer3D.body_create().is_valid() and RenderingServer.canvas_create().is_valid())",
            "leaked",
        ),
        ("check(true); get_tree().quit(); await ticks(5)", "did not reach its end"),
        ("while check(true): OS.delay_msec(10)", "timed out and was killed"),
    ] {
        assert_fails_with(run(Physics::Jolt, "", &[("fault", body)]).last().unwrap(), text);
    }
}
