//! Brings the core's changes into the engine within the frame budget. All changes of a frame make
//! one landing. Its tiles are built, then uploaded; then its meshes, colliders and islands go in at
//! once, so that nothing blinks or shows twice; then its fragments follow.

use std::collections::VecDeque;
use std::rc::Rc;

use godot::prelude::*;
use sunder_core::Set;
use sunder_core::geometry::{TileGeometry, TileJob};
use sunder_core::scene::{BodyId, Changes, Hit};
use sunder_core::space::Aabb;
use sunder_core::voxels::Key;
use sunder_core::workers::{Task, map_on_current_pool};

use super::avatar::{Avatar, Origin, Role};
use super::outcome::Outcome;
use super::physics::{Plan, fit_for};
use super::{Hub, emit};
use crate::convert::ToEngine;
use crate::figure::Tile;
use crate::nodes::Heritage;

/// Up to this many chunks, building costs less than the frame that a worker's answer would take.
const MOST_CHUNKS_IN_PLACE: usize = 256;
/// Handlers that answer each landing with another hit must not keep `flush` from returning.
const MOST_FLUSH_ROUNDS: usize = 64;

/// More effects in one frame cannot be told apart.
const MOST_CUES: usize = 32;

/// The tiles that one hit on one body needs at most. They are uploaded whatever the time.
const LEAST_STEPS: usize = 8;

/// So many fragments land in a frame whatever the time, so that a slow machine keeps up.
const LEAST_FRAGMENTS: usize = 4;

/// Two frames, as there are two chances to land in each.
const PATIENCE: u8 = 4;

type Built = VecDeque<(usize, Key, TileGeometry)>;

struct Landing {
    plans: Vec<Plan>,
    building: Option<Task<Built>>,
    /// By the index of their plan.
    built: Built,
    is_committed: bool,
    /// How often it may yet step back in a full frame. Only what no script has asked for does.
    patience: u8,
    polls: u32,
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
    /// What waits until the physics space can be asked.
    unwoken: Vec<Aabb>,
    unpushed: Vec<(Hit, u32)>,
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
            avatar.origin.replace(Some(Origin {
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
        let room = MOST_CUES.saturating_sub(self.cues.borrow().len());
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
        self.landings.borrow_mut().open.tiles.entry(id).or_default();
        self.schedule_landing();
    }

    /// At the end of this step: after all its hits, and before anything is drawn or simulated.
    pub fn schedule_landing(&self) {
        let was_scheduled = std::mem::replace(&mut self.landings.borrow_mut().is_scheduled, true);
        if !was_scheduled && self.driver.is_instance_valid() {
            self.driver.clone().call_deferred("_land", &[]);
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
            let (mut tree, land) = (driver.get_tree(), driver.callable("_land"));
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
            self.run_impacts(std::time::Duration::MAX);
            self.run_explosions(usize::MAX);
            self.apply_stress(sunder_core::scene::Scene::finish_stress);
            self.land(false);
            self.show_stress(true);
            if !(self.has_landings() || self.scene.borrow().pending_explosions() > 0)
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
            outcomes.into_iter().for_each(|outcome| self.announce(|_| outcome.finish()));
        } else {
            let results = outcomes.into_iter().filter_map(|outcome| outcome.result);
            results.for_each(|mut result| crate::nodes::DestructionResult::complete(&mut result));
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
                jobs.push(body.tile_job(fit));
            }
            plans.push(Plan::of(avatar, body, changes.kicks.get(&id).copied(), fragments.contains(&id)));
        }
        let is_asked_for = outcomes.iter().any(|outcome| outcome.result.is_some());
        let is_short_of_time =
            self.clock.spent() + self.clock.drawing.get() > self.options.borrow().frame_budget / 2;
        let most_in_place = if is_budgeted && is_short_of_time && !is_asked_for {
            MOST_CHUNKS_IN_PLACE / 16
        } else {
            MOST_CHUNKS_IN_PLACE
        };
        let build = move || {
            Built::from(map_on_current_pool(&tiles, |&(plan, job, key)| (plan, key, jobs[job].build(key))))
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

            is_committed: false,
            polls: 0,
            patience: if is_asked_for { 0 } else { PATIENCE },
            fragments: VecDeque::new(),
            vacated: changes.vacated,
            destroyed: self.avatars_of(&changes.destroyed),
            emptied,
            outcomes,
        });
    }

    /// Returns whether the landing is done.
    fn advance(&self, landing: &mut Landing, is_budgeted: bool, is_first: bool) -> bool {
        let options = self.options();
        // A quarter is left for the step that passes the deadline. However late it is, an ordinary hit
        // has the time to be seen in this frame.
        let least = self.clock.spent()
            + options.frame_budget / 8 * u32::from(is_first && self.clock.is_first_landing());
        let deadline = (options.frame_budget * 3 / 4).saturating_sub(self.clock.drawing.get()).max(least);
        let is_late = || is_budgeted && self.clock.spent() > deadline;
        let is_frame_full = self.clock.spent() + self.clock.drawing.get() > options.frame_budget * 3 / 5;
        if is_budgeted && is_frame_full && landing.patience > 0 {
            landing.patience -= 1;
            return false;
        }
        if let Some(task) = &landing.building {
            // Once it is overdue, the rest of the budget goes into waiting for it.
            landing.polls += 1;
            let time =
                deadline.saturating_sub(self.clock.spent()) * u32::from(landing.polls > PATIENCE.into());
            let Some(built) = (if is_budgeted { task.wait_for(time) } else { Some(task.wait()) }) else {
                return false;
            };
            landing.built = crate::convert::OrReport::or_report(built, &self.node()).unwrap_or_default();
            landing.building = None;
        }
        if !landing.is_committed {
            let is_parent_busy =
                !is_budgeted && landing.plans.iter().any(|plan| self.is_parent_busy(&plan.avatar));
            let is_large =
                landing.built.iter().filter(|tile| !landing.plans[tile.0].is_fragment).count() > LEAST_STEPS;
            // A large commit gets a frame of its own.
            if is_parent_busy || !self.prepare(landing, is_late) || (is_large && is_late()) {
                return false;
            }
            self.commit(landing);
        }
        let is_asked_for = landing.outcomes.iter().any(|outcome| outcome.result.is_some());
        let least_fragments = if is_asked_for { LEAST_FRAGMENTS } else { 1 };
        let has_room = || !is_budgeted || self.clock.spawned.get() < options.pieces_per_frame;
        while has_room() && !(is_late() && self.clock.spawned.get() >= least_fragments) {
            let Some(mut plan) = landing.fragments.pop_front() else { break };
            self.clock.spawned.set(self.clock.spawned.get() + 1);
            self.embody(std::slice::from_mut(&mut plan));
        }
        landing.outcomes.iter_mut().for_each(|outcome| outcome.tell_progress(self));
        if landing.fragments.is_empty() {
            landing.outcomes.drain(..).for_each(|outcome| self.announce(|_| outcome.finish()));
            landing.emptied.drain(..).for_each(|avatar| self.retire(avatar));
        }
        landing.fragments.is_empty()
    }

    /// Uploads the meshes and makes the nodes that the commit needs. Returns whether all is ready.
    fn prepare(&self, landing: &mut Landing, is_late: impl Fn() -> bool) -> bool {
        let mut steps = 0;
        let mut must_wait = || {
            steps += 1;
            steps > LEAST_STEPS && is_late()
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
        let mut landings = self.landings.borrow_mut();
        landings.unwoken.append(&mut landing.vacated);
        landings.unpushed.extend(landing.outcomes.iter_mut().filter_map(|outcome| outcome.push.take()));
        drop(landings);
        for avatar in landing.destroyed.drain(..) {
            self.announce(move |hub| {
                avatar.node().inspect(|node| emit(node, "destroyed", &[]));
                avatar.node().inspect(|node| emit(&hub.node(), "body_destroyed", &[node.to_variant()]));
            });
        }
        if !changed.is_empty() {
            self.announce(move |hub| emit(&hub.node(), "geometry_changed", &[changed.engine().to_variant()]));
        }
    }

    pub(super) fn note_vacated(&self, place: Aabb) {
        self.landings.borrow_mut().unwoken.push(place);
    }

    /// A sleeping body does not notice that the shape under it has gone.
    pub(super) fn wake_vacated(&self) {
        /// Past this many places, one query around them all is cheaper.
        const MOST_QUERIES: usize = 6;
        let is_idle = |landings: &Landings| landings.unwoken.is_empty() && landings.unpushed.is_empty();
        if is_idle(&self.landings.borrow()) || self.space.state().is_none() {
            return;
        }
        let mut landings = self.landings.borrow_mut();
        let (mut places, pushes) =
            (std::mem::take(&mut landings.unwoken), std::mem::take(&mut landings.unpushed));
        drop(landings);
        places.iter_mut().for_each(|place| *place = place.grown(0.05));
        places.iter().for_each(|&place| self.wake_pieces(place));
        if places.len() > MOST_QUERIES {
            places = vec![places.iter().fold(Aabb::default(), |all, &place| all.union(place))];
        }
        for place in places.into_iter().filter(|place| !place.is_empty()) {
            self.scene.borrow_mut().chips.wake(place);
            let shapes = self.foreign_shapes(place, u32::MAX);
            shapes
                .iter()
                .filter_map(|shape| shape.as_a::<godot::classes::RigidBody3D>())
                .for_each(|mut body| body.set_sleeping(false));
        }
        pushes.iter().for_each(|(hit, mask)| self.push_foreign(hit, *mask));
    }
}
