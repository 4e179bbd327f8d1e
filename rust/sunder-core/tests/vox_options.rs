//! Materials, the options of loading, and files as trees of parts.

mod vox_support;

use std::num::NonZeroU8;

use glam::{Affine3, IVec3, Vec3};
use sunder_core::model::{Finish, Model};
use sunder_core::vox::{self, Options, Pivot};
use vox_support::*;

fn load(chunks: &[Bytes], options: Options) -> Model {
    vox::load_with(&file(chunks), &options).unwrap().model
}

fn finish_of(material: Bytes) -> [u8; 4] {
    let Finish { roughness, metallic, glow, transparency } =
        load(&[dot(7), material], Options::default()).finishes.of(7);
    [roughness, metallic, glow, transparency]
}

#[test]
fn each_generation_of_materials_reads_as_authored() {
    let matl = |pairs: Pairs| finish_of(chunk("MATL", &[ints(&[7]), dict(pairs)]));
    assert_eq!(matl(&[("_rough", "0.1"), ("_metal", "1"), ("_alpha", "1")]), [230, 0, 0, 0]);
    assert_eq!(
        matl(&[("_type", "_metal"), ("_metal", "0.2"), ("_rough", "0,4"), ("_emit", "1")]),
        [102, 51, 0, 0]
    );
    assert_eq!(matl(&[("_type", "_metal"), ("_weight", "1"), ("_rough", "x")]), [26, 255, 0, 0]);
    assert_eq!(matl(&[("_type", "_glass"), ("_weight", "0.8"), ("_rough", "0")]), [0, 0, 0, 204]);
    assert_eq!(matl(&[("_type", "_glass"), ("_trans", "0.6"), ("_alpha", "0.2")]), [26, 0, 0, 153]);
    assert_eq!(matl(&[("_type", "_emit"), ("_emit", "0.25"), ("_flux", "2")]), [230, 0, 64, 0]);
    assert_eq!(matl(&[("_type", "_emit"), ("_emit", "inf"), ("_flux", "NaN")]), [230, 0, 0, 0]);
    assert_eq!(
        matl(&[("_type", "_blend"), ("_metal", "1"), ("_alpha", "0.2"), ("_emit", "1")]),
        [26, 255, 64, 51]
    );
    let float = |value: f32| value.to_bits().cast_signed();
    let old_metal = ints(&[7, 1, float(0.6), 0b110, float(0.2), float(0.5)]);
    assert_eq!(finish_of(chunk("MATT", &[old_metal])), [51, 153, 0, 0]);
}

#[test]
fn a_material_that_is_cut_short_costs_only_a_warning() {
    let loaded = vox::load(&file(&[dot(7), chunk("MATL", &[ints(&[7, 3])])])).unwrap();
    assert!(loaded.model.grid.count() == 1 && loaded.warnings[0].contains("materials"));
}

#[test]
fn finishes_survive_both_writers() {
    let (mut model, mut random) = (load(&[dot(1)], Options::default()), fastrand::Rng::with_seed(1));
    for index in 1..=255 {
        let [roughness, metallic, glow, transparency] =
            [230, 0, 0, 0].map(|plain| if random.bool() { plain } else { random.u8(..) });
        model.finishes.set(index, Finish { roughness, metallic, glow, transparency });
    }
    let bytes = vox::save(&model);
    assert_eq!(vox::load(&bytes).unwrap().model, model);
    assert_eq!(Model::from_bytes(&model.to_bytes()).unwrap(), model);
    let peer = dot_vox::load_bytes(&bytes).unwrap().materials;
    assert_eq!(peer.len(), model.finishes.entries().count());
    for material in peer {
        assert_eq!(
            material.metalness().map(Finish::byte),
            Some(model.finishes.of(material.id as u8).metallic)
        );
    }
}

#[test]
fn the_pivot_is_where_it_was_asked_for() {
    let chunks = [part([4, 2, 6], &[[0, 0, 0, 1], [3, 1, 5, 1]]), instances(&[(0, [10, 20, 30])])];
    let pivots = [Pivot::BottomCenter, Pivot::Center, Pivot::Corner, Pivot::FileOrigin];
    assert_eq!(
        pivots.map(|pivot| load(&chunks, Options { pivot, ..Options::default() }).pivot.to_array()),
        [[2.0, 0.0, 1.0], [2.0, 3.0, 1.0], [0.0; 3], [-8.0, -27.0, 21.0]]
    );
}

#[test]
fn a_frame_picks_its_model_and_lies_between_its_keys() {
    let shown = |chunks: &[Bytes], frame| {
        let model = load(chunks, Options { frame, pivot: Pivot::FileOrigin, ..Options::default() });
        (model.grid.get(IVec3::ZERO), -model.pivot.x)
    };
    assert_eq!([0, 1, 9].map(|frame| shown(&[dot(1), dot(2)], frame).0), [1, 2, 2]);
    let moves = keyed_transform(0, 1, -1, &[], &[&[("_f", "6"), ("_t", "8 0 0")], &[("_f", "2")]]);
    let swaps = chunk("nSHP", &[ints(&[1, 0, 2, 0]), dict(&[("_f", "1")]), ints(&[1]), dict(&[("_f", "4")])]);
    let chunks = [dot(1), dot(2), moves, swaps];
    assert_eq!(
        [0, 3, 4, 6, 9].map(|frame| shown(&chunks, frame)),
        [(1, 0.0), (1, 2.0), (2, 4.0), (2, 8.0), (2, 8.0)]
    );
}

#[test]
fn hidden_parts_come_only_when_asked_for() {
    let chunks = [
        dot(1),
        group(0, &[1, 2, 3]),
        shape(1, 0),
        keyed_transform(2, 1, -1, &[("_hidden", "1")], &[&[("_t", "1 0 0")]]),
        keyed_transform(3, 1, 4, &[], &[&[("_t", "2 0 0")]]),
        chunk("LAYR", &[ints(&[4]), dict(&[("_hidden", "1")])]),
    ];
    let count =
        |includes_hidden| load(&chunks, Options { includes_hidden, ..Options::default() }).grid.count();
    assert_eq!([false, true].map(count), [1, 3]);
}

fn subdivided(parts: u8) -> Options {
    Options { subdivision: NonZeroU8::new(parts).unwrap(), ..Options::default() }
}

#[test]
fn subdividing_makes_a_cube_of_each_voxel() {
    let mut random = fastrand::Rng::with_seed(2);
    let cells: Vec<_> =
        (0..32 * 16 * 16).map(|cell| if cell % 32 < 16 { 5 } else { random.u8(..3) }).collect();
    let chunks = [compressed_part([32, 16, 16], &cells)];
    let (coarse, fine) = (load(&chunks, Options::default()), load(&chunks, subdivided(3)));
    assert_eq!((fine.size, fine.pivot), (coarse.size * 3, coarse.pivot * 3.0));
    assert_eq!(fine.grid.count(), coarse.grid.count() * 27);
    assert!(fine.grid.voxels().all(|(cell, index)| coarse.grid.get(cell / 3) == index));

    let refusal =
        |chunks: &[Bytes], parts| vox::load_with(&file(chunks), &subdivided(parts)).unwrap_err().to_string();
    assert!(refusal(&chunks, 60).contains("256000000 voxels"));
    assert!(refusal(&[dot(1), instances(&[(0, [0; 3]), (0, [9000, 0, 0])])], 2).contains("16384 cells"));
}

/// Lays the parts over each other, and holds them to the merged model.
fn assert_parts_match(bytes: &[u8], options: Options) -> vox::Assembly {
    let (merged, parts) =
        (vox::load_with(bytes, &options).unwrap().model, vox::load_parts(bytes, &options).unwrap());
    let (mut poses, mut cells) = (Vec::<Affine3>::new(), sunder_core::Map::default());
    for member in &parts.members {
        assert_eq!(member.pose.matrix3.determinant(), 1.0);
        let pose = member.parent.map_or(member.pose, |parent| poses[parent] * member.pose);
        poses.push(pose);
        if let Some(model) = member.model.map(|model| &parts.models[model]) {
            let placed =
                |cell: IVec3| pose.transform_point3(cell.as_vec3() + 0.5 - model.pivot) + merged.pivot - 0.5;
            cells.extend(
                model.grid.voxels().map(|(cell, index)| (placed(cell).to_array().map(f32::to_bits), index)),
            );
        }
    }
    assert_eq!(cells.len() as u64, merged.grid.count());
    assert!(
        merged
            .grid
            .voxels()
            .all(|(cell, index)| cells[&cell.as_vec3().to_array().map(f32::to_bits)] == index)
    );
    parts
}

#[test]
fn parts_lie_where_the_merged_model_has_them_in_every_orientation() {
    let codes: Vec<_> =
        (0..128).filter(|code| code & 3 != 3 && code >> 2 & 3 != 3 && code & 3 != code >> 2 & 3).collect();
    for (outer, inner) in codes.iter().zip(codes.iter().cycle().step_by(7)) {
        let bytes = file(&[
            part([3, 4, 5], &[[0, 1, 0, 1], [2, 3, 1, 2], [1, 1, 4, 3]]),
            transform(0, 1, &[("_r", &inner.to_string())]),
            group(1, &[2, 5]),
            transform(2, 3, &[("_r", &outer.to_string()), ("_t", "9 -4 1")]),
            group(3, &[4]),
            transform(4, 5, &[("_r", &inner.to_string()), ("_t", "1 2 30")]),
            shape(5, 0),
        ]);
        assert_parts_match(&bytes, Options::default());
        assert_parts_match(&bytes, Options { pivot: Pivot::FileOrigin, ..subdivided(2) });
    }
}

#[test]
fn parts_keep_their_names_groups_pivots_and_shared_models() {
    let named = |id, child, name, frame: Pairs| keyed_transform(id, child, -1, &[("_name", name)], &[frame]);
    let bytes = file(&[
        part([4, 4, 4], &[[3, 0, 1, 1]]),
        transform(0, 1, &[]),
        group(1, &[2, 7, 8]),
        named(2, 3, "cart", &[("_t", "5 0 0")]),
        group(3, &[4, 5]),
        named(4, 6, "left", &[("_t", "0 3 0")]),
        named(5, 6, "right", &[("_r", "20")]),
        shape(6, 0),
        named(7, 6, "spare", &[]),
        named(8, 9, "nothing", &[]),
        group(9, &[]),
    ]);
    let parts = assert_parts_match(&bytes, Options { pivot: Pivot::FileOrigin, ..Options::default() });
    let outline: Vec<_> = parts.members.iter().map(|it| (&*it.name, it.parent, it.model)).collect();
    assert_eq!(
        outline,
        [
            ("cart", None, None),
            ("left", Some(0), Some(0)),
            ("right", Some(0), Some(1)),
            ("spare", None, Some(0))
        ]
    );
    assert_eq!(parts.members[1].pose.translation, Vec3::new(0.0, 0.0, -3.0));
    assert_eq!(parts.models[0].pivot, Vec3::new(-1.0, 1.0, -1.0));
}

#[test]
fn the_parts_of_public_files_lie_where_their_merged_models_have_them() {
    let Some(folder) = corpus("the parts of the public .vox files") else { return };
    for name in ["transforms", "many_models", "eight_on_top", "teardown_tdcz", "crabby", "groups", "t_rex"] {
        let bytes = std::fs::read(folder.join(format!("public/{name}.vox"))).unwrap();
        assert_parts_match(&bytes, Options::default());
    }
}
