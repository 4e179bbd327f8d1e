//! The cells in and around one chunk as lines of 16 bits, from which a quad reads its rim.

use fearless_simd::prelude::*;
use fearless_simd::{u8x64, u16x32, u32x16};
use glam::IVec3;

use crate::voxels::{Chunk, Mask, Side};

/// From one slice to the next.
const STRIDE: usize = 18;
/// The lines that two of the widest vectors hold.
const PAGE: usize = 64;
const LAYOUT: usize = (STRIDE * STRIDE).next_multiple_of(PAGE);
/// Any place, cut to fewer bits, is one of so many after the start of a layout.
const REACH: usize = LAYOUT.next_power_of_two();

#[repr(C, align(64))]
pub struct Lines {
    /// Each of the chunk's three layouts, with a slice and a row of its neighbors on either side.
    lines: [u16; 2 * LAYOUT + REACH],
    /// A bit for each cell that touches the chunk at a corner: x fastest, then y, then z.
    diagonals: u32,
}

/// The chunks around one, and itself: x fastest, then y, then z.
pub type Around<'a> = [Option<&'a Chunk>; 27];

#[inline(always)]
fn beside<'a, const AXIS: usize>(around: &Around<'a>, steps: [usize; 3]) -> Option<&'a Chunk> {
    let stride = |next: usize| [1, 3, 9][(AXIS + next) % 3];
    around[steps[0] * stride(0) + steps[1] * stride(1) + steps[2] * stride(2)]
}

impl Lines {
    pub const EMPTY: Self = Self { lines: [0; _], diagonals: 0 };

    /// Where a line is. Slices and rows count from one, as zero is the neighbor's.
    #[inline(always)]
    const fn place(axis: usize, slice: usize, row: usize) -> usize {
        axis % 3 * LAYOUT + slice * STRIDE + row
    }

    #[inline(always)]
    pub fn fill(&mut self, around: &Around) {
        self.fill_layout::<0>(around);
        self.fill_layout::<1>(around);
        self.fill_layout::<2>(around);
        self.diagonals = 0;
        for corner in 0..8 {
            let [x, y, z] = [corner & 1, corner >> 1 & 1, corner >> 2];
            let rows = around[2 * x + 6 * y + 18 * z].map_or(&Mask::EMPTY, Chunk::mask).rows();
            self.diagonals |= u32::from(rows[15 - 15 * z][15 - 15 * y] >> (15 - 15 * x) & 1) << corner;
        }
    }

    #[inline(always)]
    fn fill_layout<const AXIS: usize>(&mut self, around: &Around) {
        let rows_of = |slice, row| {
            beside::<AXIS>(around, [slice, 1, row]).map_or(&Mask::EMPTY, |chunk| chunk.layout(AXIS)).rows()
        };
        for (step, sources, first) in [(0, 15..16, 0), (1, 0..16, 1), (2, 0..1, 17)] {
            let (before, own, after) = (rows_of(step, 0), rows_of(step, 1), rows_of(step, 2));
            for (slice, source) in (first..).zip(sources) {
                let rows = &mut self.lines[Self::place(AXIS, slice, 0)..][..STRIDE];
                rows[0] = before[source][15];
                rows[1..17].copy_from_slice(&own[source]);
                rows[17] = after[source][0];
            }
        }
    }

    /// The four lines along an axis that pass the chunk's edges, each with a cell more at either end.
    #[inline(always)]
    pub fn edges<const AXIS: usize>(&self) -> [u32; 4] {
        let step = |next: usize| 1 << ((AXIS + next) % 3);
        let mut edges = [0; 4];
        for (corner, edge) in edges.iter_mut().enumerate() {
            let (far_bit, far_row) = (corner & 1, corner >> 1);
            let line = self.lines[Self::place(AXIS + 2, 17 * far_row, 17 * far_bit)];
            let ends = self.diagonals >> (far_bit * step(1) + far_row * step(2));
            *edge = ends & 1 | u32::from(line) << 1 | (ends >> step(0) & 1) << 17;
        }
        edges
    }

    /// The lines of one layout at two places in each word.
    #[inline(always)]
    fn look_up<S: Simd>(&self, simd: S, axis: usize, places: u32x16<S>) -> u32x16<S> {
        let layout = &self.lines[Self::place(axis, 0, 0)..][..REACH];
        let places: u16x32<S> = places.bitcast();
        // Only the widest vectors shuffle enough lines at once to beat a load for each.
        if S::u8s::LEN < 64 {
            let mut lines = places.to_array();
            for line in &mut lines {
                *line = layout[usize::from(*line) % REACH];
            }
            return u16x32::load_array(simd, lines).bitcast();
        }
        let bytes: u8x64<S> = ((places & (PAGE as u16 - 1)) * 0x0202 + 0x0100).bitcast();
        let mut lines = places;
        for first in (0..LAYOUT).step_by(PAGE) {
            let low = u16x32::from_slice(simd, &layout[first..first + PAGE / 2]);
            let high = u16x32::from_slice(simd, &layout[first + PAGE / 2..first + PAGE]);
            lines = places.simd_ge(first as u16).select(low.concat_swizzle_dyn(high, bytes), lines);
        }
        lines.bitcast()
    }

    /// The rows and the columns of `rim`, for many rectangles across one axis.
    #[inline(always)]
    pub fn rims<S: Simd, const AXIS: usize>(
        &self,
        simd: S,
        [front, bit, row]: [u32x16<S>; 3],
        [extra_width, extra_height]: [u32x16<S>; 2],
    ) -> [u32x16<S>; 2] {
        let stride = STRIDE as u32;
        let (below, left) = (front * stride + row, bit * stride + front);
        let (above, right) = (below + extra_height + 2, left + (extra_width + 2) * stride);
        [self.look_up(simd, AXIS, below | above << 16), self.look_up(simd, AXIS + 1, left | right << 16)]
    }

    /// The rim of a rectangle of faces, in the form of `Quad::rim`.
    pub fn rim(&self, side: Side, first: IVec3, size: IVec3) -> [u16; 4] {
        let axis = side.axis();
        let [slice, bit, row] = [0, 1, 2].map(|next| first[(axis + next) % 3] as usize);
        let [width, height] = [1, 2].map(|next| size[(axis + next) % 3] as usize);
        let front = slice + 2 * usize::from(side.is_positive());
        let [below, left] = [Self::place(axis, front, row), Self::place(axis + 1, bit, front)];
        [below, below + height + 1, left, left + (width + 1) * STRIDE].map(|place| self.lines[place])
    }
}
