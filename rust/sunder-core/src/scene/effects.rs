//! Where an engine should raise dust and play a sound.

use fastrand::Rng;
use glam::Vec3;

use super::{BodyId, Scene};
use crate::voxels::Grid;

/// Of one kind in one hit. More clouds and sounds at once cannot be told apart.
pub const MOST_EFFECTS_OF_KIND: usize = 8;
/// Between two calls of `take_changes`, so that they do not pile up where nobody takes them.
const MOST_WAITING: usize = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum EffectKind {
    Break,
    Impact,
    Collapse,
    Explosion,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Effect {
    pub kind: EffectKind,
    pub position: Vec3,
    /// Meters across.
    pub size: f32,
    /// `None` for an explosion, whose `index` is zero.
    pub body: Option<BodyId>,
    /// The palette index that gives its color and material.
    pub index: u8,
}

impl Scene {
    pub fn set_hidden(&mut self, id: BodyId, is_hidden: bool) {
        _ = if is_hidden { self.hidden.insert(id) } else { self.hidden.remove(&id) };
    }

    pub fn is_hidden(&self, id: BodyId) -> bool {
        self.hidden.contains(&id)
    }

    pub(super) fn add_effect(&mut self, effect: Effect) {
        if self.changes.effects.len() < MOST_WAITING {
            self.changes.effects.push(effect);
        }
    }

    /// An effect around some voxels that are or were in a body.
    pub(super) fn show(&mut self, kind: EffectKind, id: BodyId, voxels: &Grid) {
        // The commonest of a few, so that one odd voxel does not tint a whole cloud.
        let indices: Vec<_> =
            voxels.samples(9, &mut Rng::with_seed(0)).into_iter().map(|cell| voxels.get(cell)).collect();
        let count_of = |index: &&u8| indices.iter().filter(|other| other == index).count();
        let Some(&index) = indices.iter().max_by_key(count_of) else { return };
        let (body, bounds) = (self.at(id), voxels.bounds());
        let (position, size) = (body.bounds_of(bounds).center(), body.length_of(bounds));
        self.add_effect(Effect { kind, position, size, body: Some(id), index });
    }
}
