//! One of the 48 orientations of a cube, and a move by whole cells.

use glam::{I8Vec3, I64Vec3, IVec3, Vec3};

use crate::voxels::CellBox;

/// Maps the corners of cells, so a mirrored cell needs no rounding.
#[derive(Clone, Copy)]
pub(super) struct Placement {
    /// Where x, y and z point afterwards.
    axes: [I8Vec3; 3],
    pub offset: I64Vec3,
}

impl Placement {
    pub const IDENTITY: Self = Self { axes: I8Vec3::AXES, offset: I64Vec3::ZERO };
    /// MagicaVoxel has z up, Godot y.
    pub const VOX_TO_GODOT: Self =
        Self { axes: [I8Vec3::X, I8Vec3::NEG_Z, I8Vec3::Y], offset: I64Vec3::ZERO };

    pub const MIRROR: Self = Self { axes: [I8Vec3::NEG_X, I8Vec3::Y, I8Vec3::Z], offset: I64Vec3::ZERO };

    pub fn from_rotation_code(code: i32) -> Option<Self> {
        // `dot_vox` panics on any other code.
        let (first, second) = (code & 3, code >> 2 & 3);
        let is_valid = (0..128).contains(&code) && first != second && first != 3 && second != 3;
        is_valid.then(|| {
            let columns = dot_vox::Rotation::from_byte(code as u8).to_cols_array_2d();
            Self { axes: columns.map(|column| Vec3::from(column).as_i8vec3()), ..Self::IDENTITY }
        })
    }

    pub fn translation(offset: I64Vec3) -> Self {
        Self { offset, ..Self::IDENTITY }
    }

    pub fn axes(&self) -> [IVec3; 3] {
        self.axes.map(|axis| axis.as_ivec3())
    }

    pub fn is_mirrored(&self) -> bool {
        self.axes[0].cross(self.axes[1]) != self.axes[2]
    }

    /// To the nearest cell. It keeps its orientation, as voxels cannot turn by less than a quarter.
    pub fn moved_toward(&self, other: &Self, share: f64) -> Self {
        Self {
            offset: self.offset.as_dvec3().lerp(other.offset.as_dvec3(), share).round().as_i64vec3(),
            ..*self
        }
    }

    fn turn(&self, direction: I64Vec3) -> I64Vec3 {
        let [x, y, z] = self.axes.map(|axis| axis.as_i64vec3());
        x * direction.x + y * direction.y + z * direction.z
    }

    /// `inner` first, then this.
    pub fn after(&self, inner: &Self) -> Self {
        Self {
            axes: inner.axes.map(|axis| self.turn(axis.as_i64vec3()).as_i8vec3()),
            offset: self.turn(inner.offset) + self.offset,
        }
    }

    pub fn inverse(&self) -> Self {
        let axes = [0, 1, 2].map(|row| I8Vec3::from(self.axes.map(|axis| axis[row])));
        let turned_back = Self { axes, ..Self::IDENTITY };
        turned_back.after(&Self::translation(-self.offset))
    }

    /// The lowest and highest corner of a placed box, however far away it lands.
    pub fn corners(&self, cells: CellBox) -> [I64Vec3; 2] {
        let [a, b] = [cells.min, cells.max].map(|corner| self.turn(corner.as_i64vec3()) + self.offset);
        [a.min(b), a.max(b)]
    }

    /// For a box that is known to land near the origin.
    pub fn place(&self, cells: CellBox) -> CellBox {
        let [min, max] = self.corners(cells);
        CellBox::new(min.as_ivec3(), max.as_ivec3())
    }
}
