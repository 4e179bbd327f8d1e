//! Finds the contacts of a caller's rigid body by sweeping it ahead. Reported contacts would miss
//! a fast body, and come only after it has lost its speed. They serve for what strikes the body.

use godot::classes::{
    PhysicsDirectBodyState3D, PhysicsServer3D, PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D,
    RigidBody3D,
};
use godot::prelude::*;

use crate::tree::ancestor;

/// The sweep reaches a little past the next step, so that rounding cannot hide a contact.
const LOOK_AHEAD: f32 = 1.1;
const REPORTED_CONTACTS: i32 = 8;

#[derive(Default)]
pub struct ContactTrigger {
    /// What the last tick's sweep met, and where.
    last: Option<(u64, Vector3)>,
    /// All that it touched or was about to touch in the last tick.
    touching: Vec<u64>,
}

impl ContactTrigger {
    /// Where the body has a contact that sets the caller off.
    pub fn look_ahead(&mut self, caller: &Gd<Node>, least_speed: f32, radius: f32) -> Option<Vector3> {
        let Self { last, touching } = std::mem::take(self);
        let body = ancestor::<RigidBody3D>(caller).filter(|body| !body.is_freeze_enabled())?;
        let mut server = PhysicsServer3D::singleton();
        if server.body_get_max_contacts_reported(body.get_rid()) == 0 {
            server.body_set_max_contacts_reported(body.get_rid(), REPORTED_CONTACTS);
        }
        let state = server.body_get_direct_state(body.get_rid())?;
        let mut struck = None;
        for contact in 0..state.get_contact_count() {
            let collider = state.get_contact_collider_id(contact);
            let closing = state.get_contact_collider_velocity_at_position(contact)
                - state.get_contact_local_velocity_at_position(contact);
            let speed = closing.dot(state.get_contact_local_normal(contact));
            if speed >= least_speed && !touching.contains(&collider) {
                struck = Some(state.get_contact_collider_position(contact));
            }
            self.touching.push(collider);
        }
        let ahead = self.sweep(&body, &state, last, least_speed, radius);
        self.touching.extend(self.last.map(|last| last.0));
        ahead.or(struck)
    }

    /// Where the body is about to strike something that it was not touching there already.
    fn sweep(
        &mut self,
        body: &Gd<RigidBody3D>,
        state: &Gd<PhysicsDirectBodyState3D>,
        last: Option<(u64, Vector3)>,
        least_speed: f32,
        radius: f32,
    ) -> Option<Vector3> {
        let (mut server, seconds) =
            (PhysicsServer3D::singleton(), body.get_physics_process_delta_time() as f32);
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
