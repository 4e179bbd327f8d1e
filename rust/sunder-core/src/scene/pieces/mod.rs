//! What becomes of voxels that leave a body: pieces, which get a `launch` and may form `wholes`, or `dust`.

mod dust;
pub(super) mod launch;
mod wholes;

use crate::scene::support::links::Pair;
use crate::scene::{Birth, BodyId, Scene};
use crate::voxels::Grid;

impl Scene {
    /// Makes a free piece of voxels that have left `source`.
    pub(crate) fn spawn(&mut self, source: BodyId, voxels: Grid, is_fragment: bool) -> BodyId {
        let id = BodyId(self.next_id());
        let mut piece = self.at(source).piece(id, voxels);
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
        let piece = self.spawn(source, voxels, false);
        self.at_mut(piece).hanging = hanging;
        piece
    }
}
