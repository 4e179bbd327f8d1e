//! From the scene tree to the core: which nodes are in the world, where they are, and what they are.

pub mod exceptions;
mod groups;
pub mod members;
pub mod parents;
pub mod poses;
pub mod properties;
pub mod ragdolls;
