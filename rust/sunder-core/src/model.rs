//! Voxels as authored.

use glam::{IVec3, Vec3};

use crate::voxels::Grid;

/// An sRGB color with alpha for each palette index. Index zero, the empty cell, is unused.
pub type Palette = [[u8; 4]; 256];

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Cells run from zero to this.
    pub size: IVec3,
    pub grid: Grid,
    pub palette: Palette,
    /// Where the node's origin is, in cells.
    pub pivot: Vec3,
}
