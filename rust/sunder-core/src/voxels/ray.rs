//! Rays through the cells themselves, which never slip through a seam as physics rays can.

use glam::{DVec3, IVec3, Vec3};

use super::{CellBox, Grid, Key, Spot};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RayHit {
    /// The share of the way from start to end.
    pub fraction: f32,
    pub cell: IVec3,
    /// Zero when the ray starts inside the voxel.
    pub normal: IVec3,
    pub index: u8,
}

impl Grid {
    /// The first voxel between two points in cell space. All voxels must lie in `bounds`.
    pub fn raycast(&self, bounds: CellBox, from: Vec3, to: Vec3) -> Option<RayHit> {
        let bounds = bounds.intersection(CellBox::ALL);
        let (from, travel) = (from.as_dvec3(), to.as_dvec3() - from.as_dvec3());
        if bounds.is_empty() || !travel.is_finite() {
            return None;
        }
        // The far faces of the bounds belong to the cells beyond, as every seam does.
        if (from.cmpge(bounds.max.as_dvec3()) & travel.cmpge(DVec3::ZERO)).any() {
            return None;
        }
        let (is_still, is_forward) = (travel.cmpeq(DVec3::ZERO), travel.cmpgt(DVec3::ZERO));
        let step = IVec3::select(is_forward, IVec3::ONE, IVec3::NEG_ONE);
        let times_at = |planes: IVec3, if_still: f64| {
            DVec3::select(is_still, DVec3::splat(if_still), (planes.as_dvec3() - from) / travel)
        };
        let cell_at = |time: f64, within: CellBox| {
            (from + travel * time).floor().as_ivec3().clamp(within.min, within.max - 1)
        };

        let entries = times_at(IVec3::select(is_forward, bounds.min, bounds.max), f64::NEG_INFINITY);
        let mut time = entries.max_element().max(0.0);
        let entry = from + travel * time;
        if entry.distance(entry.clamp(bounds.min.as_dvec3(), bounds.max.as_dvec3())) > 1e-6 {
            return None;
        }
        let mut cell = cell_at(time, bounds);
        let mut normal = if entries.max_element() >= 0.0 {
            -step * IVec3::AXES[entries.max_position()]
        } else {
            IVec3::ZERO
        };
        while time <= 1.0 && bounds.contains(cell) {
            let key = Key::of_cell(cell)?;
            let empty = match self.chunk(key).map(|chunk| chunk.get(Spot::of(cell))) {
                None => key.cell_box(),
                Some(0) => CellBox::of_cell(cell),
                Some(index) => return Some(RayHit { fraction: time as f32, cell, normal, index }),
            };
            let exits = times_at(IVec3::select(is_forward, empty.max, empty.min), f64::INFINITY);
            let axis = exits.min_position();
            time = exits[axis];
            // Rounding must not take a step back, or the walk might never end.
            let reached = cell_at(time.min(1.0), empty);
            cell = IVec3::select(is_forward, cell.max(reached), cell.min(reached));
            cell[axis] = if step[axis] > 0 { empty.max[axis] } else { empty.min[axis] - 1 };
            normal = -step * IVec3::AXES[axis];
        }
        None
    }
}
