//! From a request to the core, with the signals that come before `explode()` returns.

mod hazards;
mod rules;

use std::rc::Rc;

use glam::{IVec3, Vec3};
use godot::prelude::*;
use sunder_core::fracture::FragSettings;
use sunder_core::scene::{Body, BodyId, Hit, Report, Scene, Settings};
use sunder_core::voxels::Grid;

use super::avatar::{Avatar, Role};
use super::landing::outcome::Outcome;
use super::{Hub, emit};
use crate::convert::alive;
use crate::twin::{AnyRequest, AnyResult, Bodies, each};

/// Hits and flushes inside each other's signals.
const MOST_NESTED: u32 = 64;

pub(super) type Ground<'a> = &'a mut dyn FnMut(&Body, &Settings) -> Grid;
type Avatars = Vec<Rc<Avatar>>;

pub(super) struct Nested<'a>(&'a Hub);

impl Drop for Nested<'_> {
    fn drop(&mut self) {
        self.0.depth.set(self.0.depth.get() - 1);
    }
}

pub(super) fn ids_of(avatars: &[Rc<Avatar>]) -> Vec<BodyId> {
    avatars.iter().map(|avatar| avatar.id).collect()
}

impl Hub {
    pub(super) fn nested(&self) -> Result<Nested<'_>, String> {
        if self.depth.get() >= MOST_NESTED {
            return Err(format!(
                "hits are nested in their own signals over the limit of {MOST_NESTED} deep. Use call_deferred()"
            ));
        }
        self.depth.set(self.depth.get() + 1);
        Ok(Nested(self))
    }

    /// The nodes of some bodies. That of a piece that has not landed is made now.
    pub(super) fn nodes_of(&self, avatars: &[Rc<Avatar>]) -> Bodies {
        Bodies(self.dimension, avatars.iter().filter_map(|avatar| self.node_on_demand(avatar)).collect())
    }

    pub(super) fn avatars_of(&self, ids: &[BodyId]) -> Avatars {
        ids.iter().filter_map(|&id| self.avatar(id)).collect()
    }

    fn detect(&self, request: &AnyRequest) -> Result<(Hit, Avatars), String> {
        Hub::find(self.key).ok_or("a handler has freed its viewport")?;
        self.catch_up();
        let hit = request.to_core()?;
        let mut found = self.avatars_of(&self.scene.borrow().bodies_in(&hit));
        found.retain(|avatar| {
            avatar.role.get() != Role::Fading && request.read(|it| it.reaches_layer(self.layer_of(avatar)))
        });
        Ok((hit, found))
    }

    pub(super) fn layer_of(&self, avatar: &Avatar) -> u32 {
        let inherited = || avatar.origin.borrow().as_ref().map(|origin| origin.heritage.collision_layer);
        avatar.node().map(|node| node.get_collision_layer()).or_else(inherited).unwrap_or(0)
    }

    fn listed(&self, request: &AnyRequest, mut avatars: Avatars) -> Avatars {
        let allows = request.read(|it| it.lists());
        avatars.retain(|avatar| {
            !avatar.is_gone() && self.scene.borrow().body(avatar.id).is_some_and(|body| allows(body.lineage))
        });
        avatars
    }

    fn breakable(&self, mut avatars: Avatars) -> Avatars {
        avatars.iter().for_each(|avatar| self.read_traits(avatar));
        avatars.retain(|avatar| {
            !avatar.is_gone() && self.scene.borrow().body(avatar.id).is_some_and(|body| body.traits.breakable)
        });
        avatars
    }

    pub(super) fn targets(&self, request: &AnyRequest) -> Result<(Hit, Avatars), String> {
        let (hit, detected) = self.detect(request)?;
        Ok((hit, self.breakable(self.listed(request, detected))))
    }

    /// Emits the caller's signals up to `targets_found`, whose handlers may change anything.
    fn ask_caller(&self, caller: &Gd<Node>, request: &AnyRequest) -> Result<(), String> {
        let signals = ["destruction_started", "objects_detected", "targets_filtered", "targets_found"];
        if !signals.iter().any(|&signal| caller.has_connections(signal)) {
            return Ok(());
        }
        emit(caller, signals[0], &[request.to_variant()]);
        let (_, detected) = self.detect(request)?;
        emit(caller, signals[1], &[self.nodes_of(&detected).to_variant()]);
        let listed = self.listed(request, detected);
        emit(caller, signals[2], &[self.nodes_of(&listed).to_variant()]);
        emit(
            caller,
            signals[3],
            &[self.nodes_of(&self.breakable(listed)).to_variant(), request.to_variant()],
        );
        Ok(())
    }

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
        for node in damaged.iter().filter_map(|avatar| self.node_on_demand(avatar)).collect::<Vec<_>>() {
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
            let node = self.avatar(id).and_then(|avatar| self.node_on_demand(&avatar));
            if let Some(material) = node.and_then(|node| node.material_at(index)) {
                by_material.set(
                    &material,
                    by_material.get(&material).map_or(0, |sum| sum.to::<i64>()) + count as i64,
                );
            }
        }
        let targets = self.nodes_of(targets);
        each!(result, |result| {
            let mut fields = result.bind_mut();
            (fields.targets, fields.removed_by_material) = (targets.typed(), by_material);
            (fields.removed_voxels, fields.dust_voxels) =
                (report.removed_voxels as i64, report.dust_voxels as i64);
            fields.added_voxels = report.added_voxels as i64;
        });
    }

    /// Runs a break of one body, which may be refused with a reason.
    pub(super) fn break_body(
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
}
