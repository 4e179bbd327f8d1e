//! Runs every kind of test and adds up the results.

mod editor;
mod gdscript;
mod report;
#[cfg(test)]
mod runner_tests;
mod rust;
mod tally;

use std::process::ExitCode;
use std::thread;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::ValueEnum;

use self::gdscript::{Physics, Suite};
use self::tally::{Outcome, Tally, Verdict};
use crate::cargo::Profile;
use crate::godot::Godot;
use crate::install::Addon;
use crate::{demo, paths};

const TOUR: &str = "demo::tour";

#[derive(clap::Args)]
pub struct Options {
    /// Run only the tests whose name (file::method in GDScript) contains this
    filter: Option<String>,
    /// Run only one half of the tests
    #[arg(long)]
    only: Option<Half>,
    /// Run the GDScript tests on only one physics engine, and none in the editor
    #[arg(long)]
    physics: Option<Physics>,
    /// Run the GDScript tests on the current display instead of headless
    #[arg(long)]
    display: bool,
    /// How long one GDScript test may take
    #[arg(long, value_name = "SECONDS", default_value_t = 120, value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Half {
    Rust,
    Godot,
}

impl Options {
    fn filter(&self) -> &str {
        self.filter.as_deref().unwrap_or_default()
    }
}

pub fn run(options: &Options) -> ExitCode {
    let mut tally = Tally::default();
    if let Err(error) = run_halves(options, &mut tally) {
        tally.record(Outcome::failure("setup", format!("{error:#}")));
    }
    tally.require_tests("all");
    println!("\n{tally}");
    if tally.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run_halves(options: &Options, tally: &mut Tally) -> Result<()> {
    ensure!(!options.display || demo::has_display(), "--display needs a display; try xvfb-run");
    let godot = (options.only != Some(Half::Rust)).then(Godot::find).transpose()?;
    if options.only != Some(Half::Godot) {
        tally.add(rust::run(options.filter(), godot.as_ref())?);
    }
    let Some(godot) = godot else { return Ok(()) };
    let addon = Addon::build(Profile::Dev)?;
    let suite = &Suite {
        godot: &godot,
        project: &paths::repository().join("tests"),
        filter: options.filter(),
        display: options.display,
        timeout: Duration::from_secs(options.timeout.into()),
    };
    if options.physics.is_none() && editor::has_test(suite.project, suite.filter)? {
        let mut part = Tally::default();
        editor::run(suite, &addon, |outcome| part.record(outcome))?;
        part.require_tests(editor::LABEL);
        tally.add(part);
    }
    if suite.filter.starts_with("editor/") {
        return Ok(());
    }
    run_gdscript(options, suite, &addon, tally)?;
    if TOUR.contains(options.filter()) {
        tally.record(run_tour(&godot, &addon));
    }
    Ok(())
}

fn run_gdscript(options: &Options, suite: &Suite, addon: &Addon, tally: &mut Tally) -> Result<()> {
    addon.install(suite.project)?;
    suite.godot.import(suite.project)?;
    let run_on = |physics: Physics| -> Result<Tally> {
        let mut tally = Tally::default();
        suite.run(physics, |outcome| tally.record(outcome))?;
        if suite.filter.is_empty() {
            tally.require_tests(physics.label());
        }
        Ok(tally)
    };
    let engines = options.physics.as_ref().map_or(Physics::value_variants(), std::slice::from_ref);
    let results: Vec<_> = thread::scope(|scope| {
        let runs: Vec<_> = engines.iter().map(|&physics| scope.spawn(move || run_on(physics))).collect();
        runs.into_iter().map(|run| run.join().expect("a test thread panicked")).collect()
    });
    results.into_iter().try_for_each(|result| result.map(|part| tally.add(part)))
}

fn run_tour(godot: &Godot, addon: &Addon) -> Outcome {
    let project = demo::project();
    let played = addon
        .install(&project)
        .and_then(|()| godot.import(&project))
        .and_then(|()| demo::tour(godot, &project, &[], |_| {}));
    match played {
        Ok(()) => Outcome { name: TOUR.to_owned(), verdict: Verdict::Passed, output: Vec::new() },
        Err(error) => Outcome::failure(TOUR, format!("{error:#}")),
    }
}
