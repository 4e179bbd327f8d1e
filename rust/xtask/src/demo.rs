//! Opens the demo, or plays its tour headless.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::cargo::Profile;
use crate::godot::{self, Godot};
use crate::install::{self, Addon};
use crate::{paths, process};

/// The tour prints this line before it quits.
const END_MARKER: &str = "Tour finished";
const TOUR_TIMEOUT: Duration = Duration::from_secs(600);

#[derive(clap::Args)]
pub struct Options {
    /// Play the tour without a window, even if there is a display
    #[arg(long)]
    headless: bool,
    /// Arguments for the demo, such as --model FILE.vox or --scene NAME
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    arguments: Vec<String>,
}

pub fn project() -> PathBuf {
    paths::repository().join("demo")
}

pub fn run(options: &Options) -> Result<()> {
    // After the demo's first argument, clap no longer looks for our own.
    let headless = options.headless || options.arguments.iter().any(|argument| argument == "--headless");
    let arguments = demo_arguments(&options.arguments)?;
    let project = project();
    install::require_project(&project)?;
    let godot = Godot::find()?;
    Addon::build(Profile::Release)?.install(&project)?;
    godot.import(&project)?;
    if headless || !has_display() {
        tour(&godot, &project, &arguments, |line| println!("{line}"))
    } else {
        process::run(godot.command(&project)?.arg("--").args(arguments))
    }
}

pub fn tour(
    godot: &Godot,
    project: &Path,
    arguments: &[String],
    mut on_line: impl FnMut(&str),
) -> Result<()> {
    let mut command = godot.command(project)?;
    command.arg("--headless").args(godot::FIXED_STEP).args(["--", "--tour"]).args(arguments);
    let mut finished = false;
    godot::run_checked(command, TOUR_TIMEOUT, |line| {
        finished |= line.starts_with(END_MARKER);
        on_line(line);
    })?;
    ensure!(finished, "the tour quit without printing \"{END_MARKER}\"");
    Ok(())
}

pub fn has_display() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].into_iter().any(|name| paths::variable(name).is_some())
}

/// Makes the model's path absolute, because Godot changes to the project's folder.
fn demo_arguments(given: &[String]) -> Result<Vec<String>> {
    let mut arguments = Vec::new();
    let mut given = given.iter().map(String::as_str);
    while let Some(argument) = given.next() {
        let model = match argument {
            "--" | "--headless" => continue,
            "--model" => Some(given.next().context("--model needs the path of a .vox file")?),
            _ => argument.strip_prefix("--model="),
        };
        if let Some(model) = model {
            ensure!(Path::new(model).is_file(), "--model {model}: there is no such file");
            arguments.extend(["--model".to_owned(), dunce::canonicalize(model)?.display().to_string()]);
        } else {
            arguments.push(argument.to_owned());
        }
    }
    Ok(arguments)
}

#[cfg(test)]
mod tests {
    use clap::Parser;

    use super::*;
    use crate::Task;

    fn arguments_of(line: &str) -> Result<Vec<String>> {
        let Task::Demo(options) = Task::try_parse_from(line.split(' '))? else { unreachable!() };
        demo_arguments(&options.arguments)
    }

    #[test]
    fn the_model_is_made_absolute_however_it_is_given() {
        let model = dunce::canonicalize("Cargo.toml").unwrap().display().to_string();
        for line in [
            "xtask demo -- --model Cargo.toml --other",
            "xtask demo --model Cargo.toml --headless --other",
            "xtask demo --headless -- --model=Cargo.toml --other",
        ] {
            assert_eq!(arguments_of(line).unwrap(), ["--model", &model, "--other"], "{line}");
        }
    }

    #[test]
    fn a_missing_model_is_refused() {
        assert!(arguments_of("xtask demo --model").unwrap_err().to_string().contains("needs the path"));
        assert!(arguments_of("xtask demo --model no.vox").unwrap_err().to_string().contains("no such file"));
    }
}
