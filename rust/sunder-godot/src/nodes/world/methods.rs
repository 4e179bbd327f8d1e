//! What scripts ask of a world and do to it.

use std::rc::Rc;

use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;

use crate::hub::Hub;
use crate::nodes::{
    DestructibleVoxel, DestructionRequest, DestructionResult, DestructionWorld, common_world_methods,
    world_state_methods,
};
use crate::resources::DestructibleModel;
use crate::twin::AnyWorld;

pub(super) fn hub(world: &Gd<DestructionWorld>) -> Result<Rc<Hub>, String> {
    AnyWorld::from(world.clone()).hub()
}

common_world_methods!(DestructionWorld, DestructionRequest, DestructionResult, DestructibleVoxel, SOLID);
world_state_methods!(DestructionWorld);

#[godot_api(secondary)]
impl DestructionWorld {
    /// The first voxel or ordinary collider between two points. For a voxel: `position`, `normal`,
    /// `cell`, `index`, `material`, `body` and `collider`. For anything else: what
    /// [method PhysicsDirectSpaceState3D.intersect_ray] gives, with `body` null. Empty on a miss.
    #[func(gd_self)]
    fn raycast(this: Gd<Self>, from: Vector3, to: Vector3) -> VarDictionary {
        Self::raycast_with(this, PhysicsRayQueryParameters3D::create(from, to))
    }

    /// Like `raycast()`, with the query's mask and exclusions.
    #[func(gd_self)]
    fn raycast_with(this: Gd<Self>, query: Option<Gd<PhysicsRayQueryParameters3D>>) -> VarDictionary {
        AnyWorld::from(this)
            .with_hub(|hub| hub.raycast(&query.ok_or("the query is null")?))
            .unwrap_or_default()
    }

    /// A loose piece of a model, from the pool. Place it and add it to the tree; the caps and
    /// lifetimes of debris then apply to it.
    #[func(gd_self)]
    fn take_piece(this: Gd<Self>, model: Option<Gd<DestructibleModel>>) -> Option<Gd<DestructibleVoxel>> {
        AnyWorld::from(this).with_hub(|hub| Ok(hub.take_piece(model.ok_or("the model is null")?)))
    }
}
