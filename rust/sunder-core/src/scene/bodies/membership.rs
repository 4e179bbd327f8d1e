//! Bodies that enter a scene, leave it, or come back, as a node does when it gets a new parent.

use std::sync::Arc;

use glam::Affine3;

use crate::placement::Scale;
use crate::scene::{Body, BodyId, BodySpec, Scene, Support};
use crate::voxels::Grid;

impl Scene {
    /// The body has no anchors or contacts until the next `settle`.
    pub fn add(&mut self, spec: BodySpec) -> BodyId {
        let id = BodyId(self.next_id());
        self.add_as(id, spec)
    }

    /// Adds a body under the id of one that has been removed, so that what names it stays true.
    pub fn add_as(&mut self, id: BodyId, spec: BodySpec) -> BodyId {
        if self.stress.changed.contains(&id) {
            // The solver must see the old one go, or it would take the new one for damage.
            self.note_stress_changes();
        }
        let traits = self.alike.traits(spec.traits);
        self.admit(Body::new(id, BodySpec { traits, ..spec }), false)
    }

    /// Adds an empty, destroyed body that is not shared.
    pub fn add_remains(&mut self, spec: BodySpec) -> BodyId {
        let mut body = Body::new(self.next_unshared_id(), BodySpec { grid: Grid::default(), ..spec });
        (body.is_destroyed, body.full_count) = (true, 1);
        self.admit(body, false)
    }

    /// Adds a removed body again, with its damage. It keeps its ids if it was in this scene.
    pub fn readmit(&mut self, mut body: Body, pose: Affine3, group: u64, was_here: bool) -> BodyId {
        if !was_here {
            let is_piece = body.is_piece();
            body.id = BodyId(self.next_id());
            body.lineage = if is_piece { BodyId(self.next_id()) } else { body.id };
        }
        if body.is_free {
            body.support = Support::None;
        }
        (body.pose, body.linked_pose, body.scale) = (pose, pose, Scale::of(&pose));
        (body.group, body.links, body.hanging) = (group, Default::default(), Grid::default());
        self.admit(body, was_here)
    }

    pub(crate) fn admit(&mut self, body: Body, was_here: bool) -> BodyId {
        let (count, burning) = (body.grid().count(), body.wear.burning.clone());
        let returned = if was_here { count.min(self.ledger.retired) } else { 0 };
        self.ledger.retired -= returned;
        self.ledger.entered += count - returned;
        self.ledger.in_bodies += count;
        let id = self.insert(body);
        if id.is_shared() {
            self.tend(id, &burning);
            self.pending.unsettled.insert(id);
            self.pending.provisional.insert(id);
            self.note_entry(id, was_here);
        }
        id
    }

    pub(crate) fn insert(&mut self, body: Body) -> BodyId {
        let id = body.id;
        self.digests.note_change(id);
        self.broad_phase.put(&body);
        self.bodies.insert(id, Arc::new(body));
        id
    }

    pub(crate) fn dismiss(&mut self, id: BodyId) -> Option<Arc<Body>> {
        let (count, bounds) = self.body(id).map(|body| (body.grid().count(), body.world_bounds()))?;
        self.loosen(id, |other| other != id);
        self.leave_whole(id);
        self.ledger.in_bodies -= count;
        self.ledger.retired += count;
        self.broad_phase.remove(id);
        for set in [
            &mut self.pending.unsettled,
            &mut self.pending.provisional,
            &mut self.pending.displaced,
            &mut self.unasked_rules,
        ] {
            set.remove(&id);
        }
        self.pending.rules.remove(&id);
        self.intact.remove(&id);
        self.hidden.remove(&id);
        self.journal.stirred.remove(&id);
        self.digests.forget(id);
        self.stress.changed.insert(id);
        self.changes.tiles.remove(&id);
        self.changes.vacated.extend((count > 0).then_some(bounds));
        self.bodies.remove(&id)
    }
}
