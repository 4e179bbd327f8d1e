use glam::{Affine3, IVec3, Quat, Vec3};
use sunder_core::material::{Material, Materials};
use sunder_core::scene::{
    BodyId, BodySpec, Rule, Scene, Support, Traits, cells_touching_box, cells_touching_probe,
};
use sunder_core::voxels::CellBox;

use crate::setup::*;

fn pillar_with(top: BodySpec) -> (Scene, BodyId, BodyId) {
    let mut scene = empty_scene();
    let ids = (scene.add(spec(block([4, 20, 4]), [0.0; 3], Support::Bottom)), scene.add(top));
    settle(&mut scene);
    (scene, ids.0, ids.1)
}

#[test]
fn bodies_touch_by_faces_within_the_leniency() {
    for (position, is_held) in [
        ([0.0, 2.0, 0.0], true),
        ([0.35, 2.009, 0.35], true),
        ([0.0, 2.02, 0.0], false),
        ([0.4, 2.0, 0.0], false),
    ] {
        let (scene, _, top) = pillar_with(spec(block([4; 3]), position, Support::Neighbors));
        assert_eq!(!is_free(&scene, top), is_held, "at {position:?}");
    }
}

#[test]
fn a_fine_turned_prop_sits_on_a_coarse_pillar_and_falls_with_it() {
    let pose = Affine3::from_scale_rotation_translation(
        Vec3::splat(0.013),
        Quat::from_rotation_y(0.7),
        Vec3::new(0.1, 2.0, 0.2),
    );
    let (mut scene, _, prop) = pillar_with(BodySpec { pose, ..spec(block([9; 3]), [0.0; 3], Support::Auto) });
    assert!(!is_free(&scene, prop));
    let report = blast(&mut scene, [0.2, 1.0, 0.2], 0.4);
    assert_eq!(scene.whole_of(prop).collect::<Vec<_>>(), [report.islands[0], prop]);
}

#[test]
fn removing_or_moving_a_support_drops_what_it_held() {
    let (mut scene, pillar, top) = pillar_with(spec(block([4; 3]), [0.0, 2.0, 0.0], Support::Auto));
    for id in [pillar, top] {
        scene.set_pose(id, Affine3::from_translation(Vec3::X) * scene.body(id).unwrap().pose);
    }
    assert_eq!(settle(&mut scene).released, [], "they moved together");
    scene.set_pose(pillar, spec(block([1; 3]), [5.0; 3], Support::Auto).pose);
    assert_eq!(settle(&mut scene).released, [top]);

    let (mut scene, pillar, top) = pillar_with(spec(block([4; 3]), [0.0, 2.0, 0.0], Support::Auto));
    scene.remove(pillar);
    assert_eq!(settle(&mut scene).released, [top]);
}

#[test]
fn a_body_that_is_not_structural_is_held_and_holds_nothing() {
    let shelf = with_traits(
        spec(block([12, 1, 4]), [0.4, 1.8, 0.0], Support::Auto),
        Traits { structural: false, ..Traits::default() },
    );
    let (mut scene, _, shelf) = pillar_with(shelf);
    scene.add(spec(block([4, 20, 4]), [1.6, 0.0, 0.0], Support::Bottom));
    settle(&mut scene);
    assert_eq!(blast(&mut scene, [0.2, 1.0, 0.2], 0.4).islands.len(), 1);
    assert!(!is_free(&scene, shelf));
    assert_eq!(blast(&mut scene, [1.8, 1.0, 0.2], 0.4).released, [shelf]);
}

#[test]
fn both_ways_of_finding_ground_agree() {
    let mut scene = empty_scene();
    let id = scene.add(spec(block([30, 9, 20]), [0.0; 3], Support::Auto));
    let body = scene.body(id).unwrap();
    let ledge = Affine3::from_scale_rotation_translation(
        Vec3::new(6.3, 1.0, 100.0),
        Quat::IDENTITY,
        Vec3::new(-5.0, -1.0, -50.0),
    );
    let expected = cells_of(&block([13, 1, 20]));
    assert_eq!(cells_of(&cells_touching_box(body, &ledge, &scene.settings)), expected);
    assert_eq!(
        cells_of(&cells_touching_probe(body, CellBox::ALL, |cells| cells.min.y == 0 && cells.min.x < 13)),
        expected
    );
}

#[test]
fn a_part_drops_when_its_chain_misses_a_required_part() {
    let mut scene = empty_scene();
    let mut limb =
        |size, position| scene.add(BodySpec { group: 1, ..spec(block(size), position, Support::Auto) });
    let [left, right] = [0.0, 1.0].map(|x| [limb([2, 1, 2], [x, 0.0, 0.0]), limb([2, 10, 2], [x, 0.1, 0.0])]);
    let hip = limb([12, 2, 2], [0.0, 1.1, 0.0]);
    scene.set_rule(left[0], Some(Rule { required: vec![Some(hip)], ..Rule::default() }));
    settle(&mut scene);
    let report = blast(&mut scene, [0.1, 0.5, 0.1], 0.25);
    assert_eq!((report.released, report.islands.len()), (vec![left[0]], 1));
    scene.set_rule(hip, Some(Rule { required: vec![Some(left[0]), Some(right[0])], ..Rule::default() }));
    assert_eq!(settle(&mut scene).released, [hip, left[1]]);
}

#[test]
fn a_cable_needs_two_supports() {
    let span = || {
        grid_of(&[
            ([0, 0, 0], [2, 20, 2], 1),
            ([30, 0, 0], [2, 20, 2], 1),
            ([2, 18, 0], [14, 1, 1], 2),
            ([16, 17, 0], [14, 1, 1], 2),
        ])
    };
    for (center, islands) in [([1.0, 1.85, 0.05], 2), ([0.1, 1.0, 0.1], 2), ([0.0, 0.5, 0.0], 0)] {
        let mut scene = empty_scene();
        let id = scene.add(with_traits(spec(span(), [0.0; 3], Support::Auto), made_of(&[(2, "rope")])));
        settle(&mut scene);
        assert_eq!(blast(&mut scene, center, if islands == 0 { 0.1 } else { 0.25 }).islands.len(), islands);
        assert_eq!(scene.body(id).unwrap().grid().get(IVec3::new(20, 17, 0)) == 0, islands > 0);
    }
}

#[test]
fn fragile_voxels_burst_and_decor_stays_unless_it_rides() {
    let grass =
        Material { falls_with_voxel_below: true, unbreakable: false, ..Material::preset("water").unwrap() };
    let entries =
        [(2, Material::preset("foliage").unwrap()), (3, Material::preset("water").unwrap()), (4, grass)];
    let tree = grid_of(&[
        ([0, 0, 0], [2, 20, 2], 1),
        ([2, 16, 0], [3, 3, 2], 2),
        ([0, 20, 0], [1, 2, 1], 3),
        ([1, 20, 1], [1, 2, 1], 4),
    ]);
    let mut scene = empty_scene();
    let traits = Traits { materials: Materials::new(Material::CONCRETE, entries), ..Traits::default() };
    let id = scene.add(with_traits(spec(tree, [0.0; 3], Support::Auto), traits));
    settle(&mut scene);
    let report = blast(&mut scene, [0.1, 0.5, 0.1], 0.2);
    let indices = |id| {
        scene
            .body(id)
            .unwrap()
            .grid()
            .voxels()
            .map(|(_, index)| index)
            .collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((indices(id), indices(report.islands[0])), ([1, 3].into(), [1, 4].into()));
    assert!(report.dust_voxels >= 18);
}

#[test]
fn added_voxels_restore_support() {
    let mut scene = empty_scene();
    let id = scene.add(spec(
        grid_of(&[([0, 0, 0], [1, 10, 1], 1), ([0, 9, 0], [6, 1, 1], 1)]),
        [0.0; 3],
        Support::Bottom,
    ));
    settle(&mut scene);
    (0..9)
        .rev()
        .for_each(|y| assert_eq!(scene.set_voxel(id, IVec3::new(5, y, 0), 1, &mut no_ground).islands, []));
    assert_eq!(
        scene.set_voxel(id, IVec3::new(0, 4, 0), 0, &mut no_ground).islands.len(),
        0,
        "the new post stands on the lowest layer"
    );
    assert_eq!(scene.set_voxel(id, IVec3::new(20, 20, 20), 1, &mut no_ground).islands.len(), 1);
    scene.validate().unwrap();
}

#[test]
fn a_loose_body_parts_where_its_material_stops_holding() {
    let mut scene = empty_scene();
    let bar = grid_of(&[([0; 3], [9, 1, 1], 1), ([3, 0, 0], [1; 3], 2)]);
    let id = place(&mut scene, bar, [0.0; 3], Support::None, Traits::default());
    scene.set_traits(id, made_of(&[(2, "water")]).into());
    assert_eq!(settle(&mut scene).islands.len(), 1);
}

#[test]
fn a_member_that_fell_as_it_entered_and_then_stands_leaves_its_whole() {
    let mut scene = empty_scene();
    let member = |height| sunder_core::scene::BodySpec {
        group: 9,
        ..spec(block([4; 3]), [0.0, height, 0.0], Support::Neighbors)
    };
    let foot = scene.add(sunder_core::scene::BodySpec { support: Support::Bottom, ..member(0.0) });
    let knee = scene.add(member(0.4));
    settle(&mut scene);
    let hip = scene.add(member(0.8));
    scene.settle(false, &mut no_ground);
    scene.remove(foot);
    scene.settle(false, &mut no_ground);
    assert!(is_free(&scene, knee) && is_free(&scene, hip));
    scene.refresh_support(hip, Support::Fixed, &mut no_ground);
    scene.validate().unwrap();
    assert!(is_free(&scene, knee) && !is_free(&scene, hip));
}
