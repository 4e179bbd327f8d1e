//! From a request to the core, with the signals that come before `explode()` returns.

mod edits;
mod hazards;
mod rules;
mod targets;

use std::rc::Rc;

use godot::prelude::*;
use sunder_core::scene::{Body, BodyId, Hit, Report, Scene, Settings};
use sunder_core::voxels::Grid;

use super::Hub;
use super::avatar::Avatar;
use super::landing::outcome::Outcome;
use super::signals::emit;
use crate::convert::alive;
use crate::twin::{AnyRequest, AnyResult, each};

pub(super) type Ground<'a> = &'a mut dyn FnMut(&Body, &Settings) -> Grid;

pub(super) fn ids_of(avatars: &[Rc<Avatar>]) -> Vec<BodyId> {
    avatars.iter().map(|avatar| avatar.id).collect()
}

impl Hub {
    pub fn explode(&self, request: AnyRequest, caller: Option<Gd<Node>>) -> Result<AnyResult, String> {
        self.explode_for(request, caller, None)
    }

    /// `answers` is the peer that has asked for it, and that peer's number for it.
    pub(super) fn explode_for(
        &self,
        request: AnyRequest,
        caller: Option<Gd<Node>>,
        answers: Option<(i32, u32)>,
    ) -> Result<AnyResult, String> {
        let (_timed, _nested) = (self.clock.timed(), self.nested()?);
        request.to_core()?;
        caller.as_ref().map_or(Ok(()), |caller| self.ask_caller(caller, &request))?;
        if self.is_replica() {
            return self.ask_authority(request, alive(&caller));
        }
        let (mut hit, mut targets) = self.targets(&request)?;
        let is_enabled = self.options.borrow().is_enabled;
        if !is_enabled {
            (hit.impulse, targets) = (0.0, Vec::new());
        }
        self.hit_count.set(self.hit_count.get() + u64::from(is_enabled));
        self.tell_cause(&request, answers);
        let (report, result) =
            (self.change(|scene, _| scene.hit(&hit, &ids_of(&targets))), AnyResult::new(self.dimension));
        self.conclude(hit, &targets, &report, request, alive(&caller), result.clone());
        Ok(result)
    }

    /// Fills in the result of a hit that the core has made, and emits the first of its signals.
    pub(super) fn conclude(
        &self,
        hit: Hit,
        targets: &[Rc<Avatar>],
        report: &Report,
        request: AnyRequest,
        caller: Option<Gd<Node>>,
        mut result: AnyResult,
    ) {
        let damaged = self.avatars_of(&report.damaged);
        self.fill_in(&mut result, report, targets);
        result.set_request(&request);
        let push = (hit.impulse != 0.0).then(|| (hit, request.collision_mask()));
        self.await_landing(Outcome { caller: alive(&caller), push, ..self.outcome_of(report, Some(result)) });
        let is_heard = alive(&caller).is_some_and(|caller| caller.has_connections("object_damaged"));
        let node_of =
            |avatar: &Rc<Avatar>| if is_heard { self.node_on_demand(avatar) } else { avatar.node() };
        for node in damaged.iter().filter_map(node_of).collect::<Vec<_>>() {
            emit(&node, "hit", &[request.to_variant()]);
            if let Some(caller) = caller.as_ref().filter(|_| node.is_instance_valid()) {
                emit(caller, "object_damaged", &[node.to_variant(), request.to_variant()]);
            }
        }
    }

    /// Every change of the core goes through here: new pieces get their avatars, and the user's
    /// rules are asked.
    pub(super) fn change(&self, act: impl FnOnce(&mut Scene, Ground) -> Report) -> Report {
        let mut report = act(&mut self.scene.borrow_mut(), &mut |body, settings| {
            self.space.voxels_on_ground(body, settings, self.rids_of(body, body.world_bounds()))
        });
        self.avatars_of(&report.damaged).iter().for_each(|avatar| avatar.is_altered.set(true));
        self.absorb_changes();
        self.ask_rules(&mut report);
        report
    }

    /// A change that nobody waits for.
    pub(super) fn run_rules(&self, act: impl FnOnce(&mut Scene, Ground) -> Report) {
        let _timed = self.clock.timed();
        let report = self.change(act);
        if !(report.fragments.is_empty() && report.islands.is_empty()) {
            self.await_landing(self.outcome_of(&report, None));
        }
    }

    pub(super) fn result_of(&self, report: &Report, targets: &[Rc<Avatar>]) -> AnyResult {
        let mut result = AnyResult::new(self.dimension);
        self.fill_in(&mut result, report, targets);
        result
    }

    fn fill_in(&self, result: &mut AnyResult, report: &Report, targets: &[Rc<Avatar>]) {
        let mut by_material = VarDictionary::new();
        for &(id, index, count) in &report.removed_by_material {
            let node = self.avatar(id).and_then(|avatar| self.make_node(&avatar));
            if let Some(material) = node.and_then(|node| node.material_at(index)) {
                by_material.set(
                    &material,
                    by_material.get(&material).map_or(0, |sum| sum.to::<i64>()) + count as i64,
                );
            }
        }
        let targets = targets.iter().filter_map(|avatar| self.make_node(avatar));
        let targets: Vec<_> = targets.map(|node| node.instance_id()).collect();
        each!(result, |result| {
            let mut fields = result.bind_mut();
            (fields.target_nodes, fields.removed_by_material) = (targets, by_material);
            (fields.removed_voxels, fields.dust_voxels) =
                (report.removed_voxels as i64, report.dust_voxels as i64);
            fields.added_voxels = report.added_voxels as i64;
        });
    }
}
