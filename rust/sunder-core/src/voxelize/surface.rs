//! The input of the voxelizer.

use glam::{Vec2, Vec3};

use super::VoxelizeError;

/// Triangles of one material. Colors are sRGB with alpha, and multiply in linear light.
#[derive(Clone, Copy, Debug)]
pub struct Surface<'a> {
    pub positions: &'a [Vec3],
    /// Three for each triangle.
    pub indices: &'a [u32],
    /// One for each position. Without them, a texture gives its first pixel.
    pub uvs: Option<&'a [Vec2]>,
    /// One for each position.
    pub colors: Option<&'a [[u8; 4]]>,
    pub base_color: [u8; 4],
    pub texture: Option<Texture<'a>>,
}

/// Repeats, and is sampled at the nearest pixel.
#[derive(Clone, Copy, Debug)]
pub struct Texture<'a> {
    pub width: u32,
    pub height: u32,
    /// RGBA8, row by row from v = 0.
    pub pixels: &'a [u8],
}

impl<'a> Surface<'a> {
    /// Plain white.
    pub fn new(positions: &'a [Vec3], indices: &'a [u32]) -> Self {
        Self { positions, indices, uvs: None, colors: None, base_color: [255; 4], texture: None }
    }

    pub(super) fn triangles(&self) -> &'a [[u32; 3]] {
        self.indices.as_chunks().0
    }

    /// `surface` is the number that errors call this one by.
    pub(super) fn validate(&self, surface: usize) -> Result<(), VoxelizeError> {
        let vertices = self.positions.len();
        if let Some(vertex) = self.positions.iter().position(|position| !position.is_finite()) {
            return Err(VoxelizeError::NotFinite { surface, vertex });
        }
        if !self.indices.len().is_multiple_of(3) {
            return Err(VoxelizeError::PartialTriangle { surface, indices: self.indices.len() });
        }
        if let Some(&index) = self.indices.iter().find(|&&index| index as usize >= vertices) {
            return Err(VoxelizeError::BadIndex { surface, index, vertices });
        }
        for (attribute, given) in [("UVs", self.uvs.map(<[_]>::len)), ("colors", self.colors.map(<[_]>::len))]
        {
            if let Some(given) = given.filter(|&given| given != vertices) {
                return Err(VoxelizeError::WrongLength { surface, attribute, given, vertices });
            }
        }
        if let Some(Texture { width, height, pixels }) = self.texture
            && (pixels.is_empty() || pixels.len() as u128 != u128::from(width) * u128::from(height) * 4)
        {
            return Err(VoxelizeError::BadTexture { surface, width, height, bytes: pixels.len() });
        }
        Ok(())
    }
}

impl Texture<'_> {
    pub(super) fn at(&self, uv: Vec2) -> [u8; 4] {
        let pixel = |at: f32, size: u32| (((at - at.floor()) * size as f32) as u32).min(size - 1) as usize;
        self.pixels.as_chunks().0[pixel(uv.y, self.height) * self.width as usize + pixel(uv.x, self.width)]
    }
}
