//! The game's own rigid bodies, which strike and load voxel bodies. A standing body is told of no
//! contacts, so these are watched instead, and none of their settings is changed.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::prelude::*;
use sunder_core::scene::Impact;
use sunder_core::space::Motion;

use super::impacts::JOLT;
use crate::convert::ToCore;
use crate::hub::Hub;
use crate::physics::feel;
use crate::twin::{AnyBody, AnyRigid};

/// Each feel is a shape query. Past so many in a tick, the lightest knocks and loads are left out.
const FEELS_IN_TICK: usize = 16;

/// The game's rigid bodies, each with its motion in the last step.
pub type Visitors = BTreeMap<InstanceId, Motion>;

impl Hub {
    pub fn note_node(&self, node: &Gd<Node>) {
        if !(AnyBody::cast(node.clone()).is_some()
            || node.is_class("StaticBody3D")
            || node.is_class("StaticBody2D"))
        {
            self.watch_exceptions(node);
        }
        let body = AnyRigid::cast(node.clone()).filter(|_| AnyBody::cast(node.clone()).is_none());
        if let Some(body) = body.filter(|body| body.world_id() == Some(self.key)) {
            let motion = Motion {
                center: body.get_global_position().core(),
                linear: body.get_linear_velocity().core(),
                angular: Vec3::ZERO,
            };
            self.visitors.borrow_mut().insert(body.instance_id(), motion);
        }
    }

    pub(super) fn foreign_motion(&self, id: InstanceId) -> Option<Motion> {
        self.visitors.borrow().get(&id).copied()
    }

    /// Their collisions with standing bodies. Those with moving ones are found from the other side.
    pub(super) fn foreign_impacts(&self, fall: Vec3) -> Vec<(Impact, Vec<Vec3>)> {
        if self.avatars.borrow().is_empty() {
            return Vec::new();
        }
        let (mut to_feel, seconds) = (Vec::new(), self.driver.get_physics_process_delta_time() as f32);
        self.visitors.borrow_mut().retain(|&id, last| {
            let Some(body) = AnyRigid::with_id(id).filter(|body| body.is_inside_tree()) else {
                return false;
            };
            if body.is_sleeping() || body.is_freeze_enabled() {
                *last = Motion::default();
                return true;
            }
            let center = body.get_global_position().core();
            let now = Motion {
                center,
                linear: body.get_linear_velocity().core(),
                angular: body.get_angular_velocity().core(),
            };
            let (was, change) = (std::mem::replace(last, now), |was: Motion| now.linear - was.linear - fall);
            let is_jolted = change(was).length() > JOLT;
            // A body whose processing is disabled is in no space, and cannot be tested.
            if (is_jolted || self.is_due_for_weighing(id, || body.get_mass()))
                && body.space() == self.space.rid
            {
                to_feel.push((body, is_jolted.then(|| (Motion { center, ..was }, -change(was) * seconds))));
            }
            true
        });
        let mut impacts = Vec::new();
        // Collisions first, the hardest of them foremost. A weighing comes round again.
        let force_of = |(body, jolt): &(AnyRigid, Option<(Motion, Vec3)>)| {
            jolt.map_or(-1.0 / body.get_mass(), |(_, rebound)| rebound.length() * body.get_mass())
        };
        to_feel.sort_by(|a, b| force_of(b).total_cmp(&force_of(a)));
        for (body, jolt) in to_feel.into_iter().take(FEELS_IN_TICK) {
            let touches = feel(&body, jolt.map_or(Vec3::ZERO, |jolt| jolt.1));
            self.note_resting(body.instance_id(), body.get_mass(), &touches, false);
            let standing: Vec<_> = touches
                .into_iter()
                .filter(|touch| touch.moving_mass().is_none() && self.avatar_touched(touch).is_some())
                .collect();
            impacts
                .extend(jolt.and_then(|(was, _)| self.impact_among(&standing, was, |_, _| body.get_mass())));
        }
        impacts
    }
}
