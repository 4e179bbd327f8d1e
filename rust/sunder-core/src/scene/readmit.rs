//! Bodies that come back after a time outside the scene, as a node does when it gets a new parent.

use std::sync::Arc;

use glam::Affine3;

use super::{Body, BodyId, Scene, Support};
use crate::voxels::Grid;

impl Scene {
    /// A body as it is now, which later changes leave alone.
    pub fn snapshot(&self, id: BodyId) -> Option<Arc<Body>> {
        self.bodies.get(&id).cloned()
    }

    /// Adds a removed body again, with its damage. It keeps its ids if it was in this scene.
    pub fn readmit(&mut self, mut body: Body, pose: Affine3, group: u64, was_here: bool) -> BodyId {
        let count = body.grid().count();
        if was_here {
            self.ledger.retired -= count;
        } else {
            let is_piece = body.is_piece();
            body.id = BodyId(self.next_id());
            body.lineage = if is_piece { BodyId(self.next_id()) } else { body.id };
            self.ledger.entered += count;
        }
        self.ledger.in_bodies += count;
        if body.is_free {
            body.support = Support::None;
        }
        (body.pose, body.group, body.links, body.hanging) =
            (pose, group, Default::default(), Grid::default());
        self.unsettled.insert(body.id);
        self.provisional.insert(body.id);
        self.insert(body)
    }
}
