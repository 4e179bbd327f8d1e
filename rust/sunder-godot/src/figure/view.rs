//! A body's meshes: an internal child for each tile, so that visibility and interpolation just work.

use crate::hub::descendants;
use glam::Affine3;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, GeometryInstance3D, Mesh, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::voxels::Key;

use super::{Look, Tile, assets};
use crate::convert::ToEngine;

struct Shown {
    instance: Gd<MeshInstance3D>,
    quads: u32,
    has_glass: bool,
}

#[derive(Default)]
pub struct View {
    shown: Map<Key, Shown>,
    /// Children without a mesh. A node cannot always be freed when its tile empties.
    spare: Vec<Gd<MeshInstance3D>>,
    /// The empty mesh that the last spare child has been given ahead of time.
    pub blank: Option<Gd<ArrayMesh>>,
    /// That of all its children.
    look: Look,
    is_hidden: bool,
    /// Drawn in place of the tiles.
    overlay: Option<Gd<MeshInstance3D>>,
    /// The meshes that it was made from, which are drawn in its place until it is damaged.
    originals: Vec<Gd<GeometryInstance3D>>,
    shows_originals: bool,
}

impl View {
    /// Does ahead of time all that a piece's first mesh needs but its vertices.
    pub fn make_ready(&mut self, node: &mut Gd<Node>) {
        self.add_spare(node);
        let mesh = self.blank.insert(ArrayMesh::new_gd());
        self.spare.last_mut().into_iter().for_each(|instance| instance.set_mesh(&*mesh));
    }

    fn add_spare(&mut self, node: &mut Gd<Node>) {
        let mut instance = MeshInstance3D::new_alloc();
        self.look.apply(&mut instance);
        self.spare.push(instance.clone());
        node.add_child_ex(&instance).internal(InternalMode::FRONT).done();
    }

    pub(super) fn show(&mut self, node: &mut Gd<Node>, tile: &Tile, frame: &Affine3) {
        let old = self.shown.remove(&tile.key).filter(|old| old.instance.is_instance_valid());
        let Some(mesh) = &tile.mesh else {
            return old.into_iter().for_each(|old| self.put_aside(old));
        };
        let (had_glass, old) = (old.as_ref().is_some_and(|old| old.has_glass), old.map(|old| old.instance));
        if old.is_none() && !self.spare.last().is_some_and(Gd::is_instance_valid) {
            self.add_spare(node);
        }
        let is_new = old.is_none();
        let Some(mut instance) = old.or_else(|| self.spare.pop()).filter(Gd::is_instance_valid) else {
            return;
        };
        if is_new {
            instance.set_transform(frame.engine());
            instance.set_visible(self.draws_tiles());
        }
        instance.set_mesh(mesh);
        if tile.has_glass || had_glass {
            self.look.set_materials(&mut instance);
        }
        self.blank = None;
        self.spare.shrink_to_fit();
        if is_new && instance.is_inside_tree() {
            instance.reset_physics_interpolation();
        }
        self.shown.insert(tile.key, Shown { instance, quads: tile.quads as u32, has_glass: tile.has_glass });
    }

    fn put_aside(&mut self, Shown { mut instance, has_glass, .. }: Shown) {
        instance.set_mesh(Gd::<Mesh>::null_arg());
        if has_glass {
            self.look.set_materials(&mut instance);
        }
        self.spare.push(instance);
    }

    pub(super) fn clear(&mut self) {
        let shown = std::mem::take(&mut self.shown).into_values();
        shown.filter(|old| old.instance.is_instance_valid()).for_each(|old| self.put_aside(old));
    }

    fn instances(&self) -> impl Iterator<Item = Gd<MeshInstance3D>> {
        self.shown
            .values()
            .map(|shown| &shown.instance)
            .filter(|instance| instance.is_instance_valid())
            .cloned()
    }

    /// `frame` takes cell space to the node's own space.
    pub fn place(&self, frame: &Affine3) {
        self.instances().for_each(|mut instance| instance.set_transform(frame.engine()));
    }

    pub fn set_look(&mut self, look: &Look) {
        if self.look != *look {
            let old = std::mem::replace(&mut self.look, look.clone());
            let spare = self.spare.iter().filter(|instance| instance.is_instance_valid()).cloned();
            for mut instance in self.instances().chain(spare) {
                look.set_materials(&mut instance);
                look.replace_settings(&old, instance.upcast_mut());
            }
        }
    }

    /// For a body that something else draws.
    pub fn set_hidden(&mut self, is_hidden: bool) {
        if std::mem::replace(&mut self.is_hidden, is_hidden) != is_hidden {
            self.update_visibility();
        }
    }

    fn draws_tiles(&self) -> bool {
        !self.is_hidden && self.overlay.is_none() && !self.shows_originals
    }

    fn update_visibility(&self) {
        self.instances().for_each(|mut instance| instance.set_visible(self.draws_tiles()));
        let is_shown = self.shows_originals && self.overlay.is_none();
        for mut original in self.originals.iter().filter(|original| original.is_instance_valid()).cloned() {
            // Hiding the node would hide the lights and meshes under it too.
            if descendants(&original, "VisualInstance3D")
                .iter_shared()
                .all(|child| child.is_class("CSGShape3D"))
            {
                original.set_visible(is_shown);
            } else {
                RenderingServer::singleton().instance_set_visible(original.get_instance(), is_shown);
            }
        }
    }

    pub fn stand_behind(&mut self, originals: Vec<Gd<GeometryInstance3D>>) {
        self.shows_originals &= !originals.is_empty();
        self.originals = originals;
        if !self.shown.is_empty() {
            self.update_visibility();
        }
    }

    pub fn set_intact(&mut self, is_intact: bool) {
        let shows_originals = is_intact && !self.originals.is_empty();
        if std::mem::replace(&mut self.shows_originals, shows_originals) != shows_originals {
            self.update_visibility();
        }
    }

    pub(super) fn set_overlay(&mut self, node: &mut Gd<Node>, mesh: Option<Gd<ArrayMesh>>, frame: &Affine3) {
        self.overlay.take().filter(Gd::is_instance_valid).into_iter().for_each(|mut old| {
            old.hide();
            old.queue_free();
        });
        self.overlay = mesh.map(|mesh| {
            let mut instance = MeshInstance3D::new_alloc();
            instance.set_mesh(&mesh);
            instance.set_material_override(&assets::default_material());
            instance.set_transform(frame.engine());
            node.add_child_ex(&instance).internal(InternalMode::FRONT).done();
            instance
        });
        self.update_visibility();
    }

    pub fn triangles(&self) -> usize {
        self.shown.values().map(|shown| 2 * shown.quads as usize).sum()
    }

    pub fn drawn_meshes(&self) -> usize {
        if self.draws_tiles() { self.shown.len() } else { 0 }
    }
}
