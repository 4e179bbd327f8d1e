//! Where an engine should raise dust and play a sound.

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
    pub(super) fn add_effect(&mut self, effect: Effect) {
        if self.changes.effects.len() < MOST_WAITING {
            self.changes.effects.push(effect);
        }
    }

    /// An effect around some voxels that are or were in a body.
    pub(super) fn show(&mut self, kind: EffectKind, id: BodyId, voxels: &Grid) {
        let Some((_, index)) = voxels.voxels().next() else { return };
        let (body, bounds) = (self.at(id), voxels.bounds());
        let (position, size) = (body.bounds_of(bounds).center(), body.length_of(bounds));
        self.add_effect(Effect { kind, position, size, body: Some(id), index });
    }
}
