//! Brings the core's changes into the engine within the frame budget. All changes of a frame make
//! one landing. Its tiles are built, then uploaded; then its meshes, colliders and islands go in at
//! once, so that nothing blinks or shows twice; then its fragments follow.

mod advance;
pub mod cargo;
pub mod embody;
pub mod outcome;
mod pieces;
pub mod plan;
mod seal;
pub mod waking;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use sunder_core::Set;
use sunder_core::geometry::TileGeometry;
use sunder_core::scene::{BodyId, Changes, Kick};
use sunder_core::space::Aabb;
use sunder_core::voxels::Key;
use sunder_core::workers::Task;

use super::Hub;
use super::avatar::{Arrival, Avatar, Origin};
use crate::convert::OrReport;
use crate::nodes::Heritage;
use outcome::Outcome;
use plan::Plan;

/// Handlers that answer each landing with another hit must not keep `flush` from returning.
const MOST_FLUSH_ROUNDS: usize = 64;

/// More effects in one frame cannot be told apart.
const MOST_CUES: usize = 32;

/// How often a landing may be put off before it is overdue: two frames, with two chances in each.
const PATIENCE: u8 = 4;

type Built = VecDeque<(usize, Key, TileGeometry)>;

struct Landing {
    plans: Vec<Plan>,
    building: Option<Task<Built>>,
    /// By the index of their plan.
    built: Built,
    /// How many of the plans have been given the boxes that they can have ahead of time.
    shaped: usize,
    is_committed: bool,
    /// A script waits for one of its outcomes.
    is_asked_for: bool,
    /// It is asked for, and changes too many tiles to show soon within the budget.
    is_large_hit: bool,
    /// How often it may yet step back in a full frame before it is overdue. Only what no script has
    /// asked for does.
    patience: u8,
    polls: u32,
    /// How often its commit has waited for a frame with more time left.
    commit_waits: u8,
    fragments: VecDeque<Plan>,
    vacated: Vec<Aabb>,
    destroyed: Vec<Rc<Avatar>>,
    emptied: Vec<Rc<Avatar>>,
    outcomes: Vec<Outcome>,
}

#[derive(Default)]
pub struct Landings {
    /// What has changed since the last landing was made.
    open: Changes,
    open_outcomes: Vec<Outcome>,
    queue: VecDeque<Landing>,
    is_scheduled: bool,
    is_running: bool,
}

impl Landing {
    fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.plans.iter().chain(&self.fragments).map(|plan| plan.avatar.id)
    }
}

impl Hub {
    /// Takes over the core's changes, and gives each new piece an avatar.
    pub(super) fn absorb_changes(&self) {
        let mut changes = self.scene.borrow_mut().take_changes();
        if changes.is_empty() {
            return;
        }
        let mut last: Option<(BodyId, Rc<Heritage>)> = None;
        for birth in &changes.births {
            let (Some(source), Some(body)) = (self.avatar(birth.source), self.snapshot(birth.id)) else {
                continue;
            };
            let inherited = || source.origin.borrow().as_ref().map(|origin| origin.heritage.clone());
            let known = last.take().filter(|last| last.0 == birth.source).map(|last| last.1);
            let heritage = known
                .or_else(|| source.landed_node().map(|node| Rc::new(Heritage::of(&node))))
                .or_else(inherited);
            let Some(heritage) = heritage else {
                self.scene.borrow_mut().remove(birth.id);
                continue;
            };
            let avatar = Avatar::new(birth.id, true, body.state(), source.mass_scale.get());
            avatar.fault.replace(source.fault.borrow().clone());
            avatar.keeps_traits.set(source.keeps_traits.get());
            avatar.origin.replace(Some(Origin {
                arrival: Arrival::Born,
                source: birth.source,
                heritage: heritage.clone(),
                cargo: Vec::new(),
            }));
            self.avatars.borrow_mut().insert(birth.id, Rc::new(avatar));
            last = Some((birth.source, heritage));
        }
        for avatar in changes.tiles.keys().filter_map(|&id| self.avatar(id)) {
            self.scene.borrow().body(avatar.id).inspect(|body| avatar.note_damage(body));
            self.track_debris(&avatar);
        }
        let cues = std::mem::take(&mut changes.effects).into_iter().map(|effect| self.cue_of(effect));
        let room =
            if self.dimension.is_flat() { 0 } else { MOST_CUES.saturating_sub(self.cues.borrow().len()) };
        self.cues.borrow_mut().extend(cues.take(room));
        self.landings.borrow_mut().open.append(changes);
        self.schedule_landing();
    }

    pub(super) fn await_landing(&self, outcome: Outcome) {
        self.landings.borrow_mut().open_outcomes.push(outcome);
        self.schedule_landing();
    }

    /// Has the next landing bring a body's node up to date, also if none of its voxels has changed.
    pub(super) fn touch(&self, id: BodyId) {
        self.touch_tiles(id, Vec::new());
    }

    pub(super) fn touch_tiles(&self, id: BodyId, tiles: Vec<Key>) {
        self.landings.borrow_mut().open.tiles.entry(id).or_default().extend(tiles);
        self.schedule_landing();
    }

    pub(super) fn is_landing(&self) -> bool {
        self.landings.borrow().is_running
    }

    /// The changes of velocity that bodies will get as they land.
    pub(super) fn pending_kicks(&self) -> Vec<(BodyId, Kick)> {
        let landings = self.landings.borrow();
        let plans = landings.queue.iter().flat_map(|landing| landing.plans.iter().chain(&landing.fragments));
        plans
            .filter_map(|plan| Some((plan.avatar.id, plan.kick?)))
            .chain(landings.open.kicks.clone())
            .collect()
    }

    /// At the end of this step: after all its hits, and before anything is drawn or simulated.
    pub fn schedule_landing(&self) {
        let was_scheduled = std::mem::replace(&mut self.landings.borrow_mut().is_scheduled, true);
        if !was_scheduled && self.driver.is_instance_valid() {
            self.driver.clone().call_deferred("_land", &[]);
        }
    }

    /// What lands before the physics step moves a frame sooner.
    pub(super) fn hasten_large_hits(&self) {
        if self.landings.borrow().queue.iter().any(|landing| landing.is_large_hit && !landing.is_committed) {
            self.schedule_landing();
        }
    }

    pub fn land_deferred(&self) {
        let _timed = self.clock.timed();
        // Until the end, so that what handlers start now waits for the next step. A handler that
        // always hits again would otherwise keep this frame from ending.
        self.landings.borrow_mut().is_scheduled = true;
        self.catch_up();
        self.land(true);
        self.landings.borrow_mut().is_scheduled = false;
        // A paused driver gets no frames, but a script may be waiting for a result.
        let driver =
            Some(&self.driver).filter(|driver| driver.is_instance_valid() && driver.is_inside_tree());
        if let Some(driver) = driver.filter(|driver| self.has_landings() && !driver.can_process()) {
            let (mut tree, land) = (driver.get_tree(), driver.to_node().callable("_land"));
            if !tree.is_connected("process_frame", &land) {
                tree.connect_flags("process_frame", &land, godot::classes::object::ConnectFlags::ONE_SHOT);
            }
        }
    }

    pub fn flush(&self) {
        let _timed = self.clock.timed();
        let Some(_nested) = self.nested().or_report(&self.node()) else { return };
        for _ in 0..MOST_FLUSH_ROUNDS {
            self.catch_up();
            // A fault is named by the next tick.
            _ = self.play_waiting(false);
            self.run_impacts(Duration::MAX);
            self.run_explosions(usize::MAX);
            self.apply_stress(sunder_core::scene::Scene::finish_stress);
            self.land(false);
            self.show_stress(true);
            if !(self.has_landings() || (self.scene.borrow().pending_explosions() > 0 && !self.is_replica()))
                || self.landings.borrow().is_running
            {
                return;
            }
        }
    }

    pub(super) fn has_landings(&self) -> bool {
        self.pending_landings() > 0 || !self.announcements.borrow().is_empty() || self.is_recycling()
    }

    pub(super) fn pending_landings(&self) -> usize {
        let landings = self.landings.borrow();
        let is_open = !landings.open.is_empty()
            || !landings.open_outcomes.is_empty()
            || !self.scene.borrow().changes().is_empty();
        landings.queue.len() + usize::from(is_open)
    }

    /// For a world that starts afresh: whoever waits is answered, and nothing lands.
    pub(super) fn abandon_landings(&self) {
        let mut landings = self.landings.borrow_mut();
        let queued: Vec<_> = landings.queue.drain(..).flat_map(|landing| landing.outcomes).collect();
        let outcomes: Vec<_> = queued.into_iter().chain(landings.open_outcomes.drain(..)).collect();
        landings.open = Changes::default();
        drop(landings);
        if Hub::find(self.key).is_some() {
            outcomes.into_iter().for_each(|outcome| self.announce(|hub| outcome.finish(hub)));
        } else {
            let results = outcomes.into_iter().filter_map(|outcome| outcome.result);
            results.for_each(|mut result| result.complete());
        }
    }

    pub(super) fn land(&self, is_budgeted: bool) {
        if std::mem::replace(&mut self.landings.borrow_mut().is_running, true) {
            return;
        }
        let running = scopeguard::guard((), |()| self.landings.borrow_mut().is_running = false);
        self.absorb_changes();
        self.enforce_caps();
        self.seal(is_budgeted);
        let mut waiting = std::mem::take(&mut self.landings.borrow_mut().queue);
        // A landing may pass an earlier one that has none of its bodies.
        let (mut busy, is_alone) = (Set::default(), waiting.len() == 1);
        waiting.retain_mut(|landing| {
            let is_blocked = !is_alone && landing.ids().any(|id| busy.contains(&id));
            let is_done = !is_blocked && self.advance(landing, is_budgeted, busy.is_empty());
            if !is_done {
                busy.extend(landing.ids());
            }
            !is_done
        });
        self.landings.borrow_mut().queue = waiting;
        self.wake_vacated();
        // Rubble that has just come loose counts too.
        self.enforce_caps();
        drop(running);
        self.make_announcements();
        self.recycle();
    }
}
