//! Picking single voxels out of a grid.

use fastrand::Rng;
use glam::{IVec3, Vec3};

use super::{CellBox, Chunk, Colors, Grid, MAX_EXTENT, Mask, bits};

impl Grid {
    /// How many voxels have each palette index.
    pub fn index_counts(&self) -> [u64; 256] {
        let mut counts = [0; 256];
        for (_, chunk) in self.chunks() {
            match chunk.colors() {
                Colors::One(index) => counts[usize::from(*index)] += u64::from(chunk.count()),
                colors => chunk.mask().spots().for_each(|spot| counts[usize::from(colors.get(spot))] += 1),
            }
        }
        counts
    }

    /// The voxels that have a palette index.
    pub fn of_index(&self, index: u8) -> Grid {
        let matching = |chunk: &Chunk| {
            let mut mask = Mask::EMPTY;
            chunk.mask().spots().filter(|&spot| chunk.get(spot) == index).for_each(|spot| mask.set(spot));
            mask
        };
        self.chunks().map(|(key, chunk)| (key, chunk.within(&matching(chunk)))).collect()
    }

    /// Up to `count` different voxels, evenly spread: one at random from each of as many runs.
    pub fn samples(&self, count: usize, random: &mut Rng) -> Vec<IVec3> {
        let count = self.count().min(count as u64);
        let start_of = |run: u64| (u128::from(run) * u128::from(self.count()) / u128::from(count)) as u64;
        let mut ranks = (0..count).map(|run| random.u64(start_of(run)..start_of(run + 1))).peekable();
        let (mut cells, mut passed) = (Vec::with_capacity(count as usize), 0);
        for (key, chunk) in self.chunks() {
            if ranks.peek().is_none_or(|&rank| rank >= passed + u64::from(chunk.count())) {
                passed += u64::from(chunk.count());
                continue;
            }
            for (y, z, row) in chunk.mask().filled_rows() {
                let end = passed + u64::from(row.count_ones());
                while let Some(rank) = ranks.next_if(|&rank| rank < end) {
                    let x = bits(row).nth((rank - passed) as usize).unwrap_or(0);
                    cells.push(key.origin() + IVec3::new(x as i32, y as i32, z as i32));
                }
                passed = end;
            }
        }
        cells
    }

    /// The voxel whose center is nearest to a point in cell space.
    pub fn nearest(&self, point: Vec3) -> Option<IVec3> {
        let mut reach = 4.0;
        while reach < 2.0 * MAX_EXTENT as f32 && !self.is_empty() {
            if let Some(cell) = self.nearest_within(point, reach) {
                return Some(cell);
            }
            reach *= 4.0;
        }
        self.nearest_within(point, f32::INFINITY)
    }

    /// The same, among the voxels less than `reach` cells away.
    pub fn nearest_within(&self, point: Vec3, reach: f32) -> Option<IVec3> {
        let distance_to = |cells: CellBox| {
            point.distance_squared(point.clamp(cells.min.as_vec3() + 0.5, cells.max.as_vec3() - 0.5))
        };
        let chunks = self.chunks_in(CellBox::covering(point - reach, point + reach)).into_iter();
        let mut chunks: Vec<_> =
            chunks.map(|(key, chunk)| (distance_to(key.cell_box()), key, chunk)).collect();
        chunks.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = (reach * reach, None);
        for (chunk_distance, key, chunk) in chunks {
            if chunk_distance >= best.0 {
                break;
            }
            let column = (point.x as i32).saturating_sub(key.origin().x).clamp(0, 15);
            for (y, z, row) in chunk.mask().filled_rows() {
                let (left, right) = (row & ((1 << column) - 1), row >> column << column);
                for x in
                    [left.checked_ilog2(), (right != 0).then(|| right.trailing_zeros())].into_iter().flatten()
                {
                    let cell = key.origin() + IVec3::new(x as i32, y as i32, z as i32);
                    let distance = distance_to(CellBox::of_cell(cell));
                    if distance < best.0 {
                        best = (distance, Some(cell));
                    }
                }
            }
        }
        best.1
    }
}
