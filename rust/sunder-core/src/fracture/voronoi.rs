//! Sorting voxels by their nearest seed, a row at a time.

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use glam::{IVec3, Vec3};

use crate::lanes::{Points, columns, length_squared, level};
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
        let mut cells = vec![Vec::new(); self.seeds.len()];
        for ((key, _), shares) in chunks.iter().zip(shares) {
            shares.into_iter().for_each(|(seed, share)| cells[seed].extend(share.map(|it| (*key, Some(it)))));
        }
        cells.retain(|cell| !cell.is_empty());
        let worth_sharing = if chunks.len() >= 512 { 2 } else { usize::MAX };
        workers.map(&cells, worth_sharing, |cell| cell.iter().cloned().collect())
    }

    /// The seeds that can be nearest to a voxel of the chunk.
    fn candidates(&self, key: Key, chunk: &Chunk) -> Vec<usize> {
        let bounds = chunk.mask().bounds_in(key);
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
        dispatch!(level(), simd => self.sort_rows(simd, key, chunk.mask(), &mut masks));
        masks
    }

    #[inline(always)]
    fn sort_rows<S: Simd>(&self, simd: S, key: Key, voxels: &Mask, masks: &mut [(usize, Mask)]) {
        let first = key.origin().as_vec3() + 0.5;
        let course_of = |y: i32| self.courses.map_or(0, |courses| courses.of(y));
        let seeds = masks.iter().map(|(seed, _)| self.seeds[*seed]);
        let seeds: Vec<_> =
            seeds.map(|seed| ((seed - first) * self.metric, course_of(seed.y as i32))).collect();
        let courses: [i32; 16] = std::array::from_fn(|y| course_of(key.origin().y + y as i32));
        for (y, z, mut rest) in voxels.filled_rows() {
            let [xs, ys, zs] = self.points(simd, key, y, z);
            let (mut least, mut nearest) = (f32x16::splat(simd, f32::INFINITY), f32x16::splat(simd, 0.0));
            for (slot, &(seed, course)) in seeds.iter().enumerate() {
                if course == courses[y] {
                    let distance = length_squared([xs - seed.x, ys - seed.y, zs - seed.z]);
                    let is_nearer = distance.simd_lt(least);
                    nearest = is_nearer.select(f32x16::splat(simd, slot as f32), nearest);
                    least = is_nearer.select(distance, least);
                }
            }
            while rest != 0 {
                let slot = nearest[rest.trailing_zeros() as usize];
                let won = nearest.simd_eq(slot).to_bitmask() as u16 & rest;
                masks[slot as usize].1.rows_mut()[z][y] = won;
                rest &= !won;
            }
        }
    }

    /// A row of voxel centers, from the chunk's first, under the metric.
    #[inline(always)]
    fn points<S: Simd>(&self, simd: S, key: Key, y: usize, z: usize) -> Points<S> {
        let mut points = [columns(simd), f32x16::splat(simd, y as f32), f32x16::splat(simd, z as f32)];
        if let Some((cells, block)) = self.roughness {
            let start = key.origin() + IVec3::new(0, y as i32, z as i32);
            let (mut place, mut within, mut offsets) = (start / block, start.x % block, [[0.0; 16]; 3]);
            #[expect(clippy::needless_range_loop, reason = "each step writes to all three rows")]
            for x in 0..16 {
                let offset = jitter(place) * cells;
                (offsets[0][x], offsets[1][x], offsets[2][x]) = (offset.x, offset.y, offset.z);
                (place.x, within) = if within + 1 < block { (place.x, within + 1) } else { (place.x + 1, 0) };
            }
            for (point, offsets) in points.iter_mut().zip(offsets) {
                *point += f32x16::load_array(simd, offsets);
            }
        }
        [points[0] * self.metric.x, points[1] * self.metric.y, points[2] * self.metric.z]
    }
}
