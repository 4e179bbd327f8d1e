//! The geometry of flat bodies, and that their pieces stay in the plane.

use std::sync::Arc;

use glam::{Affine3, IVec2, Vec2, Vec3};
use sunder_core::flat::{DEPTH, FlatTile, Part, opaque_cells};
use sunder_core::fracture::FragSettings;
use sunder_core::geometry::Fit;
use sunder_core::scene::{BodyId, BodySpec, Hit, Scene, Support, Traits};
use sunder_core::voxels::Grid;

fn scene_of(size: IVec2, is_filled: impl Fn(i32, i32) -> bool) -> (Scene, BodyId) {
    let pixel = |index| [9, 9, 9, if is_filled(index % size.x, index / size.x) { 255 } else { 0 }];
    let grid = opaque_cells(&(0..size.element_product()).map(pixel).collect::<Vec<_>>(), size, 0);
    let pose = Affine3::from_scale(Vec3::new(0.01, 0.01, DEPTH)) * Affine3::from_translation(Vec3::Z * -0.5);
    let frag = Arc::new(FragSettings { min_size: 0.05, ..FragSettings::default() });
    let traits = Arc::new(Traits { is_flat: true, frag, ..Traits::default() });
    let mut scene = Scene::new(Arc::default());
    let id = scene.add(BodySpec { grid, pose, traits, support: Support::Fixed, ..BodySpec::default() });
    scene.settle(true, &mut |_: &_, _: &_| Grid::default());
    (scene, id)
}

fn tiles_of(size: IVec2, is_filled: impl Fn(i32, i32) -> bool) -> Vec<FlatTile> {
    let (scene, id) = scene_of(size, is_filled);
    let body = scene.body(id).unwrap();
    let job = body.tile_job(Fit::Exact);
    body.tiling
        .tiles_of(body.grid())
        .into_iter()
        .map(|tile| FlatTile::clone(&job.build(tile).flat.unwrap()))
        .collect()
}

fn parts_of(size: IVec2, is_filled: impl Fn(i32, i32) -> bool) -> Vec<Part> {
    tiles_of(size, is_filled).into_iter().flat_map(|tile| tile.parts).collect()
}

fn sides(part: &Part) -> impl Iterator<Item = (Vec2, Vec2)> {
    part.iter().copied().zip(part.iter().copied().cycle().skip(1))
}

fn holds(part: &Part, point: Vec2) -> bool {
    sides(part).all(|(a, b)| (b - a).normalize().perp_dot(point - a) >= -1e-3)
}

#[test]
fn a_rectangle_is_itself_however_thin() {
    for size in [IVec2::new(100, 40), IVec2::new(100, 1), IVec2::new(1, 7), IVec2::ONE, IVec2::splat(2)] {
        let corners = [IVec2::ZERO, size.with_y(0), size, size.with_x(0)].map(|corner| corner.as_vec2());
        assert_eq!(parts_of(size, |_, _| true), [corners.to_vec()]);
    }
}

#[test]
fn a_slope_has_no_steps_also_between_tiles() {
    for rise in [0.05, 0.2, 0.37, 0.5, 0.8, 1.0] {
        let parts = parts_of(IVec2::new(400, 420), |x, y| (y as f32) < 5.0 + x as f32 * rise);
        let top_at = |x: f32| {
            let over = parts.iter().flat_map(sides).filter(|(a, b)| b.x <= x && x < a.x);
            over.map(|(a, b)| a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x)).fold(0.0, f32::max)
        };
        for x in (8..1560).map(|quarter| quarter as f32 / 4.0) {
            assert!((top_at(x + 0.25) - top_at(x)).abs() <= 0.51, "a step at {x} of a rise of {rise}");
            assert!((top_at(x) - 5.0 - x * rise).abs() < 2.1, "off the slope at {x} of a rise of {rise}");
        }
        assert!(parts.len() <= 24, "{} parts for a rise of {rise}", parts.len());
    }
}

#[test]
fn any_picture_is_drawn_exactly_and_collides_within_a_cell() {
    let size = IVec2::new(150, 140);
    for seed in 0..12 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut disc = || (IVec2::new(random.i32(0..150), random.i32(0..140)), random.i32(1..900));
        let discs: Vec<_> = (0..3 + 3 * seed).map(|_| disc()).collect();
        let is_filled = |x, y| {
            let covers =
                |(center, square): &&(IVec2, i32)| center.distance_squared(IVec2::new(x, y)) < *square;
            (0..size.x).contains(&x)
                && (0..size.y).contains(&y)
                && discs.iter().filter(covers).count() % 2 == 1
        };
        let tiles = tiles_of(size, is_filled);
        let parts: Vec<_> = tiles.iter().flat_map(|tile| &tile.parts).collect();
        assert!(
            parts.iter().all(|part| part.iter().all(|&point| holds(part, point))),
            "seed {seed}: not convex"
        );
        let mut drawn = vec![0; size.element_product() as usize];
        for patch in tiles.iter().flat_map(|tile| &tile.patches) {
            for y in patch.min.y..patch.max.y {
                (patch.min.x..patch.max.x).for_each(|x| drawn[(y * size.x + x) as usize] += 1);
            }
        }
        for (index, times) in (0..).zip(drawn) {
            let (x, y) = (index % size.x, index / size.x);
            assert_eq!(times, i32::from(is_filled(x, y)), "seed {seed}: drawn at {x}, {y}");
            if index % 3 == 0
                && (0..9).all(|near| is_filled(x + near % 3 - 1, y + near / 3 - 1) == is_filled(x, y))
            {
                let collides = parts.iter().any(|part| holds(part, IVec2::new(x, y).as_vec2() + 0.5));
                assert_eq!(collides, is_filled(x, y), "seed {seed}: collides at {x}, {y}");
            }
        }
    }
}

#[test]
fn fragments_and_chips_leave_a_crater_upward_and_in_the_plane() {
    let (mut scene, id) = scene_of(IVec2::new(200, 100), |_, _| true);
    let report = scene.hit(&Hit::sphere(Vec3::new(1.0, 1.0, 0.0), 0.3), &[id]);
    assert!(report.fragments.len() > 3 && scene.chips.count() > 10);
    for kick in scene.take_changes().kicks.values() {
        assert!(
            kick.linear.y > 0.0 && kick.linear.z == 0.0 && kick.angular.truncate() == Vec2::ZERO,
            "{kick:?}"
        );
    }
    (0..120).for_each(|_| scene.step_chips(1.0 / 60.0, Vec3::NEG_Y * 9.8));
    let mut instances = vec![[0.0; 16]; scene.chips.count()];
    scene.chips.write_instances(&mut instances);
    assert!(instances.iter().all(|chip| chip[11].abs() < 1e-4));
}
