//! Keeps Python environments in the cache, for programs that PyPI distributes.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};

use crate::{paths, process};

/// Returns the interpreter of the environment `name`. The programs of `packages` are beside it.
pub fn with(name: &str, packages: &[&str]) -> Result<PathBuf> {
    let cache = paths::cache()?;
    let _lock = paths::lock(&cache)?;
    let environment = cache.join(name);
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let (receipt, wanted) = (environment.join("installed.txt"), packages.join(" and "));
    if python.exists() && fs::read_to_string(&receipt).is_ok_and(|installed| installed == wanted) {
        return Ok(python);
    }

    eprintln!("Installing {wanted} into {}", environment.display());
    let system_python = which::which("python3")
        .or_else(|_| which::which("python"))
        .with_context(|| format!("installing {wanted} needs Python 3 on the PATH"))?;
    process::run(Command::new(system_python).args(["-m", "venv", "--clear"]).arg(environment))?;
    process::run(Command::new(&python).args(["-m", "pip", "install"]).args(packages))?;
    fs::write(receipt, wanted)?;
    Ok(python)
}
