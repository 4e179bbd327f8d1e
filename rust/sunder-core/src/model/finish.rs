//! How the voxels of each palette index take light.

use serde::{Deserialize, Serialize};

use crate::voxels::IndexSet;

/// The emission of the brightest voxel, in multiples of its color.
pub const MOST_EMISSION: f32 = 16.0;

/// Fractions in 255ths.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finish {
    pub roughness: u8,
    pub metallic: u8,
    /// The square root of its share of `MOST_EMISSION`, which leaves fine steps for a faint glow.
    pub glow: u8,
    /// Any but zero makes it glass.
    pub transparency: u8,
}

impl Finish {
    pub const MATTE: Self = Self { roughness: 230, metallic: 0, glow: 0, transparency: 0 };

    pub fn byte(fraction: f32) -> u8 {
        (fraction * 255.0).round() as u8
    }

    pub fn fraction(byte: u8) -> f32 {
        f32::from(byte) / 255.0
    }

    pub fn glow_of(emission: f32) -> u8 {
        Self::byte((emission / MOST_EMISSION).sqrt())
    }

    pub fn emission(self) -> f32 {
        Self::fraction(self.glow).powi(2) * MOST_EMISSION
    }

    /// A chip has only the alpha of its color for this, in which 255 is matte. `voxel.gdshaderinc` reads it.
    pub fn chip_alpha(self) -> u8 {
        let gloss = Self::MATTE.roughness.saturating_sub(self.roughness) / 58;
        !(self.glow.div_ceil(17) << 4 | self.metallic >> 6 << 2 | gloss)
    }
}

/// A finish for each palette index. The list ends with the last one that is not matte.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Finishes(Vec<Finish>);

impl Finishes {
    pub const MATTE: Self = Self(Vec::new());

    #[inline]
    pub fn of(&self, index: u8) -> Finish {
        self.0.get(usize::from(index)).copied().unwrap_or(Finish::MATTE)
    }

    pub fn set(&mut self, index: u8, finish: Finish) {
        self.0.resize(256, Finish::MATTE);
        self.0[usize::from(index)] = finish;
        self.0
            .truncate(self.0.iter().rposition(|finish| *finish != Finish::MATTE).map_or(0, |last| last + 1));
    }

    /// Those that are not matte.
    pub fn entries(&self) -> impl Iterator<Item = (u8, Finish)> {
        (0..=255).zip(self.0.iter().copied()).filter(|(_, finish)| *finish != Finish::MATTE)
    }

    pub fn glass(&self) -> Option<IndexSet> {
        let mut glass = None;
        for (index, _) in self.entries().filter(|(_, finish)| finish.transparency > 0) {
            glass.get_or_insert([0; 4])[usize::from(index / 64)] |= 1 << (index % 64);
        }
        glass
    }
}
