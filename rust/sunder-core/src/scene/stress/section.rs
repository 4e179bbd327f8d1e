//! The voxel faces that two blocks share, summed into a bond.

use glam::{Affine3, IVec3, Vec3};

use crate::solver::{Block, Bond, GROUND};
use crate::space::cell_size;
use crate::voxels::{CellBox, Side};

pub const PASCALS_PER_MPA: f32 = 1e6;

#[derive(Clone, Copy)]
pub struct Section {
    /// The faces are on this side of their cells.
    pub side: Side,
    pub cells: CellBox,
    /// Sums are taken from here, which keeps them exact far from the origin.
    first: IVec3,
    faces: f32,
    offsets: Vec3,
    squares: Vec3,
    strengths: f32,
}

impl Section {
    pub fn new(first: IVec3, side: Side) -> Self {
        let (offsets, squares) = (Vec3::ZERO, Vec3::ZERO);
        Self { side, cells: CellBox::EMPTY, first, faces: 0.0, offsets, squares, strengths: 0.0 }
    }

    /// Adds a share of a cell's face, with its strength in MPa.
    #[inline]
    pub fn add(&mut self, cell: IVec3, share: f32, strength: f32) {
        let offset = (cell - self.first).as_vec3();
        self.cells = self.cells.union(CellBox::of_cell(cell));
        self.faces += share;
        self.offsets += offset * share;
        self.squares += offset * offset * share;
        self.strengths += strength * share;
    }

    /// In pascals, and never zero.
    pub fn strength(&self) -> f32 {
        (PASCALS_PER_MPA * self.strengths / self.faces).max(1.0)
    }

    /// In cell space.
    pub fn center(&self) -> Vec3 {
        self.first.as_vec3() + self.offsets / self.faces + 0.5 + self.side.normal().as_vec3() * 0.5
    }

    /// `ends` are the block that has the cells and the one beyond. Either may be the ground.
    pub fn bond(&self, mut ends: [u32; 2], pose: &Affine3, blocks: &[Block]) -> Bond {
        let (axis, size) = (self.side.axis(), cell_size(pose));
        let tangents = [(axis + 1) % 3, (axis + 2) % 3];
        let direction = |axis: usize| pose.matrix3.col(axis) / size[axis];
        let mut normal = if self.side.is_positive() { direction(axis) } else { -direction(axis) };
        if ends[0] == GROUND {
            (ends, normal) = ([ends[1], GROUND], -normal);
        }
        let (center, mean) = (pose.transform_point3(self.center()), self.offsets / self.faces);
        let area = self.faces * size[tangents[0]] * size[tangents[1]];
        // A face's own second moment is a twelfth.
        let spread = ((self.squares / self.faces - mean * mean).max(Vec3::ZERO) + 1.0 / 12.0) * size * size;
        let [low, high] =
            [self.cells.min, self.cells.max].map(|corner| (corner - self.first).as_vec3() - 0.5);
        let reach = (high - mean).max(mean - low) * size;
        let depth =
            |end: u32| blocks.get(end as usize).map_or(0.0, |it| (it.center - center).dot(normal).abs());
        Bond {
            blocks: ends,
            center,
            axes: [normal, direction(tangents[0]), direction(tangents[1])],
            area,
            second_moments: tangents.map(|axis| area * spread[axis]),
            reach: tangents.map(|axis| reach[axis]),
            length: (depth(ends[0]) + depth(ends[1])).max(0.5 * size[axis]),
        }
    }
}
