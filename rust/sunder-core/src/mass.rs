//! Mass, center of mass and inertia, from sums that can be added and taken away.

use std::ops::{Add, Mul, Sub};

use glam::{Affine3, DMat3, DVec3, Mat3, Vec3};

use crate::material::Materials;
use crate::voxels::{Grid, Key, Mask};

/// Sums over voxel centers in cell space, weighted by density.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    weight: f64,
    first: DVec3,
    second: DMat3,
}

/// In world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MassProperties {
    pub mass: f32,
    pub center: Vec3,
    /// About the center.
    pub inertia: Mat3,
}

/// For each byte of a row, low and high: the count, Σx and Σx² of its bits, 21 bits each.
const ROW_SUMS: [[u64; 256]; 2] = {
    let mut sums = [[0; 256]; 2];
    let mut entry = 0;
    while entry < 512 * 8 {
        let (half, byte, bit) = (entry / 2048, entry / 8 % 256, entry % 8);
        let x = (half * 8 + bit) as u64;
        sums[half][byte] += (byte as u64 >> bit & 1) * (1 | x << 21 | (x * x) << 42);
        entry += 1;
    }
    sums
};

const COUNT: u64 = (1 << 21) - 1;
const COUNT_AND_X: u64 = (1 << 42) - 1;

/// The `ROW_SUMS` of a slice, their count and Σx weighted by y, and their count weighted by y².
#[inline]
fn slice_sums(rows: &[u16; 16]) -> [u64; 3] {
    (0..).zip(rows).fold([0; 3], |[plain, by_y, yy], (y, row)| {
        let sums = ROW_SUMS[0][usize::from(row & 255)] + ROW_SUMS[1][usize::from(row >> 8)];
        [plain + sums, by_y + (sums & COUNT_AND_X) * y, yy + (sums & COUNT) * y * y]
    })
}

fn outer(a: DVec3, b: DVec3) -> DMat3 {
    DMat3::from_cols(a * b.x, a * b.y, a * b.z)
}

impl Moments {
    pub const ZERO: Self = Self { weight: 0.0, first: DVec3::ZERO, second: DMat3::ZERO };

    /// With a density of one.
    pub fn of_mask(key: Key, mask: &Mask) -> Self {
        let (mut plain, mut by_y, mut by_z, mut yy, mut yz, mut zz) = (0, 0, 0, 0, 0, 0);
        let (mut last, mut in_slice) = (&Mask::EMPTY.0[0], [0; 3]);
        for (z, slice) in (0..).zip(&mask.0) {
            // In walls, floors and columns most slices are like the one before.
            if slice != last {
                (last, in_slice) = (slice, slice_sums(slice.as_array()));
            }
            let [sums, sums_by_y, count_by_yy] = in_slice;
            plain += sums;
            by_y += sums_by_y;
            by_z += (sums & COUNT_AND_X) * z;
            yy += count_by_yy;
            yz += (sums_by_y & COUNT) * z;
            zz += (sums & COUNT) * z * z;
        }
        let field = |sums: u64, index: u32| (sums >> (21 * index) & COUNT) as f64;
        let (weight, xy, xz) = (field(plain, 0), field(by_y, 1), field(by_z, 1));
        let first = DVec3::new(field(plain, 1), field(by_y, 0), field(by_z, 0));
        let [yy, yz, zz] = [yy, yz, zz].map(|sum| sum as f64);
        let second = DMat3::from_cols_array(&[field(plain, 2), xy, xz, xy, yy, yz, xz, yz, zz]);
        let offset = key.origin().as_dvec3() + 0.5;
        let moved = first + offset * weight;
        Self { weight, first: moved, second: second + outer(moved, offset) + outer(offset, first) }
    }

    pub fn of(grid: &Grid, materials: &Materials) -> Self {
        let mut sum = Self::ZERO;
        for (key, chunk) in grid.chunks() {
            for (index, mask) in &materials.split(chunk) {
                sum = sum + Self::of_mask(key, mask) * f64::from(materials.of(*index).weighing());
            }
        }
        sum
    }

    /// The sum of the voxels' densities.
    pub fn weight(&self) -> f64 {
        self.weight
    }

    /// In cell space.
    pub fn center(&self) -> Vec3 {
        if self.weight > 0.0 { (self.first / self.weight).as_vec3() } else { Vec3::ZERO }
    }

    pub fn properties(&self, pose: &Affine3) -> MassProperties {
        let to_world = pose.matrix3.as_dmat3();
        let volume = to_world.determinant().abs();
        let mean = if self.weight > 0.0 { self.first / self.weight } else { DVec3::ZERO };
        // Each voxel is a cube, which spreads by 1/12 about its own center.
        let spread = self.second - outer(self.first, mean) + DMat3::IDENTITY * (self.weight / 12.0);
        let spread = to_world * spread * to_world.transpose() * volume;
        MassProperties {
            mass: (self.weight * volume) as f32,
            center: pose.transform_point3(mean.as_vec3()),
            inertia: (DMat3::IDENTITY * spread.diagonal().element_sum() - spread).as_mat3(),
        }
    }
}

impl Add for Moments {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            weight: self.weight + other.weight,
            first: self.first + other.first,
            second: self.second + other.second,
        }
    }
}

impl Sub for Moments {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Moments {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { weight: self.weight * factor, first: self.first * factor, second: self.second * factor }
    }
}

impl MassProperties {
    /// Of several things held together.
    pub fn joined(parts: impl Iterator<Item = Self> + Clone) -> Self {
        let mass: f32 = parts.clone().map(|part| part.mass).sum();
        let origin = parts.clone().next().map_or(Vec3::ZERO, |part| part.center);
        let offset: Vec3 = parts.clone().map(|part| (part.center - origin) * part.mass).sum();
        let center = origin + offset / mass.max(f32::MIN_POSITIVE);
        Self { mass, center, inertia: parts.map(|part| part.inertia_about(center)).sum() }
    }

    pub fn inertia_about(&self, point: Vec3) -> Mat3 {
        let arm = (self.center - point).as_dvec3();
        self.inertia + (DMat3::IDENTITY * arm.length_squared() - outer(arm, arm)).as_mat3() * self.mass
    }

    /// The moments of inertia about three orthonormal axes.
    pub fn inertia_along(&self, axes: Mat3) -> Vec3 {
        (axes.transpose() * self.inertia * axes).diagonal()
    }
}
