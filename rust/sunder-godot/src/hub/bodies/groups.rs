//! The members of groups, which an animation moves: their velocities, and the pace of their colliders.

use glam::{Quat, Vec3};
use godot::classes::PhysicsServer3D;
use godot::classes::physics_server_3d::BodyState;
use godot::prelude::*;
use sunder_core::space::{Motion, orientation};

use super::poses::Poses;
use crate::hub::Hub;
use crate::hub::avatar::Role;

impl Hub {
    /// Godot tells of a frame's moves after this.
    pub(in crate::hub) fn note_frame(&self, seconds: f32) {
        let mut poses = self.poses.borrow_mut();
        poses.frame_seconds += seconds;
        let members = poses.drifting.keys().filter_map(|&id| self.avatar(id));
        members.for_each(|avatar| avatar.is_frame_driven.set(false));
    }

    /// Animation gives no velocity, and what breaks off a group needs one.
    pub(in crate::hub) fn track_group_motion(&self, tick_seconds: f32) {
        // Godot tells of this step's moves only after it, while a hit may have read them already.
        let drifting: Vec<_> = self.poses.borrow().drifting.keys().copied().collect();
        drifting.into_iter().for_each(|id| self.read_pose(id));
        let frame_seconds = std::mem::take(&mut self.poses.borrow_mut().frame_seconds);
        self.pace_colliders(tick_seconds, frame_seconds);
        let mut scene = self.scene.borrow_mut();
        self.poses.borrow_mut().drifting.retain(|&id, last| {
            let (Some(body), Some(avatar)) = (scene.body(id).filter(|body| !body.is_free), self.avatar(id))
            else {
                return false;
            };
            let seconds = if avatar.is_frame_driven.get() { frame_seconds } else { tick_seconds };
            if seconds <= 0.0 {
                return true;
            }
            let (middle, pose) = (body.bounds().center(), body.pose);
            let turn = Quat::from_mat3(&(orientation(&pose) * orientation(last).transpose())).normalize();
            let center = pose.transform_point3(middle);
            let angular = if pose.matrix3 == last.matrix3 {
                Vec3::ZERO
            } else {
                turn.xyz() * (2.0 * turn.w.signum() / seconds)
            };
            scene.set_motion(
                id,
                Motion { center, linear: (center - last.transform_point3(middle)) / seconds, angular },
            );
            std::mem::replace(last, pose) != pose
        });
    }

    /// Spreads a move made in a drawn frame over the ticks that it stands for. Made in one, it
    /// would throw what rides on the body.
    fn pace_colliders(&self, tick_seconds: f32, frame_seconds: f32) {
        let Poses { drifting, lags, .. } = &mut *self.poses.borrow_mut();
        for &id in drifting.keys() {
            if self.avatar(id).is_some_and(|avatar| avatar.is_frame_driven.get()) {
                *lags.entry(id).or_default() += frame_seconds;
            }
        }
        lags.retain(|&id, lag| {
            let avatar = self.avatar(id).filter(|avatar| avatar.role.get() == Role::Standing);
            let Some(node) = avatar.and_then(|avatar| avatar.landed_node()?.solid()) else { return false };
            let (mut server, mut transform) = (PhysicsServer3D::singleton(), node.get_global_transform());
            let is_behind = *lag > tick_seconds * 1.001;
            if is_behind {
                let reached = server.body_get_state(node.get_rid(), BodyState::TRANSFORM).try_to();
                transform = reached.unwrap_or(transform).interpolate_with(&transform, tick_seconds / *lag);
            }
            server.body_set_state(node.get_rid(), BodyState::TRANSFORM, &transform.to_variant());
            node.bind().figure.borrow().collider.proxies.follow_transform(transform);
            *lag -= tick_seconds;
            is_behind
        });
    }
}
