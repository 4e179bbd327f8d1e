//! The platforms that Sunder ships for, and how the library is built for each.

use std::env;
use std::path::PathBuf;
use std::process::Command;

use anyhow::{Context, Result};
use clap::builder::PossibleValue;

use crate::{cargo, process, python};

/// Zig links against any version of glibc, and joins the two halves of a macOS library.
const ZIG: [&str; 2] = ["cargo-zigbuild==0.24.1", "ziglang==0.17.1"];
/// That of Debian 10 and RHEL 8. Ubuntu 20.04 has 2.31.
const GLIBC: &str = "2.28";
const UNIVERSAL: &str = "universal2-apple-darwin";
const WEB: &str = "wasm32-unknown-emscripten";
const WEB_THREADS: &str =
    r#"target.wasm32-unknown-emscripten.rustflags = ["-Clink-arg=-pthread", "-Ctarget-feature=+atomics"]"#;

#[derive(Clone, Copy)]
enum Recipe {
    Cargo,
    Zig,
    /// Godot's web templates with and without threads each load only their own kind of library.
    Web {
        threads: bool,
    },
}

#[derive(Clone, Copy)]
pub struct Platform {
    /// Its key in the manifest.
    pub name: &'static str,
    target: &'static str,
    recipe: Recipe,
}

const fn platform(name: &'static str, target: &'static str, recipe: Recipe) -> Platform {
    Platform { name, target, recipe }
}

pub const PLATFORMS: [Platform; 10] = [
    platform("linux.x86_64", "x86_64-unknown-linux-gnu", Recipe::Zig),
    platform("linux.arm64", "aarch64-unknown-linux-gnu", Recipe::Zig),
    platform(
        "windows.x86_64",
        if cfg!(target_env = "msvc") { "x86_64-pc-windows-msvc" } else { "x86_64-pc-windows-gnu" },
        Recipe::Cargo,
    ),
    platform("windows.arm64", "aarch64-pc-windows-msvc", Recipe::Cargo),
    platform("macos", UNIVERSAL, Recipe::Zig),
    platform("android.arm64", "aarch64-linux-android", Recipe::Cargo),
    platform("android.x86_64", "x86_64-linux-android", Recipe::Cargo),
    platform("ios", "aarch64-apple-ios", Recipe::Cargo),
    platform("web.wasm32", WEB, Recipe::Web { threads: false }),
    platform("web.threads.wasm32", WEB, Recipe::Web { threads: true }),
];

impl clap::ValueEnum for Platform {
    fn value_variants<'a>() -> &'a [Self] {
        &PLATFORMS
    }

    fn to_possible_value(&self) -> Option<PossibleValue> {
        Some(PossibleValue::new(self.name))
    }
}

impl Platform {
    pub fn named(name: &str) -> Result<Self> {
        let found = PLATFORMS.into_iter().find(|platform| platform.name == name);
        found.with_context(|| format!("Sunder has no package for {name}"))
    }

    /// Rust's names for the processors that its library holds.
    pub fn targets(&self) -> Vec<&'static str> {
        match self.target {
            UNIVERSAL => vec!["aarch64-apple-darwin", "x86_64-apple-darwin"],
            target => vec![target],
        }
    }

    /// Builds the release library and returns the folder that holds it.
    pub fn build(&self) -> Result<PathBuf> {
        let mut command = self.command()?;
        command.args(["--locked", "--release", "--package", "sunder-godot"]);
        process::run(&mut command).with_context(|| {
            format!("cannot build for {}; docs/building.md lists what each platform needs", self.name)
        })?;
        Ok(cargo::target_dir()?.join(self.target).join("release"))
    }

    fn command(&self) -> Result<Command> {
        let mut command = cargo::command();
        match self.recipe {
            Recipe::Cargo => _ = command.args(["build", "--target", self.target]),
            Recipe::Zig => {
                let mut programs = python::with("zig", &ZIG)?;
                programs.pop();
                let inherited = env::var_os("PATH").unwrap_or_default();
                command.env(
                    "PATH",
                    env::join_paths([programs].into_iter().chain(env::split_paths(&inherited)))?,
                );
                let glibc = if self.target.contains("linux") { format!(".{GLIBC}") } else { String::new() };
                command.args(["zigbuild", "--target", &format!("{}{glibc}", self.target)]);
            }
            Recipe::Web { threads } => {
                // The standard library must be built anew as a side module, which stable Rust does not offer.
                command.env("RUSTC_BOOTSTRAP", "1").args(["build", "-Zbuild-std", "--target", self.target]);
                match threads {
                    true => command.args(["--config", WEB_THREADS]),
                    false => command.args(["--no-default-features", "--features", "no-threads"]),
                };
            }
        }
        Ok(command)
    }
}
