//! Greedy meshing. All runs of a slice are found and merged at once, in vector registers. The
//! quads then pass through a queue, so that no loop depends on how many a row has.

use std::cell::RefCell;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x8, u16x16, u32x8, u32x16};
use glam::IVec3;

use super::lines::{Around, Lines};
use crate::lanes::level;
use crate::voxels::{Chunk, Colors, Grid, Key, Mask, Paint, Side, Spot, bits};

/// A rectangle of exposed faces of one color, in one chunk. Its bits run along the axis after that
/// of its side, and its rows along the last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// Nibbles for its first cell, its extra width and its extra height; its side; its palette index.
    packed: u32,
    corners: u32,
    rim: [u16; 4],
}

#[inline(always)]
fn nibbles(packed: u32) -> IVec3 {
    IVec3::new(packed as i32, packed as i32 >> 4, packed as i32 >> 8) & 15
}

impl Quad {
    pub(super) const POSITIVE_SIDE: u32 = 1 << 20;

    #[inline]
    pub fn side(self) -> Side {
        Side::ALL[(self.packed >> 20 & 7) as usize]
    }

    #[inline]
    pub fn index(self) -> u8 {
        (self.packed >> 24) as u8
    }

    /// The first of the cells whose faces it covers, in the chunk's own coordinates.
    #[inline]
    pub fn first_cell(self) -> IVec3 {
        nibbles(self.packed)
    }

    /// In cells: one across its side.
    #[inline]
    pub fn size(self) -> IVec3 {
        // Turning three nibbles puts the width on the axis after the side's.
        let extra = (self.packed >> 8 & 0xff0) << (4 * self.side().axis());
        nibbles(extra | extra >> 12) + 1
    }

    /// The voxels in the layer in front of it, on the lines that pass its edges: the rows before and
    /// after it, then the columns. The cells right in front are empty, so these alone shade its
    /// corners, and no quad has to be split for that.
    #[inline]
    pub fn rim(self) -> [u16; 4] {
        self.rim
    }

    /// Its cell, size and side in 23 bits. Four more tell whether the cells past the chunk's corners,
    /// which no line of the rim reaches, are filled in the layer in front.
    #[inline]
    pub fn outline(self) -> u32 {
        self.packed & 0x7f_ffff | self.corners << 23
    }

    /// Some of its faces.
    pub(super) fn part(self, first: IVec3, size: IVec3, lines: &Lines) -> Self {
        let [width, height] = [1, 2].map(|next| size[(self.side().axis() + next) % 3] - 1);
        let place = first.x | first.y << 4 | first.z << 8 | width << 12 | height << 16;
        Self {
            packed: self.packed & !0xf_ffff | place as u32,
            rim: lines.rim(self.side(), first, size),
            ..self
        }
    }
}

/// A side shows at most every other cell of each line through the chunk.
const MOST_QUADS_ON_SIDE: usize = 2048;

/// Quads that are measured at once.
const BATCH: usize = 8;
/// Quads that get their rims at once.
const RIM_BATCH: usize = 16;

/// What the passes over one side hand to each other.
#[repr(align(64))]
struct Scratch {
    /// The first cell of each run.
    starts: [[u16; 16]; 16],
    /// Set, at the last cell of a run, unless the next row repeats the run. A spare slice lets
    /// 16 rows be read from any row on.
    stops: [[u16; 16]; 17],
    /// A row's place in the high byte, and its corners in the low half.
    /// A quad's corner is the last cell of its first row. Each entry stands for the quad at its lowest corner.
    queue: [u32; MOST_QUADS_ON_SIDE + 16],
    /// The `packed` of the quads on both sides of an axis.
    measured: [u32; 2 * MOST_QUADS_ON_SIDE + RIM_BATCH],
    lines: Lines,
}

thread_local! {
    // Clearing this for each chunk would take as long as meshing a simple one.
    static SCRATCH: RefCell<Scratch> = const {
        RefCell::new(Scratch {
            starts: [[0; 16]; 16],
            stops: [[0; 16]; 17],
            queue: [0; _],
            measured: [0; _],
            lines: Lines::EMPTY,
        })
    };
}

const ROW_NUMBERS: [u32; 16] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

#[inline(always)]
fn next_rows<S: Simd>(rows: u16x16<S>) -> u16x16<S> {
    rows.shift_elements_left::<1>(0)
}

impl Scratch {
    /// Writes the entries that have corners at `end`, and returns the new end.
    #[inline(always)]
    fn enqueue<S: Simd>(&mut self, end: usize, entries: S::u32s) -> usize {
        let has_corners = (entries & 0xffff).simd_ne(0);
        entries.compress(has_corners).store_slice(&mut self.queue[end..end + S::u32s::LEN]);
        end + has_corners.to_bitmask().count_ones() as usize
    }

    /// Queues the rows of a slice in which quads start. `same` holds the cells that have the color
    /// of the next bit, and of the next row.
    #[inline(always)]
    fn merge_slice<S: Simd>(
        &mut self,
        simd: S,
        slice: usize,
        faces: u16x16<S>,
        same: [u16x16<S>; 2],
        mut end: usize,
    ) -> usize {
        let joins = faces & faces >> 1 & same[0];
        let starts = faces & !(joins << 1);
        let ends = faces & !joins;
        let differs = joins ^ next_rows(joins) | starts ^ next_rows(starts);
        let repeats = faces & next_rows(faces) & same[1] & !differs;
        // Adding a run's first bit sends a carry to its last one, unless a cell that the next row
        // does not repeat stops it. So these are the ends of the runs that grow into the next row.
        let grows = ((joins & repeats) + starts) & ends & repeats;
        let corners = ends & !grows.shift_elements_right::<1>(0);
        starts.store_array(&mut self.starts[slice]);
        (!grows).store_array(&mut self.stops[slice]);

        let (low, high) = simd.widen_u16x16(corners);
        let places = (u32x16::load_array(simd, ROW_NUMBERS) << 24) | ((slice as u32) << 28);
        let entries = (simd.combine_u32x8(low, high) | places).to_array();
        for entries in entries.chunks_exact(S::u32s::LEN) {
            end = self.enqueue::<S>(end, S::u32s::from_slice(simd, entries));
        }
        end
    }

    /// Queues the next few waiting entries again, without their lowest corners.
    #[inline(always)]
    fn spread_corners<S: Simd>(&mut self, simd: S, waiting: &mut Range<usize>) {
        let lanes = S::u32s::from_slice(simd, &ROW_NUMBERS[..S::u32s::LEN]);
        let count = (waiting.end - waiting.start).min(S::u32s::LEN);
        let entries = S::u32s::from_slice(simd, &self.queue[waiting.start..waiting.start + S::u32s::LEN]);
        let rest = lanes.simd_lt(count as u32).select(entries & (entries - 1), S::u32s::splat(simd, 0));
        *waiting = waiting.start + count..self.enqueue::<S>(waiting.end, rest);
    }

    /// The `packed` of the quads of some entries, without palette indices.
    #[inline(always)]
    fn measure<S: Simd, const AXIS: usize>(&self, simd: S, first: usize, side: Side) -> u32x8<S> {
        let queued = &self.queue[first..first + BATCH];
        let entries = u32x8::from_slice(simd, queued);
        let corners = entries & !(entries - 1);
        let (mut starts, mut clear_bytes) = ([0; BATCH], [0; BATCH]);
        for lane in 0..BATCH {
            let row = (queued[lane] >> 24) as usize;
            starts[lane] = self.starts.as_flattened()[row].into();
            let rows = u16x16::from_slice(simd, &self.stops.as_flattened()[row..row + 16]);
            // A mask of bytes is cheaper to get than one of rows. It has two bits for each row.
            clear_bytes[lane] = (rows & corners[lane] as u16).to_bytes().simd_eq(0).to_bitmask() as u32;
        }
        let (starts, clear_bytes) = (u32x8::load_array(simd, starts), u32x8::load_array(simd, clear_bytes));
        let first_bit = highest_bit(starts & (entries ^ (entries - 1)));
        let extra_width = highest_bit(corners) - first_bit;
        let extra_height = highest_bit(!clear_bytes & (clear_bytes + 1)) >> 1;
        let (row, slice) = (entries >> 24 & 15, entries >> 28);
        let shift = |next: usize| 4 * ((AXIS + next) % 3) as u32;
        let cell = slice << shift(0) | first_bit << shift(1) | row << shift(2);
        cell | extra_width << 12 | extra_height << 16 | (side.index() as u32) << 20
    }

    /// Appends the first `count` measured quads, with their colors and the voxels around them.
    #[inline(always)]
    fn finish<S: Simd, const AXIS: usize>(
        &mut self,
        simd: S,
        count: usize,
        colors: &Colors,
        quads: &mut Vec<Quad>,
    ) {
        let mut only_index = 0;
        match colors {
            &Colors::One(index) => only_index = u32::from(index) << 24,
            Colors::Many(paint) => add_indices(&mut self.measured[..count], paint),
        }
        let (end, edges) = (quads.len() + count, self.lines.edges::<AXIS>());
        for &packed in &self.measured.as_chunks::<RIM_BATCH>().0[..count.div_ceil(RIM_BATCH)] {
            let packed = u32x16::load_array(simd, packed) | only_index;
            let shift = |next: usize| 4 * ((AXIS + next) % 3) as u32;
            let front = (packed >> shift(0) & 15) + ((packed & Quad::POSITIVE_SIDE) >> 19);
            let first = [front, packed >> shift(1) & 15, packed >> shift(2) & 15];
            let [rows, columns] =
                self.lines.rims::<S, AXIS>(simd, first, [packed >> 12 & 15, packed >> 16 & 15]);
            let mut corners = u32x16::splat(simd, 0);
            for (corner, edge) in edges.into_iter().enumerate() {
                corners |= u32x16::splat(simd, edge << corner) >> front & 1 << corner;
            }
            let (even, odd) = (packed.interleave(rows), corners.interleave(columns));
            let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
            quads.extend(bytemuck::cast::<_, [Quad; RIM_BATCH]>([
                a.to_array(),
                b.to_array(),
                c.to_array(),
                d.to_array(),
            ]));
        }
        quads.truncate(end);
    }
}

/// Inlined, it would be compiled to gathers, which are slower.
#[inline(never)]
fn add_indices(measured: &mut [u32], paint: &Paint) {
    for packed in measured {
        *packed |= u32::from(paint.get(Spot::of(nibbles(*packed)))) << 24;
    }
}

/// Reads the exponent of a float, since few processors count zeros in vectors.
#[inline(always)]
fn highest_bit<S: Simd>(words: u32x8<S>) -> u32x8<S> {
    let floats: f32x8<S> = words.cast_signed().to_float();
    ((floats.to_bits() >> 23) - 127) & 31
}

#[inline(always)]
fn axis_quads<S: Simd, const AXIS: usize>(
    simd: S,
    chunk: &Chunk,
    around: &Around,
    scratch: &mut Scratch,
    quads: &mut Vec<Quad>,
) {
    let same = match chunk.colors() {
        Colors::One(_) => [&Mask::FULL; 2],
        Colors::Many(paint) => paint.same_as_next(AXIS).each_ref(),
    };
    let (cells, step) = (chunk.layout(AXIS), [1, 3, 9][AXIS]);
    let mut layers = [u16x16::splat(simd, 0); 18];
    for (layer, next, slice) in [(0, 13 - step, 15), (17, 13 + step, 0)] {
        if let Some(next) = around[next] {
            layers[layer] = next.layout(AXIS).load(simd, slice);
        }
    }
    for slice in 0..16 {
        layers[slice + 1] = cells.load(simd, slice);
    }

    let mut count = 0;
    for side in [Side::new(AXIS, false), Side::new(AXIS, true)] {
        let (own, covering) = (&layers[1..17], &layers[if side.is_positive() { 2 } else { 0 }..][..16]);
        let mut used_slices = 0u32;
        for slice in (0..16).rev() {
            used_slices = 2 * used_slices + u32::from((own[slice] & !covering[slice]).simd_ne(0).any_true());
        }
        if used_slices == 0 {
            continue;
        }
        let mut end = 0;
        for slice in bits(used_slices) {
            let slice = slice & 15;
            let same = [same[0].load(simd, slice), same[1].load(simd, slice)];
            end = scratch.merge_slice(simd, slice, own[slice] & !covering[slice], same, end);
        }
        let (mut waiting, mut done) = (0..end, 0);
        while done < waiting.end {
            // Each step waits for the last one, so measuring goes on in between.
            while waiting.start < waiting.end.min(done + 3 * BATCH) {
                scratch.spread_corners(simd, &mut waiting);
            }
            let packed = scratch.measure::<S, AXIS>(simd, done, side);
            packed.store_slice(&mut scratch.measured[count + done..count + done + BATCH]);
            done += BATCH;
        }
        count += waiting.end;
    }
    scratch.finish::<S, AXIS>(simd, count, chunk.colors(), quads);
}

#[inline(always)]
fn all_quads<S: Simd>(simd: S, chunk: &Chunk, around: &Around, scratch: &mut Scratch, quads: &mut Vec<Quad>) {
    scratch.lines.fill(around);
    axis_quads::<S, 0>(simd, chunk, around, scratch, quads);
    axis_quads::<S, 1>(simd, chunk, around, scratch, quads);
    axis_quads::<S, 2>(simd, chunk, around, scratch, quads);
}

/// Appends quads that cover exactly the exposed faces of one of a grid's chunks, grouped by side.
/// Every processor gives the same quads in the same order.
pub fn chunk_quads(grid: &Grid, key: Key, chunk: &Chunk, quads: &mut Vec<Quad>) {
    let covers = |(side, next): (Side, Option<&Chunk>)| {
        let facing = if side.is_positive() { 0 } else { 15 };
        next.is_some_and(|next| next.is_full() || next.layout(side.axis()).rows()[facing] == [u16::MAX; 16])
    };
    if chunk.is_full() && Side::ALL.into_iter().zip(grid.neighbors(key)).all(covers) {
        return;
    }
    let around = grid.around(key);
    SCRATCH.with_borrow_mut(
        |scratch| dispatch!(level(), simd => all_quads(simd, chunk, &around, scratch, quads)),
    );
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::voxels::CellBox;

    #[test]
    fn every_set_of_instructions_gives_the_same_quads() {
        let mut random = fastrand::Rng::with_seed(1);
        let grid = Grid::from_fn(CellBox::new(IVec3::ZERO, IVec3::splat(40)), |cell| match cell.y / 12 {
            0 => (cell.element_sum() & 1) as u8,
            1 => random.u8(..3),
            _ => u8::from(random.u8(..60) > 0),
        });
        crate::lanes::tests::assert_same_at_every_level(|| {
            let mut quads = Vec::new();
            grid.chunks().for_each(|(key, chunk)| chunk_quads(&grid, key, chunk, &mut quads));
            quads
        });
    }
}
