//! Structures that fall under their own weight.
//!
//! The main thread only passes on what has changed (`schedule`, `loads`) and applies what fails
//! (`failure`). One job at a time runs the `analyst`, which has its own `mirror` of the standing
//! bodies. It cuts a structure into a `frame` of `blocks`, solves it as a `case`, holds the result
//! against the material and the `intact` structure, and picks the `cracks`.

mod analyst;
mod bearing;
mod blocks;
mod case;
mod cracks;
mod failure;
mod frame;
mod grain;
mod intact;
mod joints;
mod loads;
mod member;
mod mirror;
mod schedule;
mod section;
mod view;

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec3;

pub use failure::Failure;
pub use view::{BondInfo, load_mesh};

use super::BodyId;
use crate::voxels::Grid;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct StressSettings {
    /// Whether anything fails. Bonds and views are there either way.
    pub enabled: bool,
    pub strength_scale: f32,
    pub gravity: Vec3,
    pub is_shown: bool,
}

impl Default for StressSettings {
    fn default() -> Self {
        Self { enabled: true, strength_scale: 1.0, gravity: Vec3::new(0.0, -9.8, 0.0), is_shown: false }
    }
}

impl StressSettings {
    /// Stress is divided by strength, so no strength may be zero.
    const LEAST_SCALE: f32 = 1e-6;

    fn sanitized(self) -> Self {
        let scale = if self.strength_scale.is_nan() { 1.0 } else { self.strength_scale };
        let gravity = if self.gravity.is_finite() { self.gravity } else { Vec3::ZERO };
        Self { strength_scale: scale.max(Self::LEAST_SCALE), gravity, ..self }
    }
}

#[derive(Default)]
pub struct Stress {
    pub settings: StressSettings,
    /// Bodies whose voxels, links, anchors, materials or state have changed, or that are gone.
    pub(super) changed: BTreeSet<BodyId>,
    schedule: schedule::Schedule,
    loads: loads::Loads,
    views: BTreeMap<BodyId, Grid>,
}
