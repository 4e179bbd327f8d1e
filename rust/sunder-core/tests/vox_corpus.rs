//! Real files and generated cases, from the folder that `SUNDER_VOX_DIR` names.

mod vox_support;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Map, Value, json};
use sunder_core::model::Model;
use sunder_core::vox;
use vox_support::{assert_refused, corpus, load_within_200_mb};

fn listed_files(folder: &Path, list: &str) -> impl Iterator<Item = (String, Vec<u8>, Value)> {
    let files: Map<String, Value> = serde_json::from_slice(&fs::read(folder.join(list)).unwrap()).unwrap();
    assert!(!files.is_empty());
    files.into_iter().map(move |(name, expected)| {
        print!("{name:28}");
        let bytes = fs::read(folder.join(&name)).unwrap();
        (name, bytes, expected)
    })
}

fn assert_voxels(model: &Model, expected: &Value) {
    assert_eq!(json!(model.grid.count()), expected["merged_voxels"]);
    assert_eq!(json!(model.size.to_array()), expected["size"]);
}

fn colors(model: &Model) -> BTreeSet<[u8; 4]> {
    model.grid.voxels().map(|(_, index)| model.palette[usize::from(index)]).collect()
}

#[test]
fn public_files_load_as_listed_and_survive_both_writers() {
    let Some(folder) = corpus("the public .vox files") else { return };
    for (_, bytes, expected) in listed_files(&folder.join("public"), "expected.json") {
        let model = load_within_200_mb(&bytes).unwrap().model;
        assert_voxels(&model, &expected);
        // The list counts colors before merging, which can cover some.
        let (found, listed) = (colors(&model).len() as u64, expected["colours"].as_u64().unwrap());
        let overlaps = expected["voxels"] != expected["merged_voxels"];
        assert!(found == listed || overlaps && found < listed, "{found} colors, not {listed}");
        assert!(vox::load(&vox::save(&model)).unwrap().model == model);
        assert!(Model::from_bytes(&model.to_bytes()).unwrap() == model);
    }
}

fn cause_of(case: &str) -> &'static str {
    match case {
        "empty_file" => "is empty",
        "wrong_magic" => "not a MagicaVoxel file",
        "git_lfs_pointer" => "Git LFS",
        "voxlap" => "Voxlap",
        "no_main" => "not MAIN",
        "no_models" | "deep_chunk_nesting" => "no models",
        "truncated_header" => "cut short in its header",
        "truncated_size" => "cut short in its SIZE",
        "truncated_voxels" => "cut short in its XYZI",
        "truncated_node" => "cut short in its nGRP",
        "truncated_palette" => "cut short in its RGBA",
        "chunk_overruns_main" => "nTRN chunk runs past",
        "count_beyond_chunk" | "count_huge" => "count of voxels",
        "voxels_without_size" => "no SIZE",
        "size_zero" | "size_negative" | "size_huge" => "each side must be",
        "string_beyond_chunk" => "too short for its text",
        "missing_model" => "shows model 7",
        "missing_node" => "needs node 4",
        "graph_cycle" => "cycle",
        "exponential_instances" => "65536 instances",
        "rotation_repeated_axis" | "rotation_axis_3" => "has the rotation",
        "translation_text" => "has the translation",
        "translation_overflow" => "more than 32 bits",
        _ => panic!("no cause is listed for {case}"),
    }
}

#[test]
fn generated_cases_have_their_outcomes() {
    let Some(folder) = corpus("the generated .vox cases") else { return };
    let cases = tempfile::tempdir().unwrap();
    assert!(
        Command::new("python3")
            .arg(folder.join("make_cases.py"))
            .arg(cases.path())
            .status()
            .unwrap()
            .success()
    );
    for (name, bytes, expected) in listed_files(cases.path(), "cases.json") {
        let case = name.trim_end_matches(".vox");
        if expected["outcome"] == "refuse" {
            assert_refused(&bytes, cause_of(case));
            continue;
        }
        let vox::Loaded { model, warnings } = load_within_200_mb(&bytes).unwrap();
        assert_voxels(&model, &expected);
        assert_eq!(expected["outcome"], if warnings.is_empty() { "load" } else { "warn" });
        let only_color = match case {
            "default_palette" => [255; 4],
            "colour_255" => [254, 1, 128, 255],
            "plain" | "imap_reversed" => [0, 255, 128, 255],
            _ => continue,
        };
        assert_eq!(colors(&model), [only_color].into());
    }
}
