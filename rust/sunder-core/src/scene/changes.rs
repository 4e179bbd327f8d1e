//! What the scene tells of its work.

use std::collections::BTreeMap;

use glam::Vec3;

use super::stress::Failure;
use super::{BodyId, Effect};
use crate::space::Aabb;
use crate::voxels::Key;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Birth {
    pub id: BodyId,
    pub source: BodyId,
    /// A fragment may appear a few frames after its hole. An island must appear with it.
    pub is_fragment: bool,
}

/// A change of velocity.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Kick {
    pub linear: Vec3,
    pub angular: Vec3,
}

/// What an engine has yet to show.
#[derive(Debug, Default)]
pub struct Changes {
    /// Each changed body with its changed tiles, in no order and with repeats. It has none when
    /// only its state or its whole has changed.
    pub tiles: BTreeMap<BodyId, Vec<Key>>,
    /// Sources come before their pieces.
    pub births: Vec<Birth>,
    pub kicks: BTreeMap<BodyId, Kick>,
    /// Where something that may have carried other things has gone or come loose.
    pub vacated: Vec<Aabb>,
    pub destroyed: Vec<BodyId>,
    pub effects: Vec<Effect>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
            && self.kicks.is_empty()
            && self.vacated.is_empty()
            && self.destroyed.is_empty()
            && self.effects.is_empty()
    }

    /// Adds later changes.
    pub fn append(&mut self, later: Self) {
        later.tiles.into_iter().for_each(|(id, tiles)| self.touch(id).extend(tiles));
        later.kicks.into_iter().for_each(|(id, kick)| self.kick(id, kick));
        self.births.extend(later.births);
        self.vacated.extend(later.vacated);
        self.destroyed.extend(later.destroyed);
        self.effects.extend(later.effects);
    }

    pub(super) fn touch(&mut self, id: BodyId) -> &mut Vec<Key> {
        self.tiles.entry(id).or_default()
    }

    pub(super) fn kick(&mut self, id: BodyId, kick: Kick) {
        let sum = self.kicks.entry(id).or_default();
        *sum = Kick { linear: sum.linear + kick.linear, angular: sum.angular + kick.angular };
    }
}

/// The outcome of one hit, break or collapse.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Report {
    /// The bodies that lost voxels or health, or whose voxels took damage.
    pub damaged: Vec<BodyId>,
    pub removed_voxels: u64,
    pub dust_voxels: u64,
    /// Put on the ground. In a rim or a heap they are removed voxels that did not become dust.
    pub added_voxels: u64,
    /// For each damaged body and material: a palette index that has it, and the voxels removed.
    pub removed_by_material: Vec<(BodyId, u8, u64)>,
    pub fragments: Vec<BodyId>,
    /// New pieces that lost their support, or their connection.
    pub islands: Vec<BodyId>,
    /// Bodies that came loose themselves.
    pub released: Vec<BodyId>,
    /// For a round of stress, what gave way.
    pub failures: Vec<Failure>,
}

impl Report {
    pub(super) fn note_damaged(&mut self, id: BodyId) {
        if !self.damaged.contains(&id) {
            self.damaged.push(id);
        }
    }
}
