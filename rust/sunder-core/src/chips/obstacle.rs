//! A standing body, ready for the steps of thousands of chips.

use std::cell::Cell;

use glam::{Affine3, IVec3, Vec3};
use wide::{f32x4, i32x4, u16x16};

use crate::voxels::{CellBox, Grid, Key, Mask};

const ROW_NUMBERS: u16x16 = u16x16::from_array([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);

/// What chips need of a body, as it is now.
pub struct Solid {
    pub voxels: Grid,
    pub bounds: CellBox,
    pub pose: Affine3,
}

pub struct Obstacle<'a> {
    body: &'a Solid,
    /// The columns of the transform from world space to its cells.
    to_cells: [f32x4; 4],
    /// Its first and last cell.
    reach: [i32x4; 2],
    /// Chips that follow each other are mostly in one chunk.
    latest: Cell<(Option<Key>, Option<&'a Mask>)>,
}

pub fn lanes(vector: Vec3) -> f32x4 {
    f32x4::from_array(vector.extend(0.0).to_array())
}

pub fn vector(lanes: f32x4) -> Vec3 {
    Vec3::from_slice(lanes.as_array())
}

impl<'a> Obstacle<'a> {
    pub fn new(body: &'a Solid) -> Self {
        let (to_cells, CellBox { min, max }) = (body.pose.inverse(), body.bounds);
        Self {
            body,
            to_cells: [to_cells.x_axis, to_cells.y_axis, to_cells.z_axis, to_cells.translation].map(lanes),
            reach: [min, max - 1].map(|cell| i32x4::from_array(cell.extend(0).to_array())),
            latest: Cell::default(),
        }
    }

    #[inline(always)]
    fn in_cells(&self, point: f32x4) -> f32x4 {
        let ([x, y, z, _], [along_x, along_y, along_z, origin]) = (point.to_array(), self.to_cells);
        (along_x * x + along_y * y) + (along_z * z + origin)
    }

    /// Whether there may be a voxel between two corner cells.
    #[inline(always)]
    fn may_fill(&self, low: IVec3, high: IVec3) -> bool {
        if low >> 4 != high >> 4 {
            let cells = CellBox::new(low, high + 1);
            let in_chunk = |key: Key| {
                let part = cells.intersection(key.cell_box());
                self.fills_in_chunk(part.min, part.max - 1)
            };
            return cells.size().max_element() > 16 || cells.keys().any(in_chunk);
        }
        self.fills_in_chunk(low, high)
    }

    #[inline(always)]
    fn fills_in_chunk(&self, low: IVec3, high: IVec3) -> bool {
        let key = Key::of_cell(low);
        if self.latest.get().0 != key {
            self.latest.set((key, key.and_then(|key| Some(self.body.voxels.chunk(key)?.mask()))));
        }
        let Some(mask) = self.latest.get().1 else { return false };
        let (low, high) = (low & 15, high & 15);
        let rows = ROW_NUMBERS.max(u16x16::splat(low.y as u16)).min(u16x16::splat(high.y as u16));
        let inside = rows.simd_eq(ROW_NUMBERS) & u16x16::splat(((2 << high.x) - (1 << low.x)) as u16);
        (low.z..=high.z).any(|z| mask.0[z as usize & 15] & inside != u16x16::ZERO)
    }

    /// The surface's normal, if a step ends in a voxel or passes through one.
    #[inline(always)]
    pub fn blocks(&self, from: f32x4, to: f32x4) -> Option<Vec3> {
        let (start, end) = (self.in_cells(from), self.in_cells(to));
        let (first, last) = (start.floor().fast_trunc_int(), end.floor().fast_trunc_int());
        let (low, high) = (first.min(last).max(self.reach[0]), first.max(last).min(self.reach[1]));
        let cell = |lanes: i32x4| IVec3::from_slice(lanes.as_array());
        if low.simd_gt(high).any() || first == last || !self.may_fill(cell(low), cell(high)) {
            return None;
        }
        // Only a step of several cells can pass through a wall.
        let voxels = &self.body.voxels;
        let is_short =
            cell(last - first).cmple(IVec3::ONE).all() && cell(first - last).cmple(IVec3::ONE).all();
        if is_short && voxels.get(cell(last)) == 0 {
            return None;
        }
        let normal = voxels.raycast(self.body.bounds, vector(start), vector(end))?.normal;
        (normal != IVec3::ZERO).then(|| self.body.pose.transform_vector3(normal.as_vec3()).normalize())
    }
}
