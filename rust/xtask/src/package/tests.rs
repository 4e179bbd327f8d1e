//! Follows a user from the zip to an exported game.

use super::*;
use crate::paths;

#[test]
fn the_manifest_and_the_release_workflow_cover_every_platform() {
    let manifest = Manifest::read().unwrap();
    let listed: Vec<_> = manifest.libraries().map(|(name, _)| name).collect();
    assert_eq!(listed, PLATFORMS.map(|platform| platform.name));
    let workflow = fs::read_to_string(paths::repository().join(".github/workflows/release.yml")).unwrap();
    for name in listed {
        assert!(workflow.contains(&format!("platform: {name},")), "{name}");
    }
}

#[test]
fn a_missing_library_is_named() {
    let error = archive(&PLATFORMS, tempfile::tempdir().unwrap().path()).unwrap_err().to_string();
    assert!(error.ends_with("run `cargo xtask build linux.x86_64`"), "{error}");
}

#[cfg(target_os = "linux")]
mod on_linux {
    use std::process::Command;
    use std::time::Duration;

    use serde_json::Value;

    use super::*;
    use crate::cargo::Profile;
    use crate::godot::{self, Godot};

    const TIMEOUT: Duration = Duration::from_secs(300);
    const ENGINES: [&str; 2] = ["Jolt Physics", "GodotPhysics3D"];

    /// `SUNDER_PACKAGE` names a finished zip. Otherwise the test build is packed, to spare a release build.
    fn package(scratch: &Path) -> Vec<u8> {
        if let Some(path) = paths::variable("SUNDER_PACKAGE") {
            return fs::read(paths::repository().join(path)).unwrap();
        }
        let platform = Platform::named(&manifest::host()).unwrap();
        let library = scratch.join(Manifest::read().unwrap().library(platform.name).unwrap());
        install::replace_file(&cargo::build_library(Profile::Dev).unwrap(), &library).unwrap();
        archive(&[platform], scratch).unwrap()
    }

    /// A file that MagicaVoxel wrote, where one is at hand.
    fn model() -> PathBuf {
        match paths::vox_dir().unwrap() {
            Some(folder) => folder.join("public/monu9.vox"),
            None => paths::repository().join("demo/models/town_hall.vox"),
        }
    }

    /// What `game/game.gd` reports, as it runs from `folder` on a physics engine.
    fn play(mut game: Command, folder: &Path, engine: &str) -> Value {
        let settings = folder.join("override.cfg");
        fs::write(&settings, format!("[physics]\n3d/physics_engine={engine:?}\n")).unwrap();
        let mut report = None;
        game.arg("--headless").args(godot::FIXED_STEP);
        godot::run_checked(game, TIMEOUT, |line| report = serde_json::from_str(line).ok().or(report.take()))
            .unwrap();
        fs::remove_file(settings).unwrap();
        let report: Value = report.expect("the game reports");
        assert_eq!(report["is_jolt"], engine.starts_with("Jolt"));
        report
    }

    #[test]
    #[ignore = "needs Godot"]
    fn the_package_blasts_a_model_in_a_new_project_and_in_its_export() {
        let godot = Godot::find().unwrap();
        let scratch = tempfile::tempdir().unwrap();
        let [project, game] = ["my project", "game"].map(|name| scratch.path().join(name));
        zip::ZipArchive::new(Cursor::new(package(scratch.path()))).unwrap().extract(&project).unwrap();
        assert_eq!(fs::read_dir(&project).unwrap().count(), 1, "the zip holds only addons/");
        let manual = ["README.md", "manual/.gdignore", "manual/README.md", "manual/docs/quick-start.md"];
        let rest = ["LICENSE", NOTICES, "csharp/DestructibleVoxel.cs", "tools/simulate.gd"];
        for file in manual.into_iter().chain(rest) {
            assert!(project.join(ADDON).join(file).is_file(), "{file}");
        }

        install::copy_folder(&paths::repository().join("rust/xtask/src/package/game"), &project, &[])
            .unwrap();
        fs::copy(model(), project.join("model.vox")).unwrap();
        let template = godot.release_template();
        let preset = fs::read_to_string(project.join("export_presets.cfg")).unwrap();
        let architecture = manifest::host().replace("linux.", "");
        let options =
            format!("custom_template/release={template:?}\nbinary_format/architecture={architecture:?}");
        fs::write(project.join("export_presets.cfg"), preset + &options).unwrap();
        // The editor must find the extension, import the model and quit in one go.
        godot.import(&project).unwrap();

        let in_project = ENGINES.map(|engine| play(godot.command(&project).unwrap(), &project, engine));

        fs::create_dir(&game).unwrap();
        let mut export = godot.command(&project).unwrap();
        export.args(["--headless", "--export-release", "Linux"]).arg(game.join("game"));
        godot::run_checked(export, TIMEOUT, |_| {}).unwrap();
        fs::remove_dir_all(project).unwrap();
        for (engine, in_project) in ENGINES.into_iter().zip(in_project) {
            for count in ["removed_voxels", "fragments", "example_removed_voxels"] {
                assert!(in_project["outcome"][count].as_u64().unwrap() > 0, "{count} in {in_project}");
            }
            let mut exported = Command::new(game.join("game"));
            exported.current_dir(&game).env("GODOT_SILENCE_ROOT_WARNING", "1");
            let exported = play(exported, &game, engine);
            assert_eq!(exported["outcome"], in_project["outcome"]);
            assert_eq!(exported["has_source_file"], false);
            assert_eq!([&in_project["has_tools"], &exported["has_tools"]], [true, false]);
            assert_eq!(exported["is_release"], template != godot.executable());
        }
    }
}
