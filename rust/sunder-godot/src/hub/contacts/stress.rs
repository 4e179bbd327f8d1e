//! Feeds the stress solver with what rests on structures, and applies what it finds.

use std::collections::BTreeMap;

use glam::Vec3;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::{BodyId, Report, Scene};

use crate::convert::ToEngine;
use crate::hub::Hub;
use crate::hub::avatar::Role;
use crate::physics::Touch;

/// A moving body's footing is looked at, and the loads are summed, once in this many ticks.
const WEIGHING_TICKS: u64 = 8;
/// From so many moving pieces on, that is done less often.
const CROWD: usize = 100;
/// How long the solver waits at most for a frame with time to break something.
const MOST_TICKS_WAITED: u32 = 3;
/// A lighter thing, in kg, loads nothing.
const LEAST_LOAD: f32 = 20.0;
/// A weight is passed down through this many things that lie on each other.
const TALLEST_STACK: usize = 8;

/// A loose body with less room under it than this, in meters, lies flat.
const CLEARANCE: f32 = 0.1;

type Loads = BTreeMap<BodyId, Vec<(Vec3, Vec3)>>;

#[derive(Default)]
pub struct Stress {
    ticks: u64,
    ticks_waited: u32,
    /// How often `WEIGHING_TICKS` is doubled, so that no more are weighed in a tick when many move.
    crowding: u32,
    /// Each thing's mass, and the touches that hold it up.
    resting: BTreeMap<InstanceId, (f32, Vec<Touch>)>,
    has_changed: bool,
    weights: Loads,
    blows: Loads,
    /// Bodies whose loads the core must be told again.
    untold: Vec<BodyId>,
}

impl Stress {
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
        let mut stress = self.stress.borrow_mut();
        let has_changed = if feet.is_empty() {
            stress.resting.remove(&id).is_some()
        } else {
            stress.resting.insert(id, (mass, feet.clone())) != Some((mass, feet))
        };
        stress.has_changed |= has_changed;
    }

    pub(super) fn note_blow(&self, id: BodyId, point: Vec3, force: Vec3) {
        self.stress.borrow_mut().blows.entry(id).or_default().push((point, force));
    }

    /// Passes each weight down to the standing bodies that bear it.
    fn sum_weights(&self, stress: &Stress) -> Loads {
        let gravity = self.scene.borrow().stress.settings.gravity;
        let (ids, things): (Vec<_>, Vec<_>) = stress.resting.iter().map(|(&id, thing)| (id, thing)).unzip();
        // Each foot with its thing, and with the standing body or the other thing that is under it.
        let (mut on_standing, mut on_things) = (Vec::new(), Vec::new());
        let mut bearers = Map::default();
        for (thing, (_, feet)) in things.iter().enumerate() {
            for foot in feet {
                let look_up = || {
                    let standing = self.avatar_touched(foot).filter(|it| it.role.get() == Role::Standing);
                    (standing.map(|it| it.id), foot.other.and_then(|other| ids.binary_search(&other).ok()))
                };
                match *bearers.entry(foot.other).or_insert_with(look_up) {
                    (Some(id), _) => on_standing.push((thing, foot.position, id)),
                    (None, under) => on_things.extend(under.map(|under| (thing, foot.position, under))),
                }
            }
        }
        let on_one_foot = |masses: &[f32], thing: usize| masses[thing] / things[thing].1.len() as f32;
        let mut layer: Vec<_> = things.iter().map(|(mass, _)| *mass).collect();
        let mut totals = layer.clone();
        for _ in 1..TALLEST_STACK {
            let above = std::mem::replace(&mut layer, vec![0.0; things.len()]);
            on_things.iter().for_each(|&(thing, _, under)| layer[under] += on_one_foot(&above, thing));
            totals.iter_mut().zip(&layer).for_each(|(total, mass)| *total += mass);
        }
        let load = |thing, point| (point, gravity * on_one_foot(&totals, thing));
        on_things.sort_by_key(|&(.., under)| under);
        for feet in on_things.chunk_by(|a, b| a.2 == b.2) {
            let (under, burden) = (feet[0].2, feet.iter().map(|&(thing, point, _)| load(thing, point)));
            self.burden_loose(ids[under], things[under].0, &things[under].1, burden.collect());
        }
        let mut loads = Loads::new();
        on_standing
            .into_iter()
            .for_each(|(thing, point, id)| loads.entry(id).or_default().push(load(thing, point)));
        loads
    }

    /// Strains a loose body that spans a gap under something heavier than itself.
    fn burden_loose(&self, node: InstanceId, mass: f32, feet: &[Touch], mut forces: Vec<(Vec3, Vec3)>) {
        let total: Vec3 = forces.iter().map(|(_, force)| force).sum();
        let is_heavy = total.length() > mass * self.scene.borrow().stress.settings.gravity.length();
        let avatar = is_heavy.then(|| self.avatar_touched(&Touch { other: Some(node), ..feet[0] })).flatten();
        let Some(body) = avatar.and_then(|avatar| self.snapshot(avatar.id)) else { return };
        // Physics reports only the corners of what lies flat, which would look like a span.
        let middle = forces.iter().map(|(point, _)| point).sum::<Vec3>() / forces.len() as f32;
        let depth = middle.y - body.world_bounds().min.y + CLEARANCE;
        let (top, bottom) = (middle - Vec3::Y * CLEARANCE / 2.0, middle - Vec3::Y * depth);
        let is_bedded = || {
            self.scene.borrow().raycast(top, bottom, |other| other != body.id).is_some()
                || self.floor_under(middle, depth).is_some()
        };
        if body.generation < body.traits.frag.break_depth && !is_bedded() {
            forces.extend(feet.iter().map(|foot| (foot.position, -total / feet.len() as f32)));
            self.scene.borrow_mut().strain_free(body.id, Vec3::ZERO, &forces);
        }
    }

    fn tell_loads(&self) {
        let mut stress = self.stress.borrow_mut();
        stress.ticks += 1;
        stress.crowding = (self.debris.borrow().awake_count() / CROWD + 1).ilog2().min(2);
        if stress.is_turn_of(self.key) {
            // Nothing tells when a sleeping thing is freed, so they are checked in batches.
            let turn = (stress.ticks / (WEIGHING_TICKS << stress.crowding)) as usize;
            let batches = stress.resting.len().div_ceil(64).max(1);
            let is_gone = |id: &&InstanceId| {
                !Gd::<Node>::try_from_instance_id(**id).is_ok_and(|node| node.is_inside_tree())
            };
            let gone: Vec<_> =
                stress.resting.keys().skip(turn % batches * 64).take(64).filter(is_gone).copied().collect();
            gone.iter().for_each(|id| _ = stress.resting.remove(id));
            if std::mem::take(&mut stress.has_changed) || !gone.is_empty() {
                let (new, old) = (self.sum_weights(&stress), std::mem::take(&mut stress.weights));
                stress.untold.extend(old.keys().chain(new.keys()).filter(|id| old.get(id) != new.get(id)));
                stress.weights = new;
            }
        }
        let (mut ids, blows) = (std::mem::take(&mut stress.untold), std::mem::take(&mut stress.blows));
        ids.extend(blows.keys());
        ids.sort_unstable();
        ids.dedup();
        for id in ids {
            let loads =
                [&stress.weights, &blows].into_iter().filter_map(|loads| loads.get(&id)).flatten().copied();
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
