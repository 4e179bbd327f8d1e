//! What goes on by itself once it has been set off: chains of explosions, and fire.

use sunder_core::scene::{BodyId, Hit};

use crate::convert::OrReport;
use crate::hub::Hub;
use crate::twin::{AnyRequest, AnyResult};

impl Hub {
    pub(super) fn request_of(&self, hit: &Hit) -> AnyRequest {
        AnyRequest::of_hit(self.dimension, hit, |_| {})
    }

    pub fn blast(&self, position: glam::Vec3, radius: f32, damage: f32) -> Result<AnyResult, String> {
        let hit = self.scene.borrow().blast_hit(position, radius, damage);
        self.explode(self.request_of(&hit), None)
    }

    /// Sets off at most `most` of the explosions that destroyed bodies have queued.
    pub(in crate::hub) fn run_explosions(&self, most: usize) {
        let next = || self.scene.borrow_mut().next_explosion();
        for hit in std::iter::from_fn(next).take(most) {
            self.explode(self.request_of(&hit), None).or_report(&self.node());
        }
    }

    pub(in crate::hub) fn step_fire(&self, seconds: f32) {
        if self.options.borrow().is_enabled {
            self.run_rules(|scene, _| scene.step_fire(seconds).unwrap_or_default());
        }
    }

    pub fn ignite(&self, id: BodyId, position: glam::Vec3) -> bool {
        self.catch_up();
        self.avatar(id).inspect(|avatar| self.read_traits(avatar));
        self.options.borrow().is_enabled && self.scene.borrow_mut().ignite(id, position)
    }
}
