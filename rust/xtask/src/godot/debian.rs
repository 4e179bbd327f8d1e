//! Unpacks Debian's signed Godot package into the cache, without root.
//!
//! The host's own suite may have only Godot 3. A newer suite's Godot needs a newer libc, so it is
//! unpacked with all its libraries.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result};

use crate::{paths, process};

const SUITE: &str = "forky";
const KEYRING: &str = "/usr/share/keyrings/debian-archive-keyring.gpg";
const PREFIX: &str = "godot-forky";
const VULKAN_DRIVER: &str = "lavapipe.json";
pub const TEMPLATE: &str = "godot-template-release";
const PROGRAMS: [&str; 3] = ["godot", TEMPLATE, "patchelf"];
const SOFTWARE_RENDERERS: [&str; 5] =
    ["libgl1", "libglx-mesa0", "libgl1-mesa-dri", "libvulkan1", "mesa-vulkan-drivers"];

pub fn is_host() -> bool {
    fs::read_to_string("/etc/os-release").is_ok_and(|text| text.lines().any(|line| line == "ID=debian"))
}

pub fn executable(cache: &Path) -> PathBuf {
    cache.join(PREFIX).join("bin/godot")
}

/// The value for `VK_DRIVER_FILES` that needs no GPU, if `executable` was unpacked by [`unpack`].
pub fn software_vulkan_driver(executable: &Path) -> Option<PathBuf> {
    Some(executable.parent()?.parent()?.join(VULKAN_DRIVER)).filter(|path| path.is_file())
}

pub fn unpack(cache: &Path) -> Result<PathBuf> {
    let (prefix, executable) = (cache.join(PREFIX), executable(cache));
    eprintln!("Unpacking Godot from Debian {SUITE} into {}", prefix.display());
    paths::remove_folder(&prefix)?;
    // The executable names its final folder, so the work cannot be staged elsewhere.
    if let Err(error) = fill(&prefix, &executable) {
        fs::remove_dir_all(&prefix).ok();
        return Err(error);
    }
    Ok(executable)
}

fn fill(prefix: &Path, executable: &Path) -> Result<()> {
    let (apt, root) = (prefix.join("apt"), prefix.join("root"));
    let packages = download(&apt)?;
    eprintln!("Unpacking {} packages", packages.len());
    for package in packages {
        process::run(Command::new("dpkg-deb").arg("--extract").arg(package).arg(&root))?;
    }
    fs::remove_dir_all(apt)?;

    let drivers = root.join("usr/share/vulkan/icd.d");
    if let Some(driver) = entries(&drivers, |name| name.starts_with("lvp_icd"))?.first() {
        fs::copy(driver, prefix.join(VULKAN_DRIVER))?;
    }
    fs::create_dir_all(prefix.join("bin"))?;
    // The editor comes last, because it marks a finished run.
    for name in [TEMPLATE, "godot"] {
        let program = root.join("usr/bin").join(name);
        bind_to_own_libraries(&program, &root)?;
        fs::rename(program, executable.with_file_name(name))?;
    }
    Ok(())
}

/// Downloads the packages and all they depend on, with an apt state of our own in `dir`.
fn download(dir: &Path) -> Result<Vec<PathBuf>> {
    let archives = dir.join("cache/archives");
    fs::create_dir_all(archives.join("partial"))?;
    fs::create_dir_all(dir.join("lists/partial"))?;
    fs::write(dir.join("status"), "")?;
    fs::write(dir.join("sources.list"), format!("deb [signed-by={KEYRING}] {} {SUITE} main\n", mirror()?))?;
    // The host's hooks would act on the host's own state, and its pins on our choice of packages.
    let settings = format!(
        r#"#clear APT::Update;
        APT::Default-Release "";
        Acquire::Languages "none";
        Acquire::Retries "3";
        Debug::NoLocking "true";
        Dir::Cache "{dir}/cache";
        Dir::Etc::Preferences "{dir}/none";
        Dir::Etc::PreferencesParts "{dir}/lists/partial";
        Dir::Etc::SourceList "{dir}/sources.list";
        Dir::Etc::SourceParts "-";
        Dir::State::extended_states "{dir}/extended_states";
        Dir::State::Lists "{dir}/lists";
        Dir::State::status "{dir}/status";
        "#,
        dir = dir.display()
    );
    fs::write(dir.join("apt.conf"), settings)?;
    let apt = || {
        let mut command = Command::new("apt-get");
        command.arg("--config-file").arg(dir.join("apt.conf"));
        command
    };
    process::run(apt().args(["update", "--error-on=any"]))?;
    let download_only = ["install", "--yes", "--download-only", "--no-install-recommends"];
    process::run(apt().args(download_only).args(PROGRAMS).args(SOFTWARE_RENDERERS))?;
    entries(&archives, |name| name.ends_with(".deb"))
}

fn mirror() -> Result<String> {
    let list_sources = ["indextargets", "--no-release-info", "--format", "$(REPO_URI)"];
    let sources = process::capture(Command::new("apt-get").args(list_sources))?;
    let mirror = sources.lines().find(|uri| uri.ends_with("/debian/") || uri.ends_with("/debian.list/"));
    Ok(mirror.context("apt knows no Debian mirror")?.to_owned())
}

/// Writes the loader and search path into the executable, so programs that it starts keep the system's.
fn bind_to_own_libraries(godot: &Path, root: &Path) -> Result<()> {
    let libraries = entries(&root.join("usr/lib"), |_| true)?
        .into_iter()
        .find(|dir| dir.join("libc.so.6").exists())
        .context("the packages hold no libc")?;
    let loaders = entries(&libraries, |name| name.starts_with("ld-linux"))?;
    let loader = loaders.first().context("the packages hold no dynamic loader")?;
    let patchelf = || {
        let mut command = Command::new(loader);
        command.arg("--library-path").arg(&libraries).arg(root.join("usr/bin/patchelf"));
        command
    };

    // A library's own search path would hide the executable's.
    let with_own_path =
        entries(&libraries, |name| name.starts_with("libpulse") || name.starts_with("libLLVM"))?;
    for library in with_own_path.iter().filter(|path| !path.is_symlink()) {
        process::run(patchelf().arg("--remove-rpath").arg(library))?;
    }
    let search_path = std::env::join_paths([&libraries, &libraries.join("pulseaudio")])?;
    process::run(
        patchelf()
            .arg("--set-interpreter")
            .arg(loader)
            .args(["--force-rpath", "--set-rpath"])
            .arg(search_path)
            .arg(godot),
    )
}

fn entries(dir: &Path, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<PathBuf>> {
    let mut paths = Vec::new();
    for entry in fs::read_dir(dir).with_context(|| format!("cannot list {}", dir.display()))? {
        let entry = entry?;
        if is_wanted(&entry.file_name().to_string_lossy()) {
            paths.push(entry.path());
        }
    }
    paths.sort();
    Ok(paths)
}
