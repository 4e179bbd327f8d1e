//! Sorting voxels by their nearest seed, a row at a time.

use glam::{IVec3, Vec3};
use wide::f32x8;

use crate::cut::LANES;
use crate::voxels::{Chunk, Grid, Key, Mask};
use crate::workers::{Workers, contained};

/// Flat layers across y. A voxel goes to a seed of its own layer.
#[derive(Clone, Copy)]
pub struct Courses {
    pub first_y: i32,
    pub height: i32,
}

impl Courses {
    pub fn of(&self, y: i32) -> i32 {
        (y - self.first_y).div_euclid(self.height)
    }
}

pub struct Diagram {
    /// In cell space.
    pub seeds: Vec<Vec3>,
    /// How much a step along each axis counts. Cells stretch along an axis that counts little.
    pub metric: Vec3,
    pub courses: Option<Courses>,
    /// By how many cells blocks of voxels are moved at random, and the side of those blocks.
    pub roughness: Option<(f32, i32)>,
}

/// A repeatable offset between -1 and 1 on each axis.
fn jitter(block: IVec3) -> Vec3 {
    let mixed = block.as_u64vec3().dot([1, 1 << 20, 1 << 40].into()).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    Vec3::from([40, 48, 56].map(|shift| f32::from((mixed >> shift) as u8))) / 127.5 - 1.0
}

impl Diagram {
    /// The voxels of each seed that has any.
    pub fn split(&self, voxels: &Grid, workers: &Workers) -> Vec<Grid> {
        let chunks: Vec<_> = voxels.chunks().collect();
        let shares = workers.map(&chunks, 48, |(key, chunk)| {
            // Voxels that cannot be sorted must still go somewhere.
            let masks =
                contained(|| self.masks(*key, chunk)).unwrap_or_else(|| vec![(0, *chunk.mask())]).into_iter();
            masks.map(|(seed, mask)| (seed, chunk.within(&mask))).collect::<Vec<_>>()
        });
        let mut cells = vec![Grid::default(); self.seeds.len()];
        for ((key, _), shares) in chunks.iter().zip(shares) {
            shares.into_iter().for_each(|(seed, share)| cells[seed].paint(*key, share));
        }
        cells.retain(|cell| !cell.is_empty());
        cells
    }

    /// The seeds that can be nearest to a voxel of the chunk.
    fn candidates(&self, key: Key, chunk: &Chunk) -> Vec<usize> {
        let bounds = chunk.mask().bounds().moved(key.origin());
        let all = 0..self.seeds.len();
        if let Some(courses) = self.courses {
            let layers = courses.of(bounds.min.y)..=courses.of(bounds.max.y - 1);
            return all.filter(|&seed| layers.contains(&courses.of(self.seeds[seed].y as i32))).collect();
        }
        let distance = |seed: usize| ((self.seeds[seed] - bounds.center()) * self.metric).length();
        let across = ((bounds.size().as_vec3() + 2.0 * self.roughness.map_or(0.0, |rough| rough.0))
            * self.metric)
            .length();
        let farthest = all.clone().map(distance).fold(f32::INFINITY, f32::min) + across;
        all.filter(|&seed| distance(seed) <= farthest).collect()
    }

    fn masks(&self, key: Key, chunk: &Chunk) -> Vec<(usize, Mask)> {
        let mut masks: Vec<_> =
            self.candidates(key, chunk).into_iter().map(|seed| (seed, Mask::EMPTY)).collect();
        if let [(_, only)] = &mut masks[..] {
            *only = Mask::FULL;
            return masks;
        }
        let first = key.origin().as_vec3() + 0.5;
        let seeds: Vec<_> = masks.iter().map(|(seed, _)| (self.seeds[*seed] - first) * self.metric).collect();
        let course_of = |y: i32| self.courses.map_or(0, |courses| courses.of(y));
        let seed_courses: Vec<_> =
            masks.iter().map(|(seed, _)| course_of(self.seeds[*seed].y as i32)).collect();
        for (y, z, row) in chunk.mask().filled_rows() {
            let course = course_of(key.origin().y + y as i32);
            for half in (0..2).filter(|half| row >> (half * 8) & 255 != 0) {
                let points = self.points(key, half, y, z);
                let (mut least, mut nearest) = (f32x8::splat(f32::INFINITY), f32x8::ZERO);
                for (slot, seed) in seeds.iter().enumerate().filter(|(slot, _)| seed_courses[*slot] == course)
                {
                    let [x, y, z] = [0, 1, 2].map(|axis| points[axis] - seed[axis]);
                    let distance = x * x + y * y + z * z;
                    nearest = distance.simd_lt(least).select(f32x8::splat(slot as f32), nearest);
                    least = least.fast_min(distance);
                }
                let mut rest = u32::from(row >> (half * 8) & 255);
                while rest != 0 {
                    let slot = nearest.as_array()[rest.trailing_zeros() as usize];
                    let won = nearest.simd_eq(f32x8::splat(slot)).to_bitmask() & rest;
                    masks[slot as usize].1.rows_mut()[z][y] |= (won as u16) << (half * 8);
                    rest &= !won;
                }
            }
        }
        masks
    }

    /// Half a row of voxel centers, from the chunk's first, under the metric.
    #[inline]
    fn points(&self, key: Key, half: usize, y: usize, z: usize) -> [f32x8; 3] {
        let mut points = [LANES[half], f32x8::splat(y as f32), f32x8::splat(z as f32)];
        if let Some((cells, block)) = self.roughness {
            let start = key.origin() + IVec3::new(half as i32 * 8, y as i32, z as i32);
            let offsets: [Vec3; 8] =
                std::array::from_fn(|x| jitter((start + IVec3::X * x as i32) / block) * cells);
            points =
                [0, 1, 2].map(|axis| points[axis] + f32x8::from_array(offsets.map(|offset| offset[axis])));
        }
        [0, 1, 2].map(|axis| points[axis] * self.metric[axis])
    }
}
