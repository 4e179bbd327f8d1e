//! Finds a Godot: `$GODOT`, the `PATH`, the cache, Debian's package, the official release.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use super::debian;
use super::official::Release;
use crate::paths;
use crate::process::{self, Deadline};

const OLDEST_VERSION: (u32, u32) = (4, 4);
const NAMES_ON_PATH: [&str; 3] = ["godot", "godot4", "Godot"];
const VERSION_TIMEOUT: Duration = Duration::from_secs(60);

pub fn executable() -> Result<PathBuf> {
    if let Some(named) = paths::variable("GODOT") {
        return resolve(&named).with_context(|| format!("$GODOT is {}", named.display()));
    }
    let on_path = NAMES_ON_PATH.iter().filter_map(|name| which::which_all(name).ok()).flatten();
    match first_usable(on_path) {
        Some(executable) => Ok(executable),
        None => cached_or_fetched(&paths::cache()?)
            .context("found no Godot; set $GODOT to the executable of Godot 4.4 or later"),
    }
}

fn resolve(named: &Path) -> Result<PathBuf> {
    ensure!(!named.is_dir(), "that is a folder; name the executable in it");
    let Ok(executable) = which::which(named) else { bail!("there is no such executable") };
    let executable = std::path::absolute(executable)?;
    check_version(&executable)?;
    Ok(executable)
}

fn first_usable(candidates: impl IntoIterator<Item = PathBuf>) -> Option<PathBuf> {
    candidates.into_iter().find_map(|candidate| {
        resolve(&candidate)
            .inspect_err(|error| eprintln!("Passing over {}: {error:#}", candidate.display()))
            .ok()
    })
}

fn cached_or_fetched(cache: &Path) -> Result<PathBuf> {
    let _lock = paths::lock(cache)?;
    let release = Release::for_platform(env::consts::OS, env::consts::ARCH);
    let cached = [Some(debian::executable(cache)), release.as_ref().ok().map(|it| it.executable(cache))];
    if let Some(executable) = first_usable(cached.into_iter().flatten().filter(|path| path.exists())) {
        return Ok(executable);
    }
    if debian::is_host() {
        match debian::unpack(cache).and_then(|executable| resolve(&executable)) {
            Ok(executable) => return Ok(executable),
            Err(error) => eprintln!("Cannot use Debian's Godot: {error:#}"),
        }
    }
    resolve(&release?.fetch(cache)?)
}

fn check_version(executable: &Path) -> Result<()> {
    let mut command = Command::new(executable);
    command.arg("--version");
    let mut version = None;
    process::stream(command, Deadline::after(VERSION_TIMEOUT), |line, _| {
        version = version.or(parse_version(line));
    })?;
    let (major, minor) = version.context("it does not answer --version with a Godot version")?;
    let (oldest_major, oldest_minor) = OLDEST_VERSION;
    ensure!(
        (major, minor) >= OLDEST_VERSION,
        "it is Godot {major}.{minor}, and Sunder needs {oldest_major}.{oldest_minor} or later"
    );
    Ok(())
}

fn parse_version(line: &str) -> Option<(u32, u32)> {
    let mut parts = line.split('.');
    Some((parts.next()?.parse().ok()?, parts.next()?.parse().ok()?))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    /// Written by a child: a file that this process has open for writing cannot be run.
    fn fake_godot(path: PathBuf, answer: &str) -> PathBuf {
        let script = r#"mkdir -p "${0%/*}"; printf '#!/bin/sh\necho %s\n' "$1" >"$0"; chmod +x "$0""#;
        process::run(Command::new("sh").args(["-c", script]).arg(&path).arg(answer)).unwrap();
        path
    }

    #[test]
    fn old_versions_are_passed_over() {
        let dir = tempfile::tempdir().unwrap();
        let candidates = ["3.5.2.stable", "4.3.stable", "4.10.dev", "4.4.stable"]
            .map(|version| fake_godot(dir.path().join(version), version));
        assert_eq!(first_usable(candidates.clone()).as_ref(), Some(&candidates[2]));
        assert_eq!(first_usable(candidates[3..].to_vec()).as_ref(), Some(&candidates[3]));
        assert_eq!(first_usable(candidates[..2].to_vec()), None);
    }

    #[test]
    fn a_bad_choice_is_explained() {
        let dir = tempfile::tempdir().unwrap();
        for (path, reason) in [
            (dir.path().to_owned(), "a folder"),
            (dir.path().join("missing"), "no such executable"),
            (fake_godot(dir.path().join("other"), "hello"), "does not answer --version"),
            (fake_godot(dir.path().join("old"), "4.3.stable"), "Godot 4.3, and Sunder needs 4.4"),
        ] {
            let error = resolve(&path).unwrap_err().to_string();
            assert!(error.contains(reason), "{error}");
        }
    }
}
