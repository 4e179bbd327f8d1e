//! Runs `tests/runner.gd` on one physics engine.

use std::path::Path;
use std::process::Command;
use std::time::Duration;

use anyhow::Result;

use super::report::Report;
use super::tally::Outcome;
use crate::godot::{self, Godot};
use crate::process::{self, Deadline};

/// The runner ends a test that waits forever. This long after, we end one that blocks the runner.
const KILL_DELAY: Duration = Duration::from_secs(5);
const STARTUP_TIMEOUT: Duration = Duration::from_secs(120);

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum Physics {
    Jolt,
    Godot,
}

impl Physics {
    /// Also the feature tag by which `tests/project.godot` picks the engine.
    pub fn label(self) -> &'static str {
        match self {
            Self::Jolt => "jolt",
            Self::Godot => "godot_physics",
        }
    }
}

pub struct Suite<'a> {
    pub godot: &'a Godot,
    pub project: &'a Path,
    pub filter: &'a str,
    pub display: bool,
    /// For one test.
    pub timeout: Duration,
}

impl Suite<'_> {
    pub fn run(&self, physics: Physics, on_outcome: impl FnMut(Outcome)) -> Result<()> {
        let mut command = self.godot.command(self.project)?;
        // Unlike an override.cfg, a feature tag lets both engines run in one folder at once.
        command.env("GODOT_EDITOR_CUSTOM_FEATURES", physics.label());
        command.args(if self.display { &["--audio-driver", "Dummy"][..] } else { &["--headless"] });
        command.args(godot::FIXED_STEP).args(["--script", "res://runner.gd"]);
        self.follow(command, physics.label(), on_outcome)
    }

    /// Starts a Godot that runs `tests/suite.gd`, and reports each outcome as it comes.
    pub fn follow(
        &self,
        mut command: Command,
        label: &'static str,
        mut on_outcome: impl FnMut(Outcome),
    ) -> Result<()> {
        command.arg("--").args([
            format!("--suite={label}"),
            format!("--filter={}", self.filter),
            format!("--timeout={}", self.timeout.as_secs()),
        ]);

        let mut report = Report::new(label);
        let ending = process::stream(command, Deadline::after(STARTUP_TIMEOUT), |line, deadline| {
            let was_in_test = report.is_in_test();
            report.read(line).into_iter().for_each(&mut on_outcome);
            match (was_in_test, report.is_in_test()) {
                (false, true) => *deadline = Deadline::after(self.timeout + KILL_DELAY),
                (true, false) => *deadline = Deadline::after(STARTUP_TIMEOUT),
                _ => {}
            }
        })?;
        report.finish(ending).for_each(on_outcome);
        Ok(())
    }
}
