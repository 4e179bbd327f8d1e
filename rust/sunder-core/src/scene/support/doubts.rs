//! Notes of where support may have been lost. The next `collapse` settles them.

use serde::{Deserialize, Serialize};

use super::links::{End, Pair};
use crate::scene::{BodyId, Scene};
use crate::voxels::{Grid, Key, Mask};

/// A place where support may have been lost.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Doubt {
    pub body: BodyId,
    /// Cells of that body that were next to what it lost.
    pub rim: Vec<(Key, Mask)>,
    /// Voxels that were linked to what it lost.
    pub ends: Vec<End>,
    /// An anchor or a one-way hold may be gone, so each probe must find an anchor.
    pub needs_proof: bool,
}

impl Doubt {
    pub fn about(body: BodyId, ends: Vec<End>) -> Self {
        Self { body, rim: Vec::new(), ends, needs_proof: true }
    }

    pub fn of_all(body: BodyId, voxels: &Grid) -> Self {
        Self {
            rim: voxels.chunks().map(|(key, chunk)| (key, *chunk.mask())).collect(),
            ..Self::about(body, Vec::new())
        }
    }
}

impl Scene {
    pub(crate) fn doubt_all_bodies(&mut self) {
        for id in self.body_ids().into_iter().filter(|id| id.is_shared()) {
            if !self.pending.unsettled.contains(&id) {
                self.pending.shaken_groups.insert(self.at(id).group);
                self.note_all_cables(id);
                self.doubt_all_of(id);
            }
        }
    }

    pub(crate) fn doubt_all_of(&mut self, id: BodyId) {
        let body = self.at(id);
        let mut doubt = Doubt::of_all(id, body.solid());
        if body.carrier.is_some() || !body.riders.is_empty() {
            // A whole parts only where one doubt names both sides.
            let carrier = body.carrier.and_then(|it| Some((it, self.at(it).solid().first_cell()?)));
            doubt.ends.extend(body.links.pairs(id).map(|pair| pair.other).chain(carrier));
        }
        self.pending.doubts.push(doubt);
    }

    /// Ends a body's links to some others, and doubts what those held.
    pub(crate) fn loosen(&mut self, id: BodyId, is_lost: impl Fn(BodyId) -> bool) -> Vec<Pair> {
        let lost = self.unlink_bodies(id, is_lost);
        if !lost.is_empty() {
            self.pending.doubts.push(Doubt::about(id, lost.iter().map(|pair| pair.other).collect()));
            self.note_slack_cables(id, &Grid::default(), &lost);
            self.pending.shaken_groups.insert(self.at(id).group);
        }
        lost
    }

    /// Ends a body's links to some others, and doubts both sides.
    pub(super) fn part_ways(&mut self, id: BodyId, is_lost: impl Fn(BodyId) -> bool) {
        let own: Vec<_> = self.loosen(id, is_lost).into_iter().map(|pair| pair.own).collect();
        self.pending.slack_cables.extend(own.iter().filter(|_| self.bodies[&id].cables().is_some()));
        self.pending.doubts.extend((!own.is_empty()).then(|| Doubt::about(id, own)));
    }
}
