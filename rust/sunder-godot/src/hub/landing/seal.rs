//! Makes a landing of all that has changed, and starts to build its tiles.

use std::collections::VecDeque;

use sunder_core::Set;
use sunder_core::geometry::TileJob;
use sunder_core::workers::{contained, map_on_current_pool};

use super::plan::{Plan, fit_for};
use super::{Built, Landing, PATIENCE};
use crate::hub::Hub;

/// Up to this many chunks, building costs less than the frame that a worker's answer would take.
const MOST_CHUNKS_IN_PLACE: usize = 256;
/// A script's hit that changes more tiles would take many frames to show within the budget.
const MOST_ORDINARY_TILES: usize = 64;

impl Hub {
    pub(super) fn seal(&self, is_budgeted: bool) {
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
}
