//! Copies the instances of a scene into one grid, a chunk at a time.

use glam::IVec3;

use super::error::VoxError;
use super::layout::{ChunkCopy, Layout};
use super::part::Part;
use super::placement::Placement;
use super::scene::Scene;
use crate::Map;
use crate::voxels::{CellBox, Chunk, DenseCells, Grid, Key, Mask, Spot, bits};

/// How far a step along each axis goes in `DenseCells`.
const STRIDES: IVec3 = IVec3::new(1, 16, 256);

pub(super) fn merge(scene: &Scene, layout: &Layout) -> Result<Grid, VoxError> {
    let parts = scene.parts.iter().map(decode).collect::<Result<Vec<_>, _>>()?;
    let mut merged = Grid::default();
    for copies in layout.copies_by_target() {
        let mut cells = [0; 4096];
        for copy in copies {
            let instance = copy.instance as usize;
            if let Some(source) = parts[scene.instances[instance].part].chunk(copy.source) {
                copy_voxels(copy, source, &layout.placements[instance], &mut cells);
            }
        }
        merged.put(copies[0].target, Chunk::from_dense(&cells));
    }
    Ok(merged)
}

/// A part in its own cells and the file's axes.
fn decode(part: &Part) -> Result<Grid, VoxError> {
    let mut chunks = Map::<Option<Key>, Box<DenseCells>>::default();
    part.for_each_run(|first, run| {
        let cells = chunks.entry(Key::of_cell(first)).or_insert_with(|| Box::new([0; 4096]));
        cells[Spot::of(first).index()..][..run.len()].copy_from_slice(run);
    })?;
    Ok(chunks.into_iter().filter_map(|(key, cells)| Some((key?, Chunk::from_dense(&cells)))).collect())
}

fn copy_voxels(copy: &ChunkCopy, source: &Chunk, placement: &Placement, cells: &mut DenseCells) {
    let landing_here = placement.inverse().place(copy.target.cell_box()).moved(-copy.source.origin());
    let mask = source.mask() & &Mask::of_box(landing_here);
    let first_cell = placement.place(CellBox::of_cell(copy.source.origin())).min;
    let start = (first_cell - copy.target.origin()).dot(STRIDES);
    let steps = IVec3::from(placement.axes().map(|axis| axis.dot(STRIDES)));
    for (y, z, row) in mask.filled_rows() {
        for x in bits(row) {
            let from = IVec3::new(x as i32, y as i32, z as i32);
            cells[(start + from.dot(steps)) as usize & 4095] = source.colors().get(Spot::of(from));
        }
    }
}
