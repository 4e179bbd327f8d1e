//! The color at a point of a triangle.

use glam::{DVec3, Vec2, Vec3, Vec4};
use quantette::deps::palette::{LinSrgb, Srgb};

use super::Surface;
use super::mesh::Corners;

pub struct Shading<'a> {
    surfaces: &'a [Surface<'a>],
    /// For each surface, the number that its first triangle has in the whole mesh.
    starts: Vec<u32>,
}

impl<'a> Shading<'a> {
    pub fn new(surfaces: &'a [Surface<'a>]) -> Self {
        let counts = surfaces.iter().map(|surface| surface.triangles().len() as u32);
        let starts = counts.scan(0, |next, count| Some(std::mem::replace(next, *next + count))).collect();
        Self { surfaces, starts }
    }

    pub fn color(&self, triangle: u32, corners: &Corners, point: DVec3) -> [u8; 4] {
        let number = self.starts.partition_point(|&start| start <= triangle) - 1;
        let surface = &self.surfaces[number];
        if surface.colors.is_none() && surface.texture.is_none() {
            return surface.base_color;
        }
        let vertices = surface.triangles()[(triangle - self.starts[number]) as usize];
        let weights = corner_weights(corners, point);
        let weighted = || (0..3).map(|corner| (vertices[corner] as usize, weights[corner]));
        let mut color = to_linear(surface.base_color);
        if let Some(colors) = surface.colors {
            color *= weighted().map(|(vertex, weight)| to_linear(colors[vertex]) * weight).sum::<Vec4>();
        }
        if let Some(texture) = surface.texture {
            let uv = surface.uvs.map(|uvs| weighted().map(|(vertex, weight)| uvs[vertex] * weight).sum());
            color *= to_linear(texture.at(uv.unwrap_or(Vec2::ZERO)));
        }
        to_srgb(color)
    }
}

/// Even weights where the triangle has no area.
fn corner_weights(corners: &Corners, point: DVec3) -> Vec3 {
    let [a, b, c] = corners.map(|corner| corner - point);
    let normal = (b - a).cross(c - a);
    let areas =
        DVec3::from([b.cross(c), c.cross(a), a.cross(b)].map(|opposite| opposite.dot(normal).max(0.0)));
    let weights = (areas / areas.element_sum()).as_vec3();
    if weights.is_finite() { weights } else { Vec3::splat(1.0 / 3.0) }
}

fn to_linear([red, green, blue, alpha]: [u8; 4]) -> Vec4 {
    let linear: LinSrgb = Srgb::new(red, green, blue).into_linear();
    Vec4::new(linear.red, linear.green, linear.blue, f32::from(alpha) / 255.0)
}

fn to_srgb(linear: Vec4) -> [u8; 4] {
    let color = Srgb::<u8>::from_linear(LinSrgb::new(linear.x, linear.y, linear.z));
    [color.red, color.green, color.blue, (linear.w * 255.0 + 0.5) as u8]
}
