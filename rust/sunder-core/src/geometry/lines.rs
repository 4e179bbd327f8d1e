//! The cells in and around one chunk as lines of 16 bits, from which a quad reads its rim.

use glam::IVec3;

use crate::voxels::{Chunk, Mask, Side, Spot};

/// From one slice to the next.
pub const STRIDE: usize = 18;
const LAYOUT: usize = STRIDE * STRIDE;

/// Each of the chunk's three layouts, with a slice and a row of its neighbors on either side.
pub struct Lines([u16; 1024]);

/// The chunks around one, and itself: x fastest, then y, then z.
pub type Around<'a> = [Option<&'a Chunk>; 27];

#[inline(always)]
fn beside<'a, const AXIS: usize>(around: &Around<'a>, steps: [usize; 3]) -> Option<&'a Chunk> {
    let stride = |next: usize| [1, 3, 9][(AXIS + next) % 3];
    around[steps[0] * stride(0) + steps[1] * stride(1) + steps[2] * stride(2)]
}

impl Lines {
    pub const EMPTY: Self = Self([0; _]);

    /// Where a line is. Slices and rows count from one, as zero is the neighbor's.
    #[inline(always)]
    pub const fn place(axis: usize, slice: usize, row: usize) -> usize {
        axis % 3 * LAYOUT + slice * STRIDE + row
    }

    /// Replaces places by their lines. Inlined, it would be compiled to gathers, which are slower.
    #[inline(never)]
    pub fn look_up<'a>(&self, rims: impl Iterator<Item = &'a mut [u16; 4]>) {
        rims.for_each(|rim| *rim = rim.map(|place| self.0[usize::from(place) & 1023]));
    }

    #[inline(always)]
    pub fn fill(&mut self, around: &Around) {
        self.fill_layout::<0>(around);
        self.fill_layout::<1>(around);
        self.fill_layout::<2>(around);
    }

    #[inline(always)]
    fn fill_layout<const AXIS: usize>(&mut self, around: &Around) {
        let rows_of = |slice, row| {
            beside::<AXIS>(around, [slice, 1, row]).map_or(&Mask::EMPTY, |chunk| chunk.layout(AXIS)).rows()
        };
        for (step, sources, first) in [(0, 15..16, 0), (1, 0..16, 1), (2, 0..1, 17)] {
            let (before, own, after) = (rows_of(step, 0), rows_of(step, 1), rows_of(step, 2));
            for (slice, source) in (first..).zip(sources) {
                let rows = &mut self.0[Self::place(AXIS, slice, 0)..][..STRIDE];
                rows[0] = before[source][15];
                rows[1..17].copy_from_slice(&own[source]);
                rows[17] = after[source][0];
            }
        }
    }

    /// The four cells past the corners of each slice across an axis, as a line along that axis each.
    /// They are moved by one cell, so that a face's own slice gives those in front of it.
    #[inline(always)]
    pub fn corners<const AXIS: usize>(&self, around: &Around, is_positive: bool) -> Corners {
        let mut lines = 0;
        for corner in 0..4 {
            let (far_bit, far_row) = (corner & 1, corner >> 1);
            let line = self.0[Self::place(AXIS + 2, 17 * far_row, 17 * far_bit)];
            let mut cell = IVec3::ZERO;
            for (next, is_far) in [is_positive, far_bit == 1, far_row == 1].into_iter().enumerate() {
                cell[(AXIS + next) % 3] = if is_far { 0 } else { 15 };
            }
            let beyond = beside::<AXIS>(around, [2 * usize::from(is_positive), 2 * far_bit, 2 * far_row]);
            let last = u16::from(beyond.is_some_and(|chunk| chunk.mask().get(Spot::of(cell))));
            let moved = if is_positive { line >> 1 | last << 15 } else { line << 1 | last };
            lines |= u64::from(moved) << (16 * corner);
        }
        Corners(lines)
    }

    /// The rim of a rectangle of faces, in the form of `Quad::rim`.
    pub fn rim(&self, side: Side, first: IVec3, size: IVec3) -> [u16; 4] {
        let axis = side.axis();
        let [slice, bit, row] = [0, 1, 2].map(|next| first[(axis + next) % 3] as usize);
        let [width, height] = [1, 2].map(|next| size[(axis + next) % 3] as usize);
        let front = slice + 2 * usize::from(side.is_positive());
        let [below, left] = [Self::place(axis, front, row), Self::place(axis + 1, bit, front)];
        [below, below + height + 1, left, left + (width + 1) * STRIDE].map(|place| self.0[place])
    }
}

#[derive(Clone, Copy)]
pub struct Corners(u64);

impl Corners {
    /// A bit for each corner.
    #[inline(always)]
    pub fn before(self, slice: usize) -> u32 {
        // The product gathers four bits that lie 16 apart.
        ((self.0 >> slice & 0x0001_0001_0001_0001).wrapping_mul(0x1000_2000_4000_8000) >> 60) as u32
    }
}
