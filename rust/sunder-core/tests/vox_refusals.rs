//! Bad files, and files past a limit.

mod vox_support;

use sunder_core::vox::{self, MAX_FILE_BYTES, MAX_INSTANCES, MAX_NESTING, MAX_RECORDS};
use vox_support::*;

fn file_with_every_chunk() -> Bytes {
    file(&[
        part([20, 3, 2], &[[0, 0, 0, 1], [19, 2, 1, 2]]),
        compressed_part([3, 2, 2], &[7; 12]),
        transform(0, 1, &[("_r", "17")]),
        group(1, &[2, 4]),
        keyed_transform(2, 3, 0, &[("_hidden", "0")], &[&[("_f", "1"), ("_t", "100 -20 3"), ("_r", "105")]]),
        shape(3, 0),
        shape(4, 1),
        chunk("LAYR", &[ints(&[0]), dict(&[("_hidden", "0")]), ints(&[-1])]),
        chunk("RGBA", &[vec![9; 16]]),
    ])
}

#[test]
fn other_formats_are_named() {
    assert_refused(b"", "empty");
    assert_refused(b"\x89PNG and so on", "not a MagicaVoxel file");
    assert_refused(b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_refused(&[ints(&[1, 2, 3]), vec![0; 6 + 768]].concat(), "Voxlap");
    assert_refused(&[b"VOX ".to_vec(), ints(&[150]), dot(1)].concat(), "SIZE, not MAIN");
}

#[test]
fn a_file_cut_anywhere_is_called_cut_short() {
    let whole = file_with_every_chunk();
    (4..whole.len()).for_each(|length| assert_refused(&whole[..length], "cut short"));
}

#[test]
fn broken_chunks_are_named() {
    let size = chunk("SIZE", &[ints(&[1; 3])]);
    for (chunks, cause) in [
        (vec![], "no models"),
        (vec![dot(1), b"MATL".to_vec(), ints(&[-1, -1])], "MATL chunk runs past"),
        (vec![size.clone(), chunk("XYZI", &[ints(&[-1, 0])])], "count of voxels"),
        (vec![chunk("XYZI", &[ints(&[0])])], "no SIZE"),
        (vec![part([1, 0, 1], &[[0, 0, 0, 1]])], "size [1, 0, 1]"),
        (vec![part([-1, 1, 1], &[])], "size [-1, 1, 1]"),
        (vec![compressed_part([1, 1, 16_385], &[])], "16384"),
        (vec![compressed_part([2; 3], &[1; 7])], "TDCZ"),
        (vec![size, chunk("TDCZ", &[ints(&[1; 3]), b"not zlib".to_vec()])], "TDCZ"),
        (vec![dot(1), chunk("nSHP", &[ints(&[0, 1, i32::MAX])])], "nSHP chunk is too short for its text"),
    ] {
        assert_refused(&file(&chunks), cause);
    }
}

#[test]
fn broken_graphs_are_named() {
    let far: Pairs = &[("_t", "0 -2000000000 0")];
    for (nodes, cause) in [
        (vec![shape(0, 1)], "shows model 1"),
        (vec![shape(1, 0)], "needs node 0"),
        (vec![group(0, &[8])], "needs node 8"),
        (vec![shape(0, 0), group(0, &[])], "two nodes"),
        (vec![group(0, &[1]), transform(1, 0, &[])], "cycle"),
        (vec![transform(0, 1, &[("_r", "5")])], "rotation \"5\""),
        (vec![transform(0, 1, &[("_r", "260")])], "rotation \"260\""),
        (vec![transform(0, 1, &[("_t", "1 2")])], "translation \"1 2\""),
        (vec![transform(0, 1, far), transform(1, 2, far), shape(2, 0)], "32 bits"),
    ] {
        assert_refused(&file(&[dot(1), nodes.concat()]), cause);
    }
}

#[test]
fn a_stream_is_inflated_no_further_than_its_size() {
    let model = load_within_200_mb(&file(&[compressed_part([2; 3], &vec![1; 1 << 20])])).unwrap().model;
    assert_eq!(model.grid.count(), 8);
}

#[test]
fn file_size_is_limited() {
    assert_refused(&vec![0; MAX_FILE_BYTES + 1], "1 GiB");
}

#[test]
fn records_are_limited() {
    let nodes = (0..MAX_RECORDS as i32).map(|id| shape(id, 0)).collect::<Vec<_>>().concat();
    assert_refused(&file(&[dot(1), nodes]), "524288 models, nodes and layers");
}

#[test]
fn nesting_is_limited() {
    let nested = |levels: i32| {
        let nodes =
            (0..levels).flat_map(|n| [transform(2 * n, 2 * n + 1, &[]), group(2 * n + 1, &[2 * n + 2])]);
        let leaf = [transform(2 * levels, -5, &[]), shape(-5, 0)].concat();
        file(&[dot(1), nodes.flatten().collect(), leaf])
    };
    assert_eq!(vox::load(&nested(MAX_NESTING as i32)).unwrap().model.grid.count(), 1);
    assert_refused(&nested(MAX_NESTING as i32 + 1), "256 levels");
    assert_refused(
        &file(&[dot(1), (0..50_000).flat_map(|id| transform(id, id + 1, &[])).collect()]),
        "256 levels",
    );
}

#[test]
fn instances_are_limited() {
    assert_eq!(load_within_200_mb(&file(&[dot(1), repeated(MAX_INSTANCES)])).unwrap().model.grid.count(), 1);
    assert_refused(&file(&[dot(1), repeated(MAX_INSTANCES + 1)]), "65536 instances");
}

#[test]
fn shared_groups_that_show_nothing_are_limited() {
    let doubling = (0..60).flat_map(|id| group(id, &[id + 1, id + 1])).collect();
    assert_refused(&file(&[dot(1), doubling, group(60, &[])]), "shared groups");
}

#[test]
fn placed_voxels_are_limited() {
    for solid in [part([1; 3], &[[0, 0, 0, 1]; 4096]), compressed_part([16; 3], &[1; 4096])] {
        assert_refused(&file(&[solid, repeated(62_501)]), "256000000 voxels");
    }
}

#[test]
fn compressed_cells_are_limited() {
    assert_refused(&file(&[compressed_part([16_384; 3], &[])]), "cells in compressed models");
}

#[test]
fn extent_is_limited() {
    let two_dots = |a, b| file(&[dot(1), instances(&[(0, [0, a, 0]), (0, [0, b, 0])])]);
    assert_eq!(load_within_200_mb(&two_dots(0, 16_383)).unwrap().model.size.z, 16_384);
    assert_refused(&two_dots(0, 16_384), "16384 an axis");
    assert_refused(&two_dots(i32::MIN, i32::MAX), "16384 an axis");
}

#[test]
fn scattered_voxels_are_limited() {
    let one_in_each_chunk: Vec<_> =
        (0..4096).map(|n| [n % 16 * 16, n / 16 % 16 * 16, n / 256 * 16, 1].map(|byte| byte as u8)).collect();
    let scattered = part([256; 3], &one_in_each_chunk);
    let apart: Vec<_> = (0..1024).map(|n| (0, [n % 32 * 256, n / 32 * 256, 0])).collect();
    assert_refused(&file(&[scattered.clone(), instances(&apart)]), "524288 chunks");
    let each_once: Vec<_> = (0..129).map(|model| (model, [0; 3])).collect();
    assert_refused(&file(&[scattered.repeat(129), instances(&each_once)]), "524288 chunks");
    assert_refused(&file(&[scattered, repeated(60_000)]), "chunk copies");
}

#[test]
fn mutated_files_load_well_or_are_refused() {
    let (whole, mut random) = (file_with_every_chunk(), fastrand::Rng::with_seed(3));
    let mut loads = 0;
    for _ in 0..20_000 {
        if let Ok(vox::Loaded { model, .. }) = vox::load(&mutated(&whole, &mut random)) {
            assert_eq!(model.grid.bounds().size(), model.size);
            loads += 1;
        }
    }
    assert!((1000..19_000).contains(&loads), "{loads} loaded");
}
