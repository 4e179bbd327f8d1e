//! Brings the core's changes into the engine within the frame budget. All changes of a frame make
//! one landing. Its tiles are built, then uploaded; then its meshes, colliders and islands go in at
//! once, so that nothing blinks or shows twice; then its fragments follow.

pub mod cargo;
pub mod embody;
pub mod outcome;
pub mod waking;

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Duration;

use sunder_core::Set;
use sunder_core::geometry::{TileGeometry, TileJob};
use sunder_core::scene::{BodyId, Changes, Kick};
use sunder_core::space::Aabb;
use sunder_core::voxels::Key;
use sunder_core::workers::{Task, contained, map_on_current_pool};

use super::avatar::{Arrival, Avatar, Origin, Role};
use super::{Hub, emit};
use crate::figure::Tile;
use crate::nodes::Heritage;
use embody::{Plan, fit_for};
use outcome::Outcome;

/// Up to this many chunks, building costs less than the frame that a worker's answer would take.
const MOST_CHUNKS_IN_PLACE: usize = 256;
/// Handlers that answer each landing with another hit must not keep `flush` from returning.
const MOST_FLUSH_ROUNDS: usize = 64;

/// More effects in one frame cannot be told apart.
const MOST_CUES: usize = 32;

/// The tiles that one hit on one body needs at most. They are uploaded whatever the time.
const LEAST_STEPS: usize = 8;

/// So many fragments of hits land in a frame whatever the time, so that a slow machine keeps up.
const LEAST_FRAGMENTS: usize = 4;

/// A body costs a commit as much as this many of its tiles.
const TILES_PER_BODY: u32 = 2;

/// A script's hit that changes more tiles would take many frames to show within the budget.
const MOST_ORDINARY_TILES: usize = 64;
/// It gets so many budgets a frame instead, until it is committed.
const BUDGETS_OF_LARGE_HIT: u32 = 3;

/// Two frames, as there are two chances to land in each.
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
    /// And it has more than `MOST_ORDINARY_TILES`.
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
    /// The work of its commit, in changes of one tile.
    fn commit_size(&self) -> u32 {
        let plans = self.plans.iter().filter(|plan| !plan.is_fragment);
        plans.map(|plan| TILES_PER_BODY + plan.tiles.len() as u32).sum()
    }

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

    /// Has a body embodied anew.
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
        let Some(_nested) = crate::convert::OrReport::or_report(self.nested(), &self.node()) else { return };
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

    /// Makes a landing of what has changed, and starts to build its tiles.
    fn seal(&self, is_budgeted: bool) {
        self.absorb_changes();
        let mut landings = self.landings.borrow_mut();
        let (mut changes, outcomes) =
            (std::mem::take(&mut landings.open), std::mem::take(&mut landings.open_outcomes));
        drop(landings);
        if changes.is_empty() && outcomes.is_empty() {
            return;
        }
        let scene = self.scene.borrow();
        let ids: Vec<_> = changes.tiles.keys().chain(changes.kicks.keys()).copied().collect();
        ids.into_iter()
            .flat_map(|id| scene.whole_of(id).take(1).chain([id]))
            .for_each(|id| _ = changes.tiles.entry(id).or_default());

        let fragments: Set<_> =
            changes.births.iter().filter(|birth| birth.is_fragment).map(|birth| birth.id).collect();
        let (mut plans, mut jobs, mut tiles, mut chunks) = (Vec::new(), Vec::<TileJob>::new(), Vec::new(), 0);
        for (id, mut keys) in changes.tiles {
            let (Some(avatar), Some(body)) = (self.avatar(id), scene.body(id)) else { continue };
            let fit = fit_for(&avatar, body);
            if avatar.fit.replace(Some(fit)).is_none_or(|old| !old.is_like(fit)) {
                keys.extend(body.tiling.tiles_of(body.grid()));
            }
            keys.sort_unstable();
            keys.dedup();
            if !keys.is_empty() {
                chunks += body.tiling.chunks_in(keys.len(), body.grid());
                tiles.extend(keys.into_iter().map(|key| (plans.len(), jobs.len(), key)));
                jobs.push(self.tile_job(body, fit));
            }
            plans.push(Plan::of(avatar, body, changes.kicks.get(&id).copied(), fragments.contains(&id)));
        }
        let is_asked_for = outcomes.iter().any(|outcome| outcome.result.is_some());
        let is_large_hit =
            is_asked_for && tiles.len() - fragments.len().min(tiles.len()) > MOST_ORDINARY_TILES;
        let is_short_of_time = self.clock.claimed() > self.options.borrow().frame_budget / 3;
        let most_in_place =
            if is_budgeted && is_short_of_time && !is_asked_for { 0 } else { MOST_CHUNKS_IN_PLACE };
        let build = move || {
            let build = |&(plan, job, key): &(_, usize, _)| contained(|| (plan, key, jobs[job].build(key)));
            map_on_current_pool(&tiles, build).into_iter().flatten().collect::<Built>()
        };
        let (built, building) = if chunks <= most_in_place {
            (build(), None)
        } else {
            (Built::new(), Some(scene.workers.spawn_urgent(build)))
        };
        let emptied = plans
            .iter()
            .filter(|plan| plan.is_empty && plan.avatar.is_piece)
            .map(|plan| plan.avatar.clone())
            .collect();
        self.landings.borrow_mut().queue.push_back(Landing {
            plans,
            building,
            built,
            shaped: 0,
            is_committed: false,
            is_asked_for,
            is_large_hit,
            polls: 0,
            commit_waits: 0,
            patience: PATIENCE,
            fragments: VecDeque::new(),
            vacated: changes.vacated,
            destroyed: self.avatars_of(&changes.destroyed),
            emptied,
            outcomes,
        });
    }

    /// The time of the frame at which a landing stops.
    fn deadline_for(&self, landing: &Landing, is_first: bool) -> Duration {
        let (clock, budget) = (&self.clock, self.options.borrow().frame_budget);
        if landing.is_large_hit && !landing.is_committed {
            budget * BUDGETS_OF_LARGE_HIT
        } else if landing.is_asked_for && is_first && clock.is_first_landing() {
            // However late it is, an ordinary hit has the time to be seen in this frame.
            clock.deadline(budget).max(clock.spent() + budget / 8)
        } else if landing.patience == 0 {
            clock.overdue_deadline(budget)
        } else {
            clock.deadline(budget)
        }
    }

    /// Returns whether the landing is done.
    fn advance(&self, landing: &mut Landing, is_budgeted: bool, is_first: bool) -> bool {
        let deadline = if is_budgeted { self.deadline_for(landing, is_first) } else { Duration::MAX };
        let is_late = || self.clock.spent() > deadline;
        if is_late() && !landing.is_asked_for {
            landing.patience = landing.patience.saturating_sub(1);
            return false;
        }
        if let Some(task) = &landing.building {
            // Once it is overdue, the rest of the budget goes into waiting for it.
            landing.polls += 1;
            let time = if landing.polls > PATIENCE.into() {
                deadline.saturating_sub(self.clock.spent())
            } else {
                Duration::ZERO
            };
            let Some(built) = (if is_budgeted { task.wait_for(time) } else { Some(task.wait()) }) else {
                return false;
            };
            landing.built = crate::convert::OrReport::or_report(built, &self.node()).unwrap_or_default();
            landing.building = None;
        }
        if !landing.is_committed {
            let is_parent_busy =
                !is_budgeted && landing.plans.iter().any(|plan| self.is_parent_busy(&plan.avatar));
            if is_parent_busy || !self.prepare(landing, deadline) {
                return false;
            }
            let size = landing.commit_size();
            if self.should_wait_to_commit(landing, size, deadline) {
                return false;
            }
            self.clock.commit_pace.measure(size, || self.commit(landing));
        }
        let (clock, most_fragments) = (&self.clock, self.options().pieces_per_frame);
        let has_room = || !is_budgeted || clock.spawned.get() < most_fragments;
        while has_room() && (!is_late() || (landing.is_asked_for && clock.spawned.get() < LEAST_FRAGMENTS)) {
            let Some(mut plan) = landing.fragments.pop_front() else { break };
            self.clock.spawned.set(self.clock.spawned.get() + 1);
            self.embody(std::slice::from_mut(&mut plan));
        }
        landing.outcomes.iter_mut().for_each(|outcome| outcome.tell_progress(self));
        if landing.fragments.is_empty() {
            landing.outcomes.drain(..).for_each(|outcome| self.announce(|hub| outcome.finish(hub)));
            landing.emptied.drain(..).for_each(|avatar| self.retire(avatar));
        }
        landing.fragments.is_empty()
    }

    /// A commit cannot be split, so one that does not fit looks for a frame with more room.
    fn should_wait_to_commit(&self, landing: &mut Landing, size: u32, deadline: Duration) -> bool {
        let is_ordinary_hit = landing.is_asked_for && size <= 2 * TILES_PER_BODY + LEAST_STEPS as u32;
        if is_ordinary_hit || self.clock.spent() + self.clock.commit_pace.time_for(size) <= deadline {
            return false;
        }
        if landing.is_large_hit {
            return self.clock.spent() > deadline / 4;
        } else if landing.commit_waits < PATIENCE {
            landing.commit_waits += 1;
            landing.patience = 0;
            return true;
        }
        !self.clock.claim_overrun()
    }

    /// Makes the meshes, nodes and shapes that the commit needs. Returns whether all is ready.
    fn prepare(&self, landing: &mut Landing, deadline: Duration) -> bool {
        let (mut steps, least_steps) = (0, if landing.is_asked_for { LEAST_STEPS } else { 0 });
        let mut must_wait = || {
            steps += 1;
            steps > least_steps && self.clock.spent() > deadline
        };
        while let Some((index, key, geometry)) = landing.built.pop_front() {
            let plan = &mut landing.plans[index];
            if plan.is_fragment {
                plan.geometry.push((key, geometry));
            } else {
                plan.tiles.push(Tile::new(key, geometry, None));
                // Outside the tree nobody sees an island, so it can be dressed bit by bit.
                let unborn =
                    (plan.avatar.role.get() == Role::Unborn).then(|| self.make_node(&plan.avatar)).flatten();
                unborn
                    .filter(|node| !node.is_inside_tree())
                    .into_iter()
                    .for_each(|node| plan.show_tiles(node));
                if must_wait() {
                    return false;
                }
            }
        }
        while let Some(plan) = landing.plans.get_mut(landing.shaped).filter(|_| deadline < Duration::MAX) {
            if plan.is_fragment || !plan.shape_ahead(self.space.is_jolt) {
                landing.shaped += 1;
            }
            if plan.is_shaped() && must_wait() {
                return false;
            }
        }
        true
    }

    fn commit(&self, landing: &mut Landing) {
        landing.is_committed = true;
        landing.plans.retain(|plan| !plan.avatar.is_gone());
        self.take_bearings(&mut landing.plans);
        self.sort_cargo(&landing.plans);
        let (fragments, mut rest): (Vec<_>, Vec<_>) =
            landing.plans.drain(..).partition(|plan| plan.is_fragment);
        landing.fragments = fragments.into();
        self.embody(&mut rest);

        let changed = landing.vacated.iter().fold(Aabb::default(), |all, &bounds| all.union(bounds));
        let mut disturbances = self.disturbances.borrow_mut();
        disturbances.vacated.append(&mut landing.vacated);
        disturbances.pushes.extend(landing.outcomes.iter_mut().filter_map(|outcome| outcome.push.take()));
        drop(disturbances);
        for avatar in landing.destroyed.drain(..) {
            self.announce(move |hub| {
                avatar.node().inspect(|node| emit(node, "destroyed", &[]));
                avatar
                    .node()
                    .filter(|_| !avatar.is_piece)
                    .inspect(|node| emit(&hub.node(), "body_destroyed", &[node.to_variant()]));
            });
        }
        if !changed.is_empty() {
            self.announce(move |hub| emit(&hub.node(), "geometry_changed", &[hub.dimension.bounds(changed)]));
        }
    }
}
