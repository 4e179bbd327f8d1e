//! The classes of 3D. What their twins of 2D have too is in `common`.

mod body;
mod caller;
mod common;
mod contact_trigger;
mod group;
mod replicator;
mod request;
mod result;
mod world;

pub use body::{BodyNode, DestructibleVoxel, Heritage, Place};
pub use caller::DestructionCaller;
pub use group::VoxelGroup;
pub use request::DestructionRequest;
pub use result::DestructionResult;
pub use world::DestructionWorld;

pub(crate) use body::{BREAK_MODES, SUPPORTS, inherited_properties};
pub(crate) use common::*;
pub(crate) use request::lineage_in;
pub(crate) use result::result_class;
pub(crate) use world::take_project_settings;
