//! The cells and the colors of an image. Its rows run from the bottom up, as cells do.

use glam::{IVec2, IVec3};

use crate::voxels::{CHUNK, CellBox, Chunk, Colors, Grid, Mask};

/// A larger image is kept at a lower resolution.
const MOST_PIXELS: i32 = 1 << 18;

/// The pixels with more alpha than `threshold`. All have the palette index 1: an engine draws the image
/// itself, and how a platform decodes its colors must not change a hash.
pub fn opaque_cells(pixels: &[[u8; 4]], size: IVec2, threshold: u8) -> Grid {
    let all = CellBox::new(IVec3::ZERO, size.extend(1));
    let full =
        Chunk::new(Mask::of_box(CellBox::new(IVec3::ZERO, IVec3::new(CHUNK, CHUNK, 1))), Colors::One(1));
    let chunks = all.keys().map(|key| {
        let (CellBox { min, max }, mut mask) = (key.cell_box().intersection(all), Mask::EMPTY);
        for (row, y) in mask.rows_mut()[0].iter_mut().zip(min.y..max.y) {
            let line = &pixels[(y * size.x + min.x) as usize..(y * size.x + max.x) as usize];
            *row = line.iter().rev().fold(0, |row, pixel| row << 1 | u16::from(pixel[3] > threshold));
        }
        let is_full = mask.rows()[0] == [u16::MAX; 16];
        (key, if is_full { full.clone() } else { Chunk::new(mask, Colors::One(1)) })
    });
    chunks.collect()
}

/// The colors that chips take.
pub struct Picture {
    pixels: Vec<[u8; 4]>,
    size: IVec2,
    shift: u32,
    mean: [u8; 4],
}

impl Picture {
    pub fn new(pixels: &[[u8; 4]], full_size: IVec2) -> Self {
        let size_at = |shift: u32| (full_size + ((1 << shift) - 1)) >> shift;
        let shift = (0..16).find(|&shift| size_at(shift).element_product() <= MOST_PIXELS).unwrap_or(16);
        let samples = CellBox::new(IVec3::ZERO, size_at(shift).extend(1)).cells();
        let pixels: Vec<_> =
            samples.map(|at| pixels[((at.y * full_size.x + at.x) << shift) as usize]).collect();
        let weighted =
            |channel: usize| pixels.iter().map(|it| u64::from(it[channel]) * u64::from(it[3])).sum::<u64>();
        let weight = pixels.iter().map(|pixel| u64::from(pixel[3])).sum::<u64>().max(1);
        let [red, green, blue] = [0, 1, 2].map(|channel| (weighted(channel) / weight) as u8);
        Self { pixels, size: size_at(shift), shift, mean: [red, green, blue, u8::MAX] }
    }

    pub fn mean(&self) -> [u8; 4] {
        self.mean
    }

    pub fn color_at(&self, cell: IVec3) -> [u8; 4] {
        let at = (cell.truncate() >> self.shift).min(self.size - 1);
        let pixel = self.pixels.get((at.y * self.size.x + at.x) as usize);
        pixel.copied().filter(|pixel| pixel[3] > 0).unwrap_or(self.mean)
    }
}
