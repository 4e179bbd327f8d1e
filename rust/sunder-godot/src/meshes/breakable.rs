//! Puts a voxel body in the place of an ordinary object. The object's nodes stay: they lose their
//! collision, follow the body, and show until it is first damaged.

use crate::hub::descendants;
use glam::Affine3;
use godot::classes::node::InternalMode;
use godot::classes::{
    AnimatableBody3D, Area3D, CollisionObject3D, CsgShape3D, GeometryInstance3D, Mesh, MeshInstance3D,
    PhysicsBody3D, RemoteTransform3D, RigidBody3D, StaticBody3D, VehicleBody3D,
};
use godot::prelude::*;
use sunder_core::preset::Preset;
use sunder_core::space::orientation;

use super::Surfaces;
use crate::convert::{ToCore, ToEngine};
use crate::nodes::{BodyNode, DestructibleVoxel};
use crate::resources::DestructibleModel;

/// Marks what has been converted.
const MARK: &str = "_sunder_converted";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    AllMeshes,
    /// Only what has a collider.
    Solids,
}

/// What becomes one body.
struct Thing {
    root: Gd<Node3D>,
    visuals: Vec<Gd<GeometryInstance3D>>,
    collider: Option<Gd<PhysicsBody3D>>,
}

fn as_a<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

fn objection(node: &Gd<Node>) -> Option<&'static str> {
    let is_skinned =
        |mesh: Gd<MeshInstance3D>| mesh.get_skin().is_some() || mesh.get_skin_reference().is_some();
    let is_plain_body = (as_a::<StaticBody3D>(node).is_some() && as_a::<AnimatableBody3D>(node).is_none())
        || (as_a::<RigidBody3D>(node).is_some() && as_a::<VehicleBody3D>(node).is_none());
    if as_a::<Area3D>(node).is_some() {
        Some("it is an area, which is not solid")
    } else if as_a(node).is_some_and(is_skinned) {
        Some("it is a skinned mesh. Put voxel bodies on its bones in a VoxelGroup")
    } else if as_a::<CollisionObject3D>(node).is_some() && !is_plain_body {
        Some("a script or an animation moves it. Put voxel bodies under it in a VoxelGroup")
    } else {
        None
    }
}

/// Gathers the things at and under a node. `owner` is the thing whose physics body the node is in.
fn gather(node: &Gd<Node>, mut owner: Option<usize>, things: &mut Vec<Thing>, refusals: &mut Vec<String>) {
    if as_a::<DestructibleVoxel>(node).is_some() || node.has_meta(MARK) {
        return;
    }
    if let Some(reason) = objection(node) {
        return refusals.push(format!("{} is left as it was, as {reason}", node.get_path()));
    }
    let is_visual = as_a::<MeshInstance3D>(node).is_some()
        || as_a::<CsgShape3D>(node).is_some_and(|shape| shape.is_root_shape());
    if let Some(body) = as_a::<PhysicsBody3D>(node) {
        // An imported mesh has its collider as a child.
        match things.last_mut().filter(|thing| {
            thing.collider.is_none() && node.get_parent() == Some(thing.root.clone().upcast())
        }) {
            Some(thing) => thing.collider = Some(body),
            None => {
                things.push(Thing { root: body.clone().upcast(), visuals: Vec::new(), collider: Some(body) })
            }
        }
        owner = Some(things.len() - 1);
    } else if let Some(visual) =
        as_a::<GeometryInstance3D>(node).filter(|visual| is_visual && visual.is_visible_in_tree())
    {
        match owner {
            Some(owner) => things[owner].visuals.push(visual),
            None => {
                things.push(Thing { root: visual.clone().upcast(), visuals: vec![visual], collider: None })
            }
        }
    }
    node.get_children().iter_shared().for_each(|child| gather(&child, owner, things, refusals));
}

impl Thing {
    fn csg(&self) -> Option<Gd<CsgShape3D>> {
        as_a::<CsgShape3D>(&self.root.clone().upcast()).filter(|shape| shape.is_using_collision())
    }

    /// A projectile or the like, whose rigid body must go on moving and reporting contacts.
    fn is_driven_by_game(&self) -> bool {
        let Some(body) = self.collider.as_ref().and_then(|body| as_a::<RigidBody3D>(&body.clone().upcast()))
        else {
            return false;
        };
        let has_caller = !descendants(&body, "DestructionCaller").is_empty();
        has_caller || body.is_contact_monitor_enabled() || body.get_script().is_some()
    }

    /// Where the body goes: scale is baked into its voxels.
    fn placement(&self) -> Affine3 {
        let transform = self.root.get_global_transform().core();
        Affine3::from_mat3_translation(orientation(&transform), transform.translation)
    }

    fn surfaces(&self) -> Result<Surfaces, String> {
        let mut surfaces = Surfaces::default();
        for visual in &self.visuals {
            let (transform, node) =
                (self.placement().inverse() * visual.get_global_transform().core(), visual.clone().upcast());
            if let Some((instance, mesh)) =
                as_a::<MeshInstance3D>(&node).and_then(|it| Some((it.clone(), it.get_mesh()?)))
            {
                surfaces.add(&mesh, &transform, |surface| instance.get_active_material(surface))?;
            } else if let Some(mut shape) = as_a::<CsgShape3D>(&node) {
                // It would build its mesh only at the end of the frame.
                shape.call("_update_shape", &[]);
                if let Some(mesh) = shape.get_meshes().get(1).and_then(|mesh| mesh.try_to::<Gd<Mesh>>().ok())
                {
                    surfaces.add(&mesh, &transform, |surface| {
                        shape.get_material_override().or_else(|| mesh.surface_get_material(surface))
                    })?;
                }
            }
        }
        Ok(surfaces)
    }

    /// Changes nothing in the scene.
    fn voxelized(
        &self,
        preset: Option<Preset>,
        voxel_size: f32,
    ) -> Result<(sunder_core::model::Model, f32, Preset), String> {
        let surfaces = self.surfaces()?;
        let size = surfaces.bounds().size();
        // At most 10 cm, fine enough for small things, and coarser only where the count would run away.
        let fitting = (size.max_element() / 16.0)
            .clamp(0.005, 0.1)
            .max(size.max_element() / 2048.0)
            .max((size.element_product() / 3e7).cbrt());
        let voxel_size = if voxel_size == 0.0 { fitting } else { voxel_size };
        let guess = || Preset::guess(&self.root.get_name().to_string(), &surfaces.material_names, size);
        // A guess from its size alone must not take a step or a plinth from under what stands on it.
        let is_part_of_level =
            self.csg().is_some() || self.collider.as_ref().is_some_and(|it| it.is_class("StaticBody3D"));
        let guess = || Preset { structural: guess().structural || is_part_of_level, ..guess() };
        Ok((surfaces.voxelize(voxel_size)?, voxel_size, preset.unwrap_or_else(guess)))
    }

    /// Moves the object's collision and motion over to the body.
    fn hand_over(&mut self, body: &mut BodyNode) {
        if let Some(mut shape) = self.csg() {
            body.set_collision_layer(shape.get_collision_layer());
            body.set_collision_mask(shape.get_collision_mask());
            shape.set_use_collision(false);
            body.set("support", &DestructibleVoxel::SUPPORT_AUTO.to_variant());
        }
        let Some(collider) = &mut self.collider else { return };
        body.set_collision_layer(collider.get_collision_layer());
        body.set_collision_mask(collider.get_collision_mask());
        body.set("physics_material_override", &collider.get("physics_material_override"));
        collider.set_collision_layer(0);
        collider.set_collision_mask(0);
        let loose =
            collider.clone().try_cast::<RigidBody3D>().ok().filter(|rigid| !rigid.is_freeze_enabled());
        let support =
            if loose.is_some() { DestructibleVoxel::SUPPORT_NONE } else { DestructibleVoxel::SUPPORT_AUTO };
        body.set("support", &support.to_variant());
        if let Some(mut rigid) = loose {
            body.set("mass_override", &rigid.get_mass().to_variant());
            body.set_gravity_scale(rigid.get_gravity_scale());
            body.set_linear_velocity(rigid.get_linear_velocity());
            body.set_angular_velocity(rigid.get_angular_velocity());
            rigid.set_freeze_enabled(true);
        }
    }

    fn replace(
        mut self,
        model: sunder_core::model::Model,
        voxel_size: f32,
        preset: &Preset,
        scope: Scope,
    ) -> Option<BodyNode> {
        // Under a mesh that is later hidden, the body would be hidden too.
        let is_steady =
            |parent: &Gd<Node>| !parent.has_meta(MARK) && as_a::<GeometryInstance3D>(parent).is_none();
        let mut parent =
            std::iter::successors(self.root.get_parent(), |node| node.get_parent()).find(is_steady)?;
        let (mut body, placement) = (DestructibleVoxel::new_alloc(), self.placement());
        body.set_name(&format!("{}Voxels", self.root.get_name()));
        body.set("model", &DestructibleModel::wrap(model).to_variant());
        body.set("voxel_size", &voxel_size.to_variant());
        DestructibleVoxel::take_on(&mut body, preset);
        body.set("render_layers", &self.visuals[0].get_layer_mask().to_variant());
        body.set("cast_shadow", &self.visuals[0].get_cast_shadows_setting().ord().to_variant());
        self.hand_over(&mut body);
        let to_parent = as_a::<Node3D>(&parent)
            .map_or(Affine3::IDENTITY, |parent| parent.get_global_transform().core().inverse());
        body.set_transform((to_parent * placement).engine());
        body.bind().figure.borrow_mut().view.stand_behind(self.visuals);
        self.root.set_meta(MARK, &true.to_variant());
        // A game that never asked for this body cannot be expected to free it.
        let outlive = body
            .callable("_outlive_original")
            .bindv(&varray![self.root.instance_id(), scope == Scope::Solids]);
        self.root.connect_flags("tree_exited", &outlive, godot::classes::object::ConnectFlags::DEFERRED);

        let mut leash = RemoteTransform3D::new_alloc();
        leash.set_transform((placement.inverse() * self.root.get_global_transform().core()).engine());
        leash.set_remote_node(&self.root.get_path());
        body.add_child_ex(&leash).internal(InternalMode::BACK).done();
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
    let (mut things, mut refusals) = (Vec::new(), Vec::new());
    // A body's only mesh stands for the body.
    let is_its_body = |parent: &Gd<Node>| {
        let meshes = || descendants(parent, "GeometryInstance3D");
        as_a::<PhysicsBody3D>(parent).is_some()
            && objection(parent).is_none()
            && meshes().len() == 1
            && meshes().contains(node)
    };
    gather(
        &node.get_parent().filter(is_its_body).unwrap_or_else(|| node.clone()),
        None,
        &mut things,
        &mut refusals,
    );
    things.retain(|thing| {
        !thing.visuals.is_empty()
            && (scope == Scope::AllMeshes || thing.collider.is_some() || thing.csg().is_some())
    });
    things.retain(|thing| scope == Scope::AllMeshes || !thing.is_driven_by_game());
    let mut convert = |thing: Thing| match thing.voxelized(preset, voxel_size) {
        Ok((model, voxel_size, preset)) => thing.replace(model, voxel_size, &preset, scope),
        Err(cause) => {
            refusals.push(format!("{} is left as it was: {cause}", thing.root.get_path()));
            None
        }
    };
    let bodies = things.into_iter().filter_map(&mut convert).collect();
    (bodies, refusals)
}
