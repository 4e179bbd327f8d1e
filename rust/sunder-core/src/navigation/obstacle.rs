//! Voxels as a baker sees them.

use glam::{Affine3, BVec3, Vec3};

use super::Triangle;
use crate::geometry::exact_boxes;
use crate::space::Aabb;
use crate::voxels::{CellBox, Grid, Mask};

/// Seconds that a loose body lies still before it is in the way.
const RESTING_TIME: f64 = 1.0;
/// Meters that it may tremble or creep meanwhile.
const TREMBLE: f32 = 0.05;

/// The corners of a box's faces, by their bits for x, y and z. The bottom of each axis comes first.
const FACES: [[usize; 4]; 6] =
    [[0, 4, 6, 2], [1, 3, 7, 5], [0, 1, 5, 4], [2, 6, 7, 3], [0, 2, 3, 1], [4, 5, 7, 6]];

fn corners(cells: Aabb, pose: &Affine3) -> [Vec3; 8] {
    std::array::from_fn(|bits| {
        let is_high = BVec3::new(bits & 1 != 0, bits & 2 != 0, bits & 4 != 0);
        pose.transform_point3(Vec3::select(is_high, cells.max, cells.min))
    })
}

/// Where a loose body lies, and since when.
#[derive(Clone, Copy, Debug)]
pub struct Rest {
    pub pose: Affine3,
    since: f64,
}

impl Rest {
    /// The rest that goes on, or a new one if the body has moved. Poses are in meters.
    pub fn follow(old: Option<Self>, pose: Affine3, cells: CellBox, now: f64) -> Self {
        let has_stayed = |old: &Self| {
            let [before, after] = [&old.pose, &pose].map(|pose| corners(cells.into(), pose));
            before.iter().zip(after).all(|(before, after)| before.distance(after) < TREMBLE)
        };
        old.filter(|old| old.pose == pose || has_stayed(old)).unwrap_or(Self { pose, since: now })
    }

    pub fn has_lasted(&self, now: f64) -> bool {
        now - self.since >= RESTING_TIME
    }
}

#[derive(Clone, Debug)]
pub struct Obstacle {
    pub voxels: Grid,
    /// Holds every voxel.
    pub cells: CellBox,
    /// From its cells to the space of the navigation mesh.
    pub pose: Affine3,
}

impl Obstacle {
    /// Quick, and false where in doubt.
    pub fn is(&self, voxels: &Grid, pose: &Affine3) -> bool {
        self.pose == *pose && self.voxels.is_clone_of(voxels)
    }

    pub(super) fn bounds(&self) -> Aabb {
        Aabb::from(self.cells).transformed(&self.pose)
    }

    /// The places where it has voxels and `other` may have none.
    pub(super) fn places_beyond(&self, other: Option<&Self>) -> impl Iterator<Item = Aabb> {
        let other = other.filter(|other| other.pose == self.pose);
        self.voxels.chunks().filter_map(move |(key, chunk)| {
            let own = chunk.mask() - other.map_or(&Mask::EMPTY, |other| other.voxels.mask(key));
            (!own.is_empty()).then(|| Aabb::from(own.bounds_in(key)).transformed(&self.pose))
        })
    }

    /// Adds the faces of what lies in `view`. A baker knows only faces, and would find floors inside
    /// a thick body. So ceilings are put in, at most `headroom` above each other.
    pub(super) fn add_faces(&self, view: Aabb, headroom: f32, triangles: &mut Vec<Triangle>) {
        let bounds = self.bounds();
        if !bounds.overlaps(&view) {
            return;
        }
        let (to_cells, is_mirrored) = (self.pose.inverse(), self.pose.matrix3.determinant() < 0.0);
        let view = Aabb { min: view.min.max(bounds.min), max: view.max.min(bounds.max) };
        let up = to_cells.matrix3.y_axis;
        let axis = up.abs().max_position();
        let (spacing, underside) = (up[axis].abs() * headroom, 2 * axis + usize::from(up[axis] < 0.0));
        let mut add = |corners: &[Vec3; 8], face: [usize; 4]| {
            let [a, b, c, d] = face.map(|corner| corners[corner]);
            triangles.extend(if is_mirrored { [[a, c, b], [a, d, c]] } else { [[a, b, c], [a, c, d]] });
        };
        for cells in exact_boxes(&self.voxels.within(view.transformed(&to_cells).cells())) {
            let whole = Aabb::from(cells);
            if !whole.transformed(&self.pose).overlaps(&view) {
                continue;
            }
            let outer = corners(whole, &self.pose);
            FACES.into_iter().for_each(|face| add(&outer, face));
            let layers = (whole.size()[axis] / spacing).ceil().min(1024.0);
            for layer in 1..layers as u32 {
                let mut ceiling = whole;
                ceiling.min[axis] += whole.size()[axis] * layer as f32 / layers;
                ceiling.max[axis] = ceiling.min[axis];
                add(&corners(ceiling, &self.pose), FACES[underside]);
            }
        }
    }
}
