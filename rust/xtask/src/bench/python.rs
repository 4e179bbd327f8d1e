//! Keeps a Python environment with the peers of the benchmarks in the cache.

use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Context, Result};

use crate::{paths, process};

const PACKAGES: [&str; 2] = ["connected-components-3d", "numpy"];
const IMPORT_PACKAGES: &str = "import cc3d, numpy";

/// Returns the environment's interpreter.
pub fn with_peers() -> Result<PathBuf> {
    let cache = paths::cache()?;
    let _lock = paths::lock(&cache)?;
    let environment = cache.join("bench-python");
    let python = environment.join(if cfg!(windows) { "Scripts/python.exe" } else { "bin/python" });
    let probe = Command::new(&python).args(["-c", IMPORT_PACKAGES]).stderr(Stdio::null()).status();
    if probe.is_ok_and(|status| status.success()) {
        return Ok(python);
    }

    eprintln!("Installing {} into {}", PACKAGES.join(" and "), environment.display());
    let system_python = which::which("python3")
        .or_else(|_| which::which("python"))
        .context("the core's benchmarks need Python 3 on the PATH")?;
    process::run(Command::new(system_python).args(["-m", "venv", "--clear"]).arg(environment))?;
    process::run(Command::new(&python).args(["-m", "pip", "install"]).args(PACKAGES))?;
    Ok(python)
}
