use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use sunder_core::fracture::{FragSettings, Pattern};
use sunder_core::scene::{Hit, Refusal, Support};
use sunder_core::space::random_direction;

use crate::setup::*;

const PATTERNS: [Pattern; 8] = [
    Pattern::Chunks,
    Pattern::Radial,
    Pattern::Slabs,
    Pattern::Splinters,
    Pattern::Clusters,
    Pattern::Shards,
    Pattern::Bricks,
    Pattern::Points,
];

fn settings(pattern: Pattern, random: &mut Rng) -> FragSettings {
    FragSettings {
        pattern,
        points: (0..12).map(|_| Vec3::new(random.f32() * 4.0, random.f32() * 3.0, 0.2)).collect(),
        impact_point: Vec3::new(2.0, 1.5, 0.0),
        max_fragments: random.u32(8..60),
        max_size: 0.6 + random.f32() * 2.0,
        ..FragSettings::default()
    }
}

#[test]
fn fragments_of_a_cut_are_connected_and_follow_the_settings() {
    let random = &mut Rng::with_seed(1);
    for pattern in PATTERNS.repeat(3) {
        let (mut scene, frag) = (empty_scene(), Arc::new(settings(pattern, random)));
        scene.add(spec(block([40, 30, 4]), [0.0; 3], Support::Fixed));
        settle(&mut scene);
        let report =
            strike(&mut scene, &Hit { frag: Some(frag.clone()), ..Hit::sphere(frag.impact_point, 1.2) });
        assert!(
            (3..=frag.max_fragments as usize).contains(&report.fragments.len()),
            "{pattern:?}: {report:?}"
        );
        for id in report.fragments {
            let (body, speed) = (scene.body(id).unwrap(), scene.changes().kicks[&id].linear.length());
            assert_eq!(flood_fill(&cells_of(body.grid()), false).len(), 1, "{pattern:?}");
            assert!(
                (frag.min_size..=frag.max_size + 1e-3).contains(&body.length_of(body.bounds())),
                "{pattern:?}"
            );
            assert!((frag.min_speed - 1e-3..=frag.max_speed + 1e-3).contains(&speed));
        }
    }
}

#[test]
fn a_fracture_keeps_every_voxel_and_adds_no_momentum() {
    let random = &mut Rng::with_seed(2);
    for pattern in PATTERNS.repeat(3) {
        let (mut scene, frag) = (empty_scene(), settings(pattern, random));
        let grid =
            random_frame(random).into_components().into_iter().max_by_key(|part| part.count()).unwrap();
        let id = scene.add(spec(grid.clone(), [0.0; 3], Support::None));
        settle(&mut scene);
        let report = scene.fracture(id, &frag).unwrap();
        scene.validate().unwrap();
        assert!(
            (2..=frag.max_fragments as usize).contains(&report.fragments.len()),
            "{pattern:?}: {report:?}"
        );
        let (mut together, mut momentum, mut mass) = (sunder_core::voxels::Grid::default(), Vec3::ZERO, 0.0);
        for body in report.fragments.iter().map(|&id| scene.body(id).unwrap()) {
            together.paint_all(body.grid());
            momentum += scene.changes().kicks[&body.id].linear * body.mass_properties().mass;
            mass += body.mass_properties().mass;
        }
        assert_eq!((together, report.dust_voxels), (grid, 0));
        assert!(momentum.length() / mass < 1e-4);
        assert_eq!(scene.fracture(id, &frag).err(), Some(Refusal::Empty));
    }
}

#[test]
fn a_slice_sorts_every_voxel_to_its_side() {
    let random = &mut Rng::with_seed(3);
    for support in [Support::None, Support::Bottom, Support::Fixed].repeat(12) {
        let (mut scene, grid, normal) = (empty_scene(), random_frame(random), random_direction(random));
        let id = scene.add(spec(grid.clone(), [0.0; 3], support));
        settle(&mut scene);
        assert_eq!(scene.slice(id, normal, 100.0).err(), Some(Refusal::PlaneMisses));
        let distance = normal.dot(Vec3::splat(2.0));
        let sliced = scene.slice(id, normal, distance).unwrap();
        scene.validate().unwrap();
        let mut count = 0;
        for (ids, sign) in [(sliced.positive, 1.0), (sliced.negative, -1.0)] {
            for (cell, _) in ids.iter().flat_map(|&id| scene.body(id).unwrap().grid().voxels()) {
                assert!((normal.dot((cell.as_vec3() + 0.5) * VOXEL) - distance) * sign > -1e-4);
                count += 1;
            }
        }
        assert_eq!(count, grid.count());
    }
}

#[test]
fn mass_and_inertia_are_those_of_a_solid_box() {
    let mut scene = empty_scene();
    let id = scene.add(spec(grid_of(&[([7, 21, 100], [10, 20, 30], 1)]), [0.0; 3], Support::None));
    let properties = scene.body(id).unwrap().mass_properties();
    assert!((properties.mass - 6.0 * 2400.0).abs() < 0.1);
    assert!(properties.center.abs_diff_eq(Vec3::new(1.2, 3.1, 11.5), 1e-4));
    assert!(
        properties.inertia.abs_diff_eq(glam::Mat3::from_diagonal(Vec3::new(13.0, 10.0, 5.0) * 1200.0), 0.1)
    );
}

#[test]
fn a_body_of_very_uneven_cells_is_blasted_and_broken_in_good_time() {
    for cell_size in [[0.1, 9.0, 0.1], [0.1, 1e-11, 0.1], [1e-9, 0.1, 1e6]] {
        let mut scene = empty_scene();
        let pose = glam::Affine3::from_scale(cell_size.into());
        let id = scene
            .add(sunder_core::scene::BodySpec { pose, ..spec(block([40, 1, 3]), [0.0; 3], Support::Fixed) });
        settle(&mut scene);
        let hit = scene.blast_hit(glam::Vec3::ZERO, 0.3, 1.0);
        scene.hit(&hit, &[id]);
        let settings =
            FragSettings { min_size: 2.0, max_size: 2.0, max_fragments: 60, ..FragSettings::default() };
        scene.fracture(id, &settings).unwrap();
        assert_eq!((scene.ledger().in_bodies, scene.validate()), (120, Ok(())));
    }
}

#[test]
fn points_and_scales_past_all_reason_lose_no_voxel() {
    assert!(!sunder_core::space::is_usable(&glam::Affine3::from_scale(Vec3::new(1e25, 1e-25, 1.0))));
    for pattern in PATTERNS.into_iter().chain([Pattern::Points]) {
        let mut scene = empty_scene();
        let id = scene.add(spec(block([20, 9, 9]), [0.0; 3], Support::None));
        let settings = FragSettings {
            pattern,
            points: vec![Vec3::MAX, Vec3::MIN],
            impact_point: Vec3::MAX,
            ..FragSettings::default()
        };
        scene.fracture(id, &settings).unwrap();
        assert_eq!((scene.ledger().in_bodies, scene.validate()), (1620, Ok(())), "{pattern:?}");
    }
}
