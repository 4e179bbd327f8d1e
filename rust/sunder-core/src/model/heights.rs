//! Terrain from a height for each column.

use glam::IVec3;

use super::{MAX_STORED_CHUNKS, Model, ModelError};
use crate::voxels::{CHUNK, Chunk, Key, Mask};

impl Model {
    /// Takes for each column, x fastest, its height in cells and the palette index of its voxels.
    /// Index zero leaves a column empty.
    pub fn from_heights(width: i32, depth: i32, heights: &[u16], indices: &[u8]) -> Result<Self, ModelError> {
        let flat = Self::new(IVec3::new(width, 1, depth))?;
        let needed = flat.cell_box().volume();
        if let Some(given) = [heights.len(), indices.len()].into_iter().find(|&given| given as u64 != needed)
        {
            return Err(ModelError::WrongLength { size: flat.size, needed, given });
        }
        let mut model = Self::new(flat.size.with_y(heights.iter().copied().max().unwrap_or(0).into()))?;
        let columns_of = |key: Key| {
            let cells = key.cell_box().intersection(flat.cell_box()).cells();
            cells.map(|cell| (cell.x as usize & 15, cell.z as usize & 15, (cell.z * width + cell.x) as usize))
        };
        let layers_of = |key: Key| {
            columns_of(key).map(|(.., column)| heights[column]).max().unwrap_or(0).div_ceil(CHUNK as u16)
        };
        let chunks: u64 = flat.cell_box().keys().map(|key| u64::from(layers_of(key))).sum();
        if chunks > MAX_STORED_CHUNKS as u64 {
            return Err(ModelError::TooManyChunks(chunks));
        }
        for key in flat.cell_box().keys() {
            let (mut dense, mut tops) = ([0; 4096], [[0; 16]; 16]);
            for (x, z, column) in columns_of(key) {
                (0..16).for_each(|y| dense[z * 256 + y * 16 + x] = indices[column]);
                tops[z][x] = i32::from(heights[column]);
            }
            // All chunks of a stack share these colors.
            let Some(full) = Chunk::from_dense(&dense) else { continue };
            for layer in 0..i32::from(layers_of(key)) {
                let mut mask = Mask::EMPTY;
                for (rows, tops) in mask.rows_mut().iter_mut().zip(&tops) {
                    for (y, row) in (layer * CHUNK..).zip(rows) {
                        *row = (0..16).fold(0, |row, x| row | u16::from(tops[x] > y) << x);
                    }
                }
                if let Some(key) = Key::new(key.position().with_y(layer)) {
                    model.grid.put(key, full.within(&mask));
                }
            }
        }
        Ok(model)
    }
}
