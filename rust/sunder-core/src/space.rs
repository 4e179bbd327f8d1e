//! Bounds and motion in world space.

use glam::{Affine3, Mat3, Vec3};
use serde::{Deserialize, Serialize};

use crate::voxels::CellBox;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

/// Holds nothing, and changes nothing in a union.
impl Default for Aabb {
    fn default() -> Self {
        Self { min: Vec3::MAX, max: Vec3::MIN }
    }
}

impl From<CellBox> for Aabb {
    fn from(cells: CellBox) -> Self {
        if cells.is_empty() {
            Self::default()
        } else {
            Self { min: cells.min.as_vec3(), max: cells.max.as_vec3() }
        }
    }
}

impl Aabb {
    pub fn around(center: Vec3, reach: Vec3) -> Self {
        Self { min: center - reach, max: center + reach }
    }

    pub fn is_empty(&self) -> bool {
        !self.min.cmple(self.max).all()
    }

    pub fn center(&self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    pub fn size(&self) -> Vec3 {
        (self.max - self.min).max(Vec3::ZERO)
    }

    pub fn grown(&self, by: f32) -> Self {
        Self { min: self.min - by, max: self.max + by }
    }

    pub fn union(&self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    pub fn overlaps(&self, other: &Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub fn transformed(&self, by: &Affine3) -> Self {
        if self.is_empty() {
            return *self;
        }
        Self::around(by.transform_point3(self.center()), by.matrix3.abs() * (self.size() * 0.5))
    }

    /// The cells that bounds in cell space reach into.
    pub fn cells(&self) -> CellBox {
        CellBox::covering(self.min, self.max)
    }
}

/// How a rigid thing moves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// The point whose velocity `linear` is.
    pub center: Vec3,
    pub linear: Vec3,
    pub angular: Vec3,
}

impl Motion {
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.linear + self.angular.cross(point - self.center)
    }
}

/// The length of a cell's edges under a pose.
pub fn cell_size(pose: &Affine3) -> Vec3 {
    Vec3::new(pose.x_axis.length(), pose.y_axis.length(), pose.z_axis.length())
}

/// Evenly spread over the sphere.
pub fn random_direction(random: &mut fastrand::Rng) -> Vec3 {
    loop {
        let point = Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0;
        if (0.01..=1.0).contains(&point.length_squared()) {
            return point.normalize();
        }
    }
}

/// The rotation of a pose, without its scale or mirroring.
pub fn orientation(pose: &Affine3) -> Mat3 {
    let y = pose.y_axis.normalize_or(Vec3::Y);
    let z = pose.z_axis.reject_from_normalized(y).normalize_or(Vec3::Z);
    Mat3::from_cols(y.cross(z), y, z)
}

/// Whether a pose is finite and has a volume, at a scale that the rules can work with.
pub fn is_usable(pose: &Affine3) -> bool {
    let sides = cell_size(pose);
    pose.is_finite()
        && pose.matrix3.determinant().is_normal()
        && sides.min_element() > 1e-7
        && sides.max_element() < 1e7
}
