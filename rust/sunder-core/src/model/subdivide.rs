//! Splits each voxel into smaller ones, so that blocky art chips finely.

use std::sync::Arc;

use glam::IVec3;

use super::Model;
use crate::voxels::{CellBox, Chunk, Colors, Key, Spot};

impl Model {
    /// The chunks that `subdivide` may fill.
    pub(crate) fn chunks_when_subdivided(&self, parts: i32) -> u64 {
        self.grid.chunks().map(|(key, chunk)| scaled_bounds(key, chunk, parts).coarsened(4).volume()).sum()
    }

    /// Makes `parts`³ voxels of each. The size must stay within `MAX_EXTENT`.
    pub(crate) fn subdivide(&mut self, parts: i32) {
        let finer = self.grid.chunks().flat_map(|(key, chunk)| {
            let is_plain = chunk.is_full() && matches!(chunk.colors(), Colors::One(_));
            scaled_bounds(key, chunk, parts).keys().map(move |target| {
                (target, if is_plain { Some(chunk.clone()) } else { magnified(chunk, target, parts) })
            })
        });
        self.grid = finer.collect();
        self.size *= parts;
        self.pivot *= parts as f32;
    }
}

fn scaled_bounds(key: Key, chunk: &Chunk, parts: i32) -> CellBox {
    let CellBox { min, max } = chunk.mask().bounds_in(key);
    CellBox::new(min * parts, max * parts)
}

fn magnified(source: &Chunk, target: Key, parts: i32) -> Option<Arc<Chunk>> {
    let from: [IVec3; 16] = std::array::from_fn(|step| (target.origin() + step as i32) / parts);
    Chunk::from_dense(&std::array::from_fn(|cell| {
        source.get(Spot::of(IVec3::new(from[cell & 15].x, from[cell >> 4 & 15].y, from[cell >> 8].z)))
    }))
}
