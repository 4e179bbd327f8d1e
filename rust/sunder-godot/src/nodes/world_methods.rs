//! What scripts ask of a world and do to it.

use std::rc::Rc;

use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;

use super::caller::NO_REQUEST;
use super::{DestructibleVoxel, DestructionRequest, DestructionResult, DestructionWorld};
use crate::convert::OrReport;
use crate::hub::Hub;
use crate::resources::DestructibleModel;

pub(super) fn hub(world: &Gd<DestructionWorld>) -> Result<Rc<Hub>, String> {
    let known = world.bind().world.and_then(Hub::find);
    known.map_or_else(|| Hub::of(world), Ok)
}

/// Runs `use_it`, or reports why it cannot run or did not work.
pub(super) fn with_hub<R>(
    world: &Gd<DestructionWorld>,
    use_it: impl FnOnce(&Hub) -> Result<R, String>,
) -> Option<R> {
    hub(world).and_then(|hub| use_it(&hub)).or_report(world)
}

#[godot_api(secondary)]
impl DestructionWorld {
    /// The world of a node that is in the tree: the one in its scene, or else one with the defaults.
    #[func]
    fn of(node: Gd<Node>) -> Option<Gd<DestructionWorld>> {
        Hub::of(&node).or_report(&node).map(|hub| hub.node())
    }

    /// Hits as a request says, without a caller.
    #[func(gd_self)]
    fn apply(this: Gd<Self>, request: Option<Gd<DestructionRequest>>) -> Gd<DestructionResult> {
        DestructionResult::or_refusal(&this, || hub(&this)?.explode(request.ok_or(NO_REQUEST)?, None))
    }

    /// Finishes all pending work now, stress included, whatever the frame budget. Hits that
    /// its signals set off are finished too, for up to 64 rounds.
    #[func(gd_self)]
    fn flush(this: Gd<Self>) {
        hub(&this).or_report(&this).inspect(|hub| hub.flush());
    }

    /// The game's bodies and the live pieces, oldest first.
    #[func(gd_self)]
    fn get_bodies(this: Gd<Self>) -> Array<Gd<DestructibleVoxel>> {
        with_hub(&this, |hub| Ok(hub.bodies())).unwrap_or_default()
    }

    /// The first voxel or ordinary collider between two points. For a voxel: `position`, `normal`,
    /// `cell`, `index`, `material`, `body` and `collider`. For anything else: what
    /// [method PhysicsDirectSpaceState3D.intersect_ray] gives, with `body` null. Empty on a miss.
    #[func(gd_self)]
    fn raycast(this: Gd<Self>, from: Vector3, to: Vector3) -> VarDictionary {
        PhysicsRayQueryParameters3D::create(from, to)
            .map(|query| Self::raycast_with(this, query))
            .unwrap_or_default()
    }

    /// Like `raycast()`, with the query's mask and exclusions.
    #[func(gd_self)]
    fn raycast_with(this: Gd<Self>, query: Gd<PhysicsRayQueryParameters3D>) -> VarDictionary {
        with_hub(&this, |hub| hub.raycast(&query)).unwrap_or_default()
    }

    /// A loose piece of a model, from the pool. Place it and add it to the tree; the caps and
    /// lifetimes of debris then apply to it.
    #[func(gd_self)]
    fn take_piece(this: Gd<Self>, model: Option<Gd<DestructibleModel>>) -> Option<Gd<DestructibleVoxel>> {
        with_hub(&this, |hub| Ok(hub.take_piece(model.ok_or("the model is null")?)))
    }

    /// Retires every piece, and removes all chips.
    #[func(gd_self)]
    fn clear_pieces(this: Gd<Self>) {
        hub(&this).or_report(&this).inspect(|hub| hub.clear_pieces());
    }

    /// `voxels` (in bodies), `dust_voxels`, `retired_voxels`, `pieces`, `awake_pieces`,
    /// `pooled_pieces`, `chips`, `pending_jobs`, `triangles`, `meshes`, `shapes`, `hits`,
    /// `burning_voxels`, `puffs` (of dust, smoke and flame), `voices`, and
    /// `frame_usec`: all the addon's time on the main thread in the last frame, with the calls to
    /// `explode()` and the handlers of its signals.
    #[func(gd_self)]
    fn get_stats(this: Gd<Self>) -> VarDictionary {
        with_hub(&this, |hub| Ok(hub.stats())).unwrap_or_default()
    }

    /// Checks all that the world keeps up a step at a time. Returns the first fault, or an empty
    /// string. It is slow, and meant for tests.
    #[func(gd_self)]
    fn validate(this: Gd<Self>) -> GString {
        hub(&this).and_then(|hub| hub.validate()).err().map(|fault| (&fault).into()).unwrap_or_default()
    }
}
