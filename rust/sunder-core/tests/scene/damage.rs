use glam::{IVec3, Vec3};
use sunder_core::cut::Shape;
use sunder_core::geometry::{Fit, Mesh};
use sunder_core::material::{Material, Materials};
use sunder_core::scene::{BodyId, DamageKind, EffectKind, Hit, MOST_EFFECTS_OF_KIND, Scene, Support, Traits};
use sunder_core::voxels::{CellBox, Key};

use crate::setup::*;

fn wall(traits: Traits) -> (Scene, BodyId) {
    let mut scene = empty_scene();
    let id = place(&mut scene, block([40, 30, 4]), [0.0; 3], Support::Bottom, traits);
    scene.take_changes();
    (scene, id)
}

const MIDDLE: [f32; 3] = [2.05, 1.55, 0.05];

#[test]
fn damage_adds_up_to_the_toughness_and_is_kept_only_where_there_is_some() {
    let (mut scene, id) = wall(Traits::default());
    let hit = damaging(MIDDLE, 0.3, 160.0 / 3.0);
    for _ in 0..2 {
        let report = strike(&mut scene, &hit);
        assert_eq!((report.damaged, report.removed_voxels), (vec![id], 0));
    }
    let damaged = scene.body(id).unwrap().wear().damaged().count();
    assert!((damage_at(&scene, id, [20, 15, 0]) - 2.0 / 3.0).abs() < 1e-3);
    assert_eq!(strike(&mut scene, &hit).removed_voxels, damaged);
    assert!(damaged > 50 && scene.body(id).unwrap().wear().damaged().is_empty());
}

#[test]
fn each_kind_has_its_multiplier() {
    for (kind, multiplier) in DamageKind::ALL.into_iter().zip([1.0, 2.0, 0.2, 0.6, 1.0, 1.0]) {
        let (mut scene, id) = wall(Traits::default());
        strike(&mut scene, &Hit { kind, ..damaging(MIDDLE, 0.3, 40.0) });
        assert!((damage_at(&scene, id, [20, 15, 0]) - 0.25 * multiplier).abs() < 1e-3, "{kind:?}");
        scene.settings.damage_multipliers[kind as usize] = 0.0;
        assert_eq!(strike(&mut scene, &Hit { kind, ..Hit::sphere(MIDDLE.into(), 0.3) }).damaged, []);
    }
}

#[test]
fn falloff_weakens_toward_the_edge_of_any_shape() {
    for shape in [Shape::sphere(1.0), Shape::cuboid(Vec3::splat(2.0)), Shape::capsule(1.0, 1.0)] {
        let (mut scene, id) = wall(Traits::default());
        strike(&mut scene, &Hit { shape, falloff: 0.8, ..damaging(MIDDLE, 0.0, 80.0) });
        for (x, share) in [(20, 0.5), (25, 0.3), (29, 0.14), (31, 0.0)] {
            assert!((damage_at(&scene, id, [x, 15, 0]) - share).abs() < 1e-3, "{shape:?} at {x}");
        }
    }
}

#[test]
fn damage_darkens_only_its_own_faces_and_goes_along_into_pieces() {
    let (mut scene, id) = wall(Traits::default());
    let (area, count) = (area_where(&scene, id, |_| true), quads(&scene, id).len());
    strike(
        &mut scene,
        &Hit { shape: Shape::cuboid(Vec3::new(0.4, 0.4, 0.2)), ..damaging([2.4, 2.4, 0.0], 0.0, 80.0) },
    );
    assert!(!scene.changes().tiles[&id].is_empty());
    assert_eq!(area_where(&scene, id, |color| color[0] < 255), 16.0);
    assert_eq!((area_where(&scene, id, |_| true), quads(&scene, id).len()), (area, count + 4));

    let saw = Hit { shape: Shape::cuboid(Vec3::new(9.0, 0.2, 9.0)), ..Hit::sphere(Vec3::Y, 0.0) };
    let top = strike(&mut scene, &saw).islands[0];
    assert!((damage_at(&scene, top, [24, 24, 0]) - 0.5).abs() < 1e-3);
    assert_eq!([top, id].map(|id| area_where(&scene, id, |color| color != WHITE)), [16.0, 0.0]);
}

#[test]
fn faces_that_a_break_exposes_take_the_inside_color() {
    const RED: [u8; 4] = [200, 0, 0, 255];
    let materials = Materials::new(Material { inside_color: Some(RED), ..Material::CONCRETE }, []);
    let (mut scene, id) = wall(Traits { materials, ..Traits::default() });
    let inside = |scene: &Scene, id| area_where(scene, id, |color| color == RED);
    assert_eq!(inside(&scene, id), 0.0);
    // The cut ends on the border of a chunk.
    let saw = Hit { shape: Shape::cuboid(Vec3::new(9.0, 0.2, 9.0)), ..Hit::sphere(Vec3::Y * 1.7, 0.0) };
    let report = strike(&mut scene, &saw);
    assert_eq!([id, report.islands[0]].map(|id| inside(&scene, id)), [160.0; 2]);
    assert!(
        !report.fragments.is_empty() && report.fragments.iter().all(|&piece| inside(&scene, piece) > 0.0)
    );
    scene.set_voxel(id, IVec3::new(5, 5, 0), 0, &mut no_ground);
    assert_eq!(inside(&scene, id), 160.0, "an edit is no break");
}

#[test]
fn sandbags_protect_what_is_behind_them() {
    for shielding in [true, false] {
        let mut scene = empty_scene();
        place(&mut scene, block([4, 12, 20]), [1.5, 0.0, -1.0], Support::Bottom, made_of(&[(1, "sandbag")]));
        let [behind, open] = [2.2, -2.4].map(|x| {
            place(&mut scene, block([2, 6, 6]), [x, 0.0, -0.3], Support::Bottom, made_of(&[(1, "plaster")]))
        });
        let hit = Hit { shielding, ..scene.blast_hit(Vec3::Y * 0.4, 4.0, 200.0) };
        let report = strike(&mut scene, &hit);
        assert_eq!(report.damaged.contains(&behind), !shielding);
        assert_eq!([behind, open].map(|id| voxels(&scene, id)), [if shielding { 72 } else { 0 }, 0]);
    }
}

#[test]
fn a_wall_shields_its_own_depth_as_its_thickness_says() {
    let mut scene = empty_scene();
    let id = place(&mut scene, block([20, 21, 21]), [0.0; 3], Support::Fixed, Traits::default());
    strike(&mut scene, &Hit { shielding: true, ..damaging([-1.0, 1.05, 1.05], 3.0, 150.0) });
    let shares = [0, 1, 2, 3, 5].map(|x| damage_at(&scene, id, [x, 10, 10]));
    assert!((shares[0] - 150.0 / 160.0).abs() < 1e-3, "{shares:?}");
    assert!(shares.is_sorted_by(|a, b| a >= b) && shares[2] > 0.0 && shares[4] == 0.0, "{shares:?}");
}

#[test]
fn a_weak_blast_takes_the_glass_out_of_a_wall_and_leaves_the_concrete() {
    for center in [[2.0, 1.5, -0.5], [2.0, 1.5, 0.1]] {
        let mut scene = empty_scene();
        let glazed = grid_of(&[
            ([0; 3], [40, 30, 3], 1),
            ([15, 10, 0], [10, 10, 3], 0),
            ([15, 10, 1], [10, 10, 1], 2),
        ]);
        let id = place(&mut scene, glazed, [0.0; 3], Support::Bottom, made_of(&[(2, "glass")]));
        assert_eq!(detonate(&mut scene, center, 2.0, 30.0).removed_by_material, [(id, 2, 100)]);
    }
}

#[test]
fn fragile_voxels_burst_at_any_blast_that_reaches_them() {
    let (mut scene, _) = wall(made_of(&[(1, "foliage")]));
    assert_eq!(strike(&mut scene, &damaging(MIDDLE, 0.3, 0.1)).removed_voxels, 0);
    let report = strike(&mut scene, &Hit { kind: DamageKind::Blast, ..damaging(MIDDLE, 0.3, 0.1) });
    assert!(report.removed_voxels > 50 && report.dust_voxels == report.removed_voxels);
}

#[test]
fn a_bullet_marks_and_chips_what_it_cannot_break() {
    for (material, bullet_marks) in [("concrete", true), ("bedrock", true), ("bedrock", false)] {
        let (mut scene, id) = wall(made_of(&[(1, material)]));
        scene.settings.bullet_marks = bullet_marks;
        let report =
            strike(&mut scene, &Hit { kind: DamageKind::Bullet, ..damaging([2.01, 1.52, 0.0], 0.01, 20.0) });
        assert_eq!((report.removed_voxels, scene.chips.count()), (0, 4));
        assert_eq!(area_where(&scene, id, |color| color[0] < 128), f32::from(bullet_marks));
    }
}

#[test]
fn effects_tell_of_a_hit_and_are_bounded() {
    let mut scene = empty_scene();
    for post in 0..30 {
        place(
            &mut scene,
            block([2, 20, 2]),
            [post as f32 * 0.3, 0.0, 0.0],
            Support::Bottom,
            Traits::default(),
        );
    }
    assert_eq!(effects(&mut scene), []);
    let shape = Shape::cuboid(Vec3::new(30.0, 0.2, 1.0));
    strike(&mut scene, &Hit { shape, kind: DamageKind::Blast, ..Hit::sphere(Vec3::Y, 0.0) });
    let effects = effects(&mut scene);
    let counts = [EffectKind::Explosion, EffectKind::Break, EffectKind::Collapse]
        .map(|kind| effects.iter().filter(|&&it| it == kind).count());
    assert_eq!(counts, [1, MOST_EFFECTS_OF_KIND, MOST_EFFECTS_OF_KIND]);
}

#[test]
fn a_blast_pushes_less_toward_its_edge() {
    let mut scene = empty_scene();
    let ids = [0.8, -3.2]
        .map(|x| place(&mut scene, block([4; 3]), [x, -0.2, -0.2], Support::None, made_of(&[(1, "metal")])));
    detonate(&mut scene, [0.0; 3], 4.0, 100.0);
    let [near, far] = ids.map(|id| scene.changes().kicks[&id].linear.x);
    assert!(near > 1.0 && (near / far + 3.0).abs() < 0.01, "{near} and {far}");
}

#[test]
fn a_tile_without_marks_is_meshed_as_if_there_were_no_damage() {
    let mut scene = empty_scene();
    let id = place(&mut scene, block([100, 30, 4]), [0.0; 3], Support::Bottom, Traits::default());
    strike(&mut scene, &damaging([9.0, 1.0, 0.0], 0.5, 50.0));
    let (body, first_tile) = (scene.body(id).unwrap(), CellBox::new(IVec3::ZERO, IVec3::splat(32)));
    let chunks = body.grid().chunks_in(first_tile).into_iter().map(|(key, chunk)| (key, &**chunk));
    let plain = Mesh::of(body.grid(), chunks, &body.traits.palette);
    let built = body.tile_job(Fit::None).build(Key::new(IVec3::ZERO).unwrap()).mesh;
    assert_eq!((built.positions, built.faces), (plain.positions, plain.faces));
}
