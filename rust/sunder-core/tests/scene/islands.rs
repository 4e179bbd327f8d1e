use fastrand::Rng;
use glam::{IVec3, Vec3};
use sunder_core::scene::{BodyId, Hit, Scene, State, Support};
use sunder_core::voxels::{CellBox, Grid};
use sunder_core::workers::Workers;

use crate::setup::*;

/// A random frame on a floor, without what does not stand on that floor.
fn standing_frame(random: &mut Rng) -> Grid {
    let mut grid = random_frame(random);
    grid.fill(CellBox::new(IVec3::ZERO, IVec3::new(40, 3, 40)), 1);
    grid.into_components().swap_remove(0)
}

fn all_cells(scene: &Scene, ids: impl Iterator<Item = BodyId>) -> Cells {
    ids.flat_map(|id| cells_of(scene.body(id).unwrap().grid())).collect()
}

/// The frame is cut into `slabs` bodies that touch, so support has to cross between them.
fn check_against_flood_fill(seed: u64, slabs: i32, diagonals: bool) -> usize {
    let random = &mut Rng::with_seed(seed);
    let (grid, mut scene, mut islands) = (standing_frame(random), empty_scene(), 0);
    scene.settings.diagonal_connections = diagonals;
    for slab in 0..slabs {
        let cells = CellBox::new(IVec3::Y * (40 * slab / slabs), IVec3::new(40, 40 * (slab + 1) / slabs, 40));
        scene.add(spec(
            grid.within(cells),
            [0.0; 3],
            if slab == 0 { Support::Bottom } else { Support::Neighbors },
        ));
    }
    assert_eq!(settle(&mut scene).released, []);
    let standing =
        |scene: &Scene| scene.body_ids().into_iter().filter(|&id| !is_free(scene, id)).collect::<Vec<_>>();
    for _ in 0..14 {
        let (hit, targets) = (random_hit(random, 4.0), standing(&scene));
        let mut left = all_cells(&scene, targets.iter().copied());
        let before = left.len();
        let to_shape = hit.transform.inverse();
        left.retain(|&cell| {
            let point = to_shape.transform_point3((IVec3::from(cell).as_vec3() + 0.5) * VOXEL);
            (point.abs() - hit.shape.half_size).max(Vec3::ZERO).length() > hit.shape.radius + VOXEL / 4096.0
        });
        let report = scene.hit(&hit, &targets);
        scene.validate().unwrap();
        assert_eq!(report.removed_voxels as usize, before - left.len(), "seed {seed}");
        let in_fragments: u64 = report.fragments.iter().map(|&id| voxels(&scene, id)).sum();
        assert_eq!(report.removed_voxels, in_fragments + report.dust_voxels, "seed {seed}");

        let (stay, fall): (Vec<_>, Vec<_>) =
            flood_fill(&left, diagonals).into_iter().partition(|set| set.iter().any(|cell| cell[1] == 0));
        assert_eq!(
            all_cells(&scene, standing(&scene).into_iter()),
            stay.into_iter().flatten().collect(),
            "seed {seed}"
        );
        let carriers = [report.islands, report.released]
            .concat()
            .into_iter()
            .filter(|&id| scene.body(id).unwrap().carrier.is_none());
        let mut fallen: Vec<_> = carriers.map(|id| all_cells(&scene, scene.whole_of(id))).collect();
        fallen.sort();
        assert_eq!(fallen, fall, "seed {seed}");
        islands += fall.len();
    }
    islands
}

#[test]
fn islands_equal_a_flood_fill() {
    assert!((100..150).map(|seed| check_against_flood_fill(seed, 1, false)).sum::<usize>() > 30);
}

#[test]
fn islands_across_bodies_equal_a_flood_fill() {
    assert!((200..250).map(|seed| check_against_flood_fill(seed, 5, false)).sum::<usize>() > 30);
}

#[test]
fn islands_with_diagonals_equal_a_flood_fill() {
    assert!((40..44).map(|seed| check_against_flood_fill(seed, 3, true)).sum::<usize>() > 4);
}

/// Pieces stay where they were, so they are hit again and again.
fn demolition(seed: u64, threads: usize) -> Scene {
    let random = &mut Rng::with_seed(seed);
    let mut scene = Scene::new(Workers::new(threads));
    for support in [Support::Auto, Support::Auto, Support::Neighbors, Support::None] {
        scene.add(spec(random_frame(random), [0.0; 3].map(|_| random.f32()), support));
    }
    assert_eq!(settle(&mut scene).islands, [], "seed {seed}: intact art never falls apart");
    for _ in 0..25 {
        strike(&mut scene, &random_hit(random, 5.0));
    }
    scene
}

#[test]
fn loose_art_under_fire_stays_valid() {
    for seed in 0..40 {
        assert!(demolition(seed, 0).ledger().dust > 0);
    }
}

#[test]
fn workers_change_no_result() {
    let outcome = |threads| {
        let mut scene = demolition(7, threads);
        scene.add(spec(block([100; 3]), [20.0, 0.0, 0.0], Support::Bottom));
        settle(&mut scene);
        assert!(blast(&mut scene, [25.0, 5.0, 5.0], 4.0).fragments.len() > 5);
        snapshot(&scene)
    };
    let alone = outcome(0);
    assert!([1, 2, 8].into_iter().all(|threads| outcome(threads) == alone));
}

#[test]
fn a_preview_changes_nothing_and_tells_the_truth() {
    let mut scene = demolition(3, 0);
    let (before, hit) = (snapshot(&scene), Hit::sphere(Vec3::splat(2.0), 1.2));
    let preview = scene.preview(&hit, &scene.bodies_in(&hit));
    assert!(preview.report.removed_voxels > 0);
    assert_eq!(snapshot(&scene), before);
    assert_eq!(strike(&mut scene, &hit), preview.report);
    assert_eq!(snapshot(&scene), snapshot(&preview.after));
}

#[test]
fn a_floating_part_stays_with_the_nearest_part_and_falls_with_it() {
    let mut scene = empty_scene();
    let art = grid_of(&[([0, 0, 0], [6, 40, 6], 1), ([30, 0, 0], [6, 40, 6], 1), ([9, 32, 0], [3, 3, 3], 2)]);
    let id = scene.add(spec(art, [0.0; 3], Support::Auto));
    settle(&mut scene);
    assert_eq!(
        blast(&mut scene, [0.55, 3.35, 0.15], 0.25).islands,
        [],
        "the voxel that it was tied to is gone"
    );
    let islands = blast(&mut scene, [0.3, 1.0, 0.3], 0.6).islands;
    assert_eq!(islands.len(), 1);
    assert_eq!(scene.body(islands[0]).unwrap().grid().get(IVec3::new(10, 33, 1)), 2);
    assert_eq!(scene.body(id).unwrap().state(), State::Anchored);
}

#[test]
fn a_hanging_part_does_not_hold_up_what_it_hangs_on() {
    let mut scene = empty_scene();
    let art = grid_of(&[([0, 0, 0], [2, 20, 2], 1), ([6, 0, 0], [2, 20, 2], 1), ([2, 20, 0], [4, 1, 2], 2)]);
    let id = scene.add(spec(art, [0.0; 3], Support::Auto));
    settle(&mut scene);
    assert_eq!(blast(&mut scene, [0.0, 1.0, 0.1], 0.3).islands.len(), 1);
    assert_eq!(
        scene.body(id).unwrap().grid().get(IVec3::new(3, 20, 0)),
        2,
        "it still hangs on the other post"
    );
}

#[test]
fn terrain_holds_four_cells_under_its_top() {
    let mut scene = empty_scene();
    let id = scene.add(spec(
        grid_of(&[([0, 0, 0], [20, 18, 20], 1), ([0, 50, 0], [2, 1, 2], 1)]),
        [0.0; 3],
        Support::Deep,
    ));
    settle(&mut scene);
    let anchors = scene.body(id).unwrap().anchor_zone();
    assert_eq!(anchors.count(), 20 * 20 * 14 + 2 * 2 * 4);
    assert_eq!([13, 14].map(|y| anchors.get(IVec3::new(10, y, 10)) > 0), [true, false]);
}
