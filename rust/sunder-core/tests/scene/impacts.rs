use glam::Vec3;
use sunder_core::scene::{BodyId, EffectKind, Impact, LEAST_IMPACT_SPEED, Report, Scene, Support, Traits};

use crate::setup::*;

fn floor_of(material: &str) -> (Scene, BodyId) {
    let mut scene = empty_scene();
    let id =
        place(&mut scene, block([60, 5, 60]), [-3.0, -0.5, -3.0], Support::Bottom, made_of(&[(1, material)]));
    (scene, id)
}

fn land(scene: &mut Scene, body: Option<BodyId>, other: Option<BodyId>, mass: f32, speed: f32) -> Report {
    let report = scene.impact(Impact { body, other, position: Vec3::ZERO, normal: Vec3::Y, speed, mass });
    scene.validate().unwrap();
    report
}

fn drop_at(scene: &mut Scene, id: BodyId, other: Option<BodyId>, speed: f32) -> Report {
    land(scene, Some(id), other, scene.whole_mass(id).mass, speed)
}

fn slab(scene: &mut Scene, size: [i32; 3]) -> BodyId {
    place(scene, block(size), [-0.7, 0.0, -0.7], Support::None, Traits::default())
}

#[test]
fn a_tonne_falling_five_meters_breaks_and_dents_a_concrete_floor() {
    let (mut scene, floor) = floor_of("concrete");
    let id = slab(&mut scene, [15, 2, 14]);
    let report = drop_at(&mut scene, id, Some(floor), 9.9);
    assert!((10..200).contains(&(18_000 - voxels(&scene, floor))));
    let pieces = report.fragments.iter().filter(|&&piece| scene.body(piece).unwrap().lineage == id);
    assert!(pieces.clone().count() >= 2 && voxels(&scene, id) > 0);
    assert_eq!(pieces.map(|&piece| voxels(&scene, piece)).sum::<u64>() + voxels(&scene, id), 420);
    assert!(scene.chips.count() > 0 && effects(&mut scene).contains(&EffectKind::Impact));
}

#[test]
fn resting_walking_jumping_and_debris_do_no_damage() {
    for material in ["concrete", "glass", "soil", "wood"] {
        let (mut scene, floor) = floor_of(material);
        let rock = place(&mut scene, block([3; 3]), [0.0, 9.0, 0.0], Support::None, Traits::default());
        let debris = scene.slice(rock, Vec3::Y, 9.2).unwrap().report.islands[0];
        for (body, mass, speed) in
            [(None, 1e5, 0.1), (None, 1e4, 2.5), (None, 100.0, 7.0), (Some(debris), 22.0, 30.0)]
        {
            assert_eq!(
                land(&mut scene, body, Some(floor), mass, speed),
                Report::default(),
                "{material} at {speed}"
            );
        }
    }
}

#[test]
fn a_body_of_the_game_damages_by_its_energy() {
    let removed = |material, mass, scale| {
        let (mut scene, floor) = floor_of(material);
        scene.settings.impact_damage = scale;
        land(&mut scene, None, Some(floor), mass, 20.0).removed_voxels
    };
    assert_eq!([removed("concrete", 5.0, 1.0), removed("concrete", 500.0, 0.0)], [0, 0]);
    assert!(removed("glass", 5.0, 1.0) > 0);
    assert!(removed("concrete", 500.0, 4.0) > 2 * removed("concrete", 500.0, 1.0));
    assert_eq!(removed("concrete", f32::NAN, 1.0), 0);
}

#[test]
fn each_generation_needs_more_and_the_last_never_breaks() {
    let mut scene = empty_scene();
    let id = slab(&mut scene, [20, 20, 20]);
    let breaks =
        [6.5, 7.5, 7.5, 9.0, 50.0].map(|speed| !drop_at(&mut scene, id, None, speed).fragments.is_empty());
    assert_eq!(breaks, [false, true, false, true, false]);
}

#[test]
fn a_long_body_breaks_from_a_lower_fall() {
    let breaks = [20, 80].map(|length| {
        let mut scene = empty_scene();
        let id = slab(&mut scene, [length, 5, 10]);
        !drop_at(&mut scene, id, None, 4.0).fragments.is_empty()
    });
    assert_eq!(breaks, [false, true]);
}

#[test]
fn a_cascade_ends_even_if_every_piece_lands_as_hard() {
    let (mut scene, floor) = floor_of("concrete");
    let (mut falling, mut landings) = (vec![slab(&mut scene, [30, 10, 30])], 0);
    while let Some(id) = falling.pop() {
        let report = drop_at(&mut scene, id, Some(floor), 25.0);
        falling.extend(report.fragments.iter().chain(&report.islands));
        landings += 1;
        assert!(landings < 1000);
    }
    assert!(landings > 20);
    assert!(
        scene
            .body_ids()
            .iter()
            .all(|&id| scene.body(id).unwrap().lineage == floor || scene.body(id).unwrap().generation <= 2)
    );
}

#[test]
fn a_hard_collision_shatters_a_body_that_asks_for_it() {
    let mut scene = empty_scene();
    let [vase, bomb] = ["vase", "bomb"].map(|name| place_preset(&mut scene, name, [4; 3], [0.0; 3]));
    let traits = Traits { impact_break_impulse: 500.0, ..Traits::default() };
    let statue = place(&mut scene, block([4; 3]), [0.0; 3], Support::Bottom, traits);
    for (speed, removed) in [(LEAST_IMPACT_SPEED, 0), (5.0, 64)] {
        assert_eq!([vase, bomb].map(|id| drop_at(&mut scene, id, None, speed).removed_voxels), [removed; 2]);
        assert_eq!(land(&mut scene, None, Some(statue), 150.0, speed).removed_voxels, removed);
    }
    assert_eq!(scene.next_explosion().map(|hit| hit.shape.radius), Some(5.0));
}

#[test]
fn a_crate_survives_a_tumble_and_a_loose_pane_a_person() {
    let mut scene = empty_scene();
    let pane = place(&mut scene, block([10, 1, 10]), [0.0; 3], Support::None, made_of(&[(1, "glass")]));
    assert_eq!(land(&mut scene, None, Some(pane), 60.0, 7.0), Report::default());
    let id = place_preset(&mut scene, "crate", [8; 3], [0.0; 3]);
    assert_eq!([6.0, 10.0].map(|speed| drop_at(&mut scene, id, None, speed).removed_voxels), [0, 512]);
}
