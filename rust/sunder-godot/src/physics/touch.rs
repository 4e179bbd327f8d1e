//! A point at which a moving body touches something.

use glam::Vec3;
use godot::prelude::*;

use super::{flat, solid};
use crate::convert::ToEngine;
use crate::twin::{AnyBody, AnyRigid, Twin};

#[derive(Clone, Copy, PartialEq)]
pub struct Touch {
    pub other: Option<InstanceId>,
    pub position: Vec3,
    /// Out of the other thing.
    pub normal: Vec3,
}

impl Touch {
    /// `None` if the other thing does not give way.
    pub fn moving_mass(&self) -> Option<f32> {
        let body = AnyRigid::with_id(self.other?)?;
        (!body.is_freeze_enabled()).then(|| body.get_mass())
    }
}

/// How far around a body its touches are felt for, in meters.
const FEELER: f32 = 0.04;

/// The contacts that physics has reported for a body in the last step.
pub fn reported_touches(node: &AnyBody) -> Vec<Touch> {
    if node.is_flat() {
        flat::reported_touches(node.get_rid())
    } else {
        solid::reported_touches(node.get_rid())
    }
}

/// The contacts of a body that reports none. `rebound` leads back to where it may have bounced off.
pub fn feel(body: &AnyRigid, rebound: Vec3) -> Vec<Touch> {
    match body {
        Twin::Solid(body) => solid::feel(body, rebound.engine(), FEELER),
        Twin::Flat(body) => flat::feel(body, rebound.engine(), FEELER),
    }
}

/// No point of a body's shapes is farther from its origin, in meters.
pub fn reach_of(body: &AnyRigid) -> f32 {
    match body {
        Twin::Solid(body) => solid::reach_of(body.get_rid()),
        Twin::Flat(body) => flat::reach_of(body),
    }
}

/// The touch that closes fastest, moved to the middle of those like it, and all their points.
pub fn hardest(touches: &[Touch], speed_of: impl Fn(&Touch) -> f32) -> Option<(Touch, Vec<Vec3>)> {
    let speeds: Vec<_> = touches.iter().map(|touch| (speed_of(touch), touch)).collect();
    let &(most, first) = speeds.iter().max_by(|a, b| a.0.total_cmp(&b.0))?;
    let is_alike = |(speed, touch): &&(f32, &Touch)| {
        touch.other == first.other && touch.normal.dot(first.normal) > 0.9 && *speed >= 0.7 * most
    };
    let points: Vec<_> = speeds.iter().filter(is_alike).map(|(_, touch)| touch.position).collect();
    (!points.is_empty())
        .then(|| (Touch { position: points.iter().sum::<Vec3>() / points.len() as f32, ..*first }, points))
}
