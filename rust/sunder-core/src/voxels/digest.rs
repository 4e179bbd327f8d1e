//! Hashes of voxels that are the same on every platform. Chunks and regions keep theirs, so asking
//! again costs only what has changed.

use bytemuck::{bytes_of, cast_mut, cast_ref};
use xxhash_rust::xxh3::xxh3_64;

use super::{Chunk, Colors, DenseCells};

/// Of some numbers in their order.
pub fn digest_of<const N: usize>(numbers: [u64; N]) -> u64 {
    xxh3_64(bytes_of(&numbers.map(u64::to_le)))
}

/// Of some digests in any order.
pub fn digest_of_set(digests: impl Iterator<Item = u64>) -> u64 {
    digests.fold(0, u64::wrapping_add)
}

/// A byte of ones for each set bit.
fn spread(bits: u8) -> u64 {
    let own_bits = (u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201;
    (((own_bits + 0x7f7f_7f7f_7f7f_7f7f) >> 7) & 0x0101_0101_0101_0101) * 0xff
}

impl Chunk {
    /// With zero in the empty cells, whatever lies under them.
    pub fn dense(&self) -> DenseCells {
        let mut cells = match self.colors() {
            Colors::One(index) => [*index; 4096],
            Colors::Many(paint) => *paint.cells(),
        };
        let (groups, masks): (&mut [[u8; 8]; 512], &[u8; 512]) =
            (cast_mut(&mut cells), cast_ref(self.mask()));
        for (group, &mask) in groups.iter_mut().zip(masks) {
            *group = (u64::from_le_bytes(*group) & spread(mask)).to_le_bytes();
        }
        cells
    }

    pub fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| xxh3_64(&self.dense()))
    }
}
