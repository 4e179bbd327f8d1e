//! Gathers the licenses of the crates that are linked into the library.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use cargo_metadata::Package;
use itertools::Itertools;

use crate::{cargo, paths, process};

const INTRODUCTION: &str = "\
Sunder's libraries contain the Rust standard library (MIT OR Apache-2.0, by the Rust Project
Developers, https://github.com/rust-lang/rust) and the crates below, all unchanged. The source of
each is at its address. For those under MPL-2.0, the license is at https://mozilla.org/MPL/2.0/.
";
const LICENSE_FILES: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];

/// The crates in the libraries of `targets`, by name and version. Macros leave no code of their own.
fn linked_crates(targets: &[&str]) -> Result<BTreeMap<String, Package>> {
    let for_targets =
        |option| targets.iter().flat_map(|&target| [option, target]).chain(["--locked"]).collect_vec();
    let tree = ["tree", "--package", "sunder-godot", "--edges", "normal,no-proc-macro", "--prefix", "none"];
    let tree = process::capture(cargo::command().args(tree).args(for_targets("--target")))?;
    let linked: BTreeSet<_> = tree.lines().filter_map(|line| line.split(" (").next()).collect();
    let crates = cargo::metadata(&for_targets("--filter-platform"))?.packages.into_iter();
    // Our own crates have no source.
    Ok(crates
        .map(|it| (format!("{} v{}", it.name, it.version), it))
        .filter(|(label, it)| it.source.is_some() && linked.contains(label.as_str()))
        .collect())
}

fn license_texts(folder: &Path) -> Result<Vec<String>> {
    let is_license = |file: &PathBuf| {
        let name = file.to_string_lossy().to_uppercase();
        LICENSE_FILES.iter().any(|start| name.starts_with(start))
    };
    let read = |file| Ok(String::from_utf8_lossy(&fs::read(folder.join(file))?).trim().replace('\r', ""));
    paths::files_below(folder, &[])?.into_iter().filter(is_license).map(read).collect()
}

pub fn text(targets: &[&str]) -> Result<String> {
    let mut notices = format!("{INTRODUCTION}\n");
    let mut users_of_text = BTreeMap::<String, Vec<String>>::new();
    for (label, it) in linked_crates(targets)? {
        let license = it.license.with_context(|| format!("{label} states no license"))?;
        let address = it.repository.with_context(|| format!("{label} states no repository"))?;
        writeln!(notices, "{label}: {license}, {address}")?;
        for text in license_texts(it.manifest_path.with_file_name("").as_std_path())? {
            users_of_text.entry(text).or_default().push(it.name.to_string());
        }
    }
    for (text, users) in users_of_text {
        writeln!(notices, "\n======== {} ========\n\n{text}", users.iter().dedup().join(", "))?;
    }
    Ok(notices)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_linked_is_named_with_its_license_and_nothing_else() {
        let notices = text(&["x86_64-unknown-linux-gnu"]).unwrap();
        let line_of = |name: &str| notices.lines().find(|line| line.starts_with(&format!("{name} v")));
        assert!(line_of("godot-core").unwrap().contains("MPL-2.0, https://"));
        assert!(line_of("rayon-core").is_some() && notices.contains("Permission is hereby granted"));
        for unlinked in ["sunder-core", "clap", "parry3d", "syn", "godot-codegen"] {
            assert_eq!(line_of(unlinked), None);
        }
    }
}
