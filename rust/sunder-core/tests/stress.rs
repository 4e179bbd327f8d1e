//! Stress through a scene and real voxels.

#[expect(dead_code, reason = "shared with the tests of the scene")]
#[path = "scene/setup.rs"]
mod setup;

use std::io::{Write, stderr};

use fastrand::Rng;
use glam::{Affine3, IVec3, Quat, Vec3};
use setup::*;
use sunder_core::cut::Shape;
use sunder_core::material::{Material, Materials};
use sunder_core::scene::stress::Failure;
use sunder_core::scene::{BodyId, BodySpec, Hit, Report, Scene, Support, Traits};
use sunder_core::voxels::{Grid, Side};
use sunder_core::workers::Workers;

/// Of concrete, in N/m³.
const UNIT_WEIGHT: f32 = 2400.0 * 9.8;

type Boxes = Vec<([i32; 3], [i32; 3], u8)>;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Build {
    OneBody,
    BodyPerBox,
}

const BUILDS: [Build; 2] = [Build::OneBody, Build::BodyPerBox];

fn enter(scene: &mut Scene, specs: impl IntoIterator<Item = BodySpec>) -> Vec<BodyId> {
    let ids = specs.into_iter().map(|spec| scene.add(spec)).collect();
    settle(scene);
    scene.note_stress_changes();
    ids
}

fn specs(boxes: &Boxes, build: Build) -> Vec<BodySpec> {
    match build {
        Build::OneBody => vec![spec(grid_of(boxes), [0.0; 3], Support::Auto)],
        Build::BodyPerBox => (boxes.iter())
            .map(|&(first, size, _)| spec(block(size), first.map(|it| it as f32 * VOXEL), Support::Auto))
            .collect(),
    }
}

fn built(boxes: &Boxes, build: Build) -> (Scene, Vec<BodyId>) {
    let mut scene = empty_scene();
    let ids = enter(&mut scene, specs(boxes, build));
    (scene, ids)
}

/// Steps to the end of the cascade, and returns its rounds.
fn run(scene: &mut Scene) -> Vec<Vec<Failure>> {
    let mut rounds = Vec::new();
    for _ in 0..200 {
        rounds.extend(scene.step_stress().into_iter().map(|report| report.failures));
        scene.validate().unwrap();
        if scene.stress_jobs() == 0 {
            return rounds;
        }
    }
    panic!("the cascade does not end");
}

fn cut(scene: &mut Scene, center: [f32; 3], size: [f32; 3]) -> Report {
    strike(scene, &Hit { shape: Shape::cuboid(size.into()), ..Hit::sphere(center.into(), 0.0) })
}

fn standing(scene: &Scene) -> impl Iterator<Item = &sunder_core::scene::Body> {
    scene.body_ids().into_iter().filter_map(|id| scene.body(id)).filter(|body| !body.is_free)
}

fn stands_at(scene: &Scene, point: [f32; 3]) -> bool {
    let cell = |pose: &Affine3| pose.inverse().transform_point3(point.into()).floor().as_ivec3();
    standing(scene).any(|body| body.grid().get(cell(&body.pose)) > 0)
}

fn place_of(scene: &Scene, failure: &Failure) -> Vec3 {
    scene.body(failure.body).unwrap().bounds_of(failure.cells.bounds()).center()
}

fn made_of(name: &str) -> Traits {
    Traits { materials: Materials::new(Material::preset(name).unwrap(), []), ..Traits::default() }
}

/// A deck 0.4 m thick and 2 m wide, on piers 1.2 m long and 2 m high.
fn bridge(span: i32) -> Boxes {
    vec![([0; 3], [12, 20, 20], 1), ([12 + span, 0, 0], [12, 20, 20], 1), ([0, 20, 0], [span + 24, 4, 20], 1)]
}

fn cut_far_pier(scene: &mut Scene, span: i32) {
    cut(scene, [1.8 + span as f32 * VOXEL, 1.5, 1.0], [1.6, 0.96, 3.0]);
}

/// A block of 110 t on legs 0.4 m wide.
fn tower() -> Boxes {
    let legs = [[0, 0], [26, 0], [0, 26], [26, 26]].map(|[x, z]| ([x, 0, z], [4, 20, 4], 1));
    legs.into_iter().chain([([0, 20, 0], [30, 50, 30], 1)]).collect()
}

fn cut_legs(scene: &mut Scene, count: usize) {
    for [x, z] in [[2.8, 2.8], [0.2, 2.8], [2.8, 0.2]].into_iter().take(count) {
        cut(scene, [x, 1.0, z], [0.8; 3]);
    }
}

/// Checks the peak stress among the bonds that `counts` names by their position in cells.
fn assert_peak(boxes: &Boxes, voxel: f32, counts: impl Fn(Vec3) -> bool, theory: f32, tolerance: f32) {
    let (mut scene, pose) = (empty_scene(), Affine3::from_scale(Vec3::splat(voxel)));
    let ids = enter(&mut scene, [BodySpec { pose, ..spec(grid_of(boxes), [0.0; 3], Support::Bottom) }]);
    let bonds = scene.bonds(ids[0]).into_iter().filter(|bond| counts(bond.position / voxel));
    let ratio = bonds.map(|bond| bond.stress).fold(0.0, f32::max) / theory;
    println!("{boxes:?} at {voxel}: {ratio:.3} of theory");
    assert!((ratio - 1.0).abs() <= tolerance, "{boxes:?} at {voxel} m has {ratio} of the theory's stress");
}

/// Depths in cells, with voxel sizes.
fn beam_sizes() -> impl Iterator<Item = (i32, f32)> {
    [4, 7, 12].into_iter().flat_map(|depth| [(depth, 0.1), (2 * depth, 0.05)])
}

#[test]
fn a_cantilever_follows_beam_theory() {
    for (depth, voxel) in beam_sizes() {
        let (length, mut scene) = (12 * depth, empty_scene());
        let scale = Affine3::from_scale(Vec3::splat(voxel));
        let bedrock = Materials::new(Material::CONCRETE, [(2, Material::preset("bedrock").unwrap())]);
        let grid = grid_of(&[([0; 3], [1, depth, depth], 2), ([1, 0, 0], [length, depth, depth], 1)]);
        let traits = Traits { materials: bedrock, ..Traits::default() };
        let beam = with_traits(BodySpec { pose: scale, ..spec(grid, [0.0; 3], Support::Neighbors) }, traits);
        let ids = enter(&mut scene, [beam]);
        let theory = 3.0 * UNIT_WEIGHT * voxel * (length * length) as f32 / depth as f32;
        let ratio = scene.bonds(ids[0]).iter().map(|bond| bond.stress).fold(0.0, f32::max) / theory;
        println!("cantilever {depth} at {voxel}: {ratio:.3} of theory");
        assert!((ratio - 1.0).abs() <= 0.15, "{depth} cells of {voxel} m: {ratio} of the theory's stress");
    }
}

#[test]
fn a_simply_supported_beam_follows_beam_theory() {
    for (depth, voxel) in beam_sizes() {
        // Tall blades one voxel thick stand in for pins.
        let (span, height) = (12 * depth, 4 * depth);
        let blade = |x| ([x, 0, 0], [1, height, depth], 1);
        let boxes = vec![blade(0), blade(span), ([0, height, 0], [span + 1, depth, depth], 1)];
        let theory = 0.75 * UNIT_WEIGHT * voxel * (span * span) as f32 / depth as f32;
        assert_peak(&boxes, voxel, |at| at.y > height as f32 + 0.1, theory, 0.15);
    }
}

#[test]
fn a_column_follows_theory() {
    for (width, voxel) in beam_sizes() {
        let theory = UNIT_WEIGHT * voxel * (10 * width) as f32;
        assert_peak(&vec![([0; 3], [width, 10 * width, width], 1)], voxel, |_| true, theory, 0.05);
    }
}

#[test]
fn a_long_deck_breaks_at_its_remaining_pier() {
    for build in BUILDS {
        let (mut scene, _) = built(&bridge(80), build);
        assert!(run(&mut scene).is_empty());
        cut_far_pier(&mut scene, 80);
        let rounds = run(&mut scene);
        assert!((1..=3).contains(&rounds.len()), "{build:?}: {} rounds", rounds.len());
        for place in rounds.iter().flatten().map(|failure| place_of(&scene, failure)) {
            assert!(place.x < 1.7 && place.y > 1.8, "{build:?} fails at {place}");
        }
        assert!(!stands_at(&scene, [2.0, 2.2, 1.0]) && stands_at(&scene, [0.6, 1.8, 1.0]), "{build:?}");
    }
}

#[test]
fn a_short_deck_stands_on_one_pier() {
    let (mut scene, _) = built(&bridge(25), Build::OneBody);
    cut_far_pier(&mut scene, 25);
    assert!(run(&mut scene).is_empty());
    assert!(stands_at(&scene, [4.5, 2.2, 1.0]));

    // A joint is weaker, and this deck ends where its span does.
    let mut boxes = bridge(21);
    (boxes[1].1[0], boxes[2].1[0]) = (4, 37);
    let (mut scene, _) = built(&boxes, Build::BodyPerBox);
    cut_far_pier(&mut scene, 21);
    assert!(run(&mut scene).is_empty());
    assert!(stands_at(&scene, [3.6, 2.2, 1.0]));
}

#[test]
fn a_heavy_tower_stands_on_three_legs_and_falls_on_one() {
    for build in BUILDS {
        for (lost, stands) in [(1, true), (3, false)] {
            let (mut scene, _) = built(&tower(), build);
            cut_legs(&mut scene, lost);
            let rounds = run(&mut scene);
            assert_eq!(stands_at(&scene, [1.5, 5.0, 1.5]), stands, "{build:?} without {lost} legs");
            assert_eq!(rounds.is_empty(), stands, "{build:?} without {lost} legs");
            assert!(rounds.len() <= 2, "{build:?}: {} rounds", rounds.len());
        }
    }
}

fn press_midspan(scene: &mut Scene, deck: BodyId, tonnes: f32) {
    scene.set_loads_on(deck, [(Vec3::new(5.2, 2.4, 1.0), Vec3::NEG_Y * tonnes * 9800.0)]);
}

#[test]
fn a_bridge_carries_a_light_load_and_gives_way_under_a_heavy_one() {
    for build in BUILDS {
        let (mut scene, ids) = built(&bridge(80), build);
        press_midspan(&mut scene, ids[ids.len() - 1], 2.0);
        assert!(run(&mut scene).is_empty(), "{build:?}");
        press_midspan(&mut scene, ids[ids.len() - 1], 60.0);
        let rounds = run(&mut scene);
        assert!(!stands_at(&scene, [5.0, 2.2, 1.0]) || !stands_at(&scene, [5.4, 2.2, 1.0]), "{build:?}");
        assert!(rounds.len() <= 3, "{build:?}: {} rounds", rounds.len());
    }
}

#[test]
fn a_load_is_solved_only_when_it_changes_and_a_blow_is_not_lost() {
    let (mut scene, ids) = built(&bridge(80), Build::OneBody);
    press_midspan(&mut scene, ids[0], 2.0);
    run(&mut scene);
    press_midspan(&mut scene, ids[0], 2.02);
    scene.set_loads_on(ids[0], [(Vec3::new(5.3, 2.4, 1.0), Vec3::NEG_Y * 2e4), (Vec3::NAN, Vec3::Y)]);
    assert_eq!(scene.stress_jobs(), 0);
    press_midspan(&mut scene, ids[0], 60.0);
    assert!(!scene.set_loads_on(ids[0], []));
    assert!(!run(&mut scene).is_empty());
}

#[test]
fn any_number_of_workers_and_a_replay_give_the_same_outcome() {
    for build in BUILDS {
        let damaged = |workers| {
            let mut scene = Scene::new(Workers::new(workers));
            enter(&mut scene, specs(&bridge(80), build));
            cut_far_pier(&mut scene, 80);
            scene
        };
        let [mut alone, mut shared, mut replay] = [0, 2, 0].map(damaged);
        let reports = alone.finish_stress();
        assert!(!reports.is_empty());
        assert_eq!(reports, shared.finish_stress());
        reports.iter().for_each(|report| _ = replay.apply_failures(&report.failures));
        for scene in [&shared, &replay] {
            scene.validate().unwrap();
            assert!(snapshot(scene) == snapshot(&alone));
        }
    }
}

#[test]
fn a_late_answer_is_dropped_but_steady_fire_does_not_hold_a_deck_up() {
    let overloaded = || {
        let (mut scene, _) = built(&bridge(80), Build::OneBody);
        cut_far_pier(&mut scene, 80);
        assert!(scene.step_stress().is_empty());
        scene
    };
    let mut scene = overloaded();
    cut(&mut scene, [3.0, 2.2, 1.0], [0.3, 1.0, 3.0]);
    assert!(run(&mut scene).is_empty());

    let mut scene = overloaded();
    for tick in 0..3 {
        assert!(blast(&mut scene, [8.0 - tick as f32, 2.4, 1.0], 0.15).removed_voxels > 0 || tick == 2);
        scene.step_stress();
    }
    assert!(!stands_at(&scene, [3.0, 2.2, 1.0]));
}

/// An arm that no concrete could hold.
fn gallows() -> Boxes {
    vec![([0; 3], [4, 30, 4], 1), ([0, 30, 0], [150, 3, 4], 1), ([150, 20, 0], [15, 15, 15], 1)]
}

#[test]
fn unphysical_art_stands_through_small_damage_and_falls_through_large() {
    for (build, scale) in [(Build::OneBody, 1.0), (Build::BodyPerBox, 1.0), (Build::OneBody, 0.0)] {
        let (mut scene, ids) = built(&gallows(), build);
        scene.stress.settings.strength_scale = scale;
        assert!(scene.bonds(ids[0]).iter().all(|bond| bond.stress < bond.strength));
        blast(&mut scene, [16.5, 3.5, 1.5], 0.3);
        if scale > 0.0 {
            assert!(blast(&mut scene, [2.0, 3.3, 0.0], 0.1).removed_voxels > 0);
        }
        assert!(run(&mut scene).is_empty(), "{build:?} at {scale}");
        cut(&mut scene, [3.0, 3.3, 0.2], [0.4, 0.38, 1.0]);
        run(&mut scene);
        assert!(!stands_at(&scene, [10.0, 3.15, 0.2]), "{build:?} at {scale}");
    }
}

#[test]
fn the_settings_hold_a_deck_up() {
    let (mut scene, _) = built(&bridge(80), Build::OneBody);
    cut_far_pier(&mut scene, 80);
    scene.stress.settings.enabled = false;
    assert!(run(&mut scene).is_empty());
    (scene.stress.settings.enabled, scene.stress.settings.strength_scale) = (true, 10.0);
    assert!(run(&mut scene).is_empty());
    scene.stress.settings.strength_scale = 1.0;
    assert!(!run(&mut scene).is_empty());
}

#[test]
fn a_neck_of_one_voxel_is_seen_wherever_it_lies_in_a_block() {
    for height in 40..48 {
        let boxes = vec![
            ([0; 3], [40, height, 40], 1),
            ([21, height, 21], [1; 3], 1),
            ([0, height + 1, 0], [43, 20, 43], 1),
        ];
        let (mut scene, ids) = built(&boxes, Build::OneBody);
        let peak = scene.bonds(ids[0]).into_iter().max_by(|a, b| a.stress.total_cmp(&b.stress)).unwrap();
        let theory = UNIT_WEIGHT * VOXEL * (43 * 20 * 43) as f32;
        assert!((peak.area - 0.01).abs() < 1e-4 && (peak.stress / theory - 1.0).abs() < 0.05, "{peak:?}");
    }
}

#[test]
fn a_joint_has_its_area_and_a_tenth_of_the_weaker_strength_at_any_turn_and_voxel_size() {
    for (angle, voxel, side) in [(0.0, 0.1, 6), (0.6, 0.05, 12), (0.3, 0.2, 3)] {
        let (turn, place) = (Quat::from_rotation_y(angle), Vec3::new(0.63, 1.0, 0.77));
        let pose = Affine3::from_scale_rotation_translation(Vec3::splat(voxel), turn, place);
        let top = BodySpec { pose, ..spec(block([side; 3]), [0.0; 3], Support::Neighbors) };
        let mut scene = empty_scene();
        let base = spec(block([20, 10, 20]), [0.0; 3], Support::Bottom);
        let ids = enter(&mut scene, [base, with_traits(top, made_of("wood"))]);
        let mut joint = scene.bonds(ids[1]);
        joint.retain(|bond| (bond.position.y - 1.0).abs() < 1e-3);
        let area: f32 = joint.iter().map(|bond| bond.area).sum();
        assert!((0.35..0.36 * 1.6).contains(&area), "{area} m² at {angle}");
        assert!(
            joint.iter().all(|it| [2e5, 2e6].iter().any(|limit| (it.strength / limit - 1.0).abs() < 1e-3))
        );
    }
}

#[test]
fn a_body_that_is_not_structural_weighs_and_holds_nothing() {
    let passenger = |size, position| {
        let traits = Traits { structural: false, ..Traits::default() };
        with_traits(spec(block(size), position, Support::Auto), traits)
    };
    let (mut scene, ids) = built(&vec![([0; 3], [4, 21, 4], 1)], Build::OneBody);
    let peak = |scene: &mut Scene| scene.bonds(ids[0]).iter().map(|bond| bond.stress).fold(0.0, f32::max);
    let alone = peak(&mut scene);
    enter(&mut scene, [passenger([4, 20, 4], [0.0, 2.1, 0.0])]);
    assert!((peak(&mut scene) / alone - 2.0).abs() < 0.05);

    let (mut scene, _) = built(&bridge(80), Build::OneBody);
    enter(&mut scene, [BodySpec { support: Support::Bottom, ..passenger([10, 20, 20], [7.0, 0.0, 0.0]) }]);
    cut_far_pier(&mut scene, 80);
    assert!(!run(&mut scene).is_empty());
}

#[test]
fn a_body_that_enters_later_stands_and_one_that_leaves_is_missed() {
    let (mut scene, ids) = built(&bridge(80), Build::BodyPerBox);
    run(&mut scene);
    let statue = enter(&mut scene, [spec(block([20, 200, 20]), [4.0, 2.4, 0.0], Support::Auto)]);
    blast(&mut scene, [4.0, 20.0, 0.0], 0.2);
    assert!(run(&mut scene).is_empty());
    for (id, falls) in [(statue[0], false), (ids[1], true)] {
        scene.remove(id);
        settle(&mut scene);
        assert_eq!(!run(&mut scene).is_empty(), falls);
    }
}

#[test]
fn nothing_fails_while_a_scene_is_still_entering() {
    let mut scene = empty_scene();
    for spec in specs(&gallows(), Build::BodyPerBox) {
        scene.add(spec);
        scene.settle(false, &mut no_ground);
        assert!(run(&mut scene).is_empty());
    }
    settle(&mut scene);
    blast(&mut scene, [16.5, 3.5, 1.5], 0.2);
    assert!(run(&mut scene).is_empty());
}

#[test]
fn bodies_that_enter_one_by_one_are_authored_together() {
    let (mut scene, mut ids) = (empty_scene(), Vec::new());
    let [near, far, deck] = <[_; 3]>::try_from(specs(&bridge(80), Build::BodyPerBox)).ok().unwrap();
    for spec in [near, deck, far] {
        ids.push(scene.add(spec));
        scene.settle(false, &mut no_ground);
        scene.note_stress_changes();
    }
    enter(&mut scene, []);
    scene.remove(ids[2]);
    settle(&mut scene);
    assert!(!run(&mut scene).is_empty());
}

#[test]
fn moving_a_group_or_a_whole_structure_breaks_nothing() {
    for (group, step) in [(7, 0.5), (0, 0.0)] {
        let mut scene = empty_scene();
        let ids = enter(
            &mut scene,
            specs(&tower(), Build::BodyPerBox).into_iter().map(|it| BodySpec { group, ..it }),
        );
        run(&mut scene);
        for (&id, place) in ids.iter().zip(0..) {
            let shift = Affine3::from_translation(Vec3::new(30.0, step * place as f32, 0.0));
            scene.set_pose(id, shift * scene.body(id).unwrap().pose);
        }
        settle(&mut scene);
        assert!(blast(&mut scene, [31.5, 7.0 + 4.0 * step, 1.5], 0.3).removed_voxels > 0);
        assert!(run(&mut scene).is_empty(), "group {group}");
        assert!(ids.iter().all(|&id| !is_free(&scene, id)));
    }
}

#[test]
fn a_free_beam_lies_still_and_breaks_on_a_hard_landing_or_a_fast_spin() {
    let weight = UNIT_WEIGHT * 10.0 * 0.2 * 0.4;
    for (gees, spin, breaks) in [(1.0, 0.0, false), (0.0, 3.0, false), (10.0, 0.0, true), (0.0, 20.0, true)] {
        let mut scene = empty_scene();
        let ids = enter(&mut scene, [spec(block([100, 2, 4]), [0.0; 3], Support::None)]);
        let contacts = [0.05, 9.95].map(|x| (Vec3::new(x, 0.0, 0.2), Vec3::Y * gees * weight / 2.0));
        scene.strain_free(ids[0], Vec3::Y * spin, &contacts);
        let rounds = run(&mut scene);
        assert_eq!(rounds.len(), usize::from(breaks), "{gees} g, {spin} rad/s");
        assert!(rounds.iter().flatten().all(|failure| (place_of(&scene, failure).x - 5.0).abs() < 0.6));
        assert_eq!(scene.body_ids().len(), 1 + usize::from(breaks));
    }
}

#[test]
fn the_view_shows_each_voxel_by_its_load() {
    let (mut scene, ids) = built(&bridge(25), Build::OneBody);
    cut_far_pier(&mut scene, 25);
    run(&mut scene);
    assert!(scene.take_stress_views().is_empty());
    scene.stress.settings.is_shown = true;
    run(&mut scene);
    let [(id, view)] = &scene.take_stress_views()[..] else { panic!("one body stands") };
    assert_eq!((*id, cells_of(view)), (ids[0], cells_of(scene.body(ids[0]).unwrap().grid())));
    let [root, tip] = [12, 47].map(|x| view.get(IVec3::new(x, 23, 10)));
    assert!(root > 100 && tip < 30, "{root} at the root, {tip} at the tip");
}

#[test]
fn an_idle_step_allocates_nothing() {
    let (mut scene, ids) = built(&tower(), Build::BodyPerBox);
    cut_legs(&mut scene, 1);
    run(&mut scene);
    let allocations = allocation_counter::measure(|| {
        scene.set_loads_on(ids[0], []);
        assert!(scene.step_stress().is_empty() && scene.take_stress_views().is_empty());
    });
    assert_eq!(allocations.count_total, 0);
}

#[test]
fn cascades_in_random_frames_end_with_every_bond_within_its_strength() {
    let mut rounds = 0;
    for seed in 0..12 {
        let (mut random, mut scene) = (Rng::with_seed(seed), empty_scene());
        scene.stress.settings.strength_scale = 0.05;
        let frames = [0.0, 1.53].map(|x| spec(random_frame(&mut random), [x, 0.0, 0.0], Support::Auto));
        let ids = enter(&mut scene, frames);
        for _ in 0..5 {
            strike(&mut scene, &random_hit(&mut random, 4.0));
            rounds += run(&mut scene).len();
        }
        assert!(
            ids.iter().flat_map(|&id| scene.bonds(id)).all(|it| it.stress <= 1.05 * it.strength),
            "{seed}"
        );
    }
    assert!(rounds > 0);
}

#[test]
fn bulk_is_ground_and_has_no_bonds() {
    let mut scene = empty_scene();
    let pier = |x, support| spec(block([12, 20, 20]), [x, 0.0, 0.0], support);
    let deck = spec(block([104, 4, 20]), [0.0, 2.0, 0.0], Support::Neighbors);
    let ids = enter(&mut scene, [pier(0.0, Support::Fixed), pier(9.2, Support::Deep), deck]);
    assert_eq!(ids.iter().map(|&id| scene.bonds(id).is_empty()).collect::<Vec<_>>(), [true, true, false]);
    cut(&mut scene, [9.8, 2.0, 1.0], [1.6, 0.5, 3.0]);
    assert!(!run(&mut scene).is_empty());
    assert!(!stands_at(&scene, [3.0, 2.2, 1.0]));
}

#[test]
fn cables_decor_and_hanging_parts_hold_nothing_and_never_fail() {
    let kinds = [(2, "rope"), (3, "water")].map(|(index, name)| (index, Material::preset(name).unwrap()));
    let traits = Traits { materials: Materials::new(Material::CONCRETE, kinds), ..Traits::default() };
    let mut boxes = bridge(80);
    boxes.extend([([60, 0, 0], [2, 20, 2], 2), ([70, 0, 0], [10, 20, 20], 3), ([0, 25, 0], [8, 90, 8], 1)]);
    let mut scene = empty_scene();
    enter(&mut scene, [with_traits(spec(grid_of(&boxes), [0.0; 3], Support::Bottom), traits)]);
    assert!(blast(&mut scene, [0.0, 6.0, 0.0], 0.7).removed_voxels > 0);
    assert!(run(&mut scene).is_empty());
    cut_far_pier(&mut scene, 80);
    run(&mut scene);
    assert!(!stands_at(&scene, [3.0, 2.2, 1.0]) && stands_at(&scene, [0.4, 10.0, 0.4]));
}

/// The voxels that no longer stand after twenty hits on the surface, and what cracked.
fn loss_under_fire(grid: &Grid, has_stress: bool) -> (u64, Vec<Failure>) {
    let mut scene = empty_scene();
    scene.stress.settings.enabled = has_stress;
    let ids = enter(&mut scene, [spec(grid.clone(), [0.0; 3], Support::Auto)]);
    assert!((0..10_000).all(|_| scene.step_stress().is_empty()));
    assert!(!has_stress || scene.bonds(ids[0]).iter().all(|bond| bond.stress < bond.strength));
    let is_outside = |cell: &IVec3| Side::ALL.iter().any(|side| grid.get(cell + side.normal()) == 0);
    let surface: Vec<_> = grid.voxels().map(|(cell, _)| cell).filter(is_outside).collect();
    let (mut random, mut failures) = (Rng::with_seed(1), Vec::new());
    for _ in 0..20 {
        scene.hit(&Hit::sphere((surface[random.usize(..surface.len())].as_vec3() + 0.5) * VOXEL, 0.2), &ids);
        failures.extend(scene.finish_stress().into_iter().flat_map(|report| report.failures));
    }
    scene.validate().unwrap();
    (grid.count() - standing(&scene).map(|body| body.grid().count()).sum::<u64>(), failures)
}

/// Figures on two legs one voxel thick. A hit takes one leg, and the other snaps.
const BIPEDS: [&str; 2] = ["groups.vox", "t_rex.vox"];

#[test]
fn public_models_stand_and_lose_little_more_to_small_hits() {
    let Some(folder) = std::env::var_os("SUNDER_VOX_DIR").filter(|folder| !folder.is_empty()) else {
        return writeln!(stderr(), "skipped stress in the public models: SUNDER_VOX_DIR is not set").unwrap();
    };
    let files = std::fs::read_dir(std::path::Path::new(&folder).join("public")).unwrap();
    let mut paths: Vec<_> = files.map(|file| file.unwrap().path()).collect();
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "vox"));
    assert!(!paths.is_empty());
    for path in paths {
        let grid = sunder_core::vox::load(&std::fs::read(&path).unwrap()).unwrap().model.grid;
        let [(without, _), (with, failures)] =
            [false, true].map(|has_stress| loss_under_fire(&grid, has_stress));
        println!("{path:?}: of {} voxels {without} are lost, and {with} with stress", grid.count());
        if BIPEDS.iter().any(|name| path.ends_with(name)) {
            let is_ankle =
                |failure: &Failure| failure.cells.count() == 1 && failure.cells.bounds().min.y == 1;
            assert!(failures.iter().all(is_ankle), "{path:?}");
        } else {
            assert!(with.saturating_sub(without) as f64 <= 0.02 * grid.count() as f64, "{path:?}");
        }
    }
}

#[test]
fn a_house_on_weak_ground_stands_through_holes_and_still_tips_over_an_edge() {
    let weak = Material { strength: 0.01, ..Material::CONCRETE };
    let ground = BodySpec {
        traits: Traits { materials: Materials::new(weak, []), ..Traits::default() }.into(),
        ..spec(block([80, 4, 60]), [-1.0, -0.4, -1.0], Support::Fixed)
    };
    let walls = grid_of(&[([0, 0, 0], [60, 40, 40], 1), ([3, 0, 3], [54, 37, 34], 0)]);
    let mut scene = empty_scene();
    let ids = enter(&mut scene, [ground, spec(walls, [0.0; 3], Support::Neighbors)]);
    for x in [1.0, 2.6, 4.2] {
        blast(&mut scene, [x, 0.8, 0.15], 0.75);
        assert_eq!(run(&mut scene), Vec::<Vec<Failure>>::new(), "a hole at {x}");
    }
    cut(&mut scene, [5.0, -0.2, 2.0], [7.0, 0.4, 9.0]);
    run(&mut scene);
    assert!(is_free(&scene, ids[1]));
}
