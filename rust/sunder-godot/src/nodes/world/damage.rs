//! Blasts, digging, and making ordinary objects breakable.

use godot::classes::{CsgShape3D, PhysicsBody3D};
use godot::prelude::*;
use sunder_core::scene::{Earthwork, GroundError, Report, Scene};

use super::methods::hub;
use crate::convert::{OrReport, ToCore};
use crate::meshes::{Scope, make_breakable};
use crate::nodes::body::preset_named;
use crate::nodes::{DestructibleVoxel, DestructionRequest, DestructionResult, DestructionWorld};

fn earthwork(
    world: &Gd<DestructionWorld>,
    act: impl FnOnce(&mut Scene) -> Result<Report, GroundError>,
) -> Gd<DestructionResult> {
    DestructionResult::or_refusal(world, || hub(world)?.work(act))
}

#[godot_api(secondary)]
impl DestructionWorld {
    /// An explosion. Its damage falls off to the edge and is absorbed by what it passes through.
    /// It pushes pieces and the game's rigid bodies, craters the ground and sets fire.
    #[func(gd_self)]
    fn blast(this: Gd<Self>, position: Vector3, radius: f32, damage: f32) -> Gd<DestructionResult> {
        DestructionResult::or_refusal(&this, || hub(&this)?.blast(position.core(), radius, damage))
    }

    /// Deals the same generic damage to every voxel in a sphere, and does nothing else.
    #[func(gd_self)]
    fn damage_at(this: Gd<Self>, position: Vector3, radius: f32, damage: f32) -> Gd<DestructionResult> {
        let hit =
            sunder_core::scene::Hit { damage, ..sunder_core::scene::Hit::sphere(position.core(), radius) };
        DestructionResult::or_refusal(&this, || {
            hub(&this)?.explode(DestructionRequest::of_hit(&hit).into(), None)
        })
    }

    /// Makes a bowl with a rim in the ground: the bodies with `SUPPORT_DEEP`.
    #[func(gd_self)]
    fn crater(this: Gd<Self>, position: Vector3, radius: f32, depth: f32) -> Gd<DestructionResult> {
        earthwork(&this, |scene| {
            scene.move_earth(Earthwork::Crater { position: position.core(), radius, depth })
        })
    }

    /// Digs a hole in the ground, and heaps the spoil beside it.
    #[func(gd_self)]
    fn dig(this: Gd<Self>, position: Vector3, radius: f32, depth: f32) -> Gd<DestructionResult> {
        earthwork(&this, |scene| {
            scene.move_earth(Earthwork::Hole { position: position.core(), radius, depth })
        })
    }

    /// Heaps new voxels on the ground.
    #[func(gd_self)]
    fn fill(this: Gd<Self>, position: Vector3, radius: f32, height: f32) -> Gd<DestructionResult> {
        earthwork(&this, |scene| {
            scene.move_earth(Earthwork::Mound { position: position.core(), radius, height })
        })
    }

    /// Digs an open trench in the ground.
    #[func(gd_self)]
    fn dig_trench(
        this: Gd<Self>,
        from: Vector3,
        to: Vector3,
        width: f32,
        depth: f32,
    ) -> Gd<DestructionResult> {
        earthwork(&this, |scene| {
            scene.move_earth(Earthwork::Trench { from: from.core(), to: to.core(), width, depth })
        })
    }

    /// Bores a round tunnel through the ground.
    #[func(gd_self)]
    fn dig_tunnel(this: Gd<Self>, from: Vector3, to: Vector3, radius: f32) -> Gd<DestructionResult> {
        earthwork(&this, |scene| {
            scene.move_earth(Earthwork::Tunnel { from: from.core(), to: to.core(), radius })
        })
    }

    /// Puts a voxel body in the place of a [MeshInstance3D], a CSG node, a physics body with meshes,
    /// or each of those in a level, and returns the bodies. `preset` is as in
    /// [method DestructibleVoxel.apply_preset]. A `voxel_size` of zero fits each object. The
    /// original shows until the first damage. What cannot be converted is named, and left as it was.
    #[func(gd_self)]
    fn make_breakable(
        this: Gd<Self>,
        node: Variant,
        #[opt(default = "auto")] preset: GString,
        #[opt(default = 0.0)] voxel_size: f32,
    ) -> Array<Gd<DestructibleVoxel>> {
        let convert = || {
            let (node, preset) = (crate::convert::node_argument("node", &node)?, preset_named(&preset)?);
            if !node.is_inside_tree() {
                return Err(format!("{} is not in the tree. Add it first", node.get_name()));
            }
            match make_breakable(&node, preset, voxel_size, Scope::AllMeshes) {
                (bodies, refusals) if !bodies.is_empty() => {
                    refusals.iter().for_each(|refusal| godot_warn!("make_breakable: {refusal}."));
                    Ok(bodies.into_iter().collect())
                }
                (_, refusals) if refusals.is_empty() => {
                    Err(format!("{} has no visible mesh that is not breakable already", node.get_path()))
                }
                (_, refusals) => Err(refusals.join(". ")),
            }
        };
        convert().or_report(&this).unwrap_or_default()
    }

    /// For `everything_breaks`. Deferred, so that the node's children and scripts are ready.
    #[func(gd_self)]
    fn _convert(this: Gd<Self>, node: InstanceId) {
        let node = Gd::<Node>::try_from_instance_id(node)
            .ok()
            .filter(|node| node.is_inside_tree() && this.bind().everything_breaks);
        let refusals = node.map(|node| make_breakable(&node, None, 0.0, Scope::Solids).1).unwrap_or_default();
        if !refusals.is_empty() {
            godot_print!("everything_breaks: {}.", refusals.join(". "));
        }
    }

    #[func(gd_self)]
    fn _note_node(this: Gd<Self>, node: Gd<Node>) {
        let is_solid =
            node.clone().try_cast::<PhysicsBody3D>().is_ok() || node.clone().try_cast::<CsgShape3D>().is_ok();
        if !is_solid || node.clone().try_cast::<DestructibleVoxel>().is_ok() {
            return;
        }
        let Some(hub) = this.bind().world.and_then(crate::hub::Hub::find) else { return };
        hub.note_node(&node);
        let Some(mut host) = hub.node().solid() else { return };
        if host.bind().everything_breaks {
            let thing = node.get_parent().filter(|parent| parent.is_class("MeshInstance3D")).unwrap_or(node);
            host.call_deferred("_convert", &[thing.instance_id().to_variant()]);
        }
    }
}
