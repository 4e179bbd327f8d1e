//! A palette for any number of colors.

use quantette::PaletteSize;
use quantette::color_map::IndexedColorMap;
use quantette::deps::palette::Srgb;
use quantette::wu::{BinnerU8x3, WuU8x3};

use crate::Map;
use crate::model::{Palette, overlaid_default_palette};

const MAX_COLORS: u8 = 255;
/// For each channel. Half as many would band smooth gradients.
const BINS: usize = 64;

pub struct Quantizer {
    pub palette: Palette,
    indices: Map<[u8; 4], u8>,
}

impl Quantizer {
    pub fn new(colors: impl Iterator<Item = [u8; 4]> + Clone) -> Self {
        let (mut indices, mut distinct) = (Map::default(), Vec::new());
        for color in colors.clone() {
            indices.entry(color).or_insert_with(|| {
                distinct.push(color);
                distinct.len() as u8
            });
        }
        if distinct.len() > MAX_COLORS.into() {
            distinct = reduce(colors, &mut indices);
        }
        Self { palette: overlaid_default_palette(&distinct), indices }
    }

    /// Takes one of the colors that the quantizer was made from.
    pub fn index(&self, color: [u8; 4]) -> u8 {
        self.indices[&color]
    }
}

/// Wu's method, in integers. It ignores alpha, so each entry takes the mean of its colors.
fn reduce(colors: impl Iterator<Item = [u8; 4]>, indices: &mut Map<[u8; 4], u8>) -> Vec<[u8; 4]> {
    let opaque = |[red, green, blue, _]: [u8; 4]| Srgb::new(red, green, blue);
    let all: Vec<_> = colors.map(opaque).collect();
    let map = WuU8x3::run_slice(&all, BinnerU8x3::<BINS, BINS, BINS>::new())
        .expect("there are colors, and the limit on voxels keeps their count within 32 bits")
        .color_map(PaletteSize::from_u8_clamped(MAX_COLORS));
    let mut alphas = [(0u64, 0u64); 256];
    for (&color, index) in indices {
        let entry = map.palette_index(&opaque(color));
        let (sum, count) = &mut alphas[usize::from(entry)];
        (*sum, *count, *index) = (*sum + u64::from(color[3]), *count + 1, entry + 1);
    }
    let entries = map.palette().iter().zip(alphas);
    entries
        .map(|(color, (sum, count))| [color.red, color.green, color.blue, (sum / count.max(1)) as u8])
        .collect()
}
