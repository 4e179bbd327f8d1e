//! The game's own rigid bodies, which strike and load voxel bodies. A standing body is told of no
//! contacts, so these are watched instead, and none of their settings is changed.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::classes::{
    PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RigidBody3D, VehicleBody3D,
    VehicleWheel3D,
};
use godot::prelude::*;
use sunder_core::scene::Impact;
use sunder_core::space::Motion;

use super::impacts::JOLT;
use crate::convert::{ToCore, ToEngine};
use crate::hub::Hub;
use crate::physics::Touch;
use crate::twin::{AnyBody, AnyRigid, Twin};

/// How far around a body its touches are felt for, in meters.
const FEELER: f32 = 0.04;
/// Each feel is a shape query. Past so many in a tick, the lightest knocks and loads are left out.
const FEELS_IN_TICK: usize = 16;

/// Each with its motion in the last step.
pub type Visitors = BTreeMap<InstanceId, Motion>;

/// `rebound` is how far the body may have bounced off, and which way it came from.
fn feel(body: &AnyRigid, rebound: Vec3) -> Vec<Touch> {
    let body = match body {
        Twin::Solid(body) => body,
        Twin::Flat(body) => return crate::physics::flat::feel(body, rebound.engine(), FEELER),
    };
    let (mut probe, outcome) = (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
    probe.set_from(body.get_global_transform());
    probe.set_motion(rebound.engine());
    probe.set_margin(FEELER);
    probe.set_max_collisions(8);
    probe.set_recovery_as_collision_enabled(true);
    PhysicsServer3D::singleton().body_test_motion_ex(body.get_rid(), &probe).result(&outcome).done();
    let touch = |index| Touch {
        other: InstanceId::try_from_i64(outcome.get_collider_id_ex().collision_index(index).done() as i64),
        position: outcome.get_collision_point_ex().collision_index(index).done().core(),
        normal: outcome.get_collision_normal_ex().collision_index(index).done().core(),
    };
    (0..outcome.get_collision_count()).map(touch).chain(wheel_touches(body)).collect()
}

/// A vehicle stands on rays, which no shape test sees.
fn wheel_touches(body: &Gd<RigidBody3D>) -> Vec<Touch> {
    let Ok(vehicle) = body.clone().try_cast::<VehicleBody3D>() else { return Vec::new() };
    let touch = |wheel: Gd<VehicleWheel3D>| {
        let other = wheel.get_contact_body().filter(|_| wheel.is_in_contact())?.instance_id();
        Some(Touch {
            other: Some(other),
            position: wheel.get_contact_point().core(),
            normal: wheel.get_contact_normal().core(),
        })
    };
    vehicle.get_children().iter_shared().filter_map(|child| touch(child.try_cast().ok()?)).collect()
}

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
