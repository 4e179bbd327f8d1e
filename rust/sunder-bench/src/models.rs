//! What the kernels are timed on: real models when `SUNDER_VOX_DIR` is set, and generated ones.

use std::path::Path;

use glam::{IVec3, Vec3Swizzles};
use sunder_core::voxels::{CellBox, Grid};

pub struct Sample {
    pub name: &'static str,
    pub grid: Grid,
    pub is_generated: bool,
}

const REAL: [&str; 8] = ["monu3", "monu7", "monu9", "monu10", "teapot", "dragon", "menger", "nature"];

fn real(folder: &Path, name: &'static str) -> Sample {
    let bytes = std::fs::read(folder.join(format!("public/{name}.vox"))).expect("a model in SUNDER_VOX_DIR");
    let grid = sunder_core::vox::load(&bytes).expect("a valid model").model.grid;
    Sample { name, grid, is_generated: false }
}

fn generated(name: &'static str, size: [i32; 3], index_at: impl FnMut(IVec3) -> u8) -> Sample {
    Sample { name, grid: Grid::from_fn(CellBox::new(IVec3::ZERO, size.into()), index_at), is_generated: true }
}

pub fn tower(cell: IVec3) -> u8 {
    let is_wall = cell.x % 33 < 2 || cell.z % 33 < 2;
    let is_window = (10..22).contains(&(cell.y % 30)) && (8..26).contains(&(cell.x % 33).max(cell.z % 33));
    if cell.y % 30 < 3 { 1 } else { u8::from(is_wall && !is_window) * 2 }
}

pub fn hills(cell: IVec3) -> u8 {
    let ground = cell.as_vec3().xz();
    let height = 40.0
        + 18.0 * (ground.x * 0.043).sin() * (ground.y * 0.031).cos()
        + 4.0 * (ground.element_sum() * 0.17).sin();
    match height as i32 - cell.y {
        ..0 => 0,
        0..2 => 1,
        2..9 => 2,
        _ => 3,
    }
}

pub fn samples() -> Vec<Sample> {
    let mut samples = Vec::new();
    match std::env::var_os("SUNDER_VOX_DIR") {
        Some(folder) => samples.extend(REAL.map(|name| real(Path::new(&folder), name))),
        None => println!("SUNDER_VOX_DIR is not set, so only generated models are timed."),
    }
    let mut random = fastrand::Rng::with_seed(1);
    samples.extend([
        generated("tower", [101, 213, 101], tower),
        generated("hills", [250, 64, 250], hills),
        generated("ball", [120; 3], |cell| u8::from((cell - 60).length_squared() < 59 * 59)),
        generated("lattice", [90; 3], |cell| {
            u8::from((cell % 4).cmpeq(IVec3::ZERO).bitmask().count_ones() >= 2)
        }),
        generated("noise", [60; 3], |_| if random.bool() { random.u8(1..) } else { 0 }),
    ]);
    samples
}
