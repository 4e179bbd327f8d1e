//! A chunk: which of its cells are filled, and with which colors.

use std::sync::{Arc, OnceLock};

use bytemuck::{cast, cast_mut, cast_ref};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, u8x64};
use smallvec::SmallVec;

use super::parts::Parts;
use super::{Mask, Part, Side, Spot, bits};
use crate::lanes::level;

/// A palette index for each cell of a chunk: x fastest, then y, then z. Zero is empty.
pub type DenseCells = [u8; 4096];

/// A bit for each palette index.
pub type IndexSet = [u64; 4];

type PartIndices = SmallVec<[u16; 12]>;

#[derive(Clone, Debug)]
pub struct Paint {
    cells: DenseCells,
    same_as_next: OnceLock<Box<[[Mask; 2]; 3]>>,
    /// The cells that hold one of the first set of indices that was asked for.
    among: OnceLock<Box<(IndexSet, Mask)>>,
}

/// The palette indices of a chunk. Only those under its mask count, so a cut never copies them,
/// and a piece shares them with its source.
#[derive(Clone, Debug)]
pub enum Colors {
    One(u8),
    Many(Arc<Paint>),
}

pub(crate) fn cells_holding(cells: &DenseCells, index: u8) -> Mask {
    #[inline(always)]
    fn compare<S: Simd>(simd: S, blocks: &[[u8; 64]; 64], index: u8) -> Mask {
        let mut words = [0u64; 64];
        for (word, block) in words.iter_mut().zip(blocks) {
            *word = u8x64::load_array_ref(simd, block).simd_eq(index).to_bitmask();
        }
        cast(words)
    }
    dispatch!(level(), simd => compare(simd, cast_ref(cells), index))
}

#[inline(always)]
fn compare_with_next<S: Simd>(simd: S, cells: &DenseCells) -> [Mask; 3] {
    let blocks: &[[u8; 64]; 64] = cast_ref(cells);
    let mut same = [Mask::EMPTY; 3];
    let words: &mut [[u64; 64]; 3] = cast_mut(&mut same);
    for block in 0..64 {
        let own = u8x64::load_array_ref(simd, &blocks[block]);
        let next = u8x64::load_array_ref(simd, &blocks[(block + 1) % 64]);
        let in_next_slice = u8x64::load_array_ref(simd, &blocks[(block + 4) % 64]);
        words[0][block] = own.simd_eq(own.slide::<1>(next)).to_bitmask();
        words[1][block] = own.simd_eq(own.slide::<16>(next)).to_bitmask();
        words[2][block] = own.simd_eq(in_next_slice).to_bitmask();
    }
    same
}

impl Paint {
    pub(crate) fn cells(&self) -> &DenseCells {
        &self.cells
    }

    #[inline]
    pub fn get(&self, spot: Spot) -> u8 {
        self.cells[spot.index()]
    }

    /// In the layout across an axis: the cells that have the color of the next bit, and of the next
    /// row. The last cell of a line has no next one, and its bit means nothing.
    #[inline]
    pub fn same_as_next(&self, axis: usize) -> &[Mask; 2] {
        &self.same_as_next.get_or_init(|| {
            let same = dispatch!(level(), simd => compare_with_next(simd, &self.cells));
            Box::new([0, 1, 2].map(|axis| [1, 2].map(|next| laid_out(&same[(axis + next) % 3], axis))))
        })[axis]
    }

    fn cells_among(&self, indices: &IndexSet) -> Mask {
        let find = || {
            let listed = (0..4).flat_map(|word| bits(indices[word]).map(move |bit| (word * 64 + bit) as u8));
            listed.fold(Mask::EMPTY, |all, index| &all | &cells_holding(&self.cells, index))
        };
        let (known, cells) = &**self.among.get_or_init(|| Box::new((*indices, find())));
        if known == indices { *cells } else { find() }
    }
}

/// A mask with its slices across `axis`, its bits along the next axis, and its rows along the last.
fn laid_out(mask: &Mask, axis: usize) -> Mask {
    match axis {
        0 => mask.swap_yz().swap_xz(),
        1 => mask.swap_xz().swap_yz(),
        _ => *mask,
    }
}

impl Colors {
    fn many(cells: DenseCells) -> Self {
        Self::Many(Arc::new(Paint { cells, same_as_next: OnceLock::new(), among: OnceLock::new() }))
    }

    #[inline]
    pub fn get(&self, spot: Spot) -> u8 {
        match self {
            Self::One(index) => *index,
            Self::Many(paint) => paint.get(spot),
        }
    }

    /// These colors, but with those of `other` under `mask`.
    fn overpainted(&self, mask: &Mask, other: &Self) -> Self {
        let mut cells = match (self, other) {
            (Self::One(a), Self::One(b)) if a == b => return self.clone(),
            (Self::Many(a), Self::Many(b)) if Arc::ptr_eq(a, b) => return self.clone(),
            (Self::One(index), _) => [*index; 4096],
            (Self::Many(paint), _) => paint.cells,
        };
        for (y, z, row) in mask.filled_rows() {
            let start = z * 256 + y * 16;
            for x in bits(row) {
                cells[start + x] = match other {
                    Self::One(index) => *index,
                    Self::Many(paint) => paint.cells[start + x],
                };
            }
        }
        Self::many(cells)
    }
}

/// 16³ cells, of which at least one is filled. A chunk never changes: an edit makes a new one.
#[derive(Debug)]
pub struct Chunk {
    mask: Mask,
    colors: Colors,
    count: u32,
    parts: OnceLock<Parts>,
    layouts: OnceLock<Box<[Mask; 2]>>,
    pub(super) digest: OnceLock<u64>,
}

impl Chunk {
    /// `None` for an empty mask.
    pub fn new(mask: Mask, colors: Colors) -> Option<Arc<Self>> {
        let count = mask.count();
        (count > 0).then(|| Self::counted(mask, colors, count))
    }

    #[inline]
    fn counted(mask: Mask, colors: Colors, count: u32) -> Arc<Self> {
        Arc::new(Self {
            mask,
            colors,
            count,
            parts: OnceLock::new(),
            layouts: OnceLock::new(),
            digest: OnceLock::new(),
        })
    }

    pub fn from_dense(cells: &DenseCells) -> Option<Arc<Self>> {
        let mask = &Mask::FULL - &cells_holding(cells, 0);
        let first = cells[mask.spots().next()?.index()];
        let colors =
            if cells_holding(cells, first) == mask { Colors::One(first) } else { Colors::many(*cells) };
        Self::new(mask, colors)
    }

    #[inline]
    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    /// The mask with its slices across `axis`, its bits along the next axis, and its rows along the last.
    #[inline(always)]
    pub fn layout(&self, axis: usize) -> &Mask {
        if axis == 2 || self.is_full() {
            return &self.mask;
        }
        &self.layouts.get_or_init(|| Box::new([0, 1].map(|axis| laid_out(&self.mask, axis))))[axis]
    }

    /// The voxels that have one of some palette indices.
    pub fn cells_among(&self, indices: &IndexSet) -> Mask {
        match &self.colors {
            Colors::One(index) if indices[usize::from(index / 64)] >> (index % 64) & 1 == 1 => self.mask,
            Colors::One(_) => Mask::EMPTY,
            Colors::Many(paint) => &self.mask & &paint.cells_among(indices),
        }
    }

    #[inline]
    pub fn colors(&self) -> &Colors {
        &self.colors
    }

    #[inline]
    pub fn count(&self) -> u32 {
        self.count
    }

    #[inline]
    pub fn is_full(&self) -> bool {
        self.count == 4096
    }

    #[inline]
    pub fn get(&self, spot: Spot) -> u8 {
        if self.mask.get(spot) { self.colors.get(spot) } else { 0 }
    }

    /// Only the cells under `mask`.
    pub fn within(self: &Arc<Self>, mask: &Mask) -> Option<Arc<Self>> {
        let kept = &self.mask & mask;
        if kept == self.mask { Some(self.clone()) } else { Self::new(kept, self.colors.clone()) }
    }

    /// This chunk with the cells of `top` laid over it.
    pub fn under(&self, top: &Arc<Self>) -> Arc<Self> {
        if (&self.mask - &top.mask).is_empty() {
            return top.clone();
        }
        let mask = &self.mask | &top.mask;
        let colors = self.colors.overpainted(&top.mask, &top.colors);
        Self::counted(mask, colors, mask.count())
    }

    #[inline]
    fn found_parts(&self) -> &Parts {
        self.parts.get_or_init(|| Parts::of(&self.mask, self.count))
    }

    /// How many sets of cells the chunk has that faces connect within it.
    #[inline]
    pub fn part_count(&self) -> usize {
        self.found_parts().len()
    }

    #[inline]
    pub fn part(&self, index: usize) -> Part<'_> {
        self.found_parts().get(index, &self.mask)
    }

    #[inline]
    pub fn parts(&self) -> impl Iterator<Item = Part<'_>> {
        let parts = self.found_parts();
        (0..parts.len()).map(|index| parts.get(index, &self.mask))
    }

    /// The index of the part that holds a cell.
    pub fn part_at(&self, spot: Spot) -> Option<usize> {
        match self.found_parts().labels() {
            Some(labels) => self.mask.get(spot).then(|| labels[spot.index()].into()),
            None => self.parts().position(|part| part.contains(spot)),
        }
    }

    /// The indices of the parts that have a cell under `mask`, in order.
    #[inline]
    pub fn parts_under(&self, mask: &Mask) -> PartIndices {
        let Some(labels) = self.found_parts().labels() else {
            return (0..).zip(self.parts()).filter(|(_, part)| part.overlaps(mask)).map(|it| it.0).collect();
        };
        let mut found: PartIndices = (mask & &self.mask).spots().map(|spot| labels[spot.index()]).collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    /// Visits the index of each part that shares a face with `part`, which has this chunk toward `side`.
    #[inline]
    pub fn for_each_meeting(&self, part: &Part, side: Side, visit: impl FnMut(u16)) {
        match self.found_parts().labels() {
            Some(_) => self.parts_under(&part.to_mask().spilled(side)).into_iter().for_each(visit),
            None => {
                (0..).zip(self.parts()).filter(|(_, it)| part.meets(it, side)).map(|it| it.0).for_each(visit)
            }
        }
    }

    /// Bytes in memory, with what has been cached.
    pub fn memory(&self) -> usize {
        fn cached<T>(cache: &OnceLock<Box<T>>) -> usize {
            cache.get().map_or(0, |_| size_of::<T>())
        }
        let paint = match &self.colors {
            Colors::One(_) => 0,
            Colors::Many(paint) => size_of::<Paint>() + cached(&paint.same_as_next) + cached(&paint.among),
        };
        size_of::<Self>() + paint + cached(&self.layouts) + self.parts.get().map_or(0, Parts::memory)
    }
}
