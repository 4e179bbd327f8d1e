//! Finds the bodies that have changed as obstacles. Those that a hit has reached are looked at at
//! once. All others take turns, which finds what has come to rest, moved, or been added or changed.

use std::collections::BTreeMap;

use glam::Affine3;
use sunder_core::Map;
use sunder_core::navigation::{Obstacle, Rest};
use sunder_core::scene::BodyId;
use sunder_core::space::Aabb;

use crate::hub::Hub;
use crate::hub::obstacles::{Sieve, Stance};

/// As many pieces as a world has by default take a third of a second.
const TURNS_IN_FRAME: usize = 128;

/// `None` for a body that is no obstacle any more.
pub type Changes = BTreeMap<BodyId, Option<Obstacle>>;

/// What a survey goes by in one frame.
pub struct Outlook<'a> {
    pub hub: &'a Hub,
    pub sieve: Sieve,
    /// From world space to that of the region.
    pub to_region: Affine3,
    /// In seconds.
    pub now: f64,
}

#[derive(Default)]
struct Record {
    rest: Option<Rest>,
    obstacle: Option<Obstacle>,
}

#[derive(Default)]
pub struct Survey {
    records: Map<BodyId, Record>,
    turns: Vec<BodyId>,
    pub changes: Changes,
    /// Bodies that had no record before.
    pub newcomers: Vec<BodyId>,
}

impl Survey {
    fn look_at(&mut self, id: BodyId, outlook: &Outlook) {
        let seen = outlook.hub.as_obstacle(id, outlook.sieve, |body, stance| {
            let record = self.records.entry(id).or_insert_with(|| {
                self.newcomers.extend((!body.is_piece()).then_some(id));
                Record::default()
            });
            record.rest = (stance != Stance::Standing)
                .then(|| Rest::follow(record.rest, body.pose, body.bounds(), outlook.now));
            let is_in_way =
                stance != Stance::Loose || record.rest.is_some_and(|it| it.has_lasted(outlook.now));
            let pose = outlook.to_region * record.rest.map_or(body.pose, |rest| rest.pose);
            if is_in_way == record.obstacle.is_some()
                && record.obstacle.as_ref().is_none_or(|old| old.is(body.tangible(), &pose))
            {
                return;
            }
            record.obstacle =
                is_in_way.then(|| Obstacle { voxels: body.tangible().clone(), cells: body.bounds(), pose });
            self.changes.insert(id, record.obstacle.clone());
        });
        if seen.is_none() && self.records.remove(&id).is_some_and(|record| record.obstacle.is_some()) {
            self.changes.insert(id, None);
        }
    }

    fn begin_round(&mut self, hub: &Hub) {
        self.turns = hub.body_ids();
        self.turns.extend(self.records.keys().filter(|&&id| !hub.has_body(id)));
    }

    pub fn look_at_all(&mut self, outlook: &Outlook) {
        self.begin_round(outlook.hub);
        std::mem::take(&mut self.turns).into_iter().for_each(|id| self.look_at(id, outlook));
    }

    pub fn look_around(&mut self, places: &[Aabb], outlook: &Outlook) {
        for id in places.iter().flat_map(|&place| outlook.hub.bodies_in(place.grown(0.01))) {
            if self.records.contains_key(&id) {
                self.look_at(id, outlook);
            }
        }
        if self.turns.is_empty() {
            self.begin_round(outlook.hub);
        }
        let turns = self.turns.split_off(self.turns.len().saturating_sub(TURNS_IN_FRAME));
        turns.into_iter().for_each(|id| self.look_at(id, outlook));
    }
}
