//! Voxel data in memory, once meshing and the search for parts have filled their caches.

use sunder_core::geometry::chunk_quads;
use sunder_core::voxels::Components;

use crate::models::samples;
use crate::report::Row;

pub fn run() {
    for sample in samples() {
        let grid = &sample.grid;
        grid.chunks().for_each(|(key, chunk)| chunk_quads(grid, key, chunk, &mut Vec::new()));
        Components::of(grid);
        let row = Row::new("memory", sample.name).figure("voxels", grid.count() as f64, "");
        let row = row.figure("per voxel", grid.memory() as f64 / grid.count() as f64, "B");
        if sample.name == "monu3" { row.at_most("per voxel", 2.0) } else { row }.print();
    }
}
