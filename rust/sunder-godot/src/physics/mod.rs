//! Questions to the physics engines of 3D and 2D, asked and answered in the core's terms. Nothing here
//! knows of a hub.

pub mod flat;
mod ground;
mod solid;
mod space;
mod touch;

pub use space::{Foreign, RayQuery, Space, is_in_physics_callback};
pub use touch::{Touch, feel, hardest, reach_of, reported_touches};
