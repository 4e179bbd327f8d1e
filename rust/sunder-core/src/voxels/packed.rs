//! A grid as its difference from a model, for saves and packets. It suits the many small grids of
//! pieces, where a model's own form suits one large one.

use std::sync::Arc;

use glam::{IVec3, U8Vec3};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{CellBox, Chunk, Colors, Grid, Key, MAX_STORED_CHUNKS, Mask};
use crate::checks::{Checked, ensure};

/// How many more chunks one input may ask for.
pub struct Allowance(usize);

impl Default for Allowance {
    fn default() -> Self {
        Self(MAX_STORED_CHUNKS)
    }
}

impl Allowance {
    pub fn spend(&mut self, chunks: usize) -> Checked {
        ensure!(chunks <= self.0, "it is over the limit of {MAX_STORED_CHUNKS} changed chunks");
        self.0 -= chunks;
        Ok(())
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Cells {
    None,
    All,
    /// For each axis the first cell and, in the high half, the last. Then a bit for each cell between.
    Within([u8; 3], ByteBuf),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
enum Paint {
    AsInModel,
    One(u8),
    /// Pairs of a palette index and a count, over the filled cells.
    Runs(ByteBuf),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PackedGrid {
    /// Whether the chunks that are not listed are the model's, or empty.
    starts_as_model: bool,
    chunks: Vec<(Key, Cells, Paint)>,
}

fn rows_of(bounds: CellBox) -> impl Iterator<Item = (usize, usize)> {
    let CellBox { min, max } = bounds;
    (min.z..max.z).flat_map(move |z| (min.y..max.y).map(move |y| (z as usize, y as usize)))
}

impl Cells {
    fn of(chunk: &Chunk) -> Self {
        if chunk.is_full() {
            return Self::All;
        }
        let bounds = chunk.mask().bounds();
        let mut bytes = Vec::with_capacity(bounds.volume().div_ceil(8) as usize);
        let (mut waiting, mut count) = (0u32, 0);
        for (z, y) in rows_of(bounds) {
            waiting |= u32::from(chunk.mask().rows()[z][y] >> bounds.min.x) << count;
            count += bounds.size().x;
            while count >= 8 {
                bytes.push(waiting as u8);
                (waiting, count) = (waiting >> 8, count - 8);
            }
        }
        bytes.extend((count > 0).then_some(waiting as u8));
        Self::Within((bounds.min + (bounds.max - 1) * 16).as_u8vec3().into(), bytes.into())
    }

    fn to_mask(&self) -> Checked<Mask> {
        let (corners, bytes) = match self {
            Self::None => return Ok(Mask::EMPTY),
            Self::All => return Ok(Mask::FULL),
            Self::Within(corners, bytes) => (U8Vec3::from(*corners).as_ivec3(), bytes),
        };
        let bounds = CellBox::new(corners & 15, (corners >> 4) + IVec3::ONE);
        ensure!(
            !bounds.is_empty() && bytes.len() as u64 == bounds.volume().div_ceil(8),
            "a chunk has the wrong length"
        );
        let (mut mask, width) = (Mask::EMPTY, bounds.size().x as usize);
        for (row, (z, y)) in rows_of(bounds).enumerate() {
            let window =
                bytes[row * width / 8..].iter().take(3).rfold(0, |all, &byte| all << 8 | u32::from(byte));
            mask.rows_mut()[z][y] =
                ((window >> (row * width % 8) & ((1 << width) - 1)) << bounds.min.x) as u16;
        }
        Ok(mask)
    }
}

impl Paint {
    fn of(chunk: &Chunk, in_model: Option<&Arc<Chunk>>) -> Self {
        let paint = match (chunk.colors(), in_model.map(|chunk| chunk.colors())) {
            (Colors::One(index), _) => return Self::One(*index),
            (Colors::Many(own), Some(Colors::Many(other))) if Arc::ptr_eq(own, other) => {
                return Self::AsInModel;
            }
            (Colors::Many(paint), _) => paint,
        };
        let mut runs = Vec::<[u8; 2]>::new();
        for index in chunk.mask().spots().map(|spot| paint.get(spot)) {
            match runs.last_mut() {
                Some([last, count]) if *last == index && *count < u8::MAX => *count += 1,
                _ => runs.push([index, 1]),
            }
        }
        Self::Runs(runs.into_flattened().into())
    }

    fn over(&self, mask: Mask, in_model: Option<&Arc<Chunk>>) -> Checked<Option<Arc<Chunk>>> {
        let chunk = match self {
            Self::AsInModel => in_model.and_then(|chunk| chunk.within(&mask)),
            Self::One(index) => Chunk::new(mask, Colors::One(*index)).filter(|_| *index > 0),
            Self::Runs(runs) => {
                let indices =
                    runs.as_chunks().0.iter().flat_map(|&[index, count]| (0..count).map(move |_| index));
                let mut cells = [0; 4096];
                mask.spots().zip(indices).for_each(|(spot, index)| cells[spot.index()] = index);
                Chunk::from_dense(&cells)
            }
        };
        ensure!(chunk.as_ref().map_or(0, |chunk| chunk.count()) == mask.count(), "a voxel has no color");
        Ok(chunk)
    }
}

impl PackedGrid {
    /// `model` may be empty.
    pub fn of(grid: &Grid, model: &Grid) -> Self {
        Self::with(grid, model, Arc::ptr_eq, Paint::of)
    }

    /// Keeps which cells are filled, but not with what.
    pub fn of_set(cells: &Grid, model: &Grid) -> Self {
        Self::with(cells, model, |a, b| Arc::ptr_eq(a, b) || a.mask() == b.mask(), |_, _| Paint::One(1))
    }

    fn with(
        grid: &Grid,
        model: &Grid,
        is_same: impl Fn(&Arc<Chunk>, &Arc<Chunk>) -> bool,
        paint_of: impl Fn(&Chunk, Option<&Arc<Chunk>>) -> Paint,
    ) -> Self {
        let is_in_model =
            |(key, chunk): &(Key, &Arc<Chunk>)| model.chunk(*key).is_some_and(|it| is_same(chunk, it));
        // Naming a chunk that is gone takes a tenth of the bytes that listing one does.
        let starts_as_model = 10 * grid.chunks().filter(is_in_model).count() > model.chunk_count();
        let listed = grid.chunks().filter(|entry| !(starts_as_model && is_in_model(entry)));
        let mut chunks: Vec<_> =
            listed.map(|(key, chunk)| (key, Cells::of(chunk), paint_of(chunk, model.chunk(key)))).collect();
        if starts_as_model {
            let gone = model.chunks().filter(|(key, _)| grid.chunk(*key).is_none());
            chunks.extend(gone.map(|(key, _)| (key, Cells::None, Paint::AsInModel)));
        }
        Self { starts_as_model, chunks }
    }

    /// Checks everything, so the value may come from anywhere.
    pub fn to_grid(&self, model: &Grid, allowance: &mut Allowance) -> Checked<Grid> {
        allowance.spend(self.chunks.len())?;
        let mut grid = if self.starts_as_model { model.clone() } else { Grid::default() };
        for (key, cells, paint) in &self.chunks {
            grid.put(*key, paint.over(cells.to_mask()?, model.chunk(*key))?);
        }
        Ok(grid)
    }
}
