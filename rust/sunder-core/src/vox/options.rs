//! Choices in loading a file.

use std::num::NonZeroU8;

use glam::{I64Vec3, Vec3};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pivot {
    BottomCenter,
    Center,
    /// The lowest corner of the voxels.
    Corner,
    /// The origin of MagicaVoxel's world.
    FileOrigin,
}

impl Pivot {
    /// From the first corner of a box in the file's world.
    pub(super) fn in_box(self, min: I64Vec3, max: I64Vec3) -> Vec3 {
        match self {
            Self::BottomCenter => (max - min).as_vec3() * Vec3::new(0.5, 0.0, 0.5),
            Self::Center => (max - min).as_vec3() * 0.5,
            Self::Corner => Vec3::ZERO,
            Self::FileOrigin => (-min).as_vec3(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Options {
    pub pivot: Pivot,
    /// Of an animation. Before its first key that key holds, and so does the last after it.
    pub frame: u32,
    pub includes_hidden: bool,
    /// Each voxel becomes this many along each axis.
    pub subdivision: NonZeroU8,
}

impl Default for Options {
    fn default() -> Self {
        Self { pivot: Pivot::BottomCenter, frame: 0, includes_hidden: false, subdivision: NonZeroU8::MIN }
    }
}

impl Options {
    pub(super) fn nothing_visible(&self) -> String {
        format!("frame {} has no visible voxels, so the model is empty", self.frame)
    }
}
