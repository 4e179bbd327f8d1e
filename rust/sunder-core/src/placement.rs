//! A pose as a scale, which seldom changes, and a place, which is short to store and to send.

use glam::{Affine3, I16Vec4, Mat3, Quat, Vec3, Vec4};
use serde::{Deserialize, Serialize};

use crate::space::{cell_size, is_usable, orientation};

/// What is left of a pose without its rotation. Rules read sizes here, as the rounding in a
/// turning pose would otherwise decide their ties.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Scale {
    stretch: Mat3,
    pub cell_size: Vec3,
}

impl Scale {
    pub fn of(pose: &Affine3) -> Self {
        Self { stretch: orientation(pose).transpose() * pose.matrix3, cell_size: cell_size(pose) }
    }

    /// Whether the two differ by no more than rounding.
    pub fn is_like(&self, other: &Self) -> bool {
        let slack = 1e-4 * self.cell_size.max_element();
        self.stretch.abs_diff_eq(other.stretch, slack) && self.cell_size.abs_diff_eq(other.cell_size, slack)
    }

    /// A quick test with no root and no division, for each step of a moving body.
    pub fn is_surely_that_of(&self, pose: &Affine3) -> bool {
        let products = |axes: &Mat3| axes.transpose() * *axes;
        let slack = 2e-5 * self.cell_size.min_element() * self.cell_size.min_element();
        products(&pose.matrix3).abs_diff_eq(products(&self.stretch), slack)
            && pose.matrix3.determinant() * self.stretch.determinant() > 0.0
    }

    /// Whether a pose could have it.
    pub fn is_sound(&self) -> bool {
        let pose = Affine3::from_mat3(self.stretch);
        is_usable(&pose) && self.is_like(&Self::of(&pose))
    }

    /// Of one cell, in m³.
    pub fn volume(&self) -> f64 {
        self.stretch.as_dmat3().determinant().abs()
    }
}

/// Where a body's pivot is, and how the body is turned, to a twenty-thousandth of a radian.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placement {
    pub position: Vec3,
    turn: [[u8; 2]; 4],
}

impl Placement {
    pub fn new(position: Vec3, turn: Quat) -> Self {
        let steps = (Vec4::from(turn) * f32::from(i16::MAX).copysign(turn.w)).round().as_i16vec4();
        Self { position, turn: steps.to_array().map(i16::to_le_bytes) }
    }

    pub fn of(pose: &Affine3, pivot: Vec3) -> Self {
        Self::new(pose.transform_point3(pivot), Quat::from_mat3(&orientation(pose)))
    }

    pub fn turn(&self) -> Quat {
        Quat::from_vec4(I16Vec4::from(self.turn.map(i16::from_le_bytes)).as_vec4().normalize_or(Vec4::W))
    }

    pub fn to_pose(&self, scale: &Scale, pivot: Vec3) -> Affine3 {
        let axes = Mat3::from_quat(self.turn()) * scale.stretch;
        Affine3::from_mat3_translation(axes, self.position - axes * pivot)
    }
}
