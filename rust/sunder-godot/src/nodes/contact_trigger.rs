//! Finds the contacts of a caller's rigid body by sweeping it ahead. Reported contacts would miss
//! a fast body, and come only after it has lost its speed.

use godot::classes::{
    PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, RigidBody3D,
};
use godot::prelude::*;

use crate::hub::ancestor;

/// The sweep reaches a little past the next step, so that rounding cannot hide a contact.
const LOOK_AHEAD: f32 = 1.1;

#[derive(Default)]
pub struct ContactTrigger {
    /// What the last tick's sweep met, and where.
    last: Option<(u64, Vector3)>,
}

impl ContactTrigger {
    /// Where the body is about to strike something that it was not touching there already.
    pub fn look_ahead(&mut self, caller: &Gd<Node>, least_speed: f32, radius: f32) -> Option<Vector3> {
        let last = self.last.take();
        let body = ancestor::<RigidBody3D>(caller).filter(|body| !body.is_freeze_enabled())?;
        let (mut server, seconds) =
            (PhysicsServer3D::singleton(), caller.get_physics_process_delta_time() as f32);
        let state = server.body_get_direct_state(body.get_rid())?;
        let velocity = state.get_linear_velocity() + state.get_total_gravity() * seconds;

        let (mut sweep, outcome) =
            (PhysicsTestMotionParameters3D::new_gd(), PhysicsTestMotionResult3D::new_gd());
        sweep.set_from(body.get_global_transform());
        sweep.set_motion(velocity * seconds * LOOK_AHEAD);
        if !server.body_test_motion_ex(body.get_rid(), &sweep).result(&outcome).done() {
            return None;
        }
        let (collider, point) = (outcome.get_collider_id(), outcome.get_collision_point());
        let speed = (outcome.get_collider_velocity() - velocity).dot(outcome.get_collision_normal());
        let is_hard = speed > 1.0 && last.is_some_and(|last| last.1.distance_to(point) > radius * 0.5);
        self.last = Some((collider, point));
        (speed >= least_speed && (is_hard || last.is_none_or(|last| last.0 != collider))).then_some(point)
    }
}
