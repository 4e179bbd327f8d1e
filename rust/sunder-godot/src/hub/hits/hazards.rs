//! What goes on by itself once it has been set off: chains of explosions, and fire.

use godot::prelude::*;
use sunder_core::scene::{BodyId, Hit, Report, Scene};

use crate::convert::OrReport;
use crate::hub::Hub;
use crate::twin::{AnyRequest, AnyResult, each};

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

    /// Runs a change that has no request, such as digging.
    pub fn work<E: ToString>(
        &self,
        act: impl FnOnce(&mut Scene) -> Result<Report, E>,
    ) -> Result<AnyResult, String> {
        let (_timed, _nested) = (self.clock.timed(), self.nested()?);
        self.ensure_own_say()?;
        self.catch_up();
        let is_enabled = self.options.borrow().is_enabled;
        let report = if is_enabled {
            act(&mut self.scene.borrow_mut()).map_err(|cause| cause.to_string())?
        } else {
            Report::default()
        };
        let report = self.change(|_, _| report);
        let result = self.result_of(&report, &self.avatars_of(&report.damaged));
        self.await_landing(self.outcome_of(&report, Some(result.clone())));
        Ok(result)
    }

    pub fn apply_damage(&self, id: BodyId, amount: f32) -> Result<AnyResult, String> {
        self.avatar(id).inspect(|avatar| self.read_traits(avatar));
        let bounds = self.snapshot(id).map(|body| body.world_bounds()).unwrap_or_default();
        let result = self.work(|scene| Ok::<_, String>(scene.apply_damage(id, amount)))?;
        let request = self.request_of(&Hit {
            damage: amount,
            ..Hit::sphere(bounds.center(), bounds.size().length() * 0.5)
        });
        let damaged = each!(&result, |it| it.bind().targets.front().map(Gd::upcast::<Node>));
        damaged.inspect(|node| crate::hub::emit(node, "hit", &[request.to_variant()]));
        Ok(result)
    }
}
