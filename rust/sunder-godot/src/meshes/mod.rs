//! Making voxels of ordinary meshes, images and nodes.

mod breakable;
mod heightmap;
mod surfaces;
mod thing;

pub use breakable::{make_breakable, replace_original};
pub use heightmap::{SHADES, terrain};
pub use surfaces::{Surfaces, bare_mesh};
pub use thing::{MARK, Scope, Thing, is_skinned, placement_of};
