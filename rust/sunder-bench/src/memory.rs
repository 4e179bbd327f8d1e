//! Voxel data in memory, once meshing and the search for parts have filled their caches.

use glam::IVec3;
use sunder_core::geometry::chunk_quads;
use sunder_core::voxels::{CellBox, Components, Grid};

use crate::models::{Sample, hills, samples};
use crate::report::Row;

pub fn run() {
    let grid = Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::new(1600, 64, 1600)), hills);
    for sample in samples().into_iter().chain([Sample { name: "a world", grid, is_generated: true }]) {
        let grid = &sample.grid;
        grid.chunks().for_each(|(key, chunk)| chunk_quads(grid, key, chunk, &mut Vec::new()));
        Components::of(grid);
        let row = Row::new("memory", sample.name).figure("voxels", grid.count() as f64, "");
        let row = row.figure("per voxel", grid.memory() as f64 / grid.count() as f64, "B");
        if ["monu3", "a world"].contains(&sample.name) { row.at_most("per voxel", 2.0) } else { row }.print();
    }
}
