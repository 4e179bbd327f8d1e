//! What a good file loads as.

mod vox_support;

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};
use sunder_core::model::{Model, default_palette};
use sunder_core::vox;
use vox_support::*;

fn load_silently(chunks: &[Bytes]) -> Model {
    let loaded = vox::load(&file(chunks)).unwrap();
    assert_eq!(loaded.warnings, [""; 0]);
    loaded.model
}

fn load_with_warning(bytes: &[u8], words: &str) -> Model {
    let loaded = vox::load(bytes).unwrap();
    assert!(matches!(&loaded.warnings[..], [only] if only.contains(words)), "{:?}", loaded.warnings);
    loaded.model
}

fn indices(model: &Model) -> Vec<u8> {
    model.grid.voxels().map(|(_, index)| index).collect()
}

#[test]
fn a_model_is_cropped_and_stands_on_its_pivot_with_y_up() {
    let model = load_silently(&[part([9, 9, 9], &[[1, 1, 1, 5], [3, 4, 7, 6]])]);
    assert_eq!((model.size, model.pivot), (IVec3::new(3, 7, 4), Vec3::new(1.5, 0.0, 2.0)));
    assert_eq!(model.grid.voxels().collect::<Vec<_>>(), [(IVec3::new(2, 6, 0), 6), (IVec3::new(0, 0, 3), 5)]);
}

#[test]
fn colors_count_from_index_one_and_fall_back_to_the_defaults() {
    let colors: Bytes = (0..=255).flat_map(|entry| [entry, 7, 8, 9]).collect();
    let display_order = chunk("IMAP", &[(0..=255).rev().collect()]);
    let palette =
        load_silently(&[dot(1), display_order, chunk("RGBA", std::slice::from_ref(&colors))]).palette;
    assert_eq!([palette[1], palette[255]], [[0, 7, 8, 9], [254, 7, 8, 9]]);
    assert_eq!(load_silently(&[dot(1)]).palette, default_palette());
    let short =
        load_with_warning(&file(&[dot(1), chunk("RGBA", &[colors[..8].to_vec()])]), "2 colors").palette;
    assert_eq!([short[2], short[3]], [[1, 7, 8, 9], default_palette()[3]]);
}

/// The format's own rule, on the center of a voxel.
fn turned(code: usize, point: Vec3) -> Vec3 {
    let columns = [code & 3, code >> 2 & 3, 3 - (code & 3) - (code >> 2 & 3)];
    Vec3::from([0, 1, 2].map(|row| point[columns[row]] * if code >> (4 + row) & 1 == 1 { -1.0 } else { 1.0 }))
}

#[test]
fn nested_instances_in_all_orientations_match_placing_each_voxel_alone() {
    let codes: Vec<usize> =
        (0..8).flat_map(|signs| [1, 2, 4, 6, 8, 9].map(|axes| axes | signs << 4)).collect();
    let mut random = fastrand::Rng::with_seed(1);
    for &outer in &codes {
        let size = [(); 3].map(|()| random.u8(1..40));
        let voxels: Vec<_> = (0..300)
            .map(|_| [random.u8(..size[0]), random.u8(..size[1]), random.u8(..size[2]), random.u8(1..)])
            .collect();
        let size = IVec3::from(size.map(i32::from));
        let mut chunks = vec![
            part(size.into(), &voxels),
            shape(900, 0),
            group(70, &(1..=48).collect::<Vec<_>>()),
            transform(0, 70, &[("_r", &outer.to_string()), ("_t", "-2000000000 5 77777")]),
        ];
        let mut expected = BTreeMap::new();
        for (id, &inner) in (1..).zip(&codes) {
            let [x, y, z] = [(); 3].map(|()| random.i32(-20..20));
            chunks.push(transform(id, 900, &[("_r", &inner.to_string()), ("_t", &format!("{x} {y} {z}"))]));
            for &[vx, vy, vz, index] in &voxels {
                let center = (IVec3::new(vx.into(), vy.into(), vz.into()) - size / 2).as_vec3() + 0.5;
                let cell =
                    turned(outer, turned(inner, center) + IVec3::new(x, y, z).as_vec3()).floor().as_ivec3();
                expected.insert([cell.x, cell.z, -cell.y], index);
            }
        }
        let min = expected.keys().fold(IVec3::MAX, |min, &cell| min.min(cell.into()));
        let model = load_silently(&chunks);
        let found: BTreeMap<_, _> =
            model.grid.voxels().map(|(cell, index)| ((cell + min).to_array(), index)).collect();
        assert!(found == expected, "under rotation {outer}");
        assert_eq!(model.grid.bounds(), model.cell_box());
    }
}

#[test]
fn hidden_nodes_and_layers_hide_what_is_below_them() {
    let latin_1_name = [text(b"_name"), text(b"\xe9t\xe9")].concat();
    let model = load_silently(&[
        dot(1),
        dot(2),
        group(0, &[1, 2, 3]),
        keyed_transform(1, 10, 0, &[("_hidden", "0")], &[]),
        keyed_transform(2, 4, 0, &[("_hidden", "1")], &[]),
        keyed_transform(3, 4, 5, &[], &[]),
        group(4, &[11]),
        shape(10, 0),
        shape(11, 1),
        chunk("LAYR", &[ints(&[5, 2]), latin_1_name, text(b"_hidden"), text(b"1"), ints(&[-1])]),
        chunk("LAYR", &[ints(&[0, 0, -1])]),
    ]);
    assert_eq!(indices(&model), [1]);
}

#[test]
fn only_the_earliest_frame_is_placed() {
    assert_eq!(indices(&load_silently(&[dot(1), dot(2)])), [1]);
    let model = load_silently(&[
        dot(1),
        dot(2),
        group(0, &[1, 2]),
        keyed_transform(1, 2, -1, &[], &[&[("_f", "10"), ("_t", "9 0 0")], &[("_f", "9"), ("_t", "3 0 0")]]),
        chunk("nSHP", &[ints(&[2, 0, 2, 0]), dict(&[("_f", "4")]), ints(&[1]), dict(&[("_f", "2")])]),
    ]);
    assert_eq!((indices(&model), model.size.x), (vec![2, 2], 4));
}

#[test]
fn unknown_chunks_and_empty_models_do_not_shift_model_numbers() {
    let chunks = [parent_chunk("????", b"odd", &dot(1)), part([0; 3], &[]), dot(3)].concat();
    assert_eq!(indices(&load_silently(&[chunks, instances(&[(0, [i32::MAX; 3]), (1, [0; 3])])])), [3]);
}

#[test]
fn a_compressed_model_equals_the_listed_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let cells: Bytes = (0..35 * 18 * 3).map(|_| random.u8(..3)).collect();
    let listed: Vec<_> = (0..cells.len())
        .map(|n| [(n % 35) as u8, (n / 35 % 18) as u8, (n / 35 / 18) as u8, cells[n]])
        .filter(|voxel| voxel[3] != 0)
        .collect();
    assert!(
        load_silently(&[compressed_part([35, 18, 3], &cells)])
            == load_silently(&[part([35, 18, 3], &listed)])
    );
    assert_eq!(load_silently(&[compressed_part([300, 1, 1], &[1; 300])]).size, IVec3::new(300, 1, 1));
}

#[test]
fn oddities_load_with_a_warning() {
    let with_stray = |stray| file(&[part([2; 3], &[[0, 0, 0, 4], stray])]);
    assert_eq!(indices(&load_with_warning(&with_stray([0, 2, 0, 1]), "outside")), [4]);
    assert_eq!(indices(&load_with_warning(&with_stray([0, 0, 0, 0]), "index 0")), [4]);
    assert_eq!(load_with_warning(&file(&[dot(1), group(0, &[])]), "no visible"), Model::default());
    let mut newer = file(&[dot(4)]);
    newer[4] = 201;
    assert_eq!(indices(&load_with_warning(&newer, "version 201")), [4]);
}
