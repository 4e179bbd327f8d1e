//! Runs `cargo test` and counts its results.

use std::process::Command;

use anyhow::Result;

use super::tally::{Outcome, Tally};
use crate::godot::Godot;
use crate::process::{self, Deadline};
use crate::{cargo, paths};

pub fn run(filter: &str, godot: Option<&Godot>) -> Result<Tally> {
    let mut tally = Tally::default();
    // One at a time: together they would share features, and their dependencies would be built anew.
    for package in ["sunder-core", "xtask"] {
        let mut command = cargo::command();
        command.args(["test", "--no-fail-fast", "--package", package, "--", filter]);
        paths::pass_vox_dir(&mut command)?;
        if let ("xtask", Some(godot)) = (package, godot) {
            command.arg("--include-ignored").env("GODOT", godot.executable());
        }
        let mut part = run_package(package, command)?;
        if filter.is_empty() {
            part.require_tests(package);
        }
        tally.add(part);
    }
    Ok(tally)
}

fn run_package(package: &str, command: Command) -> Result<Tally> {
    let mut tally = Tally::default();
    let ending = process::stream(command, Deadline::NEVER, |line, _| {
        println!("{line}");
        count(line, &mut tally);
    })?;
    // A compile error or a crash names no failed test.
    if let Some(problem) = ending.problem("cargo test").filter(|_| tally.failures.is_empty()) {
        tally.record(Outcome::failure(package, problem));
    }
    Ok(tally)
}

fn count(line: &str, tally: &mut Tally) {
    if let Some(summary) = line.strip_prefix("test result: ") {
        let number_before = |word| summary.split_once(word)?.0.rsplit(' ').next()?.parse::<usize>().ok();
        tally.passed += number_before(" passed").unwrap_or(0);
        tally.skipped += number_before(" ignored").unwrap_or(0);
    } else if let Some(name) = line.strip_prefix("test ").and_then(|rest| rest.strip_suffix(" ... FAILED")) {
        tally.failures.push(name.to_owned());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_of_several_binaries_add_up() {
        let mut tally = Tally::default();
        for line in [
            "test result: ok. 12 passed; 0 failed; 1 ignored; 0 measured; 7 filtered out",
            "test grid::cuts ... FAILED",
            "test result: FAILED. 3 passed; 1 failed; 0 ignored; 0 measured; 0 filtered out",
        ] {
            count(line, &mut tally);
        }
        assert_eq!(tally.to_string(), "failed: grid::cuts\n1 skipped\n15 passed, 1 failed");
    }

    #[test]
    #[cfg(unix)]
    fn a_build_that_fails_is_a_failure() {
        assert_eq!(run_package("core", Command::new("false")).unwrap().failures, ["core"]);
    }
}
