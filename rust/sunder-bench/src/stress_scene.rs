//! Stress in a scene with two workers, stepped 60 times a second.
//!
//! A case is timed from just before its hit to the step that applies the first failure, and is the
//! median of several runs. Steps that apply a failure also carve and drop what falls, as a hit does,
//! so they are timed apart from the others.

use std::time::{Duration, Instant};

use glam::{Affine3, IVec3, Vec3};
use sunder_core::cut::Shape;
use sunder_core::scene::{BodySpec, Hit, Scene, Support, no_ground};
use sunder_core::voxels::{CellBox, Grid};
use sunder_core::workers::Workers;

use crate::report::Row;

const RUNS: usize = 5;
const TICK: Duration = Duration::from_micros(16_667);
const VOXEL: f32 = 0.1;

pub fn run() {
    let building = building();
    let case = format!("building of {} voxels", building.count());
    let specs = [spec(building, Vec3::ZERO, Support::Bottom)];
    // All of the ground floor but a fifth.
    let undermining = cut(Vec3::new(12.0, 1.5, 8.0), Vec3::new(17.0, 0.4, 20.0));
    measure(&format!("{case}, first hit"), &specs, None, &undermining);
    measure(
        &format!("{case}, later hit"),
        &specs,
        Some(&Hit::sphere(Vec3::new(0.1, 9.0, 2.0), 0.4)),
        &undermining,
    );
    measure(
        "one of 2,000 bridges on terrain",
        &bridges(),
        None,
        &cut(Vec3::new(9.8, 1.0, 1.0), Vec3::new(1.6, 0.4, 2.4)),
    );
    measure(
        "wall of 2,000 bodies",
        &wall(),
        None,
        &cut(Vec3::new(14.0, 0.5, 0.1), Vec3::new(20.0, 0.16, 1.0)),
    );
}

fn cut(center: Vec3, size: Vec3) -> Hit {
    Hit { shape: Shape::cuboid(size), ..Hit::sphere(center, 0.0) }
}

fn spec(grid: Grid, position: Vec3, support: Support) -> BodySpec {
    let pose = Affine3::from_translation(position) * Affine3::from_scale(Vec3::splat(VOXEL));
    BodySpec { grid, pose, support, ..BodySpec::default() }
}

/// Seven storeys of sixteen rooms, with an opening in each wall.
fn building() -> Grid {
    Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::new(163, 210, 163)), |cell| {
        let (x, y, z) = (cell.x % 40, cell.y % 30, cell.z % 40);
        let is_opening = y < 20 && ((14..29).contains(&x) || (14..29).contains(&z));
        u8::from(y >= 27 || ((x < 3 || z < 3) && !is_opening))
    })
}

fn bridges() -> Vec<BodySpec> {
    let bridge = Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::new(104, 24, 20)), |cell| {
        u8::from(cell.y >= 20 || !(12..92).contains(&cell.x))
    });
    let mut terrain = Grid::default();
    terrain.fill(CellBox::new(IVec3::ZERO, IVec3::new(20 * 112, 16, 100 * 32)), 1);
    let places = CellBox::new(IVec3::ZERO, IVec3::new(20, 1, 100)).cells();
    places
        .map(|place| spec(bridge.clone(), place.as_vec3() * Vec3::new(11.2, 0.0, 3.2), Support::Neighbors))
        .chain([spec(terrain, Vec3::NEG_Y * 1.6, Support::Fixed)])
        .collect()
}

fn wall() -> Vec<BodySpec> {
    let brick = Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::new(4, 2, 2)), |_| 1);
    let place =
        |cell: IVec3| Vec3::new(0.4 * cell.x as f32 + 0.2 * (cell.y % 2) as f32, 0.2 * cell.y as f32, 0.0);
    let cells = CellBox::new(IVec3::ZERO, IVec3::new(50, 40, 1)).cells();
    cells.map(|cell| spec(brick.clone(), place(cell), Support::Auto)).collect()
}

fn measure(case: &str, specs: &[BodySpec], earlier: Option<&Hit>, hit: &Hit) {
    let runs: Vec<_> = (0..RUNS).map(|_| collapse(specs, earlier, hit)).collect();
    let median = |figure: usize| {
        let mut values: Vec<_> = runs.iter().map(|run| run[figure]).collect();
        values.sort();
        values[RUNS / 2].as_secs_f64() * 1e3
    };
    Row::new("stress in a scene", case)
        .figure("first failure", median(0), "ms")
        .figure("whole cascade", median(1), "ms")
        .figure("worst step", median(2), "ms")
        .figure("worst step with a failure", median(3), "ms")
        .at_most("first failure", 250.0)
        .print();
}

/// The times to the first failure and to the end, and the longest steps without and with a failure.
fn collapse(specs: &[BodySpec], earlier: Option<&Hit>, hit: &Hit) -> [Duration; 4] {
    let mut scene = Scene::new(Workers::new(2));
    specs.iter().for_each(|spec| _ = scene.add(spec.clone()));
    scene.settle(true, &mut no_ground);
    scene.note_stress_changes();
    earlier.into_iter().for_each(|hit| _ = scene.hit(hit, &scene.bodies_in(hit)));
    assert!(scene.finish_stress().is_empty());

    let (began, mut first_failure, mut worst) = (Instant::now(), None, [Duration::ZERO; 2]);
    scene.hit(hit, &scene.bodies_in(hit));
    while scene.stress_jobs() > 0 {
        let start = Instant::now();
        let has_failed = !scene.step_stress().is_empty();
        worst[usize::from(has_failed)] = worst[usize::from(has_failed)].max(start.elapsed());
        first_failure = first_failure.or(has_failed.then(|| began.elapsed()));
        std::thread::sleep(TICK.saturating_sub(start.elapsed()));
    }
    [first_failure.expect("the hit overloads the structure"), began.elapsed(), worst[0], worst[1]]
}
