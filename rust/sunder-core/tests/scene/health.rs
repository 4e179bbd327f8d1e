use std::sync::Arc;

use glam::Vec3;
use sunder_core::fracture::{FragSettings, Pattern};
use sunder_core::preset::Preset;
use sunder_core::scene::{BreakMode, DamageKind, Hit, Scene, Support, Traits};

use crate::setup::*;

const DRUM: [i32; 3] = [6, 9, 6];

fn shattering() -> Traits {
    Traits { break_mode: BreakMode::Shatter, ..Traits::default() }
}

/// Returns how many went off.
fn run_explosions(scene: &mut Scene) -> usize {
    let mut count = 0;
    while let Some(hit) = scene.next_explosion() {
        scene.hit(&hit, &scene.bodies_in(&hit));
        count += 1;
    }
    scene.validate().unwrap();
    count
}

#[test]
fn a_body_cracks_and_then_falls_into_the_pieces_that_it_showed() {
    let mut scene = empty_scene();
    let id = place(&mut scene, block([30, 20, 5]), [0.0; 3], Support::Bottom, shattering());
    assert!((scene.body(id).unwrap().max_health() - 480.0).abs() < 0.01);
    let (area, hit) = (area_where(&scene, id, |_| true), damaging([0.1, 0.1, 0.0], 0.3, 120.0));
    let cracked = |scene: &Scene| area_where(scene, id, |color| color != WHITE);
    assert_eq!(strike(&mut scene, &hit).damaged, [id]);
    assert!((scene.body(id).unwrap().health() - 0.75).abs() < 1e-4 && cracked(&scene) == 0.0);
    strike(&mut scene, &hit);
    assert!((0.01..0.2).contains(&(cracked(&scene) / area)));
    assert!((area_where(&scene, id, |_| true) - area).abs() < 0.1);

    let cracks = scene.body(id).unwrap().wear().look().cracks.clone();
    let report = scene.apply_damage(id, 240.0);
    scene.validate().unwrap();
    let pieces: Vec<_> =
        report.fragments.iter().map(|&piece| scene.body(piece).unwrap().grid().clone()).collect();
    assert!(pieces.len() > 10 && report.dust_voxels == 0);
    let piece_at = |cell| pieces.iter().position(|piece| piece.get(cell) > 0);
    for (cell, _) in pieces.iter().flat_map(|piece| piece.voxels()) {
        for (axis, step) in glam::IVec3::AXES.into_iter().enumerate() {
            let is_parted = piece_at(cell + step).is_some_and(|next| Some(next) != piece_at(cell));
            assert_eq!(is_parted, cracks.get(cell) & (1 << axis) != 0, "{cell} along {axis}");
        }
    }
    let mean_size = |is_near: bool| {
        let side: Vec<_> =
            pieces.iter().filter(|piece| (piece.bounds().center().length() < 18.0) == is_near).collect();
        side.iter().map(|piece| piece.count()).sum::<u64>() / side.len() as u64
    };
    assert!(mean_size(true) < mean_size(false));
    assert_eq!((scene.body(id).unwrap().health(), scene.take_changes().destroyed), (0.0, vec![id]));
    assert_eq!(scene.body(report.fragments[0]).unwrap().break_mode(), BreakMode::Carve);
}

#[test]
fn a_body_may_fall_into_dust_alone_and_drops_what_it_held() {
    let mut scene = empty_scene();
    let frag = Arc::new(FragSettings { pattern: Pattern::None, ..FragSettings::default() });
    let id = place(&mut scene, block([4; 3]), [0.0; 3], Support::Bottom, Traits { frag, ..shattering() });
    let top = place(&mut scene, block([4; 3]), [0.0, 0.4, 0.0], Support::Neighbors, Traits::default());
    let report = blast(&mut scene, [0.05; 3], 0.05);
    assert_eq!((report.fragments, report.dust_voxels, report.released), (vec![], 64, vec![top]));
    assert_eq!(voxels(&scene, id), 0);
}

#[test]
fn breakable_can_change_during_play() {
    let mut scene = empty_scene();
    let id = place(
        &mut scene,
        block([4; 3]),
        [0.0; 3],
        Support::Bottom,
        Traits { breakable: false, ..shattering() },
    );
    assert_eq!(scene.apply_damage(id, 1e6).damaged, []);
    scene.set_traits(id, Arc::new(shattering()));
    assert_eq!(scene.apply_damage(id, 1e6).removed_voxels, 64);
}

#[test]
fn a_carved_body_takes_damage_in_every_voxel_and_explodes_once() {
    let mut scene = empty_scene();
    let traits = Traits { explosion_radius: 1.0, ..Traits::default() };
    let id = place(&mut scene, block([10; 3]), [0.0; 3], Support::Bottom, traits);
    scene.apply_damage(id, 80.0);
    assert_eq!(scene.body(id).unwrap().wear().damaged().count(), 1000);
    assert_eq!(scene.apply_damage(id, 80.0).removed_voxels, 1000);
    assert_eq!(run_explosions(&mut scene), 1);
    assert_eq!(scene.changes().destroyed.iter().filter(|&&it| it == id).count(), 1);
}

#[test]
fn a_fuel_drum_destroys_two_crates() {
    let mut scene = empty_scene();
    let drum = place_preset(&mut scene, "fuel_drum", DRUM, [-0.3, 0.0, -0.3]);
    // One is 2.5 m from center to center, and the other has that much air between.
    let crates = [2.1, -3.6].map(|x| place_preset(&mut scene, "crate", [8; 3], [x, 0.0, -0.4]));
    detonate(&mut scene, [0.0, 0.45, 0.3], 0.5, 200.0);
    assert_eq!(scene.changes().destroyed, [drum]);
    assert_eq!(run_explosions(&mut scene), 1);
    assert!(crates.iter().all(|id| scene.changes().destroyed.contains(id) && voxels(&scene, *id) == 0));
}

#[test]
fn two_hundred_drums_in_a_row_all_go_off() {
    let (mut scene, drum) = (empty_scene(), Preset::named("fuel_drum").unwrap());
    let mut x = 0.0;
    for gap in [0.6, 1.0, 2.0, 3.0].repeat(50) {
        scene.add(with_traits(spec(block(DRUM), [x, 0.0, 0.0], drum.support), traits_of(drum)));
        x += gap;
    }
    settle(&mut scene);
    detonate(&mut scene, [0.3; 3], 0.5, 200.0);
    assert_eq!(run_explosions(&mut scene), 200);
}

#[test]
fn a_window_shatters_at_any_hit() {
    let mut scene = empty_scene();
    let id = place_preset(&mut scene, "window", [20, 20, 1], [0.0; 3]);
    let report =
        strike(&mut scene, &Hit { kind: DamageKind::Bullet, ..damaging([1.0, 1.0, 0.0], 0.02, 1.0) });
    assert!(report.fragments.len() > 3 && voxels(&scene, id) == 0);
}

#[test]
fn presets_are_found_by_name_or_guessed() {
    let error = Preset::named("wal").unwrap_err().to_string();
    for preset in Preset::ALL {
        assert!(error.contains(preset.name) && preset.material().toughness > 0.0);
    }
    for (node, material, size, expected) in [
        ("OldFuelDrum_02", "", [0.6, 0.9, 0.6], "fuel_drum"),
        ("WoodenDoor", "", [1.0, 2.0, 0.1], "door"),
        ("Wall3", "red_bricks", [4.0, 3.0, 0.3], "brick_wall"),
        ("Mesh", "Glass", [1.0, 1.0, 0.02], "window"),
        ("Spotlight", "", [0.3, 3.0, 0.3], "pillar"),
        ("", "", [5.0, 0.2, 5.0], "floor"),
        ("", "", [0.8; 3], "crate"),
        ("", "", [4.0, 3.0, 0.3], "wall"),
    ] {
        assert_eq!(Preset::guess(node, material, Vec3::from(size)).name, expected);
    }
}
