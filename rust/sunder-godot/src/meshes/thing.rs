//! Finds the ordinary objects that can become voxel bodies, and reads their meshes.

use glam::Affine3;
use godot::classes::{
    AnimatableBody3D, Area3D, CollisionObject3D, CsgShape3D, GeometryInstance3D, Mesh, MeshInstance3D,
    PhysicsBody3D, RigidBody3D, StaticBody3D, VehicleBody3D,
};
use godot::prelude::*;
use sunder_core::preset::Preset;
use sunder_core::space::orientation;

use super::Surfaces;
use crate::convert::ToCore;
use crate::nodes::DestructibleVoxel;
use crate::tree::descendants;

/// Marks what has been converted, with its own instance id.
pub const MARK: &str = "_sunder_converted";

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    AllMeshes,
    /// Only what has a collider.
    Solids,
}

/// What becomes one body.
pub struct Thing {
    pub root: Gd<Node3D>,
    pub visuals: Vec<Gd<GeometryInstance3D>>,
    pub(super) collider: Option<Gd<PhysicsBody3D>>,
}

pub(super) fn as_a<T: Inherits<Node>>(node: &Gd<Node>) -> Option<Gd<T>> {
    node.clone().try_cast().ok()
}

pub fn is_skinned(mesh: &Gd<MeshInstance3D>) -> bool {
    mesh.get_skin().is_some() || mesh.get_skin_reference().is_some()
}

/// Where an object's body goes: scale is baked into its voxels.
pub fn placement_of(node: &Gd<Node3D>) -> Affine3 {
    let transform = node.get_global_transform().core();
    Affine3::from_mat3_translation(orientation(&transform), transform.translation)
}

/// In the editor, without the editor's own nodes above the scene.
fn path_of(node: &Gd<Node>) -> String {
    match node.get_tree().get_edited_scene_root() {
        Some(root) if root == *node => root.get_name().to_string(),
        Some(root) => root.get_path_to(node).to_string(),
        None => node.get_path().to_string(),
    }
}

fn objection(node: &Gd<Node>) -> Option<&'static str> {
    let is_plain_body = (as_a::<StaticBody3D>(node).is_some() && as_a::<AnimatableBody3D>(node).is_none())
        || (as_a::<RigidBody3D>(node).is_some() && as_a::<VehicleBody3D>(node).is_none());
    if as_a::<Area3D>(node).is_some() {
        Some("it is an area, which is not solid")
    } else if as_a(node).as_ref().is_some_and(is_skinned) {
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
        return refusals.push(format!("{} is left as it was, as {reason}", path_of(node)));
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
        as_a::<GeometryInstance3D>(node).filter(|visual| is_visual && visual.is_visible())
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
    /// The things at and under a node, and why others are left out.
    pub fn find(node: &Gd<Node>, scope: Scope) -> (Vec<Self>, Vec<String>) {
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

        things.iter_mut().for_each(|thing| thing.visuals.retain(|visual| visual.is_visible_in_tree()));
        things.retain(|thing| !thing.visuals.is_empty());
        things.retain(|thing| {
            scope == Scope::AllMeshes || (thing.solid().is_some() && !thing.is_driven_by_game())
        });
        (things, refusals)
    }

    /// The thing whose root a node is, also in a level that is hidden for now.
    pub fn at(root: &Gd<Node3D>) -> Option<Self> {
        let mut things = Vec::new();
        root.is_inside_tree().then(|| gather(&root.clone().upcast(), None, &mut things, &mut Vec::new()));
        things.into_iter().next().filter(|thing| thing.root == *root)
    }

    pub fn is_alive(&self) -> bool {
        let is_there = |node: &Node| node.is_inside_tree();
        self.root.is_instance_valid()
            && is_there(&self.root)
            && self.visuals.iter().all(|it| it.is_instance_valid() && is_there(it))
            && self.collider.iter().all(Gd::is_instance_valid)
    }

    pub fn refusal(&self, cause: &str) -> String {
        format!("{} is left as it was: {cause}", path_of(&self.root.clone().upcast()))
    }

    pub fn ancestors(&self) -> impl Iterator<Item = Gd<Node>> + use<> {
        crate::tree::ancestors(&self.root)
    }

    /// The node that collides for it.
    pub fn solid(&self) -> Option<Gd<Node3D>> {
        self.collider.clone().map(Gd::upcast).or_else(|| self.csg().map(Gd::upcast))
    }

    pub(super) fn csg(&self) -> Option<Gd<CsgShape3D>> {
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

    fn surfaces(&self) -> Result<Surfaces, String> {
        let mut surfaces = Surfaces::default();
        for visual in &self.visuals {
            let (transform, node) = (
                placement_of(&self.root).inverse() * visual.get_global_transform().core(),
                visual.clone().upcast(),
            );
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

    /// What to voxelize, at which size, and as what. `None` and zero fit the thing.
    pub fn recipe(&self, preset: Option<Preset>, voxel_size: f32) -> Result<(Surfaces, f32, Preset), String> {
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
        let preset = preset.unwrap_or_else(guess);
        Ok((surfaces, voxel_size, preset))
    }
}
