//! Runs the benchmarks of the core and of the addon in Godot.

mod row;
mod table;

use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use self::row::Row;
use crate::cargo::{self, Profile};
use crate::godot::{self, Godot};
use crate::install::Addon;
use crate::paths;
use crate::process::{self, Deadline};

/// Precedes a [`Row`] in JSON.
const ROW_MARKER: &str = "BENCH ";
const GODOT_TIMEOUT: Duration = Duration::from_secs(1800);

#[derive(clap::Args)]
pub struct Options {
    /// Run only the benchmarks whose name contains this
    filter: Option<String>,
    /// Run only one half of the benchmarks
    #[arg(long)]
    only: Option<Half>,
    /// Also write all rows to this file
    #[arg(long, value_name = "FILE")]
    json: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Half {
    Core,
    Godot,
}

pub fn run(options: &Options) -> Result<()> {
    let mut results = Results::default();
    for half in [Half::Core, Half::Godot] {
        if options.only.is_some_and(|only| only != half) {
            continue;
        }
        let run_half = if half == Half::Core { run_core } else { run_godot };
        let outcome = run_half(options.filter.as_deref(), &mut results);
        results.print_table();
        results.problems.extend(outcome.err().map(|error| format!("{error:#}")));
    }
    if let Some(path) = &options.json {
        fs::write(path, serde_json::to_string_pretty(&results.rows)? + "\n")
            .with_context(|| format!("cannot write {}", path.display()))?;
    }
    println!("{}", results.conclusion()?);
    Ok(())
}

fn run_core(filter: Option<&str>, results: &mut Results) -> Result<()> {
    let mut command = cargo::command();
    command.args(["run", "--release", "--package", "sunder-bench", "--"]).args(filter);
    command.env("SUNDER_PYTHON", crate::python::with("bench-python", &["connected-components-3d", "numpy"])?);
    paths::pass_vox_dir(&mut command)?;
    match process::stream(command, Deadline::NEVER, |line, _| results.read(line))?.problem("sunder-bench") {
        Some(problem) => bail!(problem),
        None => Ok(()),
    }
}

fn run_godot(filter: Option<&str>, results: &mut Results) -> Result<()> {
    let project = paths::repository().join("tests");
    let godot = Godot::find()?;
    Addon::build(Profile::Release)?.install(&project)?;
    godot.import(&project)?;
    let mut command = godot.command(&project)?;
    command.arg("--headless").args(godot::FIXED_STEP);
    command.args(["--script", "res://bench/runner.gd", "--"]).args(filter);
    godot::run_checked(command, GODOT_TIMEOUT, |line| results.read(line))
}

#[derive(Default)]
struct Results {
    rows: Vec<Row>,
    printed: usize,
    problems: Vec<String>,
}

impl Results {
    fn read(&mut self, line: &str) {
        let Some(json) = line.strip_prefix(ROW_MARKER) else { return println!("{line}") };
        match Row::parse(json) {
            Ok(row) => {
                if self.rows.last().is_some_and(|last| last.bench != row.bench) {
                    self.print_table();
                }
                self.rows.push(row);
            }
            Err(error) => self.problems.push(format!("cannot read the row {json}: {error}")),
        }
    }

    fn print_table(&mut self) {
        if self.printed < self.rows.len() {
            println!("\n{}", table::render(&self.rows[self.printed..]));
            self.printed = self.rows.len();
        }
    }

    fn conclusion(mut self) -> Result<String> {
        let missed = self.rows.iter().filter(|row| row.meets_target() == Some(false));
        self.problems.extend(missed.map(|row| format!("missed the target of {}: {}", row.bench, row.case)));
        ensure!(self.problems.is_empty(), "{}", self.problems.join("\n"));
        ensure!(!self.rows.is_empty(), "no benchmark ran");
        Ok(format!("{} targets met, none missed", self.rows.iter().filter_map(Row::meets_target).count()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn conclusion(value: &str, target: &str) -> Result<String, String> {
        let mut results = Results::default();
        results.read(&format!(
            r#"BENCH {{"bench":"b","case":"c","figures":[{{"name":"t","value":{value},"unit":"ms"}}],"target":{target}}}"#
        ));
        results.conclusion().map_err(|error| error.to_string())
    }

    #[test]
    fn a_missed_target_fails() {
        let (met, missed) =
            (Ok("1 targets met, none missed".into()), Err("missed the target of b: c".into()));
        for (value, at_least, at_most) in
            [("1", &missed, &met), ("2", &met, &met), ("3", &met, &missed), ("null", &missed, &missed)]
        {
            assert_eq!(&conclusion(value, r#"{"figure":"t","at_least":2}"#), at_least);
            assert_eq!(&conclusion(value, r#"{"figure":"t","at_most":2}"#), at_most);
        }
    }

    #[test]
    fn a_broken_row_or_an_empty_run_fails() {
        for target in [r#"{"figure":"other","at_most":2}"#, r#"{"figure":"t"}"#, "{"] {
            assert!(conclusion("1", target).unwrap_err().contains("cannot read the row"), "{target}");
        }
        assert_eq!(Results::default().conclusion().unwrap_err().to_string(), "no benchmark ran");
    }
}
