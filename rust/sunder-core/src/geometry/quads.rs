//! Greedy meshing. All runs of a slice are found and merged at once, in vector registers; only
//! writing out the quads goes one by one.

use bytemuck::cast;
use glam::IVec3;

use crate::voxels::{Chunk, Colors, Grid, Key, Mask, Side, Slice, Spot, bits, rows_down, rows_up};

/// A rectangle of exposed faces of one color, in one chunk.
#[derive(Clone, Copy, Debug)]
pub struct Quad(u32);

/// For faces across each axis: the axes along the bits, the rows and the slices of their mask.
const LAYOUTS: [[usize; 3]; 3] = [[2, 1, 0], [0, 2, 1], [0, 1, 2]];

fn laid_out<const AXIS: usize>(mask: &Mask) -> Mask {
    match AXIS {
        0 => mask.swap_xz(),
        1 => mask.swap_yz(),
        _ => *mask,
    }
}

#[inline(always)]
fn cell_at(axis: usize, place: u32) -> IVec3 {
    let mut cell = IVec3::ZERO;
    for (nibble, along) in LAYOUTS[axis].into_iter().enumerate() {
        cell[along] = (place >> (4 * nibble) & 15) as i32;
    }
    cell
}

impl Quad {
    #[inline]
    pub fn side(self) -> Side {
        Side::ALL[(self.0 >> 20 & 7) as usize]
    }

    #[inline]
    pub fn index(self) -> u8 {
        (self.0 >> 24) as u8
    }

    /// The first of the cells whose faces it covers, in the chunk's own coordinates.
    #[inline]
    pub fn first_cell(self) -> IVec3 {
        cell_at(self.side().axis(), self.0 - (self.0 >> 12 & 15))
    }

    /// In cells: one across its side.
    #[inline]
    pub fn size(self) -> IVec3 {
        cell_at(self.side().axis(), self.0 >> 12 & 255) + 1
    }
}

/// `same` holds the cells that have the color of the next bit, and of the next row.
#[inline(always)]
fn merge_slice(
    faces: Slice,
    same: [Slice; 2],
    tag: u32,
    index_at: impl Fn(u32) -> u8,
    quads: &mut Vec<Quad>,
) {
    let joins: Slice = faces & faces >> 1u32 & same[0];
    let starts: Slice = faces & !(joins << 1u32);
    let ends = faces & !joins;
    let differs = joins ^ rows_down::<1>(joins) | starts ^ rows_down::<1>(starts);
    let repeats = faces & rows_down::<1>(faces) & same[1] & !differs;
    // Adding a run's first bit sends a carry to its last one, unless a cell that the next row
    // does not repeat stops it. So these are the ends of the runs that grow into the next row.
    let grows = ((joins & repeats) + starts) & ends & repeats;
    let corners: [u64; 4] = cast(ends & !rows_up::<1>(grows));
    let starts: [u64; 4] = cast(starts);

    for word in 0..4 {
        let mut rest = corners[word];
        quads.extend((0..rest.count_ones()).map(|_| {
            let bit = rest.trailing_zeros();
            let up_to_bit = rest ^ rest.wrapping_sub(1);
            rest &= !up_to_bit;
            let place = word as u32 * 64 + bit;
            let extra_width = bit - (starts[word] & up_to_bit | 1).ilog2();
            let extra_height = ((grows << (15 - (bit & 15))).to_bitmask() >> (place >> 4)).trailing_ones();
            let packed = tag | place | extra_width << 12 | extra_height << 16;
            Quad(packed | u32::from(index_at(packed)) << 24)
        }));
    }
}

#[inline(always)]
fn axis_quads<const AXIS: usize>(chunk: &Chunk, neighbors: &[Option<&Chunk>; 6], quads: &mut Vec<Quad>) {
    let mut same = None;
    for side in [Side::new(AXIS, false), Side::new(AXIS, true)] {
        let neighbor = neighbors[side.index()];
        if chunk.is_full() && neighbor.is_some_and(Chunk::is_full) {
            continue;
        }
        let mut faces = chunk.mask() - &chunk.mask().stepped(side.opposite());
        if let Some(neighbor) = neighbor {
            faces = &faces - &neighbor.mask().spilled(side.opposite());
        }
        if faces.is_empty() {
            continue;
        }
        let faces = laid_out::<AXIS>(&faces);
        let slices =
            bits(faces.used_slices()).map(|slice| (slice & 15, (side.index() << 20 | slice << 8) as u32));
        match chunk.colors() {
            &Colors::One(index) => {
                slices.for_each(|(slice, tag)| {
                    merge_slice(faces.0[slice], [Slice::MAX; 2], tag, |_| index, quads)
                });
            }
            Colors::Many(paint) => {
                let [along_bits, along_rows] = same.get_or_insert_with(|| {
                    [0, 1].map(|along| laid_out::<AXIS>(&paint.same_as_next()[LAYOUTS[AXIS][along]]))
                });
                let index_at = |place| paint.get(Spot::of(cell_at(AXIS, place)));
                for (slice, tag) in slices {
                    merge_slice(
                        faces.0[slice],
                        [along_bits.0[slice], along_rows.0[slice]],
                        tag,
                        index_at,
                        quads,
                    );
                }
            }
        }
    }
}

/// Appends quads that cover exactly the exposed faces of one of a grid's chunks.
pub fn chunk_quads(grid: &Grid, key: Key, chunk: &Chunk, quads: &mut Vec<Quad>) {
    let neighbors = grid.neighbors(key);
    axis_quads::<0>(chunk, &neighbors, quads);
    axis_quads::<1>(chunk, &neighbors, quads);
    axis_quads::<2>(chunk, &neighbors, quads);
}
