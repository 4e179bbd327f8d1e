//! What breaks, and why.
//!
//! `strike` runs a `Hit`. Each voxel takes `damage`, less what a `shield` absorbs, unless its body
//! has `health` and breaks as a whole. `carve` takes out what has broken. An `impact` is a hit that a
//! collision deals, and `breaking` takes a body apart on demand.

pub(super) mod breaking;
pub(super) mod carve;
pub(super) mod damage;
pub(super) mod health;
pub(super) mod impact;
mod shield;
mod strike;

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use glam::{Affine3, Vec3};
use serde::{Deserialize, Serialize};

use crate::checks::{Checked, all_within, finite, within};
use crate::cut::{Cut, Shape};
use crate::fracture::FragSettings;
use crate::lanes::Points;
use crate::scene::{Body, DamageKind};

/// The greatest radius of a hit, and half its greatest side, in meters.
pub const MAX_RADIUS: f32 = 1000.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hit {
    pub shape: Shape,
    /// Without scale.
    #[serde(skip)]
    pub transform: Affine3,
    /// N·s, given to each free body that the hit reaches.
    pub impulse: f32,
    /// A unit vector, or zero for outward.
    pub direction: Vec3,
    /// Wins over the targets' own.
    pub frag: Option<Arc<FragSettings>>,
    /// Zero takes that of the settings, or else the scene's next.
    pub seed: u64,
    /// Infinite takes out every breakable voxel in the shape, whatever the falloff and shielding.
    pub damage: f32,
    /// The share of damage and impulse that is lost from the center to the edge, from 0 to 1.
    pub falloff: f32,
    pub kind: DamageKind,
    /// What lies between the center and a voxel absorbs damage.
    pub shielding: bool,
    /// The ground gets a crater instead of damage.
    pub craters: bool,
    /// Lights what can burn, as `DamageKind::Fire` does.
    pub ignites: bool,
}

impl Hit {
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self {
            shape: Shape::sphere(radius),
            transform: Affine3::from_translation(center),
            impulse: 0.0,
            direction: Vec3::ZERO,
            frag: None,
            seed: 0,
            damage: f32::INFINITY,
            falloff: 0.0,
            kind: DamageKind::Generic,
            shielding: false,
            craters: false,
            ignites: false,
        }
    }

    pub fn check(&self) -> Checked {
        let Vec3 { x, y, z } = self.shape.half_size * 2.0;
        within(0.0..=MAX_RADIUS, "radius", self.shape.radius)?;
        all_within(0.0..=2.0 * MAX_RADIUS, &[("size.x", x), ("size.y", y), ("size.z", z)])?;
        finite("position", self.transform.translation)?;
        finite("direction", self.direction)?;
        within(f32::MIN..=f32::MAX, "impulse", self.impulse)?;
        within(0.0..=f32::INFINITY, "damage", self.damage)?;
        within(0.0..=1.0, "falloff", self.falloff)?;
        self.frag
            .iter()
            .try_for_each(|frag| frag.check())
            .map_err(|cause| format!("in `frag_settings`, {cause}"))
    }

    /// The share of damage and impulse that falloff leaves at points in the shape's own space.
    #[inline(always)]
    pub(crate) fn strengths_at<S: Simd>(&self, points: Points<S>) -> f32x16<S> {
        self.shape.way_to_edge(points) * -self.falloff.clamp(0.0, 1.0) + 1.0
    }

    pub(crate) fn strength_at(&self, point: Vec3) -> f32 {
        dispatch!(Level::baseline(), simd => self.strengths_at(point.to_array().map(|it| f32x16::splat(simd, it)))[0])
    }

    pub(crate) fn cut_in(&self, body: &Body) -> Cut {
        let cut = Cut::new(self.shape, &self.transform, &body.pose);
        // A bullet that is thinner than a voxel still strikes the one that it touches.
        let passes_between = self.kind == DamageKind::Bullet && !cut.reaches(body.tangible());
        let touched = passes_between.then(|| body.voxel_near(self.transform.translation, 0.0)).flatten();
        touched.map_or(cut, |cell| Cut { center: cell.as_vec3() + 0.5, ..cut })
    }
}
