//! Where things are: the repository, the cache and the outside models.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;

const VOX_DIR_VARIABLE: &str = "SUNDER_VOX_DIR";

pub fn repository() -> PathBuf {
    // The value at run time stays right when checkouts share a target folder.
    let mut path = variable("CARGO_MANIFEST_DIR").unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into());
    path.pop();
    path.pop();
    path
}

/// The path in an environment variable. An empty one counts as unset.
pub fn variable(name: &str) -> Option<PathBuf> {
    env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from)
}

pub fn cache() -> Result<PathBuf> {
    Ok(dirs::cache_dir().context("this user has no cache folder")?.join("sunder"))
}

/// Keeps other runs from filling the cache until the returned file is dropped.
pub fn lock(cache: &Path) -> Result<File> {
    let file = fs::create_dir_all(cache)
        .and_then(|()| File::create(cache.join(".lock")))
        .with_context(|| format!("cannot write to the cache at {}", cache.display()))?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            eprintln!("Waiting for another run to finish with {}", cache.display());
            file.lock()?;
        }
        outcome => outcome?,
    }
    Ok(file)
}

/// The folder of outside models, absolute because Cargo and Godot both change directory.
pub fn vox_dir() -> Result<Option<PathBuf>> {
    let Some(dir) = variable(VOX_DIR_VARIABLE) else {
        return Ok(dunce::canonicalize(repository().join("../shared/vox")).ok());
    };
    ensure!(dir.is_dir(), "${VOX_DIR_VARIABLE} is {}, which is not a folder", dir.display());
    Ok(Some(dunce::canonicalize(dir)?))
}

/// Tells a test or a benchmark where the outside models are.
pub fn pass_vox_dir(command: &mut Command) -> Result<()> {
    command.envs(vox_dir()?.map(|dir| (VOX_DIR_VARIABLE, dir)));
    Ok(())
}

/// A folder that is not there is no error.
pub fn remove_folder(dir: &Path) -> Result<()> {
    if dir.exists() {
        fs::remove_dir_all(dir).with_context(|| format!("cannot delete {}", dir.display()))?;
    }
    Ok(())
}

/// The files below `dir`, relative to it and sorted, without the `excluded` relative paths.
pub fn files_below(dir: &Path, excluded: &[&str]) -> Result<Vec<PathBuf>> {
    let is_excluded = |path: &Path| excluded.iter().any(|name| path == dir.join(name));
    let walk = WalkDir::new(dir).follow_links(true).sort_by_file_name().into_iter();
    let mut files = Vec::new();
    for entry in walk.filter_entry(|entry| !is_excluded(entry.path())) {
        let entry = entry.with_context(|| format!("cannot list {}", dir.display()))?;
        if entry.file_type().is_file() {
            files.push(entry.path().strip_prefix(dir)?.to_owned());
        }
    }
    Ok(files)
}
