//! Taking voxels out of a body, with a note of what that may have loosened.

use crate::material::{Behavior, Material};
use crate::scene::support::doubts::Doubt;
use crate::scene::support::graph::Edge;
use crate::scene::support::links::{LinkKind, Pair};
use crate::scene::{BodyId, Scene};
use crate::voxels::{Grid, Key, Side};

impl Scene {
    /// Takes voxels out for good, and returns them. What they held falls at the next `collapse`.
    pub(crate) fn carve(&mut self, id: BodyId, cells: &Grid) -> Grid {
        let lost = self.unlink_cells(id, cells);
        let body = self.at(id);
        let mut doubt = Doubt { needs_proof: body.anchors_among(cells) > 0, ..Doubt::about(id, Vec::new()) };
        // Where all of it goes, there is no rim to look for.
        let is_all =
            cells.count() >= body.grid().count() && body.grid().among(cells).count() == body.grid().count();
        for (key, chunk) in cells.chunks().filter(|_| !is_all) {
            let has_hanging = body.has_hanging_near(key);
            Grid::for_each_grown(
                key,
                chunk.mask(),
                has_hanging || self.settings.diagonal_connections,
                |key, grown| {
                    let rim = &(grown & body.solid().mask(key)) - cells.mask(key);
                    // Voxels that all hang hold each other both ways, as any others do.
                    let is_mixed =
                        || !(&(grown & body.solid().mask(key)) - body.hanging.mask(key)).is_empty();
                    doubt.needs_proof |= has_hanging && is_mixed();
                    doubt.rim.extend((!rim.is_empty()).then_some((key, rim)));
                },
            );
        }
        doubt.needs_proof |=
            lost.iter().any(|pair| body.edge_to(self.at(pair.other.0), pair.kind) != Edge::Mutual);
        doubt.ends.extend(lost.iter().map(|pair| pair.other));
        self.pending.doubts.push(doubt);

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
        self.pending.shaken_groups.insert(group);
        if is_empty {
            self.leave_whole(id);
        }
        taken
    }

    pub(crate) fn note_reshaped(&mut self, id: BodyId, voxels: &Grid) {
        self.stress.changed.insert(id);
        let body = &self.bodies[&id];
        self.broad_phase.put(body);
        let tiles = self.changes.touch(id);
        if body.grid().is_empty() {
            return tiles.extend(body.tiling.tiles_of(voxels));
        }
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
        let rides =
            |material: &Material| material.behavior == Behavior::Decor && material.falls_with_voxel_below;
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
}
