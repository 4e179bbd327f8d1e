//! Craters, blasts and fire, from the call until voxels and support are final. No meshing.

use std::sync::Arc;
use std::time::Instant;

use glam::{Affine3, IVec3, Vec3};
use sunder_core::material::{Material, Materials};
use sunder_core::model::Model;
use sunder_core::scene::Earthwork;
use sunder_core::scene::{BodyId, BodySpec, Hit, Scene, Support, Traits, no_ground};
use sunder_core::voxels::{CellBox, Grid};
use sunder_core::workers::Workers;

use crate::report::{Row, best_ms};

const VOXEL: f32 = 0.1;

pub fn scene_of(grid: Grid, material: &str, support: Support) -> (Scene, BodyId) {
    let mut scene = Scene::new(Workers::new(0));
    let materials = Materials::new(Material::preset(material).expect("a preset"), []);
    let traits = Arc::new(Traits { materials, ..Traits::default() });
    let pose = Affine3::from_scale(Vec3::splat(VOXEL));
    let id = scene.add(BodySpec { grid, pose, support, traits, ..BodySpec::default() });
    scene.settle(true, &mut no_ground);
    (scene, id)
}

fn block(size: IVec3) -> Grid {
    let mut grid = Grid::default();
    grid.fill(CellBox::new(IVec3::ZERO, size), 1);
    grid
}

/// Hills that repeat every 128 cells, so that both sizes have the same ground.
fn hills(side: i32) -> (Vec<u16>, Vec<u8>) {
    let wave = |cell: i32| ((cell % 128 - 64).abs() / 8) as u16;
    let heights: Vec<_> = (0..side * side).map(|at| 48 + wave(at % side) + wave(at / side)).collect();
    let indices = heights.iter().map(|height| (height / 4) as u8).collect();
    (heights, indices)
}

fn craters() {
    let [small, large] = [128, 1024].map(|side| {
        let (heights, indices) = hills(side);
        let build = || Model::from_heights(side, side, &heights, &indices).expect("a valid size");
        let case = format!("terrain from heights, {side} x 64 x {side}");
        Row::new("damage", &case).figure("sunder", best_ms(|| (), |()| build()), "ms").print();
        let (grid, center) = (build().grid, Vec3::new(6.4, 4.8, 6.4));
        best_ms(
            || scene_of(grid.clone(), "soil", Support::Deep).0,
            |scene| scene.move_earth(Earthwork::Crater { position: center, radius: 2.0, depth: 1.0 }),
        )
    });
    Row::new("damage", "crater of 2 m")
        .figure("128 x 64 x 128", small, "ms")
        .figure("1024 x 64 x 1024", large, "ms")
        .figure("ratio", large / small, "x")
        .at_most("ratio", 1.5)
        .print();
}

fn blasts() {
    let mut room = block(IVec3::new(60, 36, 60));
    room.fill(CellBox::new(IVec3::splat(3), IVec3::new(57, 33, 57)), 0);
    let time = |change: fn(Hit) -> Hit| {
        best_ms(
            || scene_of(room.clone(), "concrete", Support::Bottom).0,
            |scene| {
                let hit = change(scene.blast_hit(Vec3::new(2.0, 0.8, 2.0), 4.0, 240.0));
                scene.hit(&hit, &scene.bodies_in(&hit))
            },
        )
    };
    Row::new("damage", "blast of 4 m in a concrete room")
        .figure("shielded", time(|hit| hit), "ms")
        .figure("unshielded", time(|hit| Hit { shielding: false, ..hit }), "ms")
        .figure("infinite damage", time(|hit| Hit { damage: f32::INFINITY, ..hit }), "ms")
        .print();
}

/// A wall burns from its top down. Every frame counts in which 10,000 voxels or more burn.
fn fire() {
    let (mut scene, id) = scene_of(block(IVec3::new(100, 100, 3)), "wood", Support::Bottom);
    (0..10).for_each(|x| _ = scene.ignite(id, Vec3::new(x as f32, 10.0, 0.0)));
    let (mut frames, mut most) = (Vec::new(), 0);
    while scene.burning_voxels() > 0 {
        let (burning, start) = (scene.burning_voxels(), Instant::now());
        std::hint::black_box((scene.step_fire(1.0 / 60.0), scene.flames(), scene.smoke()));
        frames.extend((burning >= 10_000).then(|| start.elapsed().as_secs_f64() * 1e3));
        most = most.max(burning);
        scene.take_changes();
    }
    frames.sort_by(f64::total_cmp);
    Row::new("damage", &format!("a frame of fire, 10000 to {most} burning voxels"))
        .figure("mean", frames.iter().sum::<f64>() / frames.len() as f64, "ms")
        .figure("99th percentile", frames[frames.len() * 99 / 100], "ms")
        .figure("worst", frames[frames.len() - 1], "ms")
        .at_most("99th percentile", 0.3)
        .print();
}

pub fn run() {
    craters();
    blasts();
    fire();
}
