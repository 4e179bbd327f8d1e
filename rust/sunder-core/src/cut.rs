//! Which cells a shape covers.

use glam::{Affine3, Mat3, Vec3};
use serde::{Deserialize, Serialize};
use wide::f32x8;

use crate::space::{Aabb, cell_size};
use crate::voxels::{CellBox, Grid, Key, Mask, bits};

/// A center this many cells outside a shape counts as inside, so that rounding never makes the
/// hole of a symmetric shape lopsided.
const BENEFIT_OF_DOUBT: f32 = 1.0 / 4096.0;

/// A box with rounded edges, which is also a sphere and a capsule.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shape {
    pub half_size: Vec3,
    pub radius: f32,
}

impl Shape {
    pub fn sphere(radius: f32) -> Self {
        Self { half_size: Vec3::ZERO, radius }
    }

    pub fn cuboid(size: Vec3) -> Self {
        Self { half_size: size * 0.5, radius: 0.0 }
    }

    /// Along y. `length` lies between the centers of the two caps.
    pub fn capsule(radius: f32, length: f32) -> Self {
        Self { half_size: Vec3::Y * length * 0.5, radius }
    }

    /// The distance from the center to the farthest point.
    pub fn reach(&self) -> f32 {
        self.half_size.length() + self.radius
    }

    /// For a point inside, in the shape's own space: zero at its core, and one at its surface.
    #[inline]
    pub fn way_to_edge(&self, point: Vec3) -> f32 {
        let way = if self.radius > 0.0 {
            (point.abs() - self.half_size).max(Vec3::ZERO).length() / self.radius
        } else {
            (point.abs() / self.half_size.max(Vec3::splat(f32::MIN_POSITIVE))).max_element()
        };
        way.min(1.0)
    }

    pub fn bounds(&self, transform: &Affine3) -> Aabb {
        Aabb::around(transform.translation, transform.matrix3.abs() * self.half_size + self.radius)
    }
}

/// A shape in the cell space of one body. It is tested with additions and multiplications alone,
/// which give the same bits on every processor.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cut {
    pub shape: Shape,
    /// In cell space.
    pub center: Vec3,
    /// From cells to the shape's own axes and units.
    pub to_shape: Mat3,
}

pub(crate) const LANES: [f32x8; 2] = [
    f32x8::from_array([0.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0]),
    f32x8::from_array([8.0, 9.0, 10.0, 11.0, 12.0, 13.0, 14.0, 15.0]),
];

impl Cut {
    /// `transform` places the shape, without scale, and `pose` the cells.
    pub fn new(shape: Shape, transform: &Affine3, pose: &Affine3) -> Self {
        Self {
            shape: Shape { radius: shape.radius + BENEFIT_OF_DOUBT * cell_size(pose).min_element(), ..shape },
            center: pose.matrix3.inverse() * (transform.translation - pose.translation),
            to_shape: transform.matrix3.transpose() * pose.matrix3,
        }
    }

    /// The cells that the cut may cover.
    pub fn bounds(&self) -> CellBox {
        let to_cells = self.to_shape.inverse();
        let round = cell_size(&Affine3::from_mat3(to_cells.transpose())) * self.shape.radius;
        Aabb::around(self.center, to_cells.abs() * self.shape.half_size + round).cells()
    }

    /// Whether a point in cell space is inside.
    pub fn contains(&self, point: Vec3) -> bool {
        let outside = ((self.to_shape * (point - self.center)).abs() - self.shape.half_size).max(Vec3::ZERO);
        outside.length_squared() <= self.shape.radius * self.shape.radius
    }

    fn mask(&self, key: Key, filled: &Mask, bounds: CellBox) -> Mask {
        let first = key.origin().as_vec3() + 0.5;
        let corners = CellBox::new(glam::IVec3::ZERO, glam::IVec3::splat(2)).cells();
        if corners.map(|corner| first + corner.as_vec3() * 15.0).all(|corner| self.contains(corner)) {
            return Mask::FULL;
        }
        let mut mask = filled & &Mask::of_box(bounds.moved(-key.origin()));
        let (first, steps) = (self.to_shape * (first - self.center), self.to_shape);
        let along_row = LANES.map(|lanes| steps.x_axis.to_array().map(|step| lanes * step));
        let radius_squared = f32x8::splat(self.shape.radius * self.shape.radius);
        for z in 0..16 {
            for y in bits(Mask::used_rows(mask.0[z])) {
                let start = first + steps.y_axis * y as f32 + steps.z_axis * z as f32;
                let [low, high] = along_row.map(|offsets| {
                    let outside = |axis: usize| {
                        ((offsets[axis] + start[axis]).abs() - self.shape.half_size[axis])
                            .fast_max(f32x8::ZERO)
                    };
                    let [x, y, z] = [outside(0), outside(1), outside(2)];
                    (x * x + y * y + z * z).simd_le(radius_squared).to_bitmask() as u16
                });
                mask.rows_mut()[z][y & 15] &= low | high << 8;
            }
        }
        mask
    }

    /// The voxels whose centers are inside.
    pub fn select(&self, grid: &Grid) -> Grid {
        let bounds = self.bounds();
        let chunks = grid.chunks_in(bounds).into_iter();
        chunks.map(|(key, chunk)| (key, chunk.within(&self.mask(key, chunk.mask(), bounds)))).collect()
    }

    pub fn reaches(&self, grid: &Grid) -> bool {
        let bounds = self.bounds();
        grid.chunks_in(bounds).iter().any(|(key, chunk)| !self.mask(*key, chunk.mask(), bounds).is_empty())
    }
}
