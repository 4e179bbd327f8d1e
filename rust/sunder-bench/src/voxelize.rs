//! A mesh of 100,000 triangles as a solid of 256 cells across, beside parry's voxelizer.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use parry3d::math::Vector;
use parry3d::transformation::voxelization::{FillMode, VoxelSet, VoxelizedVolume};
use sunder_core::voxelize::{Surface, Texture, voxelize};
use sunder_core::workers::Workers;

use crate::report::{Row, best_ms};

const CELLS: u32 = 256;
const COLUMNS: u32 = 250;
const ROWS: u32 = 200;
const TEXTURE_SIZE: u32 = 1024;

fn sphere(uv: Vec2) -> Vec3 {
    let (around, down) = (uv.x * TAU, uv.y * PI);
    Vec3::new(down.sin() * around.cos(), down.cos(), down.sin() * around.sin())
}

/// Deep folds between lobes, with bumps on them.
fn coral(uv: Vec2) -> Vec3 {
    let direction = sphere(uv);
    let waves = |frequency: f32| (direction * frequency + 0.7).map(f32::sin).element_product();
    direction * (1.0 + 0.45 * waves(6.0) + 0.06 * waves(19.0))
}

fn uvs_and_indices() -> (Vec<Vec2>, Vec<u32>) {
    let uvs: Vec<_> = (0..=ROWS)
        .flat_map(|row| {
            (0..=COLUMNS).map(move |at| Vec2::new(at as f32 / COLUMNS as f32, row as f32 / ROWS as f32))
        })
        .collect();
    let indices: Vec<_> = (0..ROWS)
        .flat_map(|row| (0..COLUMNS).map(move |column| row * (COLUMNS + 1) + column))
        .flat_map(|first| [0, 1, COLUMNS + 1, 1, COLUMNS + 2, COLUMNS + 1].map(|step| first + step))
        .collect();
    (uvs, indices)
}

pub fn race_threads() {
    let (uvs, indices) = uvs_and_indices();
    let positions: Vec<_> = uvs.into_iter().map(coral).collect();
    let time = |workers: &Workers| {
        best_ms(|| (), |()| voxelize(&[Surface::new(&positions, &indices)], 0.006, workers))
    };
    crate::threads::print("voxelizing at 500 cells across", time(&Workers::new(0)), time(&Workers::new(2)));
}

pub fn run() {
    let (uvs, indices) = uvs_and_indices();
    let pixels: Vec<_> = (0..TEXTURE_SIZE * TEXTURE_SIZE)
        .map(|at| (at % TEXTURE_SIZE, at / TEXTURE_SIZE))
        .flat_map(|(x, y)| [(x / 4) as u8, (y / 4) as u8, (x ^ y) as u8, 255])
        .collect();
    let texture = Texture { width: TEXTURE_SIZE, height: TEXTURE_SIZE, pixels: &pixels };
    let one_thread = Workers::new(0);

    for (name, shape) in [("sphere", sphere as fn(Vec2) -> Vec3), ("coral", coral)] {
        let positions: Vec<_> = uvs.iter().copied().map(shape).collect();
        let corner =
            |pick: fn(Vec3, Vec3) -> Vec3| positions.iter().copied().reduce(pick).unwrap_or_default();
        let voxel_size = (corner(Vec3::max) - corner(Vec3::min)).max_element() / CELLS as f32;
        let plain = Surface::new(&positions, &indices);
        let textured = Surface { uvs: Some(&uvs), texture: Some(texture), ..plain };
        let own = |surface, workers| voxelize(&[surface], voxel_size, workers).expect("the mesh is valid");
        let own_ms = |surface, workers| best_ms(|| (), |()| own(surface, workers));

        let points: Vec<_> = positions.iter().map(|position| Vector::from(position.to_array())).collect();
        let solid = FillMode::FloodFill { detect_cavities: false };
        // The dense volume is the peer's fastest result: a `VoxelSet` is made from it.
        let peer = || VoxelizedVolume::voxelize(&points, indices.as_chunks().0, CELLS, solid, false);

        Row::new("voxelize", name)
            .race(own_ms(plain, &one_thread), "parry3d", best_ms(|| (), |()| peer()))
            .figure("voxels", own(plain, &one_thread).grid.count() as f64, "")
            .figure("parry3d voxels", VoxelSet::from(peer()).voxels().len() as f64, "")
            .figure("textured", own_ms(textured, &one_thread), "ms")
            .at_least("speedup", 2.0)
            .print();
    }
}
