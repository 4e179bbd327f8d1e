//! Copies the addon into a Godot project.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::cargo::{self, Profile};
use crate::manifest::{self, ADDON, MANIFEST, Manifest};
use crate::paths;

pub fn run(project: &Path) -> Result<()> {
    // Before the build, which takes minutes.
    require_project(project)?;
    Addon::build(Profile::Release)?.install(project)?;
    println!("Installed Sunder in {}", project.join(ADDON).display());
    Ok(())
}

pub fn require_project(project: &Path) -> Result<()> {
    ensure!(
        project.join("project.godot").is_file(),
        "{} is not a Godot project: it has no project.godot",
        project.display()
    );
    Ok(())
}

/// The addon's files with a built library.
pub struct Addon {
    library: PathBuf,
}

/// Where in the addon each of its files goes, and where that is in the repository. No library is among them.
pub fn addon_files() -> Result<Vec<(PathBuf, PathBuf)>> {
    let repository = paths::repository();
    let mut files = vec![("LICENSE".into(), repository.join("LICENSE"))];
    for file in paths::files_below(&repository.join(ADDON), &["bin"])? {
        files.push((file.clone(), repository.join(ADDON).join(file)));
    }
    // In the repository's own layout, so that the links hold.
    let pages = paths::files_below(&repository.join("docs"), &[])?.into_iter();
    for file in pages.map(|page| Path::new("docs").join(page)).chain(["README.md", "LICENSE"].map(Into::into))
    {
        files.push((Path::new("manual").join(&file), repository.join(file)));
    }
    Ok(files)
}

impl Addon {
    pub fn build(profile: Profile) -> Result<Self> {
        Ok(Self { library: cargo::build_library(profile)? })
    }

    /// Overwrites the addon's own files and deletes nothing.
    pub fn install(&self, project: &Path) -> Result<()> {
        require_project(project)?;
        let addon = project.join(ADDON);
        replace_file(&self.library, &addon.join(Manifest::read()?.library(&manifest::host())?))?;
        addon_files()?.iter().try_for_each(|(path, source)| replace_file(source, &addon.join(path)))?;
        list_extension(project).context("cannot add the addon to the project's extension_list.cfg")
    }

    /// An empty project with the addon, which is deleted when dropped.
    pub fn scratch_project(&self) -> Result<TempDir> {
        let project = tempfile::tempdir()?;
        fs::write(project.path().join("project.godot"), "config_version=5\n")?;
        self.install(project.path())?;
        Ok(project)
    }
}

pub fn copy_folder(source: &Path, destination: &Path, excluded: &[&str]) -> Result<()> {
    paths::files_below(source, excluded)?
        .iter()
        .try_for_each(|file| replace_file(&source.join(file), &destination.join(file)))
}

/// Replaces by rename: writing into a library that Godot has loaded would crash it.
pub fn replace_file(source: &Path, destination: &Path) -> Result<()> {
    let replace = || -> io::Result<()> {
        // A new timestamp would make Godot import the file again.
        if fs::read(destination).ok() == Some(fs::read(source)?) {
            return Ok(());
        }
        let folder = destination.parent().unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        let staged = tempfile::NamedTempFile::new_in(folder)?.into_temp_path();
        fs::copy(source, &staged)?;
        Ok(staged.persist(destination)?)
    };
    replace().with_context(|| format!("cannot copy {} to {}", source.display(), destination.display()))
}

/// Without this entry a game does not load the extension until the editor has run.
fn list_extension(project: &Path) -> io::Result<()> {
    let settings = fs::read_to_string(project.join("project.godot"))?;
    let is_visible = settings.lines().any(|line| line == "config/use_hidden_project_data_directory=false");
    let folder = project.join(if is_visible { "godot" } else { ".godot" });
    let path = folder.join("extension_list.cfg");
    let listed = match fs::read_to_string(&path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
        outcome => outcome?,
    };
    let entry = format!("res://{ADDON}/{MANIFEST}");
    if listed.lines().any(|line| line.trim() == entry) {
        return Ok(());
    }
    fs::create_dir_all(folder)?;
    fs::write(path, listed.lines().chain([&*entry, ""]).collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use tempfile::tempdir;

    fn addon_and_project() -> (Addon, TempDir) {
        let project = tempdir().unwrap();
        fs::write(project.path().join("project.godot"), "").unwrap();
        let addon = Addon { library: project.path().join("built") };
        fs::write(&addon.library, "first build").unwrap();
        (addon, project)
    }

    fn installed_library(project: &TempDir) -> PathBuf {
        project.path().join(ADDON).join(Manifest::read().unwrap().library(&manifest::host()).unwrap())
    }

    #[test]
    fn installing_twice_keeps_other_files_and_extensions() {
        let (addon, project) = addon_and_project();
        let path = |relative| project.path().join(relative);
        for file in [".godot/extension_list.cfg", "addons/sunder/mine.txt"] {
            fs::create_dir_all(path(file).parent().unwrap()).unwrap();
            fs::write(path(file), "res://other.gdextension").unwrap();
        }
        addon.install(project.path()).unwrap();
        addon.install(project.path()).unwrap();

        assert_eq!(
            fs::read_to_string(path(".godot/extension_list.cfg")).unwrap(),
            "res://other.gdextension\nres://addons/sunder/sunder.gdextension\n"
        );
        assert_eq!(fs::read_to_string(installed_library(&project)).unwrap(), "first build");
        for file in ["addons/sunder/mine.txt", "addons/sunder/LICENSE", "addons/sunder/sunder.gdextension"] {
            assert!(path(file).is_file(), "{file}");
        }
    }

    #[test]
    #[cfg(unix)]
    fn an_open_library_keeps_its_contents() {
        let (addon, project) = addon_and_project();
        addon.install(project.path()).unwrap();
        let loaded = fs::File::open(installed_library(&project)).unwrap();
        fs::write(&addon.library, "second build").unwrap();
        addon.install(project.path()).unwrap();

        assert_eq!(io::read_to_string(loaded).unwrap(), "first build");
        assert_eq!(fs::read_to_string(installed_library(&project)).unwrap(), "second build");
    }

    #[test]
    fn a_folder_that_is_no_project_stays_untouched() {
        let (addon, _project) = addon_and_project();
        let folder = tempdir().unwrap();
        assert!(addon.install(folder.path()).unwrap_err().to_string().contains("no project.godot"));
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }
}
