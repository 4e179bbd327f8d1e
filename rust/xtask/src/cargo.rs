//! Runs Cargo on the workspace.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use cargo_metadata::{Message, Metadata, MetadataCommand};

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

/// `arguments` go to `cargo metadata`.
pub fn metadata(arguments: &[&str]) -> Result<Metadata> {
    let json = process::capture(command().args(["metadata", "--format-version", "1"]).args(arguments))?;
    Ok(MetadataCommand::parse(json)?)
}

pub fn target_dir() -> Result<PathBuf> {
    Ok(metadata(&["--no-deps"])?.target_directory.into())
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
    let files = Message::parse_stream(messages.as_bytes()).flat_map(|message| match message {
        Ok(Message::CompilerArtifact(artifact)) if artifact.target.name == "sunder" => artifact.filenames,
        _ => Vec::new(),
    });
    files.map(PathBuf::from).find(|file| file.extension().is_some_and(|it| it == env::consts::DLL_EXTENSION))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_library_is_told_from_macros_and_side_files() {
        let artifact = |name: &str, files: &[&str]| {
            serde_json::json!({
                "reason": "compiler-artifact", "package_id": name, "filenames": files, "features": [], "fresh": true,
                "target": {"name": name, "kind": ["cdylib"], "src_path": "lib.rs"},
                "profile": {"opt_level": "0", "debug_assertions": true, "overflow_checks": true, "test": false},
            })
        };
        let library = format!("/elsewhere/sunder{}", env::consts::DLL_SUFFIX);
        let macros = artifact("godot_macros", &[&format!("macros{}", env::consts::DLL_SUFFIX)]);
        let sunder = artifact("sunder", &["sunder.pdb", &library]);
        assert_eq!(library_in(&format!("{macros}\n{sunder}")), Some(library.into()));
        assert_eq!(library_in(&macros.to_string()), None);
    }
}
