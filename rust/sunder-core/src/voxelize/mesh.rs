//! All surfaces as one welded mesh in cell space.

use glam::{DVec3, IVec3, Vec3};

use super::{Surface, VoxelizeError};
use crate::Map;
use crate::voxels::MAX_EXTENT;

/// Vertices snap to this many steps a cell, which welds seams and drops the input's rounding.
const STEPS: f64 = 1024.0;
/// Keeps the surface off the exact borders and centers of cells, where rounding would decide.
const NUDGE: DVec3 = DVec3::new(1.137e-5, 1.931e-5, 2.713e-5);

pub type Corners = [DVec3; 3];

pub struct Mesh {
    pub points: Vec<DVec3>,
    /// In the order of the surfaces.
    pub triangles: Vec<[u32; 3]>,
    pub size: IVec3,
    pub pivot: Vec3,
}

impl Mesh {
    pub fn new(surfaces: &[Surface], voxel_size: f32) -> Result<Self, VoxelizeError> {
        if !(voxel_size > 0.0 && voxel_size.is_finite()) {
            return Err(VoxelizeError::BadVoxelSize(voxel_size));
        }
        surfaces.iter().enumerate().try_for_each(|(number, surface)| surface.validate(number))?;
        let used =
            surfaces.iter().flat_map(|s| s.indices.iter().map(|&i| s.positions[i as usize].as_dvec3()));
        let (min, max) = bounds(used);
        if min.x > max.x {
            return Err(VoxelizeError::Empty);
        }
        let scale = 1.0 / f64::from(voxel_size);
        let size = ((max - min) * scale).round().max(DVec3::ONE);
        if size.max_element() > MAX_EXTENT.into() {
            let smallest_voxel_size = ((max - min).max_element() / f64::from(MAX_EXTENT)) as f32;
            return Err(VoxelizeError::TooLarge { cells: size.max_element() as u64, smallest_voxel_size });
        }
        let in_cells = |position: Vec3| (position.as_dvec3() - (min + max) / 2.0) * scale + size / 2.0;

        let (mut points, mut triangles, mut point_at) = (Vec::new(), Vec::new(), Map::default());
        point_at.reserve(surfaces.iter().map(|surface| surface.positions.len()).sum());
        for surface in surfaces {
            let weld = |&position: &Vec3| {
                let steps = (in_cells(position) * STEPS).round();
                *point_at.entry(steps.as_ivec3()).or_insert_with(|| {
                    points.push(steps / STEPS + NUDGE);
                    points.len() as u32 - 1
                })
            };
            let welded: Vec<u32> = surface.positions.iter().map(weld).collect();
            triangles.extend(surface.triangles().iter().map(|corners| corners.map(|i| welded[i as usize])));
        }
        Ok(Self { points, triangles, size: size.as_ivec3(), pivot: in_cells(Vec3::ZERO).as_vec3() })
    }

    pub fn corners(&self, triangle: u32) -> Corners {
        self.triangles[triangle as usize].map(|point| self.points[point as usize])
    }
}

/// As long as the triangle's area.
pub fn area_vector(&[a, b, c]: &Corners) -> DVec3 {
    (b - a).cross(c - a) / 2.0
}

pub fn bounds(points: impl IntoIterator<Item = DVec3>) -> (DVec3, DVec3) {
    let nothing = (DVec3::INFINITY, DVec3::NEG_INFINITY);
    points.into_iter().fold(nothing, |(min, max), point| (min.min(point), max.max(point)))
}

/// The first cell whose center is past a coordinate.
#[inline]
pub fn first_cell_after(coordinate: f64) -> i32 {
    // The cast rounds toward zero, and no coordinate is more than a quarter cell below it.
    (coordinate + 0.5) as i32
}
