//! Which voxels never fall.

use std::collections::VecDeque;

use glam::{Affine3, IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::contact::for_each_touching;
use crate::scene::{Body, Settings};
use crate::voxels::{CellBox, Chunk, Grid, Key, Mask, Side};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Support {
    #[default]
    Auto,
    Bottom,
    Deep,
    Fixed,
    Neighbors,
    None,
}

/// Terrain holds from this many cells under the top of a column.
const DEPTH: usize = 4;
/// Past this many touching boxes a probe no longer splits those that it cannot thin. Each probe
/// costs the engine microseconds, and a large base has hundreds of thousands of voxels.
const MOST_PROBED_BOXES: usize = 1024;

impl Body {
    /// The side of the grid that faces most nearly down.
    fn underside(&self) -> Side {
        let rise = self.pose.matrix3.row(1) / self.cell_size();
        // On a tie, as at 45°, the model's own y wins.
        let axis = (rise.abs() + Vec3::Y * 1e-3).max_position();
        Side::new(axis, rise[axis] < 0.0)
    }

    /// All cells in the plane of the lowest layer.
    pub(crate) fn lowest_slab(&self) -> CellBox {
        let bounds = if self.solid().is_empty() { self.tangible() } else { self.solid() }.bounds();
        let (side, mut slab) = (self.underside(), CellBox::ALL);
        let axis = side.axis();
        slab.min[axis] = if side.is_positive() { bounds.max[axis] - 1 } else { bounds.min[axis] };
        slab.max[axis] = slab.min[axis] + 1;
        slab
    }

    pub(crate) fn lowest_layer(&self) -> Grid {
        self.tangible().within(self.lowest_slab())
    }

    pub(crate) fn deep_voxels(&self) -> Grid {
        let mut chunks: Vec<_> = self.solid().chunks().collect();
        chunks.sort_unstable_by_key(|(key, _)| [key.position().x, key.position().z, -key.position().y]);
        let mut deep = self.lowest_layer();
        let mut last: Option<Key> = None;
        // For each of the last layers, oldest first: the columns with a voxel in or above it.
        let mut covered = [[0u16; 16]; DEPTH];
        for (key, chunk) in chunks {
            if last.is_none_or(|last| last.position().with_y(0) != key.position().with_y(0)) {
                covered = [[0; 16]; DEPTH];
            } else if last != key.beside(Side::new(1, true)) {
                covered = [covered[DEPTH - 1]; DEPTH];
            }
            last = Some(key);
            let mut mask = Mask::FULL;
            for y in (0..16).rev() {
                if covered[0] == [u16::MAX; 16] {
                    break;
                }
                (0..16).for_each(|z| mask.rows_mut()[z][y] = covered[0][z]);
                covered.rotate_left(1);
                covered[DEPTH - 1] =
                    std::array::from_fn(|z| covered[DEPTH - 2][z] | chunk.mask().rows()[z][y]);
            }
            deep.paint(key, chunk.within(&mask));
        }
        deep
    }
}

/// The voxels that touch a box. `unit_box` takes the cube from zero to one to it, in world space.
pub fn cells_touching_box(body: &Body, unit_box: &Affine3, settings: &Settings) -> Grid {
    let mut one_voxel = Grid::default();
    one_voxel.set(IVec3::ZERO, 1);
    let mut cells = Vec::new();
    let own = (body.tangible(), &body.pose);
    for_each_touching(own, (&one_voxel, unit_box), body.bounds(), settings, |cell, _| cells.push(cell));
    Grid::of_cells(cells)
}

/// The voxels that touch something of which only `touches` knows, for a box of cells.
pub fn cells_touching_probe(body: &Body, near: CellBox, mut touches: impl FnMut(CellBox) -> bool) -> Grid {
    let voxels = body.tangible();
    let tight = |key: Key, chunk: &Chunk, cells: CellBox| {
        (chunk.mask() & &Mask::of_box_in(cells, key)).bounds_in(key)
    };
    let mut boxes: VecDeque<_> = voxels
        .chunks_in(near)
        .into_iter()
        .map(|(key, chunk)| (key, chunk, tight(key, chunk, near)))
        .collect();
    boxes.retain(|(_, _, cells)| !cells.is_empty() && touches(*cells));
    let (mut found, mut count) = (Grid::default(), boxes.len());
    while let Some((key, chunk, cells)) = boxes.pop_front() {
        let mut axes = [1, 0, 2];
        axes.sort_by_key(|&axis| axis != body.underside().axis());
        let mut best: Option<Vec<CellBox>> = None;
        for axis in axes.into_iter().filter(|&axis| cells.size()[axis] > 1) {
            let halves = cells
                .split(axis, cells.min[axis].midpoint(cells.max[axis]))
                .map(|half| tight(key, chunk, half));
            let touching: Vec<_> = halves.into_iter().filter(|&half| touches(half)).collect();
            let is_thinned = touching.len() < 2;
            if is_thinned || cells.size()[axis] == cells.size().max_element() {
                best = Some(touching);
            }
            if is_thinned {
                break;
            }
        }
        match best.filter(|halves| halves.len() < 2 || count < MOST_PROBED_BOXES) {
            Some(halves) => {
                count = count + halves.len() - 1;
                boxes.extend(halves.into_iter().map(|half| (key, chunk, half)));
            }
            None => found.paint(key, chunk.within(&Mask::of_box_in(cells, key))),
        }
    }
    found
}
