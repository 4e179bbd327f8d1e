//! Makes the nodes of new pieces, and puts them into the tree.

use std::rc::Rc;

use glam::{Affine3, Mat3};
use godot::prelude::*;
use sunder_core::scene::{Body, BodyId};
use sunder_core::space::orientation;

use crate::convert::ToEngine;
use crate::hub::Hub;
use crate::hub::avatar::{Arrival, Avatar, Role};
use crate::hub::signals::emit;
use crate::leaving::is_blocked;
use crate::twin::AnyBody;

/// Where a piece's node is: at its pivot, without scale.
pub(in crate::hub) fn transform_of(body: &Body) -> Affine3 {
    Affine3::from_mat3_translation(orientation(&body.pose), body.pose.transform_point3(body.pivot))
}

/// Keeps a body's scale in its meshes and shapes, for a node that will have none.
pub(super) fn bake_scale(avatar: &Avatar, node: &AnyBody, body: &Body, axes: Mat3) {
    let unscaled = node.frame_about(body.pivot);
    let stretch = axes.transpose() * body.pose.matrix3 * unscaled.matrix3.inverse();
    let stretch = if stretch.abs_diff_eq(Mat3::IDENTITY, 1e-4) { Mat3::IDENTITY } else { stretch };
    avatar.stretch.set(stretch);
    avatar.figure().inspect(|figure| figure.borrow_mut().set_frame(Affine3::from_mat3(stretch) * unscaled));
}

impl Hub {
    /// The node of a piece that has not landed, made and dressed, but not in the tree.
    pub(in crate::hub) fn make_node(&self, avatar: &Avatar) -> Option<AnyBody> {
        if let Some(node) = avatar.node() {
            return Some(node);
        }
        let (heritage, body) = (avatar.origin.borrow().as_ref()?.heritage.clone(), self.snapshot(avatar.id)?);
        let mut node = self.node_from_pool();
        heritage.give_to(&mut node, body.cell_size().min_element(), body.is_free);
        avatar.attach(&mut node, self);
        bake_scale(avatar, &node, &body, orientation(&body.pose));
        Some(node)
    }

    /// A node for scripts. That of a piece that has not landed waits in the tree, frozen and unseen.
    pub(in crate::hub) fn node_on_demand(&self, avatar: &Avatar) -> Option<AnyBody> {
        let mut node = self.make_node(avatar)?;
        if avatar.role.get() == Role::Unborn && node.get_parent().is_none() {
            node.set_transform(transform_of(&*self.snapshot(avatar.id)?).engine());
            node.hold_still(false);
            if let Some(mut parent) = self.parent_for(avatar).filter(|parent| !is_blocked(parent)) {
                parent.add_child(&node.to_node());
            }
        }
        avatar.node()
    }

    /// The same for a node that has been made.
    pub fn show_to_script(&self, id: BodyId) {
        self.avatar(id).inspect(|avatar| _ = self.node_on_demand(avatar));
    }

    pub(in crate::hub) fn parent_for(&self, avatar: &Avatar) -> Option<Gd<Node>> {
        let parent =
            Gd::<Node>::try_from_instance_id(avatar.origin.borrow().as_ref()?.heritage.parent?).ok()?;
        (self.dimension.world_of(&*parent.get_viewport()?)?.0 == self.key).then_some(parent)
    }

    /// Whether a piece's parent can take no child now.
    pub(super) fn is_parent_busy(&self, avatar: &Avatar) -> bool {
        self.parent_for(avatar).is_some_and(|parent| is_blocked(&parent))
    }

    /// Puts a new piece into the tree.
    pub(super) fn deliver(&self, avatar: &Rc<Avatar>) {
        let (parent, node) = (self.parent_for(avatar), avatar.node());
        let (Some(origin), Some(mut node)) = (avatar.origin.take(), node) else { return };
        // Not before now: each notification costs a system call.
        node.set_notify_local_transform(true);
        // Entering the tree resets interpolation by itself.
        let was_in_tree = node.get_parent().is_some();
        match parent.filter(|_| !was_in_tree) {
            Some(mut parent) => parent.add_child(&node.to_node()),
            None => node.force_update_transform(),
        }
        if avatar.node().is_some_and(|node| node.get_parent().is_none()) {
            // Godot has refused it, as the parent is removing one of the game's own nodes.
            avatar.origin.replace(Some(origin));
            avatar.role.set(Role::Unborn);
            let id = avatar.id;
            let (key, run) = (self.key, self.run());
            let retry = move |_: &[&Variant]| {
                Hub::find(key).filter(|hub| hub.run() == run).iter().for_each(|hub| hub.touch(id));
            };
            return Callable::from_fn("land_piece", retry).call_deferred(&[]);
        }
        let Some(mut node) = avatar.landed_node() else { return };
        if avatar.role.get() == Role::Standing {
            // What still stands moves with its parent, as its source does.
            node.set_as_top_level(false);
            self.watch_parent(avatar, &node);
            let carries_riders = node.is_kinematic();
            node.hold_still(carries_riders);
            // They were made before it had a space.
            avatar.figure().inspect(|figure| figure.borrow_mut().update_proxies(node.clone()));
        }
        if was_in_tree {
            node.reset_physics_interpolation();
        }
        self.hand_over(origin.cargo, avatar);
        if origin.arrival == Arrival::Resting {
            self.lay_to_rest(avatar);
        }
        let avatar = avatar.clone();
        self.announce(move |hub| {
            _ = avatar.node().inspect(|node| emit(&hub.node(), "piece_spawned", &[node.to_variant()]))
        });
    }
}
