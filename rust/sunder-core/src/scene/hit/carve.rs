//! Taking voxels out of a body and putting them in, with a note of what that may have loosened.

use glam::IVec3;

use crate::material::Behavior;
use crate::scene::support::graph::Edge;
use crate::scene::support::links::{LinkKind, Pair};
use crate::scene::support::search::Doubt;
use crate::scene::{BodyId, Ground, Report, Scene, Support};
use crate::voxels::{CellBox, Grid, Key, Side};

impl Scene {
    /// Takes voxels out for good, and returns them. What they held falls at the next `collapse`.
    pub(crate) fn carve(&mut self, id: BodyId, cells: &Grid) -> Grid {
        let lost = self.unlink_cells(id, cells);
        let body = self.at(id);
        let mut doubt = Doubt { needs_proof: body.anchors_among(cells) > 0, ..Doubt::about(id, Vec::new()) };
        for (key, chunk) in cells.chunks() {
            let has_hanging = body.has_hanging_near(key);
            doubt.needs_proof |= has_hanging;
            Grid::for_each_grown(
                key,
                chunk.mask(),
                has_hanging || self.settings.diagonal_connections,
                |key, grown| {
                    let rim = &(grown & body.solid().mask(key)) - cells.mask(key);
                    doubt.rim.extend((!rim.is_empty()).then_some((key, rim)));
                },
            );
        }
        doubt.needs_proof |=
            lost.iter().any(|pair| body.edge_to(self.at(pair.other.0), pair.kind) != Edge::Mutual);
        doubt.ends.extend(lost.iter().map(|pair| pair.other));
        self.doubts.push(doubt);

        let taken = self.take(id, cells, &lost);
        for pair in lost.into_iter().filter(|pair| pair.kind != LinkKind::Contact) {
            self.tie_again(pair, &taken);
        }
        taken
    }

    /// The bookkeeping of every loss of voxels. `lost` are the links that they had.
    pub(crate) fn take(&mut self, id: BodyId, cells: &Grid, lost: &[Pair]) -> Grid {
        let taken = self.at_mut(id).take(cells);
        self.note_slack_cables(id, &taken, lost);
        self.note_reshaped(id, &taken);
        let body = self.at(id);
        let (group, vacated, is_empty) = (body.group, body.bounds_of(taken.bounds()), body.grid().is_empty());
        if body.voxel_share() <= body.traits.destroyed_below.max(0.0) {
            self.note_destroyed(id, vacated.union(body.world_bounds()).center());
        }
        self.changes.vacated.push(vacated);
        self.shaken_groups.insert(group);
        if is_empty {
            self.leave_whole(id);
        }
        taken
    }

    fn note_reshaped(&mut self, id: BodyId, voxels: &Grid) {
        self.stress.changed.insert(id);
        let body = &self.bodies[&id];
        self.broad_phase.put(body);
        let tiles = self.changes.touch(id);
        for (key, chunk) in voxels.chunks() {
            // The faces of the voxels around these change too, and so does the shade in their corners.
            let reach = chunk.mask().bounds().grown(1).moved(key.origin());
            let reached = reach.keys().filter(|&next| next != key && body.grid().chunk(next).is_some());
            tiles.extend(reached.chain([key]).map(|key| body.tiling.tile_of(key)));
        }
    }

    /// `cells`, and the decor on top of them that goes with the voxel below it.
    pub(crate) fn with_riding_decor(&self, id: BodyId, mut cells: Grid) -> Grid {
        let body = self.at(id);
        let rides = |material: &crate::material::Material| {
            material.behavior == Behavior::Decor && material.falls_with_voxel_below
        };
        if body.is_all_solid() || !body.traits.materials.any(rides) {
            return cells;
        }
        let (up, mut top) = (Side::new(1, true), cells.clone());
        while !top.is_empty() {
            let mut above = Grid::default();
            for (key, chunk) in top.chunks() {
                let mut add = |key: Key, mask| {
                    above.mark(key, &(&(&mask - cells.mask(key)) - body.tangible().mask(key)))
                };
                add(key, chunk.mask().stepped(up));
                key.beside(up).into_iter().for_each(|key| add(key, chunk.mask().spilled(up)));
            }
            top = body.traits.materials.select(&body.grid().among(&above), rides);
            cells.paint_all(&top);
        }
        cells
    }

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
                std::sync::Arc::make_mut(intact).take_all(&old);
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
            self.unsettled.insert(id);
            self.provisional.insert(id);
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
        self.doubts.push(Doubt {
            ends: old.filter(|_| body.is_free).into_iter().collect(),
            ..Doubt::of_all(id, voxels)
        });
    }

    /// Those of the wanted bodies that some cells of one may touch.
    pub(crate) fn neighbors_of(
        &mut self,
        id: BodyId,
        cells: CellBox,
        is_wanted: impl Fn(BodyId) -> bool,
    ) -> Vec<BodyId> {
        let reach = self.at(id).bounds_of(cells).grown(self.settings.connection_leniency + 1e-3);
        self.near(reach, |scene, other| is_wanted(other.id) && scene.at(id).may_touch(other))
    }
}
