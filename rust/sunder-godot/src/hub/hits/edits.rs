//! The changes that a script makes without a request: breaking, slicing, digging and setting voxels.

use glam::{IVec3, Vec3};
use sunder_core::fracture::FragSettings;
use sunder_core::scene::{BodyId, Hit, Report, Scene};

use crate::hub::Hub;
use crate::hub::signals::emit;
use crate::twin::{AnyBody, AnyResult, each};

impl Hub {
    /// Runs a break of one body, which may be refused with a reason.
    fn break_body(
        &self,
        id: BodyId,
        act: impl FnOnce(&mut Scene) -> Result<(Report, [Vec<BodyId>; 2]), String>,
    ) -> Result<AnyResult, String> {
        let (_timed, _nested) = (self.clock.timed(), self.nested()?);
        self.ensure_own_say()?;
        let avatar = self.avatar(id).ok_or("it has left its world")?;
        self.catch_up();
        self.read(&avatar, true);
        self.read_traits(&avatar);
        if !self.options.borrow().is_enabled || avatar.is_gone() {
            return Err("it cannot break, as its DestructionWorld is not `enabled`".into());
        }
        let (report, sides) =
            act(&mut self.scene.borrow_mut()).map_err(|reason| format!("it cannot break, as {reason}"))?;
        let report = self.change(|_, _| report);
        let mut result = self.result_of(&report, &[avatar]);
        let [positive, negative] = sides.map(|ids| self.nodes_of(&self.avatars_of(&ids)));
        each!(&mut result, |result| {
            result.bind_mut().positive = positive.typed();
            result.bind_mut().negative = negative.typed();
        });
        self.await_landing(self.outcome_of(&report, Some(result.clone())));
        Ok(result)
    }

    pub fn fracture(&self, id: BodyId, settings: Option<FragSettings>) -> Result<AnyResult, String> {
        self.break_body(id, |scene| {
            let settings = settings
                .or_else(|| Some(FragSettings::clone(&scene.body(id)?.traits.frag)))
                .unwrap_or_default();
            Ok((scene.fracture(id, &settings).map_err(|refusal| refusal.to_string())?, Default::default()))
        })
    }

    pub fn slice(&self, id: BodyId, normal: Vec3, distance: f32) -> Result<AnyResult, String> {
        self.break_body(id, |scene| {
            let sliced = scene.slice(id, normal, distance).map_err(|refusal| refusal.to_string())?;
            Ok((sliced.report, [sliced.positive, sliced.negative]))
        })
    }

    pub fn set_voxel(&self, id: BodyId, cell: IVec3, index: u8) {
        self.catch_up();
        self.avatar(id).inspect(|avatar| avatar.is_altered.set(true));
        self.run_rules(|scene, ground| scene.set_voxel(id, cell, index, &mut { ground }));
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
        let damaged = each!(&result, |it| it.bind().target_nodes.first().copied()).and_then(AnyBody::with_id);
        damaged.inspect(|node| emit(node, "hit", &[request.to_variant()]));
        Ok(result)
    }
}
