//! Which cells a shape covers.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use glam::{Affine3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::lanes::{Points, length_squared, level, row_points};
use crate::space::{Aabb, cell_size};
use crate::voxels::{CellBox, Grid, Key, Mask};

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

    /// The square of the distance from its core, for points in its own space.
    #[inline(always)]
    fn past_core_squared<S: Simd>(&self, [x, y, z]: Points<S>) -> f32x16<S> {
        let half = self.half_size;
        length_squared([
            (x.abs() - half.x).max(0.0),
            (y.abs() - half.y).max(0.0),
            (z.abs() - half.z).max(0.0),
        ])
    }

    /// For points inside, in the shape's own space: zero at its core, and one at its surface.
    #[inline(always)]
    pub(crate) fn way_to_edge<S: Simd>(&self, points @ [x, y, z]: Points<S>) -> f32x16<S> {
        let half = self.half_size.max(Vec3::splat(f32::MIN_POSITIVE));
        let way = if self.radius > 0.0 {
            self.past_core_squared(points).sqrt() / self.radius
        } else {
            (x.abs() / half.x).max(y.abs() / half.y).max(z.abs() / half.z)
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

    /// The center of a chunk's first cell, in the shape's own space.
    pub(crate) fn first_in(&self, key: Key) -> Vec3 {
        self.to_shape * (key.origin().as_vec3() + 0.5 - self.center)
    }

    fn mask(&self, key: Key, filled: &Mask, bounds: CellBox) -> Mask {
        let first = key.origin().as_vec3() + 0.5;
        let corners = CellBox::new(glam::IVec3::ZERO, glam::IVec3::splat(2)).cells();
        if corners.map(|corner| first + corner.as_vec3() * 15.0).all(|corner| self.contains(corner)) {
            return Mask::FULL;
        }
        let candidates = filled & &Mask::of_box_in(bounds, key);
        dispatch!(level(), simd => self.inside_among(simd, self.first_in(key), &candidates))
    }

    #[inline(always)]
    fn inside_among<S: Simd>(&self, simd: S, first: Vec3, candidates: &Mask) -> Mask {
        let mut mask = Mask::EMPTY;
        for (y, z, row) in candidates.filled_rows() {
            let distances = self.shape.past_core_squared(row_points(simd, first, &self.to_shape, y, z));
            mask.rows_mut()[z][y] =
                row & distances.simd_le(self.shape.radius * self.shape.radius).to_bitmask() as u16;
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
