//! What stands in the way of navigation.

use godot::prelude::*;
use sunder_core::geometry::Fit;
use sunder_core::scene::{Body, BodyId};
use sunder_core::space;

use super::Hub;
use super::avatar::Role;
use crate::nodes::BodyNode;

/// How a body is in the way.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stance {
    Standing,
    Rubble,
    /// Only while it lies still.
    Loose,
}

/// Which bodies count.
#[derive(Clone, Copy)]
pub struct Sieve {
    pub collision_mask: u32,
    /// Of a loose body's longest side, in meters.
    pub least_length: f32,
}

impl Hub {
    /// Shows a body to `look`, if agents would run into it.
    pub fn as_obstacle<T>(
        &self,
        id: BodyId,
        sieve: Sieve,
        look: impl FnOnce(&Body, Stance) -> T,
    ) -> Option<T> {
        let scene = self.scene.borrow();
        let body = scene.body(id).filter(|body| !body.tangible().is_empty())?;
        // A group moves, and may be the very agent that needs the floor under it.
        let is_moved = !body.is_free && body.group != 0;
        if is_moved || (body.is_free && body.length_of(body.bounds()) < sieve.least_length) {
            return None;
        }
        let avatar = self.avatar(id).filter(|avatar| avatar.fit.get() != Some(Fit::None))?;
        let stance = match avatar.role.get() {
            Role::Fading | Role::Gone => return None,
            Role::Rubble => Stance::Rubble,
            _ if body.is_free => Stance::Loose,
            _ => Stance::Standing,
        };
        (self.layer_of(&avatar) & sieve.collision_mask != 0).then(|| look(body, stance))
    }

    /// In no order.
    pub fn body_ids(&self) -> Vec<BodyId> {
        self.avatars.borrow().keys().copied().collect()
    }

    pub fn has_body(&self, id: BodyId) -> bool {
        self.avatars.borrow().contains_key(&id)
    }

    pub fn bodies_in(&self, place: space::Aabb) -> Vec<BodyId> {
        self.scene.borrow().overlapping(place)
    }

    /// `None` for a piece.
    pub fn authored_node(&self, id: BodyId) -> Option<BodyNode> {
        self.avatar(id).filter(|avatar| !avatar.is_piece)?.voxel_node()
    }

    pub fn worker_count(&self) -> usize {
        self.read_options();
        self.scene.borrow().workers.count()
    }

    /// Counts as the addon's time in this frame.
    pub fn timed<T>(&self, work: impl FnOnce() -> T) -> T {
        let _timed = self.clock.timed();
        work()
    }

    /// The object that emits `geometry_changed`.
    pub fn announcer(&self) -> Option<Gd<Object>> {
        (self.driver.is_instance_valid() || !self.hosts.borrow().is_empty()).then(|| self.node().typed())
    }
}
