//! Runs the cases of `tests/editor` inside the editor, in a scratch project.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::{fs, io};

use anyhow::{Context, Result, ensure};

use super::gdscript::Suite;
use super::tally::Outcome;
use crate::install::{self, Addon};
use crate::paths;

pub const LABEL: &str = "editor";
const SCREEN: &str = "1600x1000";

/// A display of our own, so that no window takes the user's focus or mouse.
struct VirtualDisplay(Child);

impl VirtualDisplay {
    /// Also returns its name.
    fn start() -> Result<(Self, String)> {
        let mut command = Command::new("Xvfb");
        command.args(["-displayfd", "1", "-nolisten", "tcp", "-screen", "0", &format!("{SCREEN}x24")]);
        let started = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn();
        let mut display = Self(started.context("the editor tests need Xvfb, or --display")?);
        let mut number = String::new();
        BufReader::new(display.0.stdout.take().expect("stdout is piped")).read_line(&mut number)?;
        ensure!(!number.is_empty(), "Xvfb did not start");
        Ok((display, format!(":{}", number.trim())))
    }
}

impl Drop for VirtualDisplay {
    fn drop(&mut self) {
        _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

/// Starting the editor takes seconds, so it is left out when the filter selects nothing.
pub fn has_test(project: &Path, filter: &str) -> Result<bool> {
    let cases = project.join(LABEL);
    for file in paths::files_below(&cases, &[])? {
        let source = fs::read_to_string(cases.join(&file))?;
        let mut methods = source.lines().filter_map(|line| line.strip_prefix("func test_")?.split_once('('));
        if methods.any(|(name, _)| format!("{LABEL}/{}::test_{name}", file.display()).contains(filter)) {
            return Ok(true);
        }
    }
    Ok(false)
}

fn enable_runner(project: &Path) -> io::Result<()> {
    let keys = ["name", "description", "author", "version"].map(|key| format!("{key}=\"\"\n")).concat();
    fs::write(project.join("plugin.cfg"), format!("[plugin]\n{keys}script=\"editor_runner.gd\"\n"))?;
    let mut settings = fs::OpenOptions::new().append(true).open(project.join("project.godot"))?;
    writeln!(settings, "[editor_plugins]\nenabled=PackedStringArray(\"res://plugin.cfg\")")
}

pub fn run(suite: &Suite, addon: &Addon, on_outcome: impl FnMut(Outcome)) -> Result<()> {
    let folder = paths::repository().join("target/editor-tests");
    let (project, home) = (folder.join("project"), folder.join("home"));
    paths::remove_folder(&project)?;
    paths::remove_folder(&home)?;
    install::copy_folder(suite.project, &project, &[".godot", "addons", "bench", "cases", "examples"])?;
    addon.install(&project)?;
    enable_runner(&project)?;

    let mut command = suite.godot.command(&project)?;
    // The cache stays: it holds the compiled shaders and the engine's help.
    command.env("XDG_CACHE_HOME", folder.join("cache"));
    command.env("XDG_CONFIG_HOME", &home).env("XDG_DATA_HOME", &home);
    command.env("SUNDER_SCREENSHOT_DIR", folder.join("screenshots"));
    let display = (cfg!(target_os = "linux") && !suite.display).then(VirtualDisplay::start).transpose()?;
    if let Some((_, name)) = &display {
        command.env("DISPLAY", name).args(["--display-driver", "x11"]);
    }
    command.args(["--editor", "--single-window", "--language", "en", "--resolution", SCREEN]);
    command.args(["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]);
    // Two editors at once would both ask for the default ports.
    command.args(["--dap-port", "0", "--lsp-port", "0"]);
    suite.follow(command, LABEL, on_outcome)
}
