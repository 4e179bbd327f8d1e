//! A body's way in and out of a world, and how it follows its node and its model.

use std::cell::OnceCell;
use std::rc::Rc;

use godot::classes::IRigidBody3D;
use godot::classes::notify::Node3DNotification;
use godot::classes::rigid_body_3d::FreezeMode;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use sunder_core::scene::BodyId;

use super::properties::Lists;
use super::{BodyNode, DestructibleVoxel};
use crate::convert::List;
use crate::hub::{self, Hub};
use crate::resources::{DEFAULT_VOXEL_SIZE, DestructibleModel};

#[godot_api]
impl IRigidBody3D for DestructibleVoxel {
    // A user's script would replace `_enter_tree` and its kin. Notifications still arrive.
    fn on_notification(&mut self, what: Node3DNotification) {
        crate::busy::put_off_freeing(self, what);
        match what {
            Node3DNotification::ENTER_TREE => crate::leaving::note_entry(self.base().instance_id()),
            Node3DNotification::DISABLED | Node3DNotification::ENABLED => self.unbound(|node| {
                let home = node.bind().home();
                home.inspect(|(hub, _)| hub.tie_joints_on(node));
            }),
            // A piece that lands is in its world already.
            Node3DNotification::ENTER_WORLD if self.place.is_some() => {}
            Node3DNotification::ENTER_WORLD => self.unbound(|node| {
                Self::watch_model(node, true);
                node.bind_mut().adopt_voxel_size();
                hub::enter(node);
            }),
            Node3DNotification::EXIT_WORLD => self.unbound(|node| {
                Self::watch_model(node, false);
                hub::leave(node);
            }),
            Node3DNotification::LOCAL_TRANSFORM_CHANGED if self.authored_transform.is_some() => {
                self.resist_physics()
            }
            Node3DNotification::LOCAL_TRANSFORM_CHANGED => self.note_moved(),
            Node3DNotification::VISIBILITY_CHANGED => {
                self.home().inspect(|(hub, id)| hub.note_visibility(*id));
                self.note_moved();
            }
            Node3DNotification::TRANSFORM_CHANGED => {
                if let Ok(figure) = self.figure.try_borrow()
                    && !figure.collider.proxies.is_empty()
                {
                    figure.collider.proxies.follow_transform(self.base().get_global_transform());
                }
                self.note_moved();
            }
            _ => {}
        }
    }

    // It alone comes before `tree_exiting`.
    fn exit_tree(&mut self) {
        crate::leaving::note_exit(self.base().instance_id());
    }

    fn get_configuration_warnings(&self) -> PackedStringArray {
        self.warnings()
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        self.hide_if_unused(property);
        let is_default = self.voxel_size == DEFAULT_VOXEL_SIZE;
        if property.property_name == "voxel_size" && !self._has_own_voxel_size {
            property.usage = PropertyUsageFlags::EDITOR;
        } else if property.property_name == "_has_own_voxel_size" && !is_default {
            property.usage = PropertyUsageFlags::INTERNAL;
        }
    }

    fn on_property_get_revert(&self, property: StringName) -> Option<Variant> {
        (property == "voxel_size").then(|| self.model_voxel_size().unwrap_or(DEFAULT_VOXEL_SIZE).to_variant())
    }
}

impl DestructibleVoxel {
    /// Runs code that may call back into this node.
    pub(super) fn unbound(&mut self, run: impl FnOnce(&mut BodyNode)) {
        let mut node = self.to_gd();
        let (_busy, _reentrant) = (crate::busy::mark(self.base().instance_id()), self.base_mut());
        run(&mut node);
    }

    pub(super) fn model_voxel_size(&self) -> Option<f32> {
        self.model.as_ref().map(|model| model.bind().voxel_size)
    }

    /// Returns whether that changed it.
    pub(super) fn adopt_voxel_size(&mut self) -> bool {
        let size = self.model_voxel_size().filter(|_| !self._has_own_voxel_size);
        size.is_some_and(|size| std::mem::replace(&mut self.voxel_size, size) != size)
    }

    pub(super) fn watch_model(node: &mut BodyNode, is_watching: bool) {
        let Some(model) = node.bind().model.clone().filter(|_| !node.bind().is_piece) else { return };
        DestructibleModel::set_watcher(model, node, is_watching);
    }

    /// A script that gets a list may change it in place, which nothing announces.
    pub(super) fn lend(&self, list: &OnceCell<List>) -> List {
        self.home().inspect(|(hub, id)| hub.doubt_traits(*id));
        list.get_or_init(List::default).clone()
    }

    fn note_moved(&self) {
        if let Some((hub, id)) = self.home() {
            hub.note_moved(id);
        }
    }

    /// Physics writes its last step back into a kinematic body. Under a parent that has moved on
    /// since, that would shift the body a little each tick.
    fn resist_physics(&mut self) {
        let is_physics_writing = self.base().is_inside_tree() && crate::physics::is_in_physics_callback();
        match (self.authored_transform.as_deref().copied(), self.base().get_transform()) {
            (Some(authored), written) if is_physics_writing && authored != written => {
                self.base_mut().set_transform(authored)
            }
            (_, transform) => **self.authored_transform.get_or_insert_default() = transform,
        }
        self.note_moved();
    }

    /// Only a kinematic body carries what stands on it.
    pub(crate) fn hold_still(node: &mut BodyNode, carries_riders: bool) {
        let transform = carries_riders.then(|| node.get_transform().into());
        node.bind_mut().authored_transform = transform;
        node.set_freeze_mode(if carries_riders { FreezeMode::KINEMATIC } else { FreezeMode::STATIC });
        node.set_freeze_enabled(true);
    }

    pub(crate) fn let_go(node: &mut BodyNode) {
        node.bind_mut().authored_transform = None;
        node.set_freeze_enabled(false);
    }

    /// Resets what no stored property covers, and the lists, which scripts may still hold.
    pub(crate) fn forget_last_life(&mut self) {
        (self.stash, self.stood, self.authored_transform) = (None, None, None);
        self.lists = Lists::default();
        (self.custom_data, self.material_overrides) = Default::default();
        (self.require_check, self._has_own_voxel_size) = (Callable::invalid(), false);
    }

    pub(crate) fn home(&self) -> Option<(Rc<Hub>, BodyId)> {
        self.place.and_then(|place| Some((Hub::find(place.world)?, place.id)))
    }
}
