//! The colors of a model.

/// An sRGB color with alpha for each palette index. Index zero, the empty cell, is unused.
pub type Palette = [[u8; 4]; 256];

/// MagicaVoxel's default colors.
pub fn default_palette() -> Palette {
    let mut palette = [[0; 4]; 256];
    for (entry, color) in palette[1..].iter_mut().zip(dot_vox::DEFAULT_PALETTE.iter()) {
        *entry = color.into();
    }
    palette
}

/// `colors` from index 1 on, and the default ones where those run out.
pub(crate) fn overlaid_default_palette(colors: &[[u8; 4]]) -> Palette {
    let mut palette = default_palette();
    palette[1..].iter_mut().zip(colors).for_each(|(entry, color)| *entry = *color);
    palette
}
