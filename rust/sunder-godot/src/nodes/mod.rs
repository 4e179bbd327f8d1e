mod body;
mod body_methods;
mod body_traits;
mod caller;
mod contact_trigger;
mod group;
mod heritage;
mod request;
mod result;
mod world;
mod world_methods;

pub use body::{BodyNode, DestructibleVoxel, Place};
pub use caller::DestructionCaller;
pub use group::VoxelGroup;
pub use heritage::Heritage;
pub use request::DestructionRequest;
pub use result::DestructionResult;
pub use world::DestructionWorld;
