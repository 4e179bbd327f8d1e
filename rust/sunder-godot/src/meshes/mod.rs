//! Making voxels of ordinary meshes, images and nodes.

mod breakable;
mod heightmap;
mod surfaces;

pub use breakable::{Scope, make_breakable};
pub use heightmap::{SHADES, terrain};
pub use surfaces::{Surfaces, bare_mesh};
