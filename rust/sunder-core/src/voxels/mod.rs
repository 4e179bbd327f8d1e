//! Sparse voxel storage: bit masks in chunks of 16³ cells, shared until written.

mod cell_box;
mod chunk;
mod components;
mod digest;
mod grid;
mod grow;
mod key;
mod mask;
mod packed;
mod parts;
mod pick;
mod ray;

pub use cell_box::CellBox;
pub use chunk::{Chunk, Colors, DenseCells, IndexSet};
pub(crate) use chunk::{Paint, cells_holding};
pub use components::Components;
pub use digest::{digest_of, digest_of_set};
pub use grid::Grid;
pub use key::{Key, Side, Spot};
pub use mask::{Mask, Slice, bits};
pub use packed::{Allowance, PackedGrid};
pub use parts::Part;
pub use ray::RayHit;

/// Cells along a chunk's edge: one row is a `u16`, one slice a 256-bit vector.
pub const CHUNK: i32 = 16;
/// The most cells that a model has along an axis.
pub const MAX_EXTENT: i32 = 16_384;
/// Reading refuses more, which bounds the memory that any input can ask for.
pub const MAX_STORED_CHUNKS: usize = 1 << 20;
