//! How much of a blast is absorbed on its way to each point.
//!
//! Rays leave the center through a lattice on each face of a cube, and add up what they pass in
//! shells of distance. Each body is walked only by the rays that meet its bounds.

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};
use glam::{Mat3, Vec3};

use crate::lanes::{Points, length_squared};
use crate::scene::{Body, Hit};
use crate::space::Aabb;
use crate::voxels::{Chunk, Key, Side, Spot, bits};
use crate::workers::{Workers, contained};

/// This many meters of a material absorb its toughness, so one row of sandbags stops a fuel drum.
const ABSORBING_DEPTH: f32 = 0.3;
/// Bounds the table to 3 MB. A blast of more cells than this casts coarser shadows.
const MOST_SHELLS: usize = 64;
/// For a body that has been scaled almost flat.
const MOST_STEPS_IN_CELL: f32 = 128.0;
/// The rows of a face that one job casts.
const BAND: usize = 16;
/// With fewer shells, all rays take less time than waking a thread.
const SHELLS_WORTH_SHARING: usize = 24;
/// Rays step in integers, with so many bits for the place within a cell.
const FRACTION: i32 = 16;

pub(crate) struct Shield {
    lattice: Lattice,
    /// By side and band; within one by row, shell and column: the least that the four rays around a
    /// gap absorb before the shell, so that a frame does not shade the edge of its pane. Each is the
    /// high half of a float. A band that meets nothing is empty.
    bands: Vec<Vec<u16>>,
}

#[derive(Clone, Copy)]
struct Lattice {
    center: Vec3,
    reach: f32,
    /// Also the number of gaps between the rays along a face's edge.
    shells: usize,
}

/// A body in the way of the rays.
struct Screen<'a> {
    body: &'a Body,
    /// The part of it that the blast reaches, in cells.
    inside: Aabb,
    to_cells: Mat3,
    /// The blast's center, in cells.
    start: Vec3,
    /// Meters between samples.
    step: f32,
    /// By side, the columns and rows of the rays that may meet it.
    rays: [Option<[RangeInclusive<usize>; 2]>; 6],
}

/// Neighboring rays pass through the same chunks.
type RecentChunks<'a> = [Option<(Key, Option<&'a Chunk>)>; 128];

fn across(side: Side) -> [usize; 2] {
    [1, 2].map(|next| (side.axis() + next) % 3)
}

impl Lattice {
    /// The rays of a face that may meet some bounds.
    fn rays_through(&self, side: Side, bounds: Aabb) -> Option<[RangeInclusive<usize>; 2]> {
        let (min, max, axis) = (bounds.min - self.center, bounds.max - self.center, side.axis());
        let (near, far) = if side.is_positive() { (min[axis], max[axis]) } else { (-max[axis], -min[axis]) };
        let (near, place) = (near.max(f32::EPSILON), |slope: f32| (slope + 1.0) * 0.5 * self.shells as f32);
        (far > near).then(|| {
            across(side).map(|axis| {
                let first = place((min[axis] / near).min(min[axis] / far)).ceil();
                let last = place((max[axis] / near).max(max[axis] / far));
                first as usize..=(last as usize).min(self.shells)
            })
        })
    }

    fn heading(&self, side: Side, places: [usize; 2]) -> Vec3 {
        let mut heading = side.normal().as_vec3();
        for (axis, place) in across(side).into_iter().zip(places) {
            heading[axis] = 2.0 * place as f32 / self.shells as f32 - 1.0;
        }
        heading.normalize()
    }

    fn band(&self, side: Side, first_row: usize, screens: &[Screen], damage: f32) -> Vec<u16> {
        let (count, rows) = (self.shells + 1, first_row..=(first_row + BAND).min(self.shells));
        // By row, shell and column.
        let mut losses = Vec::new();
        for screen in screens {
            let Some([columns, own_rows]) = &screen.rays[side.index()] else { continue };
            let mut recent = [None; _];
            for row in *own_rows.start().max(rows.start())..=*own_rows.end().min(rows.end()) {
                losses.resize(rows.clone().count() * count * count, 0.0);
                for column in columns.clone() {
                    let absorb = |distance: f32, loss| {
                        let shell =
                            ((distance / self.reach * self.shells as f32) as usize + 1).min(self.shells);
                        losses[((row - first_row) * count + shell) * count + column] += loss;
                    };
                    screen.cast(self.heading(side, [column, row]), self.reach, damage, &mut recent, absorb);
                }
            }
        }
        let mut gaps = Vec::with_capacity(losses.len());
        let (mut before, mut least) = (Vec::new(), Vec::new());
        for row in losses.chunks_exact(count * count) {
            let mut totals = [0.0f32; MOST_SHELLS + 1];
            least.clear();
            for shell in row.chunks_exact(count) {
                totals.iter_mut().zip(shell).for_each(|(total, loss)| *total += loss);
                // Rounded up, so that nothing seeps through what absorbs all.
                let pairs = totals[..self.shells].iter().zip(&totals[1..]);
                least.extend(pairs.map(|(a, b)| ((a.to_bits().min(b.to_bits()) + 0xffff) >> 16) as u16));
            }
            gaps.extend(before.iter().zip(&least).map(|(a, b): (&u16, _)| *a.min(b)));
            std::mem::swap(&mut before, &mut least);
        }
        gaps
    }
}

impl<'a> Screen<'a> {
    fn of(body: &'a Body, hit: &Hit, lattice: &Lattice) -> Option<Self> {
        let cells =
            Some(hit.cut_in(body).bounds().intersection(body.bounds())).filter(|it| !it.is_empty())?;
        let to_cells = body.pose.matrix3.inverse();
        Some(Self {
            body,
            inside: cells.into(),
            to_cells,
            start: to_cells * (lattice.center - body.pose.translation),
            step: body.cell_size().min_element().max(body.cell_size().max_element() / MOST_STEPS_IN_CELL),
            rays: Side::ALL.map(|side| lattice.rays_through(side, body.bounds_of(cells))),
        })
    }

    /// Calls `absorb` with the distance and the loss at each voxel, until `damage` is lost.
    fn cast(
        &self,
        heading: Vec3,
        reach: f32,
        damage: f32,
        recent: &mut RecentChunks<'a>,
        mut absorb: impl FnMut(f32, f32),
    ) {
        let Self { body, start, step, .. } = *self;
        let heading = self.to_cells * heading;
        // An exact zero would make a ray in a face of the bounds not a number.
        let pace = heading.map(|part| if part == 0.0 { f32::EPSILON } else { part });
        let [a, b] = [self.inside.min, self.inside.max].map(|corner| (corner - start) / pace);
        // A blast on a surface is not in it, wherever rounding puts its center.
        let entry = a.min(b).max_element().max(0.5 * step);
        let samples = ((a.max(b).min_element().min(reach) - entry) / step + 0.5) as u32;
        let fixed = |cells: Vec3| (cells * (1 << FRACTION) as f32).as_ivec3();
        let (mut place, stride) = (fixed(start + heading * (entry + 0.5 * step)), fixed(heading * step));
        let (mut sample, mut total) = (0, 0.0);
        while sample < samples {
            let position = place >> (FRACTION + 4);
            let chunk = Key::new(position).and_then(|key| {
                let slot = &mut recent[position.dot([1, 5, 25].into()) as usize % recent.len()];
                if slot.is_none_or(|(known, _)| known != key) {
                    *slot = Some((key, body.tangible().chunk(key).map(|chunk| &**chunk)));
                }
                slot.and_then(|(_, chunk)| chunk)
            });
            while sample < samples && place >> (FRACTION + 4) == position {
                if let Some(index @ 1..) = chunk.map(|chunk| chunk.get(Spot::of(place >> FRACTION))) {
                    let material = body.traits.materials.of(index);
                    let yields = body.traits.breakable && !material.unbreakable;
                    let loss = if yields { material.toughness * step / ABSORBING_DEPTH } else { damage };
                    absorb(entry + (sample as f32 + 0.5) * step, loss);
                    total += loss;
                    if total >= damage {
                        return;
                    }
                }
                (sample, place) = (sample + 1, place.wrapping_add(stride));
            }
        }
    }
}

impl Shield {
    /// What lies past `damage` of absorption is not looked at.
    pub fn new(hit: &Hit, damage: f32, bodies: &[&Body], workers: &Workers) -> Self {
        let reach = hit.shape.reach();
        let finest = bodies.iter().map(|body| body.cell_size().min_element()).fold(f32::INFINITY, f32::min);
        let shells = ((reach / finest).ceil() as usize).clamp(2, MOST_SHELLS);
        let lattice = Lattice { center: hit.transform.translation, reach, shells };
        let screens: Vec<_> = bodies.iter().filter_map(|body| Screen::of(body, hit, &lattice)).collect();
        let bands_of = |side| (0..shells).step_by(BAND).map(move |row| (side, row));
        let bands: Vec<_> = Side::ALL.into_iter().flat_map(bands_of).collect();
        let worth_sharing = if shells < SHELLS_WORTH_SHARING { usize::MAX } else { 0 };
        let cast =
            |&(side, row): &_| contained(|| lattice.band(side, row, &screens, damage)).unwrap_or_default();
        Self { lattice, bands: workers.map(&bands, worth_sharing, cast) }
    }

    /// What is absorbed before the `wanted` ones of some voxels. `offsets` are from the center.
    #[inline(always)]
    pub fn before<S: Simd>(&self, simd: S, offsets: Points<S>, voxel_size: f32, wanted: u16) -> f32x16<S> {
        let (Lattice { reach, shells, .. }, [x, y, z]) = (self.lattice, offsets);
        let (zero, count) = (f32x16::splat(simd, 0.0), shells as f32);
        let shell =
            ((length_squared(offsets).sqrt() - voxel_size) * (count / reach)).max(zero).min(count).floor();
        let (is_x, is_y) = (x.abs().simd_ge(y.abs().max(z.abs())), y.abs().simd_ge(z.abs()));
        let along = is_x.select(x, is_y.select(y, z));
        let (u, v) = (is_x.select(y, is_y.select(z, x)), is_x.select(z, is_y.select(x, y)));
        let axis = is_x.select(zero, is_y.select(zero + 1.0, zero + 2.0));
        let side = axis * 2.0 + along.simd_gt(zero).select(zero + 1.0, zero);
        let (depth, half) = (along.abs().max(f32::MIN_POSITIVE), 0.5 * count);
        let column = ((u / depth + 1.0) * half).min(count - 1.0).floor();
        let row = ((v / depth + 1.0) * half).min(count - 1.0).floor();
        let band = (row * (1.0 / BAND as f32)).floor();
        let bands: i32x16<S> = (side * shells.div_ceil(BAND) as f32 + band).to_int();
        let places: i32x16<S> =
            (((row - band * BAND as f32) * (count + 1.0) + shell) * count + column).to_int();
        let mut absorbed = [0.0; 16];
        for lane in bits(wanted) {
            let band = self.bands.get(bands[lane] as usize);
            let high = band.and_then(|band| band.get(places[lane] as usize)).map_or(0, |&high| high);
            absorbed[lane] = f32::from_bits(u32::from(high) << 16);
        }
        f32x16::load_array(simd, absorbed)
    }
}
