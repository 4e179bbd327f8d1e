//! What an engine needs to show and collide with voxels.

mod boxes;
mod cuboid;
pub mod flat;
mod lines;
mod look;
mod mesh;
mod quads;
mod tile;

pub use boxes::{boxes_in_window, exact_boxes};
pub use cuboid::{Cuboid, hull_points, simplified};
pub(crate) use look::covered;
pub use look::{DARKEST, InsideColors, Look};
pub use mesh::{Face, Mesh};
pub use quads::{Quad, chunk_quads};
pub use tile::{Fit, TileGeometry, TileJob, Tiling};
