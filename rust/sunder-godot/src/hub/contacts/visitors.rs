//! The game's own rigid bodies, which strike and load voxel bodies. A standing body is told of no
//! contacts, so these are watched instead, and none of their settings is changed.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::prelude::*;
use sunder_core::scene::Impact;
use sunder_core::space::{Aabb, Motion};

use super::impacts::JOLT;
use crate::convert::ToCore;
use crate::hub::Hub;
use crate::physics::{feel, reach_of};
use crate::twin::{AnyBody, AnyRigid};

/// Each feel is a shape query. Past so many in a tick, the lightest knocks and loads are left out.
const FEELS_IN_TICK: usize = 16;

/// So many that have fallen asleep are measured in a tick.
const MEASURES_IN_TICK: usize = 16;

/// One of the game's rigid bodies, as of the last step.
pub struct Visitor {
    body: AnyRigid,
    motion: Motion,
    /// While it sleeps: where it lies, and how far it reaches from there.
    berth: Option<(Vec3, f32)>,
}

pub type Visitors = BTreeMap<InstanceId, Visitor>;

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
            self.visitors.borrow_mut().insert(body.instance_id(), Visitor { body, motion, berth: None });
        }
    }

    pub(super) fn foreign_motion(&self, id: InstanceId) -> Option<Motion> {
        self.visitors.borrow().get(&id).map(|visitor| visitor.motion)
    }

    /// Leaves the places in which one of them may sleep. That spares most queries of the space.
    pub(in crate::hub) fn keep_near_sleepers(&self, places: &mut Vec<Aabb>) {
        let mut berths = Vec::new();
        for Visitor { body, berth, .. } in self.visitors.borrow().values() {
            match berth.filter(|_| !self.is_replica()) {
                Some((center, reach)) => berths.push(Aabb::around(center, Vec3::splat(reach))),
                None if body.is_instance_valid() && body.is_sleeping() => return,
                None => {}
            }
        }
        places.retain(|place| berths.iter().any(|berth| berth.overlaps(place)));
    }

    /// Their collisions with standing bodies. Those with moving ones are found from the other side.
    pub(super) fn foreign_impacts(&self, fall: Vec3) -> Vec<(Impact, Vec<Vec3>)> {
        if self.avatars.borrow().is_empty() {
            return Vec::new();
        }
        let (mut to_feel, seconds) = (Vec::new(), self.driver.get_physics_process_delta_time() as f32);
        let mut measures = 0..MEASURES_IN_TICK;
        self.visitors.borrow_mut().retain(|&id, Visitor { body, motion: last, berth }| {
            if !(body.is_instance_valid() && body.is_inside_tree()) {
                return false;
            }
            let (center, is_sleeping) = (body.get_global_position().core(), body.is_sleeping());
            berth.take_if(|(place, _)| !is_sleeping || *place != center);
            if is_sleeping && berth.is_none() {
                *berth = measures.next().map(|_| (center, reach_of(body)));
            }
            if is_sleeping || body.is_freeze_enabled() {
                *last = Motion::default();
                return true;
            }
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
                to_feel.push((
                    body.clone(),
                    is_jolted.then(|| (Motion { center, ..was }, -change(was) * seconds)),
                ));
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
