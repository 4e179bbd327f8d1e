//! One bit for each cell of a chunk.

use std::array;
use std::ops::{BitAnd, BitOr, BitOrAssign, Sub};

use bytemuck::{Pod, Zeroable, cast_mut, cast_ref};
use fearless_simd::dispatch;
use fearless_simd::prelude::*;
use glam::IVec3;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_bytes::ByteArray;
use wide::u16x16;

use super::{CellBox, Key, Side, Spot};
use crate::lanes::level;

/// 16 rows (y) of 16 bits (x).
pub type Slice = u16x16;

/// A slice in code that is compiled for each set of vector instructions.
type Rows<S> = fearless_simd::u16x16<S>;

/// 16 slices (z).
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(transparent)]
pub struct Mask(pub [Slice; 16]);

impl Serialize for Mask {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        ByteArray::<512>::new(bytemuck::cast(*self)).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Mask {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(bytemuck::cast(ByteArray::<512>::deserialize(deserializer)?.into_array()))
    }
}

/// The positions of a word's set bits, lowest first.
#[inline]
pub fn bits(word: impl Into<u64>) -> impl Iterator<Item = usize> {
    let mut word = word.into();
    std::iter::from_fn(move || {
        (word != 0).then(|| {
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            bit
        })
    })
}

/// Moves each row `N` rows up, with empty rows coming in.
#[inline(always)]
pub fn rows_up<const N: usize>(slice: Slice) -> Slice {
    let rows = slice.to_array();
    Slice::from_array(array::from_fn(|y| if y >= N { rows[y - N] } else { 0 }))
}

/// Moves each row `N` rows down, with empty rows coming in.
#[inline(always)]
pub fn rows_down<const N: usize>(slice: Slice) -> Slice {
    let rows = slice.to_array();
    Slice::from_array(array::from_fn(|y| if y + N < 16 { rows[y + N] } else { 0 }))
}

impl Mask {
    pub const EMPTY: Self = Self([Slice::ZERO; 16]);
    pub const FULL: Self = Self([Slice::MAX; 16]);

    /// The cells of a box that is given in the chunk's own coordinates, and may reach past it.
    pub fn of_box(cells: CellBox) -> Self {
        let cells = cells.intersection(CellBox::CHUNK);
        let mut mask = Self::EMPTY;
        if !cells.is_empty() {
            let row = ((1u32 << cells.max.x) - (1 << cells.min.x)) as u16;
            let rows =
                array::from_fn(|y| if (cells.min.y..cells.max.y).contains(&(y as i32)) { row } else { 0 });
            mask.0[cells.min.z as usize..cells.max.z as usize].fill(Slice::from_array(rows));
        }
        mask
    }

    /// The cells that a box in the grid's coordinates has in one chunk.
    #[inline]
    pub fn of_box_in(cells: CellBox, key: Key) -> Self {
        Self::of_box(cells.moved(-key.origin()))
    }

    /// Indexed by z, then y.
    #[inline]
    pub fn rows(&self) -> &[[u16; 16]; 16] {
        cast_ref(self)
    }

    #[inline]
    pub fn rows_mut(&mut self) -> &mut [[u16; 16]; 16] {
        cast_mut(self)
    }

    #[inline]
    pub fn get(&self, spot: Spot) -> bool {
        self.rows()[spot.z()][spot.y()] >> spot.x() & 1 == 1
    }

    #[inline]
    pub fn set(&mut self, spot: Spot) {
        self.rows_mut()[spot.z()][spot.y()] |= 1 << spot.x();
    }

    pub fn of_spot(spot: Spot) -> Self {
        let mut mask = Self::EMPTY;
        mask.set(spot);
        mask
    }

    #[inline]
    pub fn count(&self) -> u32 {
        cast_ref::<_, [u64; 64]>(self).iter().map(|word| word.count_ones()).sum()
    }

    /// All slices laid over each other.
    #[inline]
    pub fn flattened(&self) -> Slice {
        self.0.iter().fold(Slice::ZERO, |all, &slice| all | slice)
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.flattened() == Slice::ZERO
    }

    /// A bit for each slice that has cells.
    #[inline]
    pub fn used_slices(&self) -> u32 {
        self.0.iter().enumerate().fold(0, |used, (z, &slice)| used | u32::from(slice != Slice::ZERO) << z)
    }

    /// A bit for each row of a slice that has cells.
    #[inline]
    pub fn used_rows(slice: Slice) -> u32 {
        slice.simd_eq(Slice::ZERO).to_bitmask() ^ 0xffff
    }

    /// The rows that have cells, as `(y, z, bits)`.
    #[inline]
    pub fn filled_rows(&self) -> impl Iterator<Item = (usize, usize, u16)> {
        let (mut slices, mut rows, mut z) = (self.used_slices(), 0, 0);
        std::iter::from_fn(move || {
            if rows == 0 {
                z = bits(slices).next()? & 15;
                (slices, rows) = (slices & (slices - 1), Self::used_rows(self.0[z]));
            }
            let y = rows.trailing_zeros() as usize & 15;
            rows &= rows - 1;
            Some((y, z, self.rows()[z][y]))
        })
    }

    #[inline]
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let (words, mut next, mut word) = (cast_ref::<_, [u64; 64]>(self), 0, 0u64);
        std::iter::from_fn(move || {
            while word == 0 {
                (word, next) = (*words.get(next)?, next + 1);
            }
            let bit = word.trailing_zeros() as usize;
            word &= word - 1;
            Some(Spot::at((next - 1) * 64 + bit))
        })
    }

    /// In the chunk's own coordinates. An empty mask has empty bounds.
    pub fn bounds(&self) -> CellBox {
        let flat = self.flattened();
        let columns = flat.to_array().iter().fold(0, |all, &row| all | u32::from(row));
        let used = [columns, Self::used_rows(flat), self.used_slices()];
        CellBox::new(
            IVec3::from(used.map(|bits| bits.trailing_zeros() as i32)),
            IVec3::from(used.map(|bits| 32 - bits.leading_zeros() as i32)),
        )
    }

    /// In the grid's coordinates, for the mask of one chunk.
    #[inline]
    pub fn bounds_in(&self, key: Key) -> CellBox {
        self.bounds().moved(key.origin())
    }

    /// Every cell moved one step toward `side`. What leaves the chunk is lost.
    #[inline]
    pub fn stepped(&self, side: Side) -> Self {
        Self(match side.index() {
            0 => self.0.map(|slice| slice >> 1),
            1 => self.0.map(|slice| slice << 1),
            2 => self.0.map(rows_down::<1>),
            3 => self.0.map(rows_up::<1>),
            4 => array::from_fn(|z| if z < 15 { self.0[z + 1] } else { Slice::ZERO }),
            _ => array::from_fn(|z| if z > 0 { self.0[z - 1] } else { Slice::ZERO }),
        })
    }

    /// What a step toward `side` moves out of the chunk, where it arrives in the next one.
    #[inline]
    pub fn spilled(&self, side: Side) -> Self {
        Self(match side.index() {
            0 => self.0.map(|slice| slice << 15),
            1 => self.0.map(|slice| slice >> 15),
            2 => self.0.map(rows_up::<15>),
            3 => self.0.map(rows_down::<15>),
            4 => array::from_fn(|z| if z == 15 { self.0[0] } else { Slice::ZERO }),
            _ => array::from_fn(|z| if z == 0 { self.0[15] } else { Slice::ZERO }),
        })
    }

    /// The same cells with x along the slices and z along the bits.
    pub fn swap_xz(&self) -> Self {
        dispatch!(level(), simd => self.exchange_slices_and_bits(simd))
    }

    /// The same cells with y along the slices and z along the rows.
    pub fn swap_yz(&self) -> Self {
        dispatch!(level(), simd => self.exchange_slices_and_rows(simd))
    }

    /// A slice in the widest registers that the processor has.
    #[inline(always)]
    pub(crate) fn load<S: Simd>(&self, simd: S, z: usize) -> Rows<S> {
        Rows::load_array_ref(simd, &self.rows()[z])
    }

    #[inline(always)]
    fn load_all<S: Simd>(&self, simd: S) -> [Rows<S>; 16] {
        let mut slices = [Rows::splat(simd, 0); 16];
        for (z, slice) in slices.iter_mut().enumerate() {
            *slice = self.load(simd, z);
        }
        slices
    }

    #[inline(always)]
    fn of_loaded<S: Simd>(slices: [Rows<S>; 16]) -> Self {
        let mut mask = Self::EMPTY;
        for (rows, slice) in mask.rows_mut().iter_mut().zip(slices) {
            slice.store_array(rows);
        }
        mask
    }

    #[inline(always)]
    fn exchange_slices_and_bits<S: Simd>(&self, simd: S) -> Self {
        #[inline(always)]
        fn exchange<S: Simd, const STEP: usize>(slices: &mut [Rows<S>; 16], low_bits: u16) {
            for pair in 0..8 {
                let first = pair / STEP * STEP * 2 + pair % STEP;
                let differing = (slices[first] >> STEP as u32 ^ slices[first + STEP]) & low_bits;
                slices[first] ^= differing << STEP as u32;
                slices[first + STEP] ^= differing;
            }
        }
        let mut slices = self.load_all(simd);
        exchange::<S, 8>(&mut slices, 0x00ff);
        exchange::<S, 4>(&mut slices, 0x0f0f);
        exchange::<S, 2>(&mut slices, 0x3333);
        exchange::<S, 1>(&mut slices, 0x5555);
        Self::of_loaded(slices)
    }

    #[inline(always)]
    fn exchange_slices_and_rows<S: Simd>(&self, simd: S) -> Self {
        /// Rotates the eight bits of each row's place by one.
        #[inline(always)]
        fn riffled<S: Simd>(slices: [Rows<S>; 16]) -> [Rows<S>; 16] {
            let mut riffled = slices;
            for z in 0..8 {
                (riffled[2 * z], riffled[2 * z + 1]) = slices[z].interleave(slices[z + 8]);
            }
            riffled
        }
        Self::of_loaded(riffled(riffled(riffled(riffled(self.load_all(simd))))))
    }

    #[inline(always)]
    fn combined(&self, other: &Self, combine: impl Fn(Slice, Slice) -> Slice) -> Self {
        Self(array::from_fn(|z| combine(self.0[z], other.0[z])))
    }

    #[inline]
    pub fn overlaps(&self, other: &Self) -> bool {
        !(self & other).is_empty()
    }
}

impl BitAnd for &Mask {
    type Output = Mask;

    #[inline]
    fn bitand(self, other: Self) -> Mask {
        self.combined(other, |a, b| a & b)
    }
}

impl BitOr for &Mask {
    type Output = Mask;

    #[inline]
    fn bitor(self, other: Self) -> Mask {
        self.combined(other, |a, b| a | b)
    }
}

impl Sub for &Mask {
    type Output = Mask;

    #[inline]
    fn sub(self, other: Self) -> Mask {
        self.combined(other, |a, b| a & !b)
    }
}

impl BitOrAssign<&Mask> for Mask {
    #[inline]
    fn bitor_assign(&mut self, other: &Self) {
        *self = &*self | other;
    }
}
