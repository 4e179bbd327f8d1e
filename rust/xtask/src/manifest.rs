//! Reads `sunder.gdextension`, which says where each platform's library goes.

use std::fs;

use anyhow::{Context, Result};

use crate::paths;

pub const ADDON: &str = "addons/sunder";
pub const MANIFEST: &str = "sunder.gdextension";

pub struct Manifest(String);

impl Manifest {
    pub fn read() -> Result<Self> {
        Ok(Self(fs::read_to_string(paths::repository().join(ADDON).join(MANIFEST))?))
    }

    /// Each line, with the platform and path if it names a library.
    fn lines(&self) -> impl Iterator<Item = (&str, Option<(&str, &str)>)> {
        self.0.lines().scan("", |section, line| {
            if line.starts_with('[') {
                *section = line;
            }
            let entry = line.split_once('=').filter(|_| *section == "[libraries]");
            Some((line, entry.map(|(platform, path)| (platform.trim(), path.trim().trim_matches('"')))))
        })
    }

    /// Platforms and their paths in the addon.
    pub fn libraries(&self) -> impl Iterator<Item = (&str, &str)> {
        self.lines().filter_map(|(_, library)| library)
    }

    pub fn library(&self, platform: &str) -> Result<&str> {
        let library = self.libraries().find(|&(name, _)| name == platform);
        Ok(library.with_context(|| format!("{MANIFEST} lists no library for {platform}"))?.1)
    }

    /// The text without the libraries of other platforms, so that Godot can tell a user which are missing.
    pub fn listing_only(&self, platforms: &[&str]) -> String {
        self.lines()
            .filter(|(_, library)| library.is_none_or(|(name, _)| platforms.contains(&name)))
            .flat_map(|(line, _)| [line, "\n"])
            .collect()
    }
}

/// The manifest's name for the machine that this runs on.
pub fn host() -> String {
    desktop(std::env::consts::OS, std::env::consts::ARCH)
}

fn desktop(os: &str, arch: &str) -> String {
    match (os, arch) {
        ("macos", _) => os.to_owned(),
        (_, "aarch64") => format!("{os}.arm64"),
        _ => format!("{os}.{arch}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_desktop_finds_its_library() {
        let manifest = Manifest::read().unwrap();
        let library = |os, arch| manifest.library(&desktop(os, arch)).ok();
        assert_eq!(library("macos", "aarch64"), Some("bin/macos/libsunder.dylib"));
        assert_eq!(library("windows", "aarch64"), Some("bin/windows-aarch64/sunder.dll"));
        assert_eq!(library("haiku", "x86_64"), None);
    }

    #[test]
    fn only_libraries_are_left_out() {
        let manifest = Manifest("[a]\nx = 1\n[libraries]\nx = \"1\"\ny = \"2\"\n[icons]\nz = 3\n".into());
        assert_eq!(manifest.listing_only(&["y"]), "[a]\nx = 1\n[libraries]\ny = \"2\"\n[icons]\nz = 3\n");
    }
}
