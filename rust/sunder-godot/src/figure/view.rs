//! A body's meshes: an internal child for each tile, so that visibility and interpolation just work.

use glam::Affine3;
use godot::classes::node::InternalMode;
use godot::classes::{ArrayMesh, GeometryInstance3D, Mesh, MeshInstance3D, RenderingServer};
use godot::prelude::*;
use sunder_core::voxels::Key;

use super::cell::{adopt, when_released};
use super::{Look, Tile, assets};
use crate::convert::ToEngine;
use crate::tree::descendants;

/// Each instance of a model has one for each tile, so it is small: a `Gd` alone takes 24 bytes.
struct Shown {
    key: Key,
    instance: InstanceId,
    /// Twice the quads, and one more if some are glass.
    quads_and_glass: u32,
}

impl Shown {
    fn instance(&self) -> Option<Gd<MeshInstance3D>> {
        Gd::try_from_instance_id(self.instance).ok()
    }

    fn has_glass(&self) -> bool {
        self.quads_and_glass & 1 == 1
    }

    fn triangles(&self) -> usize {
        self.quads_and_glass as usize & !1
    }
}

#[derive(Default)]
pub struct View {
    /// By key.
    shown: Vec<Shown>,
    /// Children without a mesh. A node cannot always be freed when its tile empties.
    spare: Vec<Gd<MeshInstance3D>>,
    /// The empty mesh that the last spare child has been given ahead of time.
    pub blank: Option<Gd<ArrayMesh>>,
    /// That of all its children, unless it is the default.
    look: Option<Box<Look>>,
    is_hidden: bool,
    /// Drawn in place of the tiles.
    overlay: Option<Gd<MeshInstance3D>>,
    /// The meshes that it was made from, which are drawn in its place until it is damaged.
    originals: Vec<Gd<GeometryInstance3D>>,
    shows_originals: bool,
}

/// `replace_by()` takes internal children off a node, and leaves them to nobody.
pub(super) fn free_if_stray(instance: Gd<MeshInstance3D>) {
    if instance.is_instance_valid() && instance.get_parent().is_none() {
        instance.free();
    }
}

impl Drop for View {
    fn drop(&mut self) {
        self.free_strays();
    }
}

impl View {
    pub fn free_strays(&mut self) {
        let others = self.spare.iter().chain(&self.overlay).filter(|it| it.is_instance_valid()).cloned();
        self.instances().chain(others).for_each(free_if_stray);
        self.spare.retain(Gd::is_instance_valid);
    }

    fn look(&self) -> &Look {
        self.look.as_deref().unwrap_or(Look::DEFAULT)
    }

    /// Does ahead of time all that a piece's first mesh needs but its vertices.
    pub fn make_ready(&mut self, node: &mut Gd<Node>) {
        self.add_spare(node);
        let mesh = self.blank.insert(ArrayMesh::new_gd());
        self.spare.last_mut().into_iter().for_each(|instance| instance.set_mesh(&*mesh));
    }

    fn add_spare(&mut self, node: &mut Gd<Node>) {
        let mut instance = MeshInstance3D::new_alloc();
        self.look().apply(&mut instance);
        self.spare.push(instance.clone());
        adopt(node, &instance, InternalMode::FRONT);
    }

    /// Makes room for the first tiles, and no more.
    pub(super) fn expect(&mut self, tiles: &[Tile]) {
        if self.shown.is_empty() {
            self.shown.reserve_exact(tiles.iter().filter(|tile| tile.mesh.is_some()).count());
        }
    }

    pub(super) fn show(&mut self, node: &mut Gd<Node>, tile: &Tile, frame: &Affine3) {
        let place = self.shown.binary_search_by_key(&tile.key, |shown| shown.key);
        let Some(mesh) = &tile.mesh else {
            if let Ok(place) = place {
                let old = self.shown.remove(place);
                self.put_aside(old);
            }
            return;
        };
        let old = place.ok().map(|place| &self.shown[place]);
        let (had_glass, old) = (old.is_some_and(Shown::has_glass), old.and_then(Shown::instance));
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
            self.look().set_materials(&mut instance);
        }
        self.blank = None;
        self.spare.shrink_to_fit();
        if is_new && instance.is_inside_tree() {
            instance.reset_physics_interpolation();
        }
        let quads_and_glass = 2 * tile.quads as u32 + u32::from(tile.has_glass);
        let shown = Shown { key: tile.key, instance: instance.instance_id_unchecked(), quads_and_glass };
        match place {
            Ok(place) => self.shown[place] = shown,
            Err(place) => self.shown.insert(place, shown),
        }
    }

    fn put_aside(&mut self, old: Shown) {
        let Some(mut instance) = old.instance() else { return };
        instance.set_mesh(Gd::<Mesh>::null_arg());
        if old.has_glass() {
            self.look().set_materials(&mut instance);
        }
        self.spare.push(instance);
    }

    pub(super) fn clear(&mut self) {
        std::mem::take(&mut self.shown).into_iter().for_each(|old| self.put_aside(old));
    }

    fn instances(&self) -> impl Iterator<Item = Gd<MeshInstance3D>> {
        self.shown.iter().filter_map(Shown::instance)
    }

    /// `frame` takes cell space to the node's own space.
    pub fn place(&self, frame: &Affine3) {
        self.instances().for_each(|mut instance| instance.set_transform(frame.engine()));
    }

    pub fn set_look(&mut self, look: &Look) {
        if self.look() != look {
            let old = self.look().clone();
            self.look = Some(Box::new(look.clone()));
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
                when_released(move || {
                    _ = original.is_instance_valid().then(|| original.set_visible(is_shown))
                });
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
            adopt(node, &instance, InternalMode::FRONT);
            instance
        });
        self.update_visibility();
    }

    pub fn triangles(&self) -> usize {
        self.shown.iter().map(Shown::triangles).sum()
    }

    pub fn drawn_meshes(&self) -> usize {
        if self.draws_tiles() { self.shown.len() } else { 0 }
    }
}
