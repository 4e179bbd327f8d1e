//! Where rays along x cross a triangle.

use glam::DVec3;

use super::mesh::Corners;

/// A triangle's cut with a plane of constant z.
pub struct Scanline {
    pub low: DVec3,
    pub high: DVec3,
    /// Opposite for the triangles that a ray enters and leaves by.
    pub winding: i32,
}

impl Scanline {
    /// Both triangles of an edge get the very same point on it, so no ray slips between them.
    #[inline]
    pub fn of(&[a, b, c]: &Corners, z: f64) -> Option<Self> {
        let cut = |below: DVec3, above: DVec3| {
            (below.z <= z && z < above.z)
                .then(|| below + (above - below) * ((z - below.z) / (above.z - below.z)))
        };
        let rising = cut(a, b).or_else(|| cut(b, c)).or_else(|| cut(c, a))?;
        let falling = cut(b, a).or_else(|| cut(c, b)).or_else(|| cut(a, c))?;
        Some(if rising.y < falling.y {
            Self { low: rising, high: falling, winding: 1 }
        } else {
            Self { low: falling, high: rising, winding: -1 }
        })
    }

    #[inline]
    pub fn x_at(&self, y: f64) -> f64 {
        let share = (y - self.low.y) / (self.high.y - self.low.y);
        self.low.x + (self.high.x - self.low.x) * share.clamp(0.0, 1.0)
    }
}
