//! How much of a blast is absorbed on its way to each point.
//!
//! Rays leave the center through a lattice on each face of a cube, and add up what they pass in
//! shells of distance. Each body is walked only by the rays that meet its bounds.

use std::ops::RangeInclusive;

use glam::Vec3;

use super::{Body, Hit};
use crate::space::Aabb;
use crate::voxels::{Key, Side, Spot};

/// This many meters of a material absorb its toughness, so one row of sandbags stops a fuel drum.
const ABSORBING_DEPTH: f32 = 0.3;
/// Bounds the table to 7 MB. A blast of more cells than this casts coarser shadows.
const MOST_SHELLS: usize = 64;
/// For a body that has been scaled almost flat.
const MOST_STEPS_IN_CELL: f32 = 128.0;

pub(super) struct Shield {
    center: Vec3,
    reach: f32,
    /// Also the number of gaps between the rays along a face's edge.
    shells: usize,
    /// For each ray and shell, what is absorbed before that shell.
    absorbed: Vec<f32>,
}

fn across(side: Side) -> [usize; 2] {
    [1, 2].map(|next| (side.axis() + next) % 3)
}

impl Shield {
    /// What lies past `damage` of absorption is not looked at.
    pub fn new(hit: &Hit, damage: f32, bodies: &[&Body]) -> Self {
        let reach = hit.shape.reach();
        let finest = bodies.iter().map(|body| body.cell_size().min_element()).fold(f32::INFINITY, f32::min);
        let shells = ((reach / finest).ceil() as usize).clamp(2, MOST_SHELLS);
        let absorbed = vec![0.0; 6 * (shells + 1).pow(3)];
        let mut shield = Self { center: hit.transform.translation, reach, shells, absorbed };
        bodies.iter().for_each(|body| shield.add(body, hit, damage));
        for ray in shield.absorbed.chunks_exact_mut(shells + 1) {
            (1..ray.len()).for_each(|shell| ray[shell] += ray[shell - 1]);
        }
        shield
    }

    #[inline]
    fn first_of_ray(&self, side: Side, u: usize, v: usize) -> usize {
        let count = self.shells + 1;
        ((side.index() * count + v) * count + u) * count
    }

    /// Where a slope from -1 to 1 lies among the rays of a face.
    #[inline]
    fn lattice(&self, slope: f32) -> f32 {
        (slope + 1.0) * 0.5 * self.shells as f32
    }

    /// The rays of a face that may meet some bounds.
    fn rays_through(&self, side: Side, bounds: Aabb) -> Option<[RangeInclusive<usize>; 2]> {
        let (min, max, axis) = (bounds.min - self.center, bounds.max - self.center, side.axis());
        let (near, far) = if side.is_positive() { (min[axis], max[axis]) } else { (-max[axis], -min[axis]) };
        let near = near.max(f32::EPSILON);
        (far > near).then(|| {
            across(side).map(|axis| {
                let first = self.lattice((min[axis] / near).min(min[axis] / far)).ceil();
                let last = self.lattice((max[axis] / near).max(max[axis] / far));
                first as usize..=(last as usize).min(self.shells)
            })
        })
    }

    fn add(&mut self, body: &Body, hit: &Hit, damage: f32) {
        let cut = hit.cut_in(body);
        let cells = cut.bounds().intersection(body.bounds());
        let step = body.cell_size().min_element().max(body.cell_size().max_element() / MOST_STEPS_IN_CELL);
        let to_cells = body.pose.matrix3.inverse();
        let start = to_cells * (self.center - body.pose.translation);
        let (per_meter, inside) = (self.shells as f32 / self.reach, Aabb::from(cells));
        let mut last = None;
        for side in Side::ALL.into_iter().filter(|_| !cells.is_empty()) {
            let Some([columns, rows]) = self.rays_through(side, body.bounds_of(cells)) else { continue };
            for (u, v) in rows.flat_map(|v| columns.clone().map(move |u| (u, v))) {
                let mut heading = side.normal().as_vec3();
                for (axis, place) in across(side).into_iter().zip([u, v]) {
                    heading[axis] = 2.0 * place as f32 / self.shells as f32 - 1.0;
                }
                let heading = to_cells * heading.normalize();
                // An exact zero would make a ray in a face of the bounds not a number.
                let pace = heading.map(|part| if part == 0.0 { f32::EPSILON } else { part });
                let [a, b] = [inside.min, inside.max].map(|corner| (corner - start) / pace);
                // A blast on a surface is not in it, wherever rounding puts its center.
                let entry = a.min(b).max_element().max(0.5 * step);
                let length = a.max(b).min_element().min(self.reach) - entry;
                let (first, mut total) = (self.first_of_ray(side, u, v), 0.0);
                for sample in 0..(length / step + 0.5) as u32 {
                    let distance = entry + (sample as f32 + 0.5) * step;
                    // Cells are never negative, so there is no need to round down.
                    let cell = (start + heading * distance).as_ivec3();
                    let Some(key) = Key::of_cell(cell) else { continue };
                    if last.is_none_or(|(known, _)| known != key) {
                        last = Some((key, body.tangible().chunk(key)));
                    }
                    let index =
                        last.and_then(|(_, chunk)| chunk).map_or(0, |chunk| chunk.get(Spot::of(cell)));
                    if index == 0 {
                        continue;
                    }
                    let material = body.traits.materials.of(index);
                    let yields = body.traits.breakable && !material.unbreakable;
                    let loss = if yields { material.toughness * step / ABSORBING_DEPTH } else { damage };
                    self.absorbed[first + ((distance * per_meter) as usize + 1).min(self.shells)] += loss;
                    total += loss;
                    if total >= damage {
                        break;
                    }
                }
            }
        }
    }

    /// What is absorbed before a voxel of some size. The least of the four rays around it counts, so
    /// that a frame does not shade the edge of its pane.
    #[inline]
    pub fn before(&self, point: Vec3, voxel_size: f32) -> f32 {
        let offset = point - self.center;
        let shell =
            (((offset.length() - voxel_size) / self.reach * self.shells as f32) as usize).min(self.shells);
        let axis = offset.abs().max_position();
        let side = Side::new(axis, offset[axis] > 0.0);
        let [u, v] = across(side)
            .map(|other| (self.lattice(offset[other] / offset[axis].abs()) as usize).min(self.shells - 1));
        let along = |u, v| self.absorbed[self.first_of_ray(side, u, v) + shell];
        along(u, v).min(along(u + 1, v)).min(along(u, v + 1)).min(along(u + 1, v + 1))
    }
}
