//! The hash of a scene: the sum of its bodies' own, of which only the changed are worked out again.

use std::sync::Arc;

use crate::scene::{Body, BodyId, Scene};
use crate::voxels::{Grid, Key, digest_of, digest_of_set};
use crate::{Map, Set};

#[derive(Default)]
pub(crate) struct Digests {
    known: Map<BodyId, u64>,
    sum: u64,
    changed: Set<BodyId>,
}

impl Digests {
    #[inline]
    pub fn note_change(&mut self, id: BodyId) {
        self.changed.insert(id);
    }

    pub fn forget(&mut self, id: BodyId) {
        self.changed.remove(&id);
        self.sum = self.sum.wrapping_sub(self.known.remove(&id).unwrap_or(0));
    }
}

impl Body {
    /// The tiles in which it may look or collide unlike another. `None` if that may be all.
    pub fn tiles_unlike(&self, other: &Self) -> Option<Vec<Key>> {
        if self.tiling != other.tiling || self.traits != other.traits || self.grid().is_empty() {
            return None;
        }
        let [own, others] =
            [self, other].map(|body| [body.grid(), &body.wear.look.shades, &body.wear.look.cracks]);
        let mut tiles = Vec::new();
        for (a, b) in own.into_iter().zip(others).filter(|(a, b)| a.digest() != b.digest()) {
            let digest_in = |grid: &Grid, key| grid.chunk(key).map(|chunk| chunk.digest());
            let keys = a
                .chunks()
                .chain(b.chunks())
                .map(|(key, _)| key)
                .filter(|&key| digest_in(a, key) != digest_in(b, key));
            tiles.extend(
                keys.flat_map(|key| key.cell_box().grown(1).keys()).map(|key| self.tiling.tile_of(key)),
            );
        }
        tiles.sort_unstable();
        tiles.dedup();
        Some(tiles)
    }

    /// Covers its voxels, damage, ids and state, but not its pose.
    pub fn digest(&self) -> u64 {
        // It is about to be removed, and in which frame depends on the machine.
        if self.is_piece() && self.grid().is_empty() {
            return 0;
        }
        digest_of([
            self.id.0,
            self.lineage.0,
            self.grid().digest(),
            self.wear.digest(),
            self.harm.lost.to_bits().into(),
            self.state() as u64,
            self.is_destroyed.into(),
            self.carrier.map_or(0, |carrier| carrier.0),
        ])
    }
}

impl Scene {
    /// The same on every platform for the same voxels, damage, ids and states.
    pub fn state_hash(&mut self) -> u64 {
        let Digests { known, sum, changed } = &mut self.digests;
        for id in changed.drain().filter(|id| id.is_shared()) {
            let digest = self.bodies[&id].digest();
            *sum = sum.wrapping_add(digest).wrapping_sub(known.insert(id, digest).unwrap_or(0));
        }
        *sum
    }

    /// `state_hash`, with what decides the next ids and seeds.
    pub fn lockstep_hash(&mut self) -> u64 {
        digest_of([self.state_hash(), self.last_id, self.random.get_seed(), self.fire.random.get_seed()])
    }

    /// For `validate`: whether a body's kept hash is out of date.
    pub(crate) fn has_stale_digest(&self) -> bool {
        let Digests { known, sum, changed } = &self.digests;
        let is_stale = |(id, body): (&BodyId, &Arc<Body>)| {
            id.is_shared() && !changed.contains(id) && known.get(id) != Some(&body.digest())
        };
        self.bodies.iter().any(is_stale) || digest_of_set(known.values().copied()) != *sum
    }
}
