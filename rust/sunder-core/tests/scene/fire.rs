use glam::Vec3;
use sunder_core::cut::Shape;
use sunder_core::scene::{BodyId, Hit, MOST_PLUMES, Report, Scene, Support, Traits};

use crate::setup::*;

fn timber(scene: &mut Scene, size: [i32; 3], position: [f32; 3], support: Support) -> BodyId {
    place(scene, block(size), position, support, made_of(&[(1, "wood")]))
}

fn burn(scene: &mut Scene, seconds: u32) -> Vec<Report> {
    let reports = (0..seconds * 60).filter_map(|_| scene.step_fire(1.0 / 60.0)).collect();
    scene.validate().unwrap();
    reports
}

#[test]
fn a_wooden_prop_that_burns_through_drops_the_stone_on_it() {
    let mut scene = empty_scene();
    let prop = timber(&mut scene, [3, 20, 3], [0.0; 3], Support::Bottom);
    let stone = place(&mut scene, block([8; 3]), [-0.2, 2.0, -0.2], Support::Auto, made_of(&[(1, "stone")]));
    assert!(!scene.ignite(stone, Vec3::Y * 2.0) && !scene.ignite(prop, Vec3::X * 5.0));
    assert!(scene.ignite(prop, Vec3::Y * 0.5));
    burn(&mut scene, 18);
    assert!(!is_free(&scene, stone) && voxels(&scene, prop) == 180);
    assert!(area_where(&scene, prop, |color| color[0] < 64) > 10.0, "it chars first");
    burn(&mut scene, 18);
    assert!(is_free(&scene, stone));
    burn(&mut scene, 40);
    assert_eq!((scene.burning_voxels(), scene.ledger().in_bodies), (0, 512));
}

#[test]
fn fire_and_smoke_last_as_long_as_the_settings_say() {
    for (fire_seconds, smoke_seconds) in [(30, 12), (6, 3)] {
        let mut scene = empty_scene();
        (scene.settings.fire_seconds, scene.settings.smoke_seconds) =
            (fire_seconds as f32, smoke_seconds as f32);
        let id = timber(&mut scene, [1; 3], [0.0; 3], Support::Bottom);
        scene.ignite(id, Vec3::ZERO);
        let seconds_until = |scene: &mut Scene, is_over: fn(&Scene) -> bool| {
            (1..100).find(|_| (burn(scene, 1), is_over(scene)).1).unwrap()
        };
        let burned = seconds_until(&mut scene, |scene| scene.flames().is_empty());
        assert!((fire_seconds * 2 / 3..=fire_seconds + 1).contains(&burned), "{burned}");
        assert_eq!(seconds_until(&mut scene, |scene| scene.smoke().is_empty()), smoke_seconds);
        assert_eq!(scene.step_fire(1.0), None);
    }
}

#[test]
fn fire_crosses_to_and_from_loose_bodies_but_no_gap() {
    let mut scene = empty_scene();
    let places =
        [(0.0, Support::Bottom), (0.42, Support::None), (0.84, Support::Bottom), (1.5, Support::Bottom)];
    let ids = places.map(|(x, support)| timber(&mut scene, [4; 3], [x, 0.0, 0.0], support));
    scene.ignite(ids[0], Vec3::ZERO);
    burn(&mut scene, 60);
    assert_eq!(ids.map(|id| voxels(&scene, id)), [0, 0, 0, 64]);
}

#[test]
fn a_falling_piece_burns_on_and_takes_its_flames_along() {
    let mut scene = empty_scene();
    let id = timber(&mut scene, [4, 40, 4], [0.0; 3], Support::Bottom);
    scene.ignite(id, Vec3::Y * 4.0);
    burn(&mut scene, 3);
    let (burning, saw) = (scene.burning_voxels(), Shape::cuboid(Vec3::new(2.0, 0.2, 2.0)));
    let top = strike(&mut scene, &Hit { shape: saw, ..Hit::sphere(Vec3::Y, 0.0) }).islands[0];
    scene.set_pose(top, spec(block([1; 3]), [50.0, 0.0, 0.0], Support::None).pose);
    burn(&mut scene, 3);
    assert!(scene.body(top).unwrap().wear().burning().count() > burning);
    assert!(!scene.flames().is_empty() && scene.flames().iter().all(|flame| flame.position.x > 50.0));
    scene.remove(top);
    assert_eq!((burn(&mut scene, 1), scene.burning_voxels()), (vec![], 0));
}

#[test]
fn a_blast_lights_wood_unless_fire_is_off() {
    for fire_enabled in [true, false] {
        let mut scene = empty_scene();
        scene.settings.fire_enabled = fire_enabled;
        let id = timber(&mut scene, [30, 30, 2], [0.0; 3], Support::Bottom);
        detonate(&mut scene, [1.5, 1.5, -0.1], 0.6, 200.0);
        assert_eq!(!scene.body(id).unwrap().wear().burning().is_empty(), fire_enabled);
        assert_eq!(scene.ignite(id, Vec3::ZERO), fire_enabled);
        scene.settings.fire_enabled = false;
        assert_eq!((burn(&mut scene, 1), scene.burning_voxels()), (vec![], 0));
    }
}

#[test]
fn a_burning_explosive_goes_off() {
    let mut scene = empty_scene();
    let traits =
        Traits { explosion_radius: 2.0, ..traits_of(sunder_core::preset::Preset::named("crate").unwrap()) };
    let id = place(&mut scene, block([6; 3]), [0.0; 3], Support::None, traits);
    scene.ignite(id, Vec3::ZERO);
    burn(&mut scene, 45);
    assert_eq!((scene.pending_explosions(), scene.body(id).unwrap().health()), (1, 0.0));
}

#[test]
fn the_frame_rate_changes_nothing_and_the_seed_does() {
    let outcome = |seed, frames_per_second: u32| {
        let mut scene = empty_scene();
        scene.reseed(seed);
        let id = timber(&mut scene, [60, 30, 2], [0.0; 3], Support::Bottom);
        scene.ignite(id, Vec3::ZERO);
        (0..35 * frames_per_second).for_each(|_| _ = scene.step_fire(1.0 / frames_per_second as f32));
        (snapshot(&scene), scene.burning_voxels())
    };
    assert!(outcome(1, 1) == outcome(1, 128) && outcome(1, 1) != outcome(2, 1));
}

#[test]
fn a_large_fire_has_few_flames_and_rebuilds_each_tile_rarely() {
    let mut scene = empty_scene();
    let id = timber(&mut scene, [160, 1, 160], [0.0; 3], Support::Bottom);
    (0..64).for_each(|place| {
        assert!(scene.ignite(id, Vec3::new((place % 8) as f32, 0.0, (place / 8) as f32) * 2.0))
    });
    burn(&mut scene, 10);
    let mut rebuilds = Vec::new();
    for _ in 0..600 {
        scene.take_changes();
        scene.step_fire(1.0 / 60.0);
        let tiles = scene.changes().tiles.values().flatten();
        rebuilds.push(tiles.collect::<std::collections::BTreeSet<_>>().len());
    }
    assert!(
        (25..=25 * 4).contains(&rebuilds.iter().sum::<usize>()) && rebuilds.iter().all(|&tiles| tiles <= 3)
    );
    assert!(scene.burning_voxels() > 10_000 && scene.flames().len() == MOST_PLUMES);
}
