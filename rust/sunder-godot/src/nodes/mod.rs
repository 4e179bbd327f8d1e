//! The classes of 3D. What their twins of 2D have too is in macros, which both expand.

mod body;
mod body_advice;
mod body_common;
mod body_damage;
mod body_look;
mod body_methods;
mod body_physics;
mod body_traits;
mod caller;
mod caller_common;
mod contact_trigger;
mod group;
mod heritage;
mod replicator;
mod request;
mod result;
mod world;
mod world_advice;
mod world_common;
mod world_damage;
mod world_defaults;
mod world_methods;
mod world_settings;
mod world_state;

pub use body::{BodyNode, DestructibleVoxel, Place};
pub use caller::DestructionCaller;
pub use group::VoxelGroup;
pub use heritage::Heritage;
pub use request::DestructionRequest;
pub use result::DestructionResult;
pub use world::DestructionWorld;

pub(crate) use body::{BREAK_MODES, SUPPORTS};
pub(crate) use body_common::{common_body_methods, home, pose, required_home, snapshot, with_voxels};
pub(crate) use body_physics::{mover_of, physics_methods};
pub(crate) use caller_common::{NO_REQUEST, caller_methods, damage_constants};
pub(crate) use heritage::inherited_properties;
pub(crate) use request::lineage_in;
pub(crate) use result::result_class;
pub(crate) use world_common::common_world_methods;
pub(crate) use world_defaults::take_project_settings;
pub(crate) use world_settings::{amount, world_class};
pub(crate) use world_state::{attempt, world_state_methods};
