//! What becomes of voxels that leave a body: pieces, which get a `launch` and may form `wholes`, or `dust`.

mod dust;
pub(super) mod launch;
mod wholes;

use crate::scene::support::links::Pair;
use crate::scene::{Birth, Body, BodyId, Scene};
use crate::voxels::Grid;

/// Weighing fewer is not worth waking a thread for.
const CHUNKS_WORTH_SHARING: usize = 512;

impl Scene {
    /// Free pieces of voxels that have left `source`, ready for `spawn`.
    pub(crate) fn pieces_of(&self, source: BodyId, parts: &[Grid]) -> Vec<Body> {
        let (source, chunks) = (self.at(source), parts.iter().map(Grid::chunk_count).sum::<usize>());
        let worth_sharing = if chunks >= CHUNKS_WORTH_SHARING { 2 } else { usize::MAX };
        self.workers.map(parts, worth_sharing, |voxels| source.piece(source.id, voxels.clone()))
    }

    /// Gives a piece its id and its wear, and adds it.
    pub(crate) fn spawn(&mut self, source: BodyId, mut piece: Body, is_fragment: bool) -> BodyId {
        let id = BodyId(self.next_id());
        piece.id = id;
        self.set_hidden(id, self.is_hidden(source));
        piece.wear = self.at_mut(source).wear.take(piece.grid());
        let burning = piece.wear.burning.clone();
        self.changes.touch(id).extend(piece.tiling.tiles_of(piece.grid()));
        self.changes.births.push(Birth { id, source, is_fragment });
        self.insert(piece);
        self.tend(id, &burning);
        id
    }

    /// Moves voxels into a new piece. `lost` are the links that they had.
    pub(crate) fn part_from(&mut self, source: BodyId, cells: &Grid, lost: &[Pair]) -> BodyId {
        let hanging = self.at(source).hanging.among(cells);
        let voxels = self.take(source, cells, lost);
        let piece = self.spawn(source, self.at(source).piece(source, voxels), false);
        self.at_mut(piece).hanging = hanging;
        piece
    }
}
