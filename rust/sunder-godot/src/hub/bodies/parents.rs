//! Godot tells a node of its parent's move only at the end of the step, which is too late for a hit.

use godot::classes::CanvasItem;
use godot::prelude::*;
use sunder_core::Map;

use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::twin::{AnyBody, Twin};
use crate::units::InMeters;

type Parent = Twin<Gd<Node3D>, Gd<CanvasItem>>;

/// The parents of bodies, each with its transform when its children were last noted as moved.
pub type Parents = Map<InstanceId, (Parent, Transform3D)>;

fn transform_of(parent: &Parent) -> Option<Transform3D> {
    (parent.is_instance_valid() && parent.is_inside_tree()).then(|| match parent {
        Twin::Solid(parent) => parent.get_global_transform(),
        Twin::Flat(parent) => parent.get_global_transform().in_meters(),
    })
}

impl Hub {
    pub(in crate::hub) fn watch_parent(&self, avatar: &Avatar, node: &AnyBody) {
        let parent = node
            .get_parent()
            .filter(|_| !node.is_set_as_top_level() || !avatar.is_piece)
            .and_then(Parent::cast);
        if let Some((transform, parent)) = parent.and_then(|parent| Some((transform_of(&parent)?, parent))) {
            let id = parent.instance_id();
            avatar.parent.set(Some(id));
            self.parents.borrow_mut().entry(id).or_insert((parent, transform));
            self.follow_parent(id);
        }
    }

    /// Notes the bodies under a parent as moved, if it has.
    pub(super) fn follow_parent(&self, id: InstanceId) {
        let mut parents = self.parents.borrow_mut();
        let Some((parent, known)) = parents.get_mut(&id) else { return };
        let Some(now) = transform_of(parent) else {
            parents.remove(&id);
            return;
        };
        if std::mem::replace(known, now) == now {
            return;
        }
        let children = parent.get_children_ex().include_internal(true).done();
        drop(parents);
        for child in children.iter_shared() {
            let id = self.ids_by_node.borrow().get(&child.instance_id()).copied();
            let avatar = id.and_then(|id| self.avatar(id)).filter(|avatar| avatar.parent.get().is_some());
            avatar.into_iter().for_each(|avatar| self.mark_moved(avatar));
        }
    }

    pub(super) fn follow_parents(&self) {
        let parents = self.parents.borrow();
        let moved = parents.iter().filter(|(_, (parent, known))| transform_of(parent) != Some(*known));
        let mut moved: Vec<_> = moved.map(|(&id, _)| id).collect();
        drop(parents);
        moved.sort_unstable();
        moved.into_iter().for_each(|id| self.follow_parent(id));
    }
}
