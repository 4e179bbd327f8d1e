//! Choosing how large a structure's blocks are.

use super::member::{Member, Structure};
use crate::space::cell_size;
use crate::voxels::Mask;

/// A block lies within one chunk.
const LARGEST_SHIFT: usize = 4;
/// A structure may fill this many cubes for each square root of its voxels: 400 voxels are taken
/// one by one, and a million in 20,000 cubes at most.
const CUBES_PER_ROOT: f64 = 20.0;
/// More would not be solved in the tenth of a second that a player overlooks.
const MOST_CUBES: f64 = 20_000.0;

/// The width of a block, in meters.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct Grain(f32);

impl Grain {
    /// The finest that the structure can afford.
    pub fn of(structure: &Structure) -> Self {
        let count = |member: &Member| {
            let mut counts = [0; LARGEST_SHIFT + 1];
            let body = member.bearing_body()?;
            for (key, chunk) in body.solid().chunks() {
                count_cubes(&(chunk.mask() - body.anchor_zone().mask(key)), &mut counts);
            }
            Some(counts)
        };
        let counts: Vec<_> = structure.values().filter_map(|member| Some((member, count(member)?))).collect();
        let voxels: u64 = counts.iter().map(|(_, counts)| counts[0]).sum();
        let budget = (CUBES_PER_ROOT * (voxels as f64).sqrt()).min(MOST_CUBES) as u64;
        let finest = counts.iter().map(|(member, _)| voxel_width(member)).reduce(f32::min);
        let mut grain = Self(finest.unwrap_or(0.0).max(f32::MIN_POSITIVE));
        while grain.0.is_finite()
            && counts.iter().map(|(member, counts)| counts[grain.shift(member)]).sum::<u64>() > budget
            && counts.iter().any(|(member, _)| grain.shift(member) < LARGEST_SHIFT)
        {
            grain.0 *= 2.0;
        }
        grain
    }

    pub fn max(self, other: Self) -> Self {
        Self(self.0.max(other.0))
    }

    /// A member's cubes are `1 << shift` cells wide.
    pub fn shift(self, member: &Member) -> usize {
        (libm::log2f(self.0 / voxel_width(member)).round() as usize).min(LARGEST_SHIFT)
    }
}

fn voxel_width(member: &Member) -> f32 {
    cell_size(&member.pose).max_element()
}

/// Adds the cubes of each size that have a cell of the mask.
fn count_cubes(mask: &Mask, counts: &mut [u64; LARGEST_SHIFT + 1]) {
    counts[0] += u64::from(mask.count());
    let mut rows = *mask.rows();
    for (shift, first_bits) in (1..).zip([0x5555, 0x1111, 0x0101, 0x0001]) {
        for z in 0..16 >> shift {
            for y in 0..16 >> shift {
                let pair = |z: usize| rows[z][2 * y] | rows[z][2 * y + 1];
                let row = pair(2 * z) | pair(2 * z + 1);
                rows[z][y] = (row | row >> (1 << (shift - 1))) & first_bits;
                counts[shift] += u64::from(rows[z][y].count_ones());
            }
        }
    }
}
