//! Runs Cargo on the workspace.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::{paths, process};

#[derive(Clone, Copy)]
pub enum Profile {
    Dev,
    Release,
}

pub fn command() -> Command {
    let mut command = Command::new(paths::variable("CARGO").unwrap_or_else(|| "cargo".into()));
    command.current_dir(paths::repository());
    // `cargo run` set these for xtask. Build scripts that watch them would run again.
    for (name, _) in env::vars_os() {
        if ["CARGO_PKG_", "CARGO_MANIFEST_"].iter().any(|prefix| name.to_string_lossy().starts_with(prefix)) {
            command.env_remove(name);
        }
    }
    // A relative folder is meant from where the user stands.
    if let Some(dir) = paths::variable("CARGO_TARGET_DIR").and_then(|dir| std::path::absolute(dir).ok()) {
        command.env("CARGO_TARGET_DIR", dir);
    }
    command
}

pub fn target_dir() -> Result<PathBuf> {
    let metadata = process::capture(command().args(["metadata", "--format-version", "1", "--no-deps"]))?;
    Ok(serde_json::from_value(serde_json::from_str::<Value>(&metadata)?["target_directory"].take())?)
}

/// Builds the extension and returns the path of its library.
pub fn build_library(profile: Profile) -> Result<PathBuf> {
    let mut command = command();
    command.args(["build", "--package", "sunder-godot", "--message-format", "json-render-diagnostics"]);
    if let Profile::Release = profile {
        command.arg("--release");
    }
    let messages = process::capture(&mut command).context("cannot build the extension")?;
    library_in(&messages).context("Cargo built no dynamic library named sunder")
}

fn library_in(messages: &str) -> Option<PathBuf> {
    messages
        .lines()
        .filter_map(|line| serde_json::from_str::<Value>(line).ok())
        .filter(|message| message["reason"] == "compiler-artifact" && message["target"]["name"] == "sunder")
        .find_map(|message| {
            let mut files = message["filenames"].as_array()?.iter().filter_map(Value::as_str);
            files.find(|file| file.ends_with(env::consts::DLL_SUFFIX)).map(PathBuf::from)
        })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_told_from_macros_and_side_files() {
        let artifact = |name: &str, files: &[&str]| serde_json::json!({"reason": "compiler-artifact", "target": {"name": name}, "filenames": files});
        let library = format!("/elsewhere/sunder{}", env::consts::DLL_SUFFIX);
        let macros = artifact("godot_macros", &[&format!("macros{}", env::consts::DLL_SUFFIX)]);
        let sunder = artifact("sunder", &["sunder.pdb", &library]);
        assert_eq!(library_in(&format!("{macros}\n{sunder}")), Some(library.into()));
        assert_eq!(library_in(&macros.to_string()), None);
    }
}
