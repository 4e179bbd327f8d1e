//! Why a mesh cannot be voxelized.

use crate::vox::MAX_VOXELS;
use crate::voxels::MAX_EXTENT;

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum VoxelizeError {
    #[error("the mesh has no triangles; give a mesh with at least one surface of triangles")]
    Empty,
    #[error("the voxel size is {0}; use a finite size above zero")]
    BadVoxelSize(f32),
    #[error("vertex {vertex} of surface {surface} is not finite; repair the mesh or its transform")]
    NotFinite { surface: usize, vertex: usize },
    #[error("surface {surface} has the index {index} but only {vertices} vertices; repair its indices")]
    BadIndex { surface: usize, index: u32, vertices: usize },
    #[error("surface {surface} has {indices} indices; give three for each triangle")]
    PartialTriangle { surface: usize, indices: usize },
    #[error("surface {surface} has {given} {attribute} for {vertices} vertices; give one for each, or none")]
    WrongLength { surface: usize, attribute: &'static str, given: usize, vertices: usize },
    #[error(
        "the {width} x {height} texture of surface {surface} has {bytes} bytes; \
         give at least one pixel, as RGBA8 without mipmaps"
    )]
    BadTexture { surface: usize, width: u32, height: u32, bytes: usize },
    #[error(
        "the mesh is {cells} cells across, over the limit of {MAX_EXTENT} an axis; \
         use a voxel size of {smallest_voxel_size} or more"
    )]
    TooLarge { cells: u64, smallest_voxel_size: f32 },
    #[error(
        "the mesh makes about {count} voxels, over the limit of {MAX_VOXELS}; \
         use a voxel size above {voxel_size}, or split the mesh"
    )]
    TooManyVoxels { count: u64, voxel_size: f32 },
}
