//! Painting voxels into a body and erasing them, which is no damage.

use std::sync::Arc;

use glam::IVec3;

use crate::material::Behavior;
use crate::scene::support::doubts::Doubt;
use crate::scene::{BodyId, Ground, Report, Scene, Support};
use crate::voxels::Grid;

impl Scene {
    /// Sets one cell, or empties it with index zero. Returns what fell.
    pub fn set_voxel(&mut self, id: BodyId, cell: IVec3, index: u8, ground: &mut impl Ground) -> Report {
        let mut voxel = Grid::default();
        voxel.set(cell, index.max(1));
        self.edit(id, &voxel, index > 0, ground)
    }

    pub(crate) fn replace_voxels(
        &mut self,
        id: BodyId,
        voxels: &Grid,
        is_adding: bool,
        ground: &mut impl Ground,
    ) -> Report {
        let mut report = Report::default();
        let Some(old) = self.body(id).map(|body| body.grid().among(voxels)) else { return report };
        self.confirm(&[id]);
        if !old.is_empty() {
            let (hanging, was_destroyed) = (self.at(id).hanging.among(&old), self.at(id).is_destroyed);
            let count = self.carve(id, &old).count();
            self.ledger.in_bodies -= count;
            self.ledger.retired += count;
            // An edit is no break: it leaves neither damage nor an inside.
            let wear = &mut self.at_mut(id).wear;
            wear.take(&old);
            if let Some(intact) = &mut wear.look.intact {
                Arc::make_mut(intact).take_all(&old);
            }
            if is_adding {
                // Repainting is no damage.
                if !was_destroyed {
                    self.revive(id);
                }
                self.at_mut(id).hanging.paint_all(&hanging);
            }
        }
        if is_adding && !voxels.is_empty() {
            self.put(id, voxels, ground);
        }
        self.collapse(&mut report);
        report
    }

    /// Those of some new voxels that are anchors.
    fn anchors_among_new(&mut self, id: BodyId, voxels: &Grid, ground: &mut impl Ground) -> Grid {
        let body = &self.bodies[&id];
        let is_fixed = body.support == Support::Fixed;
        let mut anchors = body
            .traits
            .materials
            .select(voxels, |material| is_fixed || material.behavior == Behavior::Anchored);
        if let Some(layer) = body.anchor_layer {
            anchors.paint_all(&voxels.within(layer));
        } else if body.support == Support::Auto && body.group == 0 {
            anchors
                .paint_all(&self.journal.ground(|| ground(&body.piece(id, voxels.clone()), &self.settings)));
        }
        anchors
    }

    pub(crate) fn put(&mut self, id: BodyId, voxels: &Grid, ground: &mut impl Ground) {
        let anchors = self.anchors_among_new(id, voxels, ground);
        self.ledger.entered += voxels.count();
        self.ledger.in_bodies += voxels.count();
        let body = self.at_mut(id);
        let (old_tiling, is_first) = (body.tiling, body.grid().is_empty() && body.anchor_zone().is_empty());
        body.put(voxels);
        if !body.is_free {
            body.add_anchors(&anchors);
        }
        if body.tiling != old_tiling {
            let tiles = [old_tiling, body.tiling].map(|tiling| tiling.tiles_of(body.grid())).concat();
            self.changes.touch(id).extend(tiles);
            self.fire.hearths.retain(|hearth, _| hearth.1 != id);
            self.tend(id, &self.at(id).wear.burning.clone());
        }
        self.note_reshaped(id, voxels);
        if is_first {
            // A body that is built up from nothing enters the world with its first voxels.
            self.pending.unsettled.insert(id);
            self.pending.provisional.insert(id);
            return;
        }
        let bounds = voxels.bounds();
        let (others, body) = (self.neighbors_of(id, bounds, |_| true), self.at(id));
        let tangible = body.tangible().among(voxels);
        let pairs: Vec<_> = others
            .into_iter()
            .flat_map(|other| body.contacts(&tangible, bounds, self.at(other), &self.settings))
            .collect();
        self.link(&pairs);
        // In a free body, one old voxel gives the new ones something to be parted from.
        let body = self.at(id);
        let old = body.solid().voxels().map(|(cell, _)| (id, cell)).find(|(_, cell)| voxels.get(*cell) == 0);
        self.pending.doubts.push(Doubt {
            ends: old.filter(|_| body.is_free).into_iter().collect(),
            ..Doubt::of_all(id, voxels)
        });
    }
}
