//! Starts Godot and checks what it logs.

mod debian;
mod find;
mod official;

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

use crate::log::{self, Log, Severity};
use crate::paths;
use crate::process::{self, Deadline};

/// One physics tick a frame, as fast as the processor allows.
pub const FIXED_STEP: [&str; 2] = ["--fixed-fps", "60"];
const IMPORT_TIMEOUT: Duration = Duration::from_secs(600);
const SCRIPT_TIMEOUT: Duration = Duration::from_secs(120);
/// After a script error the call to `quit` may never come.
const TIMEOUT_AFTER_FATAL_ENTRY: Duration = Duration::from_secs(10);

pub struct Godot {
    executable: PathBuf,
}

impl Godot {
    pub fn find() -> Result<Self> {
        Ok(Self { executable: find::executable()? })
    }

    pub fn executable(&self) -> &Path {
        &self.executable
    }

    /// Debian's, beside the editor. The official ones are a gigabyte, so elsewhere the editor stands in.
    #[cfg(all(test, target_os = "linux"))]
    pub fn release_template(&self) -> PathBuf {
        let template = self.executable.with_file_name(debian::TEMPLATE);
        if template.is_file() { template } else { self.executable.clone() }
    }

    pub fn command(&self, project: &Path) -> Result<Command> {
        let mut command = Command::new(&self.executable);
        command.arg("--path").arg(project).env("GODOT_SILENCE_ROOT_WARNING", "1");
        paths::pass_vox_dir(&mut command)?;
        // With RUST_BACKTRACE set, a debug build of gdext would capture one at each borrow of a node.
        command.env("RUST_LIB_BACKTRACE", "0");
        // Added to the system's drivers, so that a real GPU still wins.
        if let Some(driver) = debian::software_vulkan_driver(&self.executable) {
            command.env("VK_ADD_DRIVER_FILES", driver);
        }
        Ok(command)
    }

    pub fn import(&self, project: &Path) -> Result<()> {
        let mut command = self.command(project)?;
        command.args(["--headless", "--import"]);
        run_checked(command, IMPORT_TIMEOUT, |_| {})
            .with_context(|| format!("cannot import {}", project.display()))
    }

    /// Runs the source of a `SceneTree` script headless, in a scratch project.
    pub fn run_script(&self, project: &Path, source: &str, arguments: &[String]) -> Result<()> {
        let script = project.join("xtask_script.gd");
        fs::write(&script, source)?;
        let mut command = self.command(project)?;
        command.args(["--headless", "--script", "res://xtask_script.gd", "--"]).args(arguments);
        let outcome = run_checked(command, SCRIPT_TIMEOUT, |_| {});
        fs::remove_file(script)?;
        outcome
    }
}

/// Runs Godot, and fails on any log entry, on a nonzero exit code and after `timeout`.
pub fn run_checked(command: Command, timeout: Duration, mut on_line: impl FnMut(&str)) -> Result<()> {
    let mut log = Log::default();
    let ending = process::stream(command, Deadline::after(timeout), |line, deadline| {
        if log::severity(line) == Some(Severity::Fatal) {
            deadline.shorten_to(TIMEOUT_AFTER_FATAL_ENTRY);
        }
        log.read(line);
        on_line(line);
    })?;
    let mut problems = log.problems(&[]);
    problems.extend(ending.problem("Godot"));
    ensure!(problems.is_empty(), "{}", problems.join("\n"));
    Ok(())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_run_needs_a_clean_log_and_exit_code() {
        let run = |script| {
            let mut command = Command::new("sh");
            command.args(["-c", script]);
            run_checked(command, IMPORT_TIMEOUT, |_| {}).map_err(|error| error.to_string())
        };
        assert_eq!(run("echo fine"), Ok(()));
        assert_eq!(run("echo 'WARNING: hm' >&2"), Err("unexpected WARNING: hm".into()));
        assert_eq!(run("exit 1"), Err("Godot ended with exit status: 1".into()));
    }
}
