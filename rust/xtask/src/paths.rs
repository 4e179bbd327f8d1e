//! Where things are: the repository, the cache and the outside models.

use std::env;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

pub const VOX_DIR_VARIABLE: &str = "SUNDER_VOX_DIR";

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
    let Some(dir) = variable(VOX_DIR_VARIABLE) else { return Ok(None) };
    ensure!(dir.is_dir(), "${VOX_DIR_VARIABLE} is {}, which is not a folder", dir.display());
    Ok(Some(dunce::canonicalize(dir)?))
}

/// The files below `dir`, relative to it and sorted, without the `excluded` relative paths.
pub fn files_below(dir: &Path, excluded: &[&str]) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    let mut pending = vec![PathBuf::new()];
    while let Some(relative) = pending.pop() {
        let folder = dir.join(&relative);
        for entry in fs::read_dir(&folder).with_context(|| format!("cannot list {}", folder.display()))? {
            let path = relative.join(entry?.file_name());
            if excluded.iter().any(|name| path == Path::new(name)) {
                continue;
            }
            if dir.join(&path).is_dir() { pending.push(path) } else { files.push(path) }
        }
    }
    files.sort();
    Ok(files)
}
