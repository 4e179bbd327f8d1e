//! What a class of 3D and its twin of 2D both have. gdext has no inheritance between classes of an
//! extension, so it is in macros, which both expand.

mod body;
mod caller;
mod rigid_body;
mod world;
mod world_settings;
mod world_state;

pub(crate) use body::{common_body_methods, home, pose, required_home, snapshot, with_voxels};
pub(crate) use caller::{NO_REQUEST, caller_methods, damage_constants};
pub(crate) use rigid_body::{mover_of, physics_methods};
pub(crate) use world::common_world_methods;
pub(crate) use world_settings::{amount, world_class};
pub(crate) use world_state::{attempt, world_state_methods};
