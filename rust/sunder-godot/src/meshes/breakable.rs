//! Puts a voxel body in the place of an ordinary object. The object's nodes stay: they lose their
//! collision, follow the body, and show until it is first damaged.

use glam::Affine3;
use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::classes::{GeometryInstance3D, RemoteTransform3D, RigidBody3D};
use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::preset::Preset;

use super::thing::{MARK, Scope, Thing, as_a, placement_of};
use crate::convert::{ToCore, ToEngine};
use crate::nodes::{BodyNode, DestructibleVoxel};
use crate::resources::DestructibleModel;

impl Thing {
    fn loose_body(&self) -> Option<Gd<RigidBody3D>> {
        self.collider.clone()?.try_cast::<RigidBody3D>().ok().filter(|rigid| !rigid.is_freeze_enabled())
    }

    /// A body with the object's place, collision and motion, to be added to `parent`.
    pub fn body_under(&self, parent: &Gd<Node>, model: Model, voxel_size: f32, preset: &Preset) -> BodyNode {
        let mut body = DestructibleVoxel::new_alloc();
        body.set_name(&format!("{}Voxels", self.root.get_name()));
        let mut model = DestructibleModel::wrap(model);
        model.set("voxel_size", &voxel_size.to_variant());
        body.set("model", &model.to_variant());
        DestructibleVoxel::take_on(&mut body, preset);
        body.set("render_layers", &self.visuals[0].get_layer_mask().to_variant());
        body.set("cast_shadow", &self.visuals[0].get_cast_shadows_setting().ord().to_variant());
        if let Some(solid) = self.solid() {
            for property in ["collision_layer", "collision_mask", "physics_material_override"] {
                body.set(property, &solid.get(property));
            }
            body.set("support", &DestructibleVoxel::SUPPORT_AUTO.to_variant());
        }
        if let Some(rigid) = self.loose_body() {
            body.set("support", &DestructibleVoxel::SUPPORT_NONE.to_variant());
            body.set("mass_override", &rigid.get_mass().to_variant());
            body.set_gravity_scale(rigid.get_gravity_scale());
            body.set_linear_velocity(rigid.get_linear_velocity());
            body.set_angular_velocity(rigid.get_angular_velocity());
        }
        let to_parent = as_a::<Node3D>(parent)
            .map_or(Affine3::IDENTITY, |parent| parent.get_global_transform().core().inverse());
        body.set_transform((to_parent * placement_of(&self.root)).engine());
        body
    }

    /// Takes the object's collision away, and ties what is drawn of it to the body.
    fn yield_to(mut self, body: &mut BodyNode, scope: Scope) {
        self.csg().into_iter().for_each(|mut shape| shape.set_use_collision(false));
        self.loose_body().into_iter().for_each(|mut rigid| rigid.set_freeze_enabled(true));
        if let Some(collider) = &mut self.collider {
            collider.set_collision_layer(0);
            collider.set_collision_mask(0);
        }
        let id = self.root.instance_id();
        self.root.set_meta(MARK, &id.to_variant());
        if self.root.is_ancestor_of(&*body) {
            // A scene's root cannot follow the body under it, so the voxels show from the start.
            return self.visuals.iter_mut().for_each(|visual| visual.set_layer_mask(0));
        }
        body.bind().figure.borrow_mut().view.stand_behind(self.visuals);
        // A game that never asked for this body cannot be expected to free it.
        let outlive = body.callable("_outlive_original").bindv(&varray![id, scope == Scope::Solids]);
        self.root.connect_flags("tree_exited", &outlive, ConnectFlags::DEFERRED);

        let (mut leash, transform) = (RemoteTransform3D::new_alloc(), self.root.get_global_transform());
        leash.set_transform((placement_of(&self.root).inverse() * transform.core()).engine());
        leash.set_remote_node(&self.root.get_path());
        body.add_child_ex(&leash).internal(InternalMode::BACK).done();
    }

    fn replace(self, model: Model, voxel_size: f32, preset: &Preset, scope: Scope) -> Option<BodyNode> {
        // Under a mesh that is later hidden, the body would be hidden too.
        let is_steady =
            |parent: &Gd<Node>| !parent.has_meta(MARK) && as_a::<GeometryInstance3D>(parent).is_none();
        let mut parent = self.ancestors().find(is_steady)?;
        let mut body = self.body_under(&parent, model, voxel_size, preset);
        self.yield_to(&mut body, scope);
        if parent.is_node_ready() {
            parent.add_child(&body);
        } else {
            parent.call_deferred("add_child", &[body.to_variant()]);
        }
        Some(body)
    }
}

/// Returns the new bodies, and why other things were left. `None` for `preset` guesses each.
pub fn make_breakable(
    node: &Gd<Node>,
    preset: Option<Preset>,
    voxel_size: f32,
    scope: Scope,
) -> (Vec<BodyNode>, Vec<String>) {
    let (things, mut refusals) = Thing::find(node, scope);
    let convert = |thing: Thing| {
        let voxelized = thing.recipe(preset, voxel_size).and_then(|(surfaces, voxel_size, preset)| {
            Ok((surfaces.voxelize(voxel_size)?, voxel_size, preset))
        });
        let (model, voxel_size, preset) =
            voxelized.map_err(|cause| refusals.push(thing.refusal(&cause))).ok()?;
        thing.replace(model, voxel_size, &preset, scope)
    };
    let bodies = things.into_iter().filter_map(convert).collect();
    (bodies, refusals)
}

/// Puts a body that was made in the editor in the place of its `original`, once that is ready.
pub fn replace_original(body: &mut BodyNode) {
    let Some(mut original) = body.bind().get_original() else { return };
    if !original.is_node_ready() {
        let mut body = body.clone();
        let retry = body.clone().linked_callable("replace_original", move |_| replace_original(&mut body));
        original.connect_flags("ready", &retry, ConnectFlags::ONE_SHOT);
        return;
    }
    // A duplicate of a level has the marks of the first.
    if original.has_meta(MARK) && original.get_meta(MARK) != original.instance_id().to_variant() {
        original.remove_meta(MARK);
    }
    if let Some(thing) = Thing::at(&original) {
        thing.yield_to(body, Scope::AllMeshes);
        body.bind().figure.borrow_mut().view.set_intact(true);
    }
}
