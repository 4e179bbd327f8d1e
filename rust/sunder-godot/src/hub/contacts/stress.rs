//! Feeds the stress solver with what rests on structures, and applies what it finds.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::prelude::*;
use sunder_core::scene::{BodyId, Report, Scene};
use sunder_core::stacks::{Bearer, Foot, Stacks, ThingId};

use crate::convert::ToEngine;
use crate::hub::Hub;
use crate::hub::avatar::Role;
use crate::physics::Touch;

/// A moving body's footing is looked at, and a standing one is told of its loads, once in this many ticks.
const WEIGHING_TICKS: u64 = 8;
/// From so many moving pieces on, that is done less often.
const CROWD: usize = 100;
/// How long the solver waits at most for a frame with time to break something.
const MOST_TICKS_WAITED: u32 = 3;
/// A lighter thing, in kg, loads nothing.
const LEAST_LOAD: f32 = 20.0;
/// The things whose burdens are summed in one tick, and those that are checked for being gone.
const SUMS_IN_TICK: usize = 64;
const CHECKS_IN_TICK: usize = 8;
/// A loose body with less room under it than this, in meters, lies flat.
const CLEARANCE: f32 = 0.1;

#[derive(Default)]
pub struct Stress {
    ticks: u64,
    ticks_waited: u32,
    /// How often `WEIGHING_TICKS` is doubled, so that no more are weighed in a tick when many move.
    crowding: u32,
    stacks: Stacks,
    last_checked: ThingId,
    blows: BTreeMap<BodyId, Vec<(Vec3, Vec3)>>,
    /// Bodies whose loads the core must be told again.
    untold: Vec<BodyId>,
}

fn thing_of(node: InstanceId) -> ThingId {
    node.to_i64() as u64
}

fn node_of(thing: ThingId) -> Option<InstanceId> {
    InstanceId::try_from_i64(thing as i64)
}

impl Stress {
    /// Nothing tells when a sleeping thing is freed, so they are checked in turn.
    fn forget_some_gone(&mut self) {
        for _ in 0..CHECKS_IN_TICK {
            let Some(id) = self.stacks.thing_after(self.last_checked) else { return };
            self.last_checked = id;
            let node = node_of(id).and_then(|id| Gd::<Node>::try_from_instance_id(id).ok());
            if !node.is_some_and(|node| node.is_inside_tree()) {
                self.stacks.rest(id, 0.0, Vec::new());
            }
        }
    }

    fn is_turn_of(&self, id: InstanceId) -> bool {
        (self.ticks + (id.to_i64() as u64 & 0xffff)).is_multiple_of(WEIGHING_TICKS << self.crowding)
    }
}

impl Hub {
    pub(super) fn is_due_for_weighing(&self, id: InstanceId, mass: impl FnOnce() -> f32) -> bool {
        self.stress.borrow().is_turn_of(id) && self.options.borrow().stress.enabled && mass() >= LEAST_LOAD
    }

    pub(super) fn note_resting(&self, id: InstanceId, mass: f32, touches: &[Touch], is_still: bool) {
        let up = -self.scene.borrow().stress.settings.gravity.normalize_or_zero();
        let facing_up = |least: f32| -> Vec<_> {
            touches
                .iter()
                .filter(|touch| mass >= LEAST_LOAD && touch.normal.dot(up) > least)
                .copied()
                .collect()
        };
        // What has nothing under it and does not move is wedged.
        let feet = Some(facing_up(0.5))
            .filter(|feet| !feet.is_empty() || !is_still)
            .unwrap_or_else(|| facing_up(-0.5));
        let foot = |touch: &Touch| {
            let standing = self.avatar_touched(touch).filter(|it| it.role.get() == Role::Standing);
            let thing = Bearer::Thing(touch.other.map_or(0, thing_of));
            Foot { point: touch.position, on: standing.map_or(thing, |it| Bearer::Standing(it.id)) }
        };
        self.stress.borrow_mut().stacks.rest(thing_of(id), mass, feet.iter().map(foot).collect());
    }

    pub(super) fn note_blow(&self, id: BodyId, point: Vec3, force: Vec3) {
        self.stress.borrow_mut().blows.entry(id).or_default().push((point, force));
    }

    /// Strains a loose body that spans a gap under something heavier than itself.
    fn burden_loose(&self, stacks: &Stacks, id: ThingId, gravity: Vec3) -> Option<()> {
        let (thing, loads) = (stacks.thing(id)?, Vec::from_iter(stacks.loads_on(Bearer::Thing(id))));
        let burden = Some(loads.iter().map(|(_, mass)| mass).sum::<f32>()).filter(|&it| it > thing.mass())?;
        let body = self.snapshot(*self.ids_by_node.borrow().get(&node_of(id)?)?)?;
        // Physics reports only the corners of what lies flat, which would look like a span.
        let middle = loads.iter().map(|(point, _)| point).sum::<Vec3>() / loads.len() as f32;
        let depth = middle.y - body.world_bounds().min.y + CLEARANCE;
        let (top, bottom) = (middle - Vec3::Y * CLEARANCE / 2.0, middle - Vec3::Y * depth);
        let is_bedded = || {
            self.scene.borrow().raycast(top, bottom, |other| other != body.id).is_some()
                || self.floor_under(middle, depth).is_some()
        };
        (body.generation < body.traits.frag.break_depth && !is_bedded()).then(|| {
            let footing = thing.feet.iter().map(|foot| (foot.point, -burden / thing.feet.len() as f32));
            let forces = loads.iter().copied().chain(footing).map(|(point, mass)| (point, gravity * mass));
            self.scene.borrow_mut().strain_free(body.id, Vec3::ZERO, &Vec::from_iter(forces));
        })
    }

    fn tell_loads(&self) {
        let (stress, gravity) = (&mut *self.stress.borrow_mut(), self.scene.borrow().stress.settings.gravity);
        stress.ticks += 1;
        stress.crowding = (self.debris.borrow().awake_count() / CROWD + 1).ilog2().min(2);
        stress.forget_some_gone();
        for id in stress.stacks.sum(SUMS_IN_TICK) {
            self.burden_loose(&stress.stacks, id, gravity);
        }
        let (mut ids, blows) = (std::mem::take(&mut stress.untold), std::mem::take(&mut stress.blows));
        let (ticks, period) = (stress.ticks, WEIGHING_TICKS << stress.crowding);
        ids.extend(stress.stacks.reloaded.extract_if(.., |id| (ticks + id.0).is_multiple_of(period)));
        ids.extend(blows.keys());
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let weights = stress.stacks.loads_on(Bearer::Standing(id)).map(|(at, mass)| (at, gravity * mass));
            let loads = weights.chain(blows.get(&id).into_iter().flatten().copied());
            if !self.scene.borrow_mut().set_loads_on(id, loads) || blows.contains_key(&id) {
                stress.untold.push(id);
            }
        }
    }

    pub(in crate::hub) fn step_stress(&self) {
        self.tell_loads();
        // A failure cannot be split, so it looks for a frame that has room.
        let (clock, mut stress) = (&self.clock, self.stress.borrow_mut());
        let is_full = clock.must_draw() || clock.spent() > self.options.borrow().frame_budget * 2 / 5;
        if is_full && (stress.ticks_waited < MOST_TICKS_WAITED || !clock.claim_overrun()) {
            stress.ticks_waited += 1;
            return;
        }
        stress.ticks_waited = 0;
        drop(stress);
        self.apply_stress(Scene::step_stress);
    }

    pub(in crate::hub) fn apply_stress(&self, advance: fn(&mut Scene) -> Vec<Report>) {
        let reports = advance(&mut self.scene.borrow_mut());
        reports.into_iter().for_each(|report| self.run_rules(|_, _| report));
    }

    pub fn bonds(&self, id: BodyId) -> Array<VarDictionary> {
        self.catch_up();
        let bonds = self.scene.borrow_mut().bonds(id).into_iter();
        bonds.map(|bond| vdict! { "position" => bond.position.engine(), "area" => bond.area, "stress" => bond.stress / 1e6, "strength" => bond.strength / 1e6 }).collect()
    }
}
