//! The parts of a whole grid that faces connect.

use super::{Chunk, Grid, Key, Mask, Side};
use crate::sets::DisjointSets;

/// A label for each part of each chunk. Labels count up from zero in the order of the chunks.
#[derive(Debug)]
pub struct Components {
    /// Sorted by key: where each chunk's labels start.
    starts: Vec<(Key, u32)>,
    labels: Vec<u32>,
    /// The voxels that each label has.
    pub sizes: Vec<u64>,
}

impl Components {
    pub fn of(grid: &Grid) -> Self {
        let mut chunks: Vec<(Key, &Chunk)> = grid.chunks().map(|(key, chunk)| (key, &**chunk)).collect();
        chunks.sort_unstable_by_key(|(key, _)| *key);
        let mut sets = DisjointSets::default();
        let mut starts: Vec<(Key, u32)> = Vec::with_capacity(chunks.len());
        // Keys are sorted, so the neighbor along each axis is found by a cursor that only advances.
        let mut cursors = [0; 3];
        for &(key, chunk) in &chunks {
            let start = sets.add_many(chunk.part_count());
            starts.push((key, start));
            for (axis, cursor) in cursors.iter_mut().enumerate() {
                let side = Side::new(axis, false);
                let Some(before) = key.beside(side) else { continue };
                while chunks[*cursor].0 < before {
                    *cursor += 1;
                }
                if chunks[*cursor].0 != before {
                    continue;
                }
                for (own, part) in (start..).zip(chunk.parts()).filter(|(_, part)| part.reaches(side)) {
                    let first = starts[*cursor].1;
                    chunks[*cursor]
                        .1
                        .for_each_meeting(&part, side, |index| sets.join(own, first + u32::from(index)));
                }
            }
        }
        let (labels, count) = sets.labels();
        let mut sizes = vec![0; count];
        for (part, &label) in chunks.iter().flat_map(|(_, chunk)| chunk.parts()).zip(&labels) {
            sizes[label as usize] += u64::from(part.count);
        }
        Self { starts, labels, sizes }
    }

    pub fn count(&self) -> usize {
        self.sizes.len()
    }

    /// The labels of a chunk's parts, followed by those of later chunks.
    fn labels_in(&self, key: Key) -> &[u32] {
        let found = self.starts.binary_search_by_key(&key, |(key, _)| *key);
        found.map_or(&[], |index| &self.labels[self.starts[index].1 as usize..])
    }

    /// Sorts the voxels into `count` grids, by the grid that `grid_of` names for each label.
    pub fn sorted_into(
        &self,
        grid: &Grid,
        count: usize,
        grid_of: impl Fn(u32) -> Option<usize>,
    ) -> Vec<Grid> {
        let mut grids = vec![Grid::default(); count];
        for (key, chunk) in grid.chunks() {
            let mut masks: Vec<(usize, Mask)> = Vec::new();
            for (part, &label) in chunk.parts().zip(self.labels_in(key)) {
                match (grid_of(label), masks.last_mut()) {
                    (Some(index), Some((last, mask))) if *last == index => part.add_to(mask),
                    (Some(index), _) => masks.push((index, part.to_mask())),
                    (None, _) => {}
                }
            }
            masks.iter().for_each(|(index, mask)| grids[*index].paint(key, chunk.within(mask)));
        }
        grids
    }
}

impl Grid {
    /// A grid for each set of voxels that faces connect.
    pub fn into_components(self) -> Vec<Grid> {
        let components = Components::of(&self);
        match components.count() {
            1 => vec![self],
            count => components.sorted_into(&self, count, |label| Some(label as usize)),
        }
    }
}
