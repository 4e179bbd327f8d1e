//! Triangle meshes as voxels.
//!
//! A cell is filled when its center is inside a closed part, which keeps volumes true. Where that
//! would leave gaps, on sheets and thin features, every cell that the surface touches is filled.

mod cavities;
mod cover;
mod error;
mod fill;
mod holes;
mod mesh;
mod paint;
mod parts;
mod patches;
mod quantize;
mod scanline;
mod shading;
mod skin;
mod surface;
mod thin;

pub use error::VoxelizeError;
pub use surface::{Surface, Texture};

use crate::Map;
use crate::model::Model;
use crate::vox::MAX_VOXELS;
use crate::voxels::{Key, Mask};
use crate::workers::Workers;
use mesh::Mesh;
use parts::Part;
use quantize::Quantizer;

type CellSet = Map<Key, Mask>;

/// Fewer chunks than this are not worth waking a thread for.
const CHUNKS_WORTH_SHARING: usize = 32;

/// The cells are centered on the mesh's bounds, and the model's pivot is the mesh's origin.
///
/// Closed parts are united, whichever way each is wound. A part that lies wholly inside another
/// and is wound against it is a cavity. A part whose holes are under 2% of its area counts as closed.
pub fn voxelize(surfaces: &[Surface], voxel_size: f32, workers: &Workers) -> Result<Model, VoxelizeError> {
    let mesh = Mesh::new(surfaces, voxel_size)?;
    let mut parts = parts::find(&mesh);
    cavities::mark(&mut parts);
    check_count(estimated_count(&mesh, &parts), voxel_size)?;

    let mut filled = fill::inside(&parts, mesh.size, workers);
    let skin = skin::of(&mesh, &parts, &filled, surfaces, workers);
    thin::add_shells(&mut filled, &skin);
    check_count(filled.values().map(|mask| u64::from(mask.count())).sum(), voxel_size)?;

    let quantizer = Quantizer::new(skin.iter().flat_map(|chunk| &chunk.samples).map(|sample| sample.color));
    let grid = paint::grid(&filled, &skin, &quantizer, workers);
    Ok(Model { size: mesh.size, grid, palette: quantizer.palette, pivot: mesh.pivot, ..Model::default() })
}

/// From volumes and areas alone, so that a refusal costs no work on cells.
fn estimated_count(mesh: &Mesh, parts: &[Part]) -> u64 {
    let (mut volume, mut thin_walls, mut sheets) = (0.0, 0.0, 0.0);
    for part in parts {
        if part.is_closed() {
            volume += part.volume.abs() * f64::from(part.weight());
            thin_walls += part.shell_cells / 2.0;
        } else {
            sheets += part.shell_cells;
        }
    }
    (volume.max(thin_walls) + sheets).min(mesh.size.as_dvec3().element_product()) as u64
}

fn check_count(count: u64, voxel_size: f32) -> Result<(), VoxelizeError> {
    if count > MAX_VOXELS { Err(VoxelizeError::TooManyVoxels { count, voxel_size }) } else { Ok(()) }
}
