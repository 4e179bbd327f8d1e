//! The cells around voxels.

use glam::IVec3;

use super::{Grid, Key, Mask, Side, Spot};
use crate::Set;

impl Grid {
    /// The cells of a mask and those next to them, chunk by chunk.
    pub fn for_each_grown(key: Key, mask: &Mask, diagonals: bool, mut visit: impl FnMut(Key, &Mask)) {
        let reach = mask.bounds().grown(1);
        let leaves = |side: Side| {
            if side.is_positive() { reach.max[side.axis()] > 16 } else { reach.min[side.axis()] < 0 }
        };
        let mut grown = vec![(key, *mask)];
        for axis in 0..3 {
            let sources = if diagonals { grown.len() } else { 1 };
            for index in 0..sources {
                let (key, source) = if diagonals { grown[index] } else { (key, *mask) };
                for side in [Side::new(axis, false), Side::new(axis, true)] {
                    grown[index].1 |= &source.stepped(side);
                    grown.extend(
                        key.beside(side).filter(|_| leaves(side)).map(|next| (next, source.spilled(side))),
                    );
                }
            }
        }
        grown.iter().for_each(|(key, mask)| visit(*key, mask));
    }

    /// Whether a voxel of this grid shares a face with one of `other`.
    pub fn touches(&self, other: &Grid) -> bool {
        self.chunks().any(|(key, chunk)| {
            let mut found = false;
            Self::for_each_grown(key, chunk.mask(), false, |key, grown| {
                found |= grown.overlaps(other.mask(key))
            });
            found
        })
    }

    /// The voxels' cells and those next to them, as a set.
    pub fn grown(&self, diagonals: bool) -> Grid {
        let mut grown = Grid::default();
        for (key, chunk) in self.chunks() {
            Self::for_each_grown(key, chunk.mask(), diagonals, |key, mask| grown.mark(key, mask));
        }
        grown
    }

    /// The voxels that faces, edges and corners connect to a cell.
    pub fn run_at(&self, cell: IVec3) -> Grid {
        let (mut run, mut seen) = (Grid::default(), Set::default());
        let mut waiting: Vec<_> =
            Key::of_cell(cell).map(|key| (key, Mask::of_spot(Spot::of(cell)))).into_iter().collect();
        while let Some((key, reach)) = waiting.pop() {
            let Some(chunk) = self.chunk(key) else { continue };
            let mut found = Mask::EMPTY;
            let parts = chunk
                .parts()
                .enumerate()
                .filter(|(index, part)| part.overlaps(&reach) && seen.insert((key, *index)));
            parts.for_each(|(_, part)| part.add_to(&mut found));
            if !found.is_empty() {
                run.paint(key, chunk.within(&found));
                Self::for_each_grown(key, &found, true, |key, grown| waiting.push((key, *grown)));
            }
        }
        run
    }
}
