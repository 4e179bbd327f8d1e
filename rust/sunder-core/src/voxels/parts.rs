//! The connected parts of one chunk, found by flooding whole slices at a time.

use smallvec::SmallVec;

use super::mask::{rows_down, rows_up};
use super::{Mask, Side, Slice, Spot, bits};

const ROW_NUMBERS: Slice = Slice::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

#[derive(Clone, Copy, Debug)]
struct Span {
    start: u32,
    count: u16,
    first_z: u8,
    slices: u8,
    sides: u8,
}

/// A chunk of one part stores no slices: its mask serves.
#[derive(Debug)]
pub(super) struct Parts {
    spans: SmallVec<[Span; 1]>,
    slices: Vec<Slice>,
    /// The part of each cell, where they are too many to try one by one.
    labels: Option<Box<[u16; 4096]>>,
}

const MOST_UNLABELED: usize = 48;

/// Cells of one chunk that faces connect.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    slices: &'a [Slice],
    first_z: usize,
    sides: u8,
    pub count: u32,
}

/// Spreads `seeds` along rows and columns of `open`, doubling the stride at each step.
#[inline(always)]
fn spread_once(seeds: Slice, open: Slice) -> Slice {
    #[inline(always)]
    fn run(mut seeds: Slice, mut open: Slice, strides: [fn(Slice) -> Slice; 4]) -> Slice {
        for stride in strides {
            seeds |= open & stride(seeds);
            open &= stride(open);
        }
        seeds
    }
    // A carry runs up a row of set bits, so one addition does that direction.
    let rightward = ((open + seeds) ^ open) & open;
    let rows = rightward | run(seeds, open, [|s| s >> 1, |s| s >> 2, |s| s >> 4, |s| s >> 8]);
    run(rows, open, [rows_up::<1>, rows_up::<2>, rows_up::<4>, rows_up::<8>])
        | run(rows, open, [rows_down::<1>, rows_down::<2>, rows_down::<4>, rows_down::<8>])
}

#[inline(always)]
fn flood_slice(mut seeds: Slice, open: Slice) -> Slice {
    loop {
        let next_to_seeds = seeds << 1 | seeds >> 1 | rows_up::<1>(seeds) | rows_down::<1>(seeds);
        let new = next_to_seeds & open & !seeds;
        if new == Slice::ZERO {
            return seeds;
        }
        seeds = spread_once(seeds | new, open);
    }
}

/// Moves the part that holds the first cell of slice `first_z` out of `rest`.
fn take_part(rest: &mut Mask, first_z: usize, part: &mut Mask) -> usize {
    let open = rest.0[first_z];
    let first_row = Slice::splat(Mask::used_rows(open).trailing_zeros() as u16).simd_eq(ROW_NUMBERS);
    let mut seeds = open & (Slice::ZERO - open) & first_row;

    let (mut z, mut last_z, mut waiting) = (first_z, first_z, 0u32);
    loop {
        let reached = if seeds == rest.0[z] { seeds } else { flood_slice(seeds, rest.0[z]) };
        part.0[z] |= reached;
        rest.0[z] ^= reached;
        last_z = last_z.max(z);
        if z > 0 {
            waiting |= u32::from(reached & rest.0[z - 1] != Slice::ZERO) << (z - 1);
        }
        // Going up is a branch, so the processor starts on the next slice before this one is done.
        if z < 15 && reached & rest.0[z + 1] != Slice::ZERO {
            z += 1;
            seeds = reached & rest.0[z];
            continue;
        }
        if waiting == 0 {
            return last_z;
        }
        z = waiting.trailing_zeros() as usize & 15;
        waiting &= waiting - 1;
        let below = if z > 0 { part.0[z - 1] } else { Slice::ZERO };
        let above = if z < 15 { part.0[z + 1] } else { Slice::ZERO };
        seeds = (below | above) & rest.0[z];
    }
}

fn sides_reached(slices: &[Slice], first_z: usize) -> u8 {
    let rows = slices.iter().fold(Slice::ZERO, |all, &slice| all | slice).to_array();
    let columns = rows.iter().fold(0, |all, row| all | row);
    let reached = [
        columns & 1 != 0,
        columns >> 15 != 0,
        rows[0] != 0,
        rows[15] != 0,
        first_z == 0,
        first_z + slices.len() == 16,
    ];
    reached.iter().enumerate().fold(0, |sides, (side, &reached)| sides | u8::from(reached) << side)
}

impl Parts {
    pub fn of(mask: &Mask, count: u32) -> Self {
        let mut parts = Self { spans: SmallVec::new(), slices: Vec::new(), labels: None };
        if count == 4096 {
            parts.spans.push(Span { start: 0, count: 4096, first_z: 0, slices: 16, sides: 63 });
            return parts;
        }
        let (mut rest, mut part) = (*mask, Mask::EMPTY);
        for first_z in 0..16 {
            while rest.0[first_z] != Slice::ZERO {
                let last_z = take_part(&mut rest, first_z, &mut part);
                let is_whole = parts.spans.is_empty() && rest.is_empty();
                let slices = &mut part.0[first_z..=last_z];
                let words = bytemuck::cast_slice::<_, u64>(slices).iter();
                parts.spans.push(Span {
                    start: if is_whole { first_z } else { parts.slices.len() } as u32,
                    count: if is_whole { count } else { words.map(|word| word.count_ones()).sum() } as u16,
                    first_z: first_z as u8,
                    slices: slices.len() as u8,
                    sides: sides_reached(slices, first_z),
                });
                if is_whole {
                    return parts;
                }
                parts.slices.extend_from_slice(slices);
                slices.fill(Slice::ZERO);
            }
        }
        parts.labels = (parts.len() > MOST_UNLABELED).then(|| {
            let mut labels = Box::new([0; 4096]);
            for index in 0..parts.len() {
                let Part { slices, first_z, .. } = parts.get(index, mask);
                let words = bytemuck::cast_slice::<_, u64>(slices).iter().zip(4 * first_z..);
                let spots = words.flat_map(|(&word, place)| bits(word).map(move |bit| 64 * place + bit));
                spots.for_each(|spot| labels[spot] = index as u16);
            }
            labels
        });
        parts
    }

    #[inline]
    pub fn labels(&self) -> Option<&[u16; 4096]> {
        self.labels.as_deref()
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.spans.len()
    }

    #[inline]
    pub fn get<'a>(&'a self, index: usize, mask: &'a Mask) -> Part<'a> {
        let span = self.spans[index];
        let store = if self.slices.is_empty() { &mask.0[..] } else { &self.slices };
        Part {
            slices: &store[span.start as usize..][..span.slices.into()],
            first_z: span.first_z.into(),
            sides: span.sides,
            count: span.count.into(),
        }
    }

    pub fn memory(&self) -> usize {
        self.spans.capacity() * size_of::<Span>()
            + self.slices.capacity() * size_of::<Slice>()
            + self.labels().map_or(0, size_of_val)
    }
}

impl Part<'_> {
    #[inline]
    pub fn reaches(&self, side: Side) -> bool {
        self.sides >> side.index() & 1 == 1
    }

    #[inline]
    pub fn contains(&self, spot: Spot) -> bool {
        let slice = self.slices.get(spot.z().wrapping_sub(self.first_z));
        slice.is_some_and(|slice| slice.as_array()[spot.y()] >> spot.x() & 1 == 1)
    }

    #[inline]
    pub fn overlaps(&self, mask: &Mask) -> bool {
        self.slices.iter().zip(&mask.0[self.first_z..]).any(|(&own, &other)| own & other != Slice::ZERO)
    }

    pub fn add_to(&self, mask: &mut Mask) {
        for (into, &slice) in mask.0[self.first_z..].iter_mut().zip(self.slices) {
            *into |= slice;
        }
    }

    pub fn to_mask(&self) -> Mask {
        let mut mask = Mask::EMPTY;
        self.add_to(&mut mask);
        mask
    }

    /// Whether the part shares a face with `other`, which lies in the next chunk toward `side`.
    #[inline]
    pub fn meets(&self, other: &Part, side: Side) -> bool {
        if !self.reaches(side) || !other.reaches(side.opposite()) {
            return false;
        }
        let (low, high) = if side.is_positive() { (self, other) } else { (other, self) };
        if side.axis() == 2 {
            return low.slices[low.slices.len() - 1] & high.slices[0] != Slice::ZERO;
        }
        let first_z = low.first_z.max(high.first_z);
        let mut pairs = low
            .slices
            .iter()
            .skip(first_z - low.first_z)
            .zip(high.slices.iter().skip(first_z - high.first_z));
        if side.axis() == 0 {
            pairs.any(|(&low, &high)| low >> 15 & high != Slice::ZERO)
        } else {
            pairs.any(|(low, high)| low.as_array()[15] & high.as_array()[0] != 0)
        }
    }
}
