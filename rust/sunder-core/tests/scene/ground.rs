use glam::{IVec3, Vec3};
use sunder_core::model::{Model, ModelError};
use sunder_core::scene::Earthwork;
use sunder_core::scene::{BodyId, GroundError, Report, Scene, Support, Traits};

use crate::setup::*;

/// 12 m square, with its top at zero.
fn field() -> (Scene, BodyId) {
    let mut scene = empty_scene();
    let id =
        place(&mut scene, block([120, 30, 120]), [-6.0, -3.0, -6.0], Support::Deep, made_of(&[(1, "soil")]));
    (scene, id)
}

/// In cells over the field's top.
fn height(scene: &Scene, id: BodyId, x: f32, z: f32) -> i32 {
    let top = Vec3::new(x + 0.05, 9.0, z + 0.05);
    scene.body(id).unwrap().raycast(top, top.with_y(-9.0)).unwrap().cell.y - 29
}

fn assert_only_moved(scene: &Scene, report: &Report) {
    scene.validate().unwrap();
    let in_pieces: u64 = report.fragments.iter().map(|&id| voxels(scene, id)).sum();
    assert_eq!(report.removed_voxels, report.added_voxels + report.dust_voxels + in_pieces);
    assert_eq!((scene.ledger().entered, scene.ledger().dust), (120 * 30 * 120, report.dust_voxels));
}

#[test]
fn a_crater_has_its_size_and_a_rim() {
    let (mut scene, id) = field();
    let report =
        scene.move_earth(Earthwork::Crater { position: Vec3::ZERO, radius: 2.0, depth: 1.0 }).unwrap();
    assert_only_moved(&scene, &report);
    assert!((report.removed_voxels as f32 / 8378.0 - 1.0).abs() < 0.03);
    assert_eq!([0.0, 2.2, 3.1].map(|x| height(&scene, id, x, 0.0)), [-10, 4, 0]);
}

#[test]
fn a_blast_near_the_ground_leaves_a_crater_by_the_scale() {
    for (scale, above, depth) in [(0.4, 0.0, -10), (0.2, 0.0, -5), (0.4, 2.5, 0)] {
        let (mut scene, id) = field();
        scene.settings.crater_scale = scale;
        let report = detonate(&mut scene, [0.0, above, 0.0], 5.0, 300.0);
        assert_only_moved(&scene, &report);
        assert_eq!(height(&scene, id, 0.0, 0.0), depth);
        assert_eq!(height(&scene, id, 5.6 * scale, 0.0) > 0, depth < 0);
    }
}

#[test]
fn a_rim_does_not_grow_into_what_stands_there() {
    let (mut scene, id) = field();
    place(&mut scene, block([4; 3]), [2.0, 0.0, -0.2], Support::Auto, Traits::default());
    scene.move_earth(Earthwork::Crater { position: Vec3::ZERO, radius: 2.0, depth: 1.0 }).unwrap();
    assert_eq!([2.2, -2.3].map(|x| height(&scene, id, x, 0.0)), [0, 4]);
}

#[test]
fn digging_heaps_all_the_spoil_beside_the_hole_even_at_an_edge() {
    for x in [0.0, 4.9] {
        let (mut scene, id) = field();
        let report =
            scene.move_earth(Earthwork::Hole { position: Vec3::X * x, radius: 1.0, depth: 0.8 }).unwrap();
        assert_only_moved(&scene, &report);
        assert_eq!((report.dust_voxels, height(&scene, id, x, 0.0)), (0, -8));
        assert!(report.added_voxels > 1500 && report.islands.is_empty());
    }
}

#[test]
fn filling_levels_a_hole_and_raises_a_mound() {
    let (mut scene, id) = field();
    let dug = scene
        .move_earth(Earthwork::Trench { from: Vec3::NEG_X, to: Vec3::X, width: 0.6, depth: 1.0 })
        .unwrap();
    assert_eq!((dug.removed_voxels, height(&scene, id, 0.5, 0.0)), (20 * 6 * 10, -10));
    assert_eq!(
        scene
            .move_earth(Earthwork::Mound { position: Vec3::ZERO, radius: 2.0, height: 0.0 })
            .unwrap()
            .added_voxels,
        dug.removed_voxels
    );
    scene.move_earth(Earthwork::Mound { position: Vec3::ZERO, radius: 2.0, height: 1.0 }).unwrap();
    scene.validate().unwrap();
    assert_eq!([0.0, 2.1].map(|x| height(&scene, id, x, 0.0)), [10, 0]);
}

#[test]
fn thick_ground_holds_over_a_tunnel_and_an_undercut_ledge_falls() {
    let (mut scene, id) = field();
    let report = scene
        .move_earth(Earthwork::Tunnel {
            from: Vec3::new(-7.0, -1.5, 0.0),
            to: Vec3::new(7.0, -1.5, 0.0),
            radius: 0.8,
        })
        .unwrap();
    assert!(report.removed_voxels > 20_000 && report.islands.is_empty() && height(&scene, id, 0.0, 0.0) == 0);
    scene
        .move_earth(Earthwork::Mound { position: Vec3::new(0.0, 0.0, 3.0), radius: 0.4, height: 2.0 })
        .unwrap();
    let undercut = scene
        .move_earth(Earthwork::Tunnel {
            from: Vec3::new(-1.0, 0.0, 3.0),
            to: Vec3::new(1.0, 0.0, 3.0),
            radius: 0.6,
        })
        .unwrap();
    scene.validate().unwrap();
    assert_eq!(undercut.islands.len(), 1);
}

#[test]
fn added_ground_gives_support() {
    let (mut scene, _) = field();
    let gallows = grid_of(&[([0; 3], [2, 10, 2], 1), ([0, 8, 0], [30, 2, 2], 1)]);
    place(&mut scene, gallows, [0.0; 3], Support::Neighbors, Traits::default());
    scene
        .move_earth(Earthwork::Mound { position: Vec3::new(2.5, 0.0, 0.1), radius: 1.0, height: 0.9 })
        .unwrap();
    assert_eq!(blast(&mut scene, [0.1, 0.4, 0.1], 0.25).islands, []);
}

#[test]
fn absurd_sizes_are_refused_and_other_bodies_are_left_alone() {
    let (mut scene, _) = field();
    place(&mut scene, block([9; 3]), [20.0, 0.0, 0.0], Support::Bottom, Traits::default());
    let before = scene.ledger();
    assert_eq!(
        scene.move_earth(Earthwork::Hole { position: Vec3::X * 20.0, radius: 1.0, depth: 1.0 }),
        Ok(Report::default())
    );
    assert_eq!(
        scene.move_earth(Earthwork::Hole { position: Vec3::NAN, radius: 1.0, depth: 1.0 }),
        Err(GroundError::NotFinite)
    );
    for size in [1001.0, -1.0, f32::NAN] {
        assert!(matches!(
            scene.move_earth(Earthwork::Crater { position: Vec3::ZERO, radius: size, depth: 1.0 }),
            Err(GroundError::BadSize { name: "radius", .. })
        ));
    }
    assert!(matches!(
        scene.move_earth(Earthwork::Mound { position: Vec3::ZERO, radius: 900.0, height: 900.0 }),
        Err(GroundError::TooManyCells(_))
    ));
    assert!(matches!(
        scene.move_earth(Earthwork::Tunnel { from: Vec3::ZERO, to: Vec3::X, radius: 500.0 }),
        Err(GroundError::TooManyCells(_))
    ));
    assert_eq!(scene.ledger(), before);
}

#[test]
fn terrain_has_each_column_at_its_height_and_color() {
    let random = &mut fastrand::Rng::with_seed(1);
    let (heights, indices): (Vec<_>, Vec<_>) =
        (0..37 * 21).map(|_| (random.u16(..50), random.u8(..4))).unzip();
    let model = Model::from_heights(37, 21, &heights, &indices).unwrap();
    assert_eq!(model.size, IVec3::new(37, 49, 21));
    let expected = sunder_core::voxels::Grid::from_fn(model.cell_box(), |cell| {
        let column = (cell.z * 37 + cell.x) as usize;
        if cell.y < heights[column].into() { indices[column] } else { 0 }
    });
    assert!(model.grid == expected);
    assert!(matches!(Model::from_heights(37, 20, &heights, &indices), Err(ModelError::WrongLength { .. })));
    assert!(matches!(Model::from_heights(1, 1, &[20_000], &[1]), Err(ModelError::TooLarge(_))));
}
