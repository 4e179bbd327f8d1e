//! Makes the zip that users unpack into a project.

mod notices;
mod platform;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::fs;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::platform::PLATFORMS;
pub use self::platform::Platform;
use crate::manifest::{self, ADDON, MANIFEST, Manifest};
use crate::{cargo, install};

const NOTICES: &str = "THIRD_PARTY_NOTICES.txt";

#[derive(clap::Args)]
pub struct Options {
    /// By default this machine's, or all of them with --prebuilt
    platforms: Vec<Platform>,
    /// Build nothing, and take the libraries that `build` left in target/package/bin
    #[arg(long)]
    prebuilt: bool,
}

fn folder() -> Result<PathBuf> {
    Ok(cargo::target_dir()?.join("package"))
}

/// Puts the libraries below [`folder`], at their paths in the addon.
pub fn build(platforms: &[Platform]) -> Result<()> {
    let manifest = Manifest::read()?;
    for platform in platforms {
        let library = folder()?.join(manifest.library(platform.name)?);
        let name = library.file_name().context("the manifest names no file")?;
        install::replace_file(&platform.build()?.join(name), &library)?;
        eprintln!("Built {}", library.display());
    }
    Ok(())
}

pub fn run(options: &Options) -> Result<()> {
    let platforms = match (&options.platforms[..], options.prebuilt) {
        ([], true) => PLATFORMS.to_vec(),
        ([], false) => vec![Platform::named(&manifest::host())?],
        (named, _) => named.to_vec(),
    };
    if !options.prebuilt {
        build(&platforms)?;
    }
    let folder = folder()?;
    let path = folder.join(format!("sunder-{}.zip", env!("CARGO_PKG_VERSION")));
    fs::write(&path, archive(&platforms, &folder)?)?;
    println!("{}", path.display());
    Ok(())
}

/// The same files give the same bytes: entries are sorted, and carry no time.
fn archive(platforms: &[Platform], libraries: &Path) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (path, contents) in files(platforms, libraries)? {
        let options = SimpleFileOptions::DEFAULT.unix_permissions(0o644);
        zip.start_file(format!("{ADDON}/{path}"), options)?;
        zip.write_all(&contents)?;
    }
    Ok(zip.finish()?.into_inner())
}

/// The addon's contents by path.
fn files(platforms: &[Platform], libraries: &Path) -> Result<BTreeMap<String, Vec<u8>>> {
    let manifest = Manifest::read()?;
    let mut files = BTreeMap::new();
    for platform in platforms {
        let path = manifest.library(platform.name)?;
        let library = fs::read(libraries.join(path)).with_context(|| {
            format!(
                "cannot read {}; name only the platforms that are built, or run `cargo xtask build {}`",
                libraries.join(path).display(),
                platform.name
            )
        })?;
        files.insert(path.to_owned(), library);
    }
    for (path, source) in install::addon_files()? {
        files.insert(path.to_string_lossy().replace('\\', "/"), fs::read(source)?);
    }
    let names: Vec<_> = platforms.iter().map(|platform| platform.name).collect();
    let targets: Vec<_> = platforms.iter().flat_map(Platform::targets).collect();
    files.insert(MANIFEST.to_owned(), manifest.listing_only(&names).into());
    files.insert(NOTICES.to_owned(), notices::text(&targets)?.into());
    Ok(files)
}
