//! Voxels as authored.

mod error;
mod finish;
mod heights;
mod packed_chunk;
mod palette;
mod stored;
mod stored_grid;
mod subdivide;

use glam::{IVec3, Vec3};

pub use error::ModelError;
pub use finish::{Finish, Finishes, MOST_EMISSION};
pub(crate) use palette::overlaid_default_palette;
pub use palette::{Palette, default_palette};
pub use stored_grid::StoredGrid;

pub use crate::voxels::MAX_STORED_CHUNKS;

use crate::voxels::{CellBox, Chunk, DenseCells, Grid, Key, MAX_EXTENT, Spot};

#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    /// Cells run from zero to this.
    pub size: IVec3,
    pub grid: Grid,
    pub palette: Palette,
    pub finishes: Finishes,
    /// Where the node's origin is, in cells.
    pub pivot: Vec3,
}

impl Default for Model {
    fn default() -> Self {
        Self {
            size: IVec3::ZERO,
            grid: Grid::default(),
            palette: default_palette(),
            finishes: Finishes::MATTE,
            pivot: Vec3::ZERO,
        }
    }
}

impl Model {
    /// An empty model with MagicaVoxel's default palette and its pivot at zero.
    pub fn new(size: IVec3) -> Result<Self, ModelError> {
        if size.min_element() < 0 {
            Err(ModelError::NegativeSize(size))
        } else if size.max_element() > MAX_EXTENT {
            Err(ModelError::TooLarge(size))
        } else {
            Ok(Self { size, ..Self::default() })
        }
    }

    /// Takes a palette index for each cell: x fastest, then y, then z.
    pub fn from_cells(size: IVec3, cells: &[u8]) -> Result<Self, ModelError> {
        let mut model = Self::new(size)?;
        let bounds = model.cell_box();
        if cells.len() as u64 != bounds.volume() {
            return Err(ModelError::WrongLength { size, needed: bounds.volume(), given: cells.len() });
        }
        for key in bounds.keys() {
            model.grid.put(key, Chunk::from_dense(&cells_of_chunk(key, bounds, cells)));
        }
        Ok(model)
    }

    /// Whether it could still be stored and read with some cells filled.
    pub fn has_room_for(&self, cells: CellBox) -> bool {
        let (wanted, most) = (cells.coarsened(4).volume(), MAX_STORED_CHUNKS as u64);
        let total = wanted + self.grid.chunk_count() as u64;
        total <= most || (wanted <= most && total - self.grid.chunks_in(cells).len() as u64 <= most)
    }

    /// The cells from zero to `size`.
    pub fn cell_box(&self) -> CellBox {
        CellBox::new(IVec3::ZERO, self.size)
    }
}

fn cells_of_chunk(key: Key, bounds: CellBox, cells: &[u8]) -> DenseCells {
    let inside = key.cell_box().intersection(bounds);
    let (width, size) = (inside.size().x as usize, bounds.max.as_usizevec3());
    let mut dense = [0; 4096];
    for z in inside.min.z..inside.max.z {
        for y in inside.min.y..inside.max.y {
            let from = (z as usize * size.y + y as usize) * size.x + inside.min.x as usize;
            let to = Spot::of(IVec3::new(0, y, z)).index();
            dense[to..to + width].copy_from_slice(&cells[from..from + width]);
        }
    }
    dense
}
