//! Bodies as the analyst sees them.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine3, IVec3};

use crate::material::Material;
use crate::scene::{Body, BodyId, Support, Traits};
use crate::voxels::Grid;

#[derive(Clone)]
enum Shape {
    /// All ground. Holding the whole body would make each hit copy its links to all that stands on it.
    Bulk(Arc<Grid>),
    Strained(Arc<Body>),
}

#[derive(Clone)]
pub struct Member {
    /// For a standing body, where its contacts were found: no animation opens a gap.
    pub pose: Affine3,
    pub traits: Arc<Traits>,
    shape: Shape,
}

/// Bodies that touch, and the bulk that they stand on.
pub type Structure = BTreeMap<BodyId, Member>;

impl Body {
    pub(super) fn is_bulk(&self) -> bool {
        let is_terrain = self.support == Support::Deep && self.anchor_count() > 0;
        !self.is_free && (is_terrain || self.anchor_count() == self.solid().count())
    }

    pub(super) fn stress_pose(&self) -> Affine3 {
        if self.is_free { self.pose } else { self.linked_pose }
    }
}

impl Member {
    pub fn of(body: &Arc<Body>) -> Self {
        let shape = if body.is_bulk() {
            Shape::Bulk(Arc::new(body.solid().clone()))
        } else {
            Shape::Strained(body.clone())
        };
        Self { pose: body.stress_pose(), traits: body.traits.clone(), shape }
    }

    /// `None` for bulk.
    pub fn body(&self) -> Option<&Arc<Body>> {
        match &self.shape {
            Shape::Bulk(_) => None,
            Shape::Strained(body) => Some(body),
        }
    }

    /// The body, if it is cut into blocks.
    pub fn bearing_body(&self) -> Option<&Body> {
        self.body().filter(|body| self.traits.structural || body.is_free).map(|body| &**body)
    }

    pub fn solid(&self) -> &Grid {
        match &self.shape {
            Shape::Bulk(solid) => solid,
            Shape::Strained(body) => body.solid(),
        }
    }

    pub fn material_at(&self, cell: IVec3) -> &Material {
        self.traits.materials.of(self.solid().get(cell))
    }

    /// The bodies that it touches. Bulk names none, and so separates structures.
    pub fn neighbors(&self) -> Vec<BodyId> {
        self.body().map_or_else(Vec::new, |body| body.links.others())
    }

    pub fn link_count(&self) -> usize {
        self.body().map_or(0, |body| body.links.iter().map(|(_, link)| link.spots.len()).sum())
    }

    /// What happens to bulk reaches a structure through that structure's own links.
    fn is_same(&self, other: &Self) -> bool {
        self.body().map(Arc::as_ptr) == other.body().map(Arc::as_ptr)
            && self.pose == other.pose
            && Arc::ptr_eq(&self.traits, &other.traits)
    }
}

pub fn is_same(a: &Structure, b: &Structure) -> bool {
    a.keys().eq(b.keys()) && a.values().zip(b.values()).all(|(a, b)| a.is_same(b))
}

/// The members that are not bulk, sorted.
pub fn strained_ids(structure: &Structure) -> impl Iterator<Item = BodyId> {
    structure.iter().filter(|(_, member)| member.body().is_some()).map(|(&id, _)| id)
}
