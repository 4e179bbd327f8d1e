//! What is drawn in each frame beside the bodies. None of it changes a voxel.

pub mod chips;
mod effects;
pub mod stress;
