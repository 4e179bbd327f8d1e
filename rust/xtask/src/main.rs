//! Builds, tests, installs and runs Sunder. `docs/building.md` describes the commands.

mod api;
mod bench;
mod cargo;
mod demo;
mod generate;
mod godot;
mod install;
mod log;
mod manifest;
#[cfg(test)]
mod manual;
mod package;
mod paths;
mod process;
mod python;
mod test;
mod types;

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::godot::Godot;

/// Builds, tests, installs and runs Sunder.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Build the release addon and copy it into a Godot project
    Install {
        /// The folder that holds project.godot
        project_dir: PathBuf,
    },
    /// Make the zip that users unpack into a project, and print its path
    Package(package::Options),
    /// Build libraries for a later `package --prebuilt`
    Build {
        #[arg(required = true)]
        platforms: Vec<package::Platform>,
    },
    /// Write the class reference and the C# wrappers from the registered classes
    #[command(alias = "csharp")]
    Generate,
    /// Open the demo, or play its tour headless when there is no display
    Demo(demo::Options),
    /// Run the Rust tests, then the GDScript tests on Jolt and on Godot Physics
    Test(test::Options),
    /// Run the benchmarks and compare them with their targets
    Bench(bench::Options),
    /// Have Godot reject untyped declarations in the addon's and the demo's scripts
    CheckTypes,
    /// Print the path of the Godot in use, fetching one if there is none
    Godot,
}

fn main() -> ExitCode {
    let outcome = match Task::parse() {
        Task::Test(options) => return test::run(&options),
        Task::Install { project_dir } => install::run(&project_dir),
        Task::Package(options) => package::run(&options),
        Task::Build { platforms } => package::build(&platforms),
        Task::Generate => generate::run(),
        Task::Demo(options) => demo::run(&options),
        Task::Bench(options) => bench::run(&options),
        Task::CheckTypes => types::run(),
        Task::Godot => print_godot(),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn print_godot() -> Result<()> {
    println!("{}", Godot::find()?.executable().display());
    Ok(())
}
