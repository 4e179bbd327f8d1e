//! Takes one landing as far as the frame budget allows.

use std::time::Duration;

use sunder_core::space::Aabb;

use super::plan::Plan;
use super::{Landing, PATIENCE};
use crate::convert::OrReport;
use crate::figure::Tile;
use crate::hub::Hub;
use crate::hub::avatar::Role;
use crate::hub::signals::emit;

/// The tiles that one hit on one body needs at most. They are uploaded whatever the time.
const LEAST_STEPS: usize = 8;
/// So many fragments of hits land in a frame whatever the time, so that a slow machine keeps up.
const LEAST_FRAGMENTS: usize = 4;
/// A body costs a commit as much as this many of its tiles.
const TILES_PER_BODY: u32 = 2;
/// The frame budgets that a large hit may take in one frame, until it is committed.
const BUDGETS_OF_LARGE_HIT: u32 = 3;

impl Landing {
    /// The work of its commit, in changes of one tile.
    fn commit_size(&self) -> u32 {
        let plans = self.plans.iter().filter(|plan| !plan.is_fragment);
        plans.map(|plan| TILES_PER_BODY + plan.tiles.len() as u32).sum()
    }
}

impl Hub {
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
    pub(super) fn advance(&self, landing: &mut Landing, is_budgeted: bool, is_first: bool) -> bool {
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
            landing.built = built.or_report(&self.node()).unwrap_or_default();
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
        let (clock, most_fragments) = (&self.clock, self.options.borrow().pieces_per_frame);
        let has_room = || !is_budgeted || clock.spawned.get() < most_fragments;
        // Those that a cap has taken meanwhile must not hold up the others.
        landing.fragments.retain(|plan| !plan.avatar.is_gone());
        while has_room() && (!is_late() || (landing.is_asked_for && clock.spawned.get() < LEAST_FRAGMENTS)) {
            let can_land = |plan: &mut Plan| is_budgeted || !self.is_parent_busy(&plan.avatar);
            let Some(mut plan) = landing.fragments.pop_front_if(can_land) else { break };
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
            self.announce_geometry(changed);
        }
    }
}
