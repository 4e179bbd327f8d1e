//! Pairs of voxels that hold each other without being neighbors in one grid.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;
use serde::{Deserialize, Serialize};

use crate::scene::{BodyId, Scene};
use crate::voxels::{Grid, Key, Spot};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LinkKind {
    /// Two bodies touch.
    Contact,
    /// This end was drawn floating, and hangs on the other.
    HangsOn,
    Carries,
}

impl LinkKind {
    fn reversed(self) -> Self {
        match self {
            Self::Contact => Self::Contact,
            Self::HangsOn => Self::Carries,
            Self::Carries => Self::HangsOn,
        }
    }
}

/// The pairs between one chunk and another. The other chunk has them too, the other way round.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub other: BodyId,
    pub other_key: Key,
    pub kind: LinkKind,
    pub spots: Vec<[Spot; 2]>,
}

/// A clone shares them, chunk by chunk, so that a body of which there is a snapshot is quick to change.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Links(Arc<BTreeMap<Key, Arc<Vec<Link>>>>);

/// A voxel of a body.
pub type End = (BodyId, IVec3);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub own: End,
    pub other: End,
    pub kind: LinkKind,
}

impl Pair {
    pub fn reversed(self) -> Self {
        Self { own: self.other, other: self.own, kind: self.kind.reversed() }
    }
}

impl Link {
    pub fn pair(&self, id: BodyId, key: Key, [own, other]: [Spot; 2]) -> Pair {
        Pair {
            own: (id, own.cell_in(key)),
            other: (self.other, other.cell_in(self.other_key)),
            kind: self.kind,
        }
    }
}

impl Links {
    pub fn in_chunk(&self, key: Key) -> &[Link] {
        self.0.get(&key).map_or(&[], |links| links)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Key, &Link)> {
        self.0.iter().flat_map(|(key, links)| links.iter().map(|link| (*key, link)))
    }

    pub fn is_empty(&self) -> bool {
        self.iter().next().is_none()
    }

    pub fn pairs(&self, id: BodyId) -> impl Iterator<Item = Pair> {
        self.iter()
            .flat_map(move |(key, link)| link.spots.iter().map(move |&spots| link.pair(id, key, spots)))
    }

    /// The bodies at the other ends, sorted.
    pub fn others(&self) -> Vec<BodyId> {
        let mut others: Vec<_> = self.iter().map(|(_, link)| link.other).collect();
        others.sort_unstable();
        others.dedup();
        others
    }

    /// Drops the links to all other bodies, on this side alone.
    pub fn keep_to(&mut self, is_kept: impl Fn(BodyId) -> bool) {
        Arc::make_mut(&mut self.0)
            .values_mut()
            .for_each(|links| Arc::make_mut(links).retain(|link| is_kept(link.other)));
    }

    fn add(&mut self, pair: Pair) {
        let (Some(key), Some(other_key)) = (Key::of_cell(pair.own.1), Key::of_cell(pair.other.1)) else {
            return;
        };
        let links = Arc::make_mut(Arc::make_mut(&mut self.0).entry(key).or_default());
        let fits =
            |link: &Link| (link.other, link.other_key, link.kind) == (pair.other.0, other_key, pair.kind);
        let index = links.iter().rposition(fits).unwrap_or_else(|| {
            links.push(Link { other: pair.other.0, other_key, kind: pair.kind, spots: Vec::new() });
            links.len() - 1
        });
        links[index].spots.push([Spot::of(pair.own.1), Spot::of(pair.other.1)]);
    }

    fn retain_in(&mut self, key: Key, mut keep: impl FnMut(&Link, [Spot; 2]) -> bool) {
        let chunks = Arc::make_mut(&mut self.0);
        let Some(links) = chunks.get_mut(&key).map(Arc::make_mut) else { return };
        links.retain_mut(|link| {
            let mut spots = std::mem::take(&mut link.spots);
            spots.retain(|&spots| keep(link, spots));
            link.spots = spots;
            !link.spots.is_empty()
        });
        if links.is_empty() {
            chunks.remove(&key);
        }
    }
}

impl Scene {
    pub(crate) fn link(&mut self, pairs: &[Pair]) {
        for pairs in pairs.chunk_by(|a, b| (a.own.0, a.other.0) == (b.own.0, b.other.0)) {
            self.stress.changed.extend([pairs[0].own.0, pairs[0].other.0]);
            let links = &mut self.at_mut(pairs[0].own.0).links;
            pairs.iter().for_each(|&pair| links.add(pair));
            let links = &mut self.at_mut(pairs[0].other.0).links;
            pairs.iter().for_each(|pair| links.add(pair.reversed()));
        }
    }

    /// Removes the pairs in some chunks of a body that `is_lost` names by that body's voxel and the
    /// body at the other end. Returns each pair once.
    fn unlink_where(
        &mut self,
        id: BodyId,
        keys: Vec<Key>,
        is_lost: impl Fn(Key, Spot, BodyId) -> bool,
    ) -> Vec<Pair> {
        let mut lost = Vec::new();
        for key in keys {
            let mut far_chunks = Vec::new();
            self.at_mut(id).links.retain_in(key, |link, spots| {
                let is_kept = !is_lost(key, spots[0], link.other);
                // A tie within one chunk that loses both ends comes up twice.
                let is_repeat = || {
                    (link.other, link.other_key, link.kind) == (id, key, LinkKind::Carries)
                        && is_lost(key, spots[1], id)
                };
                if !is_kept && !is_repeat() {
                    lost.push(link.pair(id, key, spots));
                    far_chunks.push((link.other, link.other_key));
                }
                is_kept
            });
            far_chunks.dedup();
            for (other, other_key) in far_chunks {
                self.stress.changed.extend([id, other]);
                self.at_mut(other).links.retain_in(other_key, |link, spots| {
                    (link.other, link.other_key) != (id, key) || !is_lost(key, spots[1], other)
                });
            }
        }
        lost
    }

    pub(crate) fn unlink_cells(&mut self, id: BodyId, cells: &Grid) -> Vec<Pair> {
        let links = &self.at(id).links;
        let keys = cells.chunks().map(|(key, _)| key).filter(|key| links.0.contains_key(key)).collect();
        self.unlink_where(id, keys, |key, spot, _| cells.mask(key).get(spot))
    }

    pub(crate) fn unlink_bodies(&mut self, id: BodyId, is_lost: impl Fn(BodyId) -> bool) -> Vec<Pair> {
        let chunks =
            self.at(id).links.0.iter().filter(|(_, links)| links.iter().any(|link| is_lost(link.other)));
        let keys = chunks.map(|(&key, _)| key).collect();
        self.unlink_where(id, keys, |_, _, other| is_lost(other))
    }
}
