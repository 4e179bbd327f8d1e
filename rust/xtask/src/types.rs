//! Has Godot reject untyped declarations in the GDScript that users read.

use std::fs;
use std::path::Path;

use anyhow::Result;

use crate::cargo::Profile;
use crate::godot::Godot;
use crate::install::{self, Addon};
use crate::{demo, paths};

/// Addons are exempt by default: through `exclude_addons` up to Godot 4.5, then `directory_rules`.
const STRICT_SETTINGS: &str = "[debug]
gdscript/warnings/enable=true
gdscript/warnings/untyped_declaration=2
gdscript/warnings/exclude_addons=false
gdscript/warnings/directory_rules={}
";

pub fn run() -> Result<()> {
    let godot = Godot::find()?;
    // A copy keeps the strict settings out of the demo.
    let scratch = Addon::build(Profile::Dev)?.scratch_project()?;
    let project = scratch.path();
    install::copy_folder(&demo::project(), project, &[".godot", "addons"])?;
    godot.import(project)?;
    println!("{} scripts have no untyped declaration", check(&godot, project)?);
    Ok(())
}

/// Returns the number of scripts checked.
fn check(godot: &Godot, project: &Path) -> Result<usize> {
    let scripts: Vec<_> = paths::files_below(project, &[".godot"])?
        .iter()
        .filter(|file| file.extension().is_some_and(|extension| extension == "gd"))
        .map(|file| format!("res://{}", file.display()).replace('\\', "/"))
        .collect();
    fs::write(project.join("override.cfg"), STRICT_SETTINGS)?;
    godot.run_script(project, include_str!("types/load_scripts.gd"), &scripts)?;
    Ok(scripts.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    #[ignore = "needs Godot"]
    fn an_untyped_declaration_fails_in_the_addon_and_outside() {
        let godot = Godot::find().unwrap();
        let dir = tempfile::tempdir().unwrap();
        let project = dir.path();
        fs::create_dir_all(project.join("addons/sunder")).unwrap();
        fs::write(project.join("project.godot"), "config_version=5\n").unwrap();
        let write_scripts = |source| {
            for script in ["main.gd", "addons/sunder/tool.gd"] {
                fs::write(project.join(script), source).unwrap();
            }
        };

        write_scripts("var count := 1\n");
        assert_eq!(check(&godot, project).unwrap(), 2);
        write_scripts("var count = 1\n");
        let error = check(&godot, project).unwrap_err().to_string();
        for part in ["has no static type", "res://main.gd:1", "res://addons/sunder/tool.gd:1"] {
            assert!(error.contains(part), "{error}");
        }
    }
}
