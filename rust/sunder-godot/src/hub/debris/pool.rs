//! Nodes for pieces, made ahead in quiet frames.

use godot::classes::ClassDb;
use godot::prelude::*;
use godot::register::info::PropertyUsageFlags;

use crate::convert::List;
use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::hub::bodies::ragdolls::RAGDOLL_GROUP;
use crate::hub::signals::emit;
use crate::leaving::is_blocked;
use crate::nodes::DestructibleVoxel;
use crate::resources::DestructibleModel;
use crate::twin::{AnyBody, Dimension, Embodied};

pub const PIECE_GROUP: &str = "sunder_pieces";

#[derive(Default)]
pub struct Pool {
    ready: Vec<AnyBody>,
    /// Still in the tree: a body cannot leave it during a physics callback.
    returned: Vec<AnyBody>,
}

/// A script may have kept a returned node, and freed it or added it again.
fn is_unused(node: &AnyBody) -> bool {
    node.is_instance_valid() && node.get_parent().is_none()
}

fn mark_as_piece(node: &mut AnyBody) {
    node.mark_as_piece();
    // A name that is taken, or none, would have to be made up when the piece lands.
    let name = format!("Piece{}", node.instance_id().to_i64() as u64 >> 24);
    node.set_name(&name);
    node.add_to_group(PIECE_GROUP);
    node.set_as_top_level(true);
    // Godot Physics takes up a new mass when a body is unfrozen, or else only at its next step.
    node.set_freeze_enabled(true);
    node.use_custom_center_of_mass();
}

fn new_piece(dimension: Dimension) -> AnyBody {
    let mut node = AnyBody::new(dimension);
    mark_as_piece(&mut node);
    if !node.is_flat() {
        node.figure().borrow_mut().view.make_ready(&mut node.to_node());
    }
    node
}

/// Leaves nothing of a node's last life.
fn scrub(node: &mut AnyBody, is_jolt: bool) {
    node.call("set_script", &[Variant::nil()]);
    // It makes connections of its own, and must be the one to undo them.
    node.set_contact_monitor(false);
    let exceptions = node.call("get_collision_exceptions", &[]).try_to().map(List).unwrap_or_default();
    for mut other in exceptions.objects::<Node>() {
        node.call("remove_collision_exception_with", &[other.to_variant()]);
        other.call("remove_collision_exception_with", &[node.to_variant()]);
    }
    let children = node.get_children_ex().include_internal(true).done();
    let joints = children.iter_shared().filter(|child| child.is_in_group(RAGDOLL_GROUP));
    node.get_children().iter_shared().chain(joints).for_each(|mut child| {
        node.remove_child(&child);
        child.queue_free();
    });
    let outgoing: Vec<_> = node
        .get_signal_list()
        .iter_shared()
        .map(|signal| signal.get_or_nil("name").to::<GString>())
        .collect();
    let outgoing: Vec<_> = outgoing
        .iter()
        .flat_map(|name| {
            node.get_signal_connection_list(&StringName::from(name)).iter_shared().collect::<Vec<_>>()
        })
        .collect();
    node.set_physics_material_override(None);
    for connection in outgoing.into_iter().chain(node.get_incoming_connections().iter_shared()) {
        let (signal, callable) = (
            connection.get_or_nil("signal").to::<Signal>(),
            connection.get_or_nil("callable").to::<Callable>(),
        );
        // An area or a contact monitor that has seen the node undoes its own connections in the next step.
        let is_monitors = callable.get_bound_arguments() == varray![node.instance_id()]
            && callable
                .object()
                .is_some_and(|it| it.is_class("CollisionObject3D") || it.is_class("CollisionObject2D"));
        if signal.is_connected(&callable) && !is_monitors {
            signal.disconnect(&callable);
        }
    }
    node.get_meta_list().iter_shared().for_each(|name| node.remove_meta(&name));
    node.get_groups().iter_shared().for_each(|group| node.remove_from_group(&group));
    let (classes, class) = (ClassDb::singleton(), StringName::from(&node.get_class()));
    for property in classes.class_get_property_list(&class).iter_shared() {
        let name = StringName::from(&property.get_or_nil("name").to::<GString>());
        if property.get_or_nil("usage").to::<i64>() as u64 & PropertyUsageFlags::STORAGE.ord() != 0 {
            let default = classes.class_get_property_default_value(&class, &name);
            if node.get(&name) != default {
                node.set(&name, &default);
            }
        }
    }
    node.forget_last_life();
    let figure = node.figure();
    figure.borrow_mut().clear();
    figure.borrow_mut().carry(node, &[], is_jolt);
    node.request_ready();
    mark_as_piece(node);
}

pub fn return_to_pool(node: &impl Embodied) -> Result<(), String> {
    let node = node.any();
    if !node.is_piece() {
        return Err(
            "only a piece can go to the pool, and this node is the game's own. Use queue_free()".into()
        );
    }
    let (hub, id) =
        node.home().ok_or("it is not a live piece: it has been retired, or is not in the tree")?;
    let avatar = hub.avatar(id).filter(|avatar| !avatar.is_retiring.replace(true));
    if let Some(avatar) = avatar {
        hub.bid_farewell(&avatar);
        if let Some(mut node) = avatar.node() {
            hub.expel(id);
            super::put_out_of_play(&mut node);
            hub.pool.borrow_mut().returned.push(node);
            hub.schedule_landing();
        }
    }
    Ok(())
}

impl Hub {
    pub(in crate::hub) fn bid_farewell(&self, avatar: &Avatar) {
        avatar.node().inspect(|node| emit(node, "retiring", &[]));
        avatar.node().inspect(|node| emit(&self.node(), "piece_retired", &[node.to_variant()]));
    }

    pub(in crate::hub) fn node_from_pool(&self) -> AnyBody {
        let next = || self.pool.borrow_mut().ready.pop();
        std::iter::from_fn(next).find(is_unused).unwrap_or_else(|| new_piece(self.dimension))
    }

    pub fn take_piece(&self, model: Gd<DestructibleModel>) -> Gd<DestructibleVoxel> {
        let mut node = self.node_from_pool().typed::<DestructibleVoxel>();
        node.bind_mut().set_model(Some(model));
        node.set("support", &DestructibleVoxel::SUPPORT_NONE.to_variant());
        node
    }

    pub(in crate::hub) fn pooled(&self) -> usize {
        let pool = self.pool.borrow();
        pool.ready.len() + pool.returned.len()
    }

    /// For `validate`.
    pub(in crate::hub) fn has_live_node_in_pool(&self) -> bool {
        let pool = self.pool.borrow();
        let unused = pool.ready.iter().filter(|node| is_unused(node));
        unused.clone().any(|node| node.place().is_some() || !node.is_piece())
            || unused.clone().map(AnyBody::instance_id).collect::<sunder_core::Set<_>>().len()
                < unused.count()
    }

    pub(in crate::hub) fn is_recycling(&self) -> bool {
        !self.pool.borrow().returned.is_empty()
    }

    pub(in crate::hub) fn recycle(&self) {
        let can_leave = |node: &mut AnyBody| {
            !node.is_instance_valid() || node.get_parent().is_none_or(|parent| !is_blocked(&parent))
        };
        let returned: Vec<_> = self.pool.borrow_mut().returned.extract_if(.., can_leave).collect();
        for mut node in
            returned.into_iter().filter(|node| node.is_instance_valid() && !node.is_queued_for_deletion())
        {
            node.get_parent().iter_mut().for_each(|parent| parent.remove_child(&node.to_node()));
            self.end_exceptions_with(&node);
            self.read_exceptions(&node.to_node());
            scrub(&mut node, self.space.is_jolt);
            self.pool.borrow_mut().ready.push(node);
        }
    }

    pub(in crate::hub) fn refill_pool(&self) {
        let (size, refill) = (self.options.borrow().pool_size, self.options.borrow().pool_refill);
        let ready = &mut self.pool.borrow_mut().ready;
        // The oldest go, so that a node that has just been returned is the next one taken.
        ready.drain(..ready.len().saturating_sub(size)).filter(is_unused).for_each(AnyBody::free);
        if !self.avatars.borrow().is_empty() {
            let missing = size.saturating_sub(ready.len()).min(refill);
            ready.splice(..0, std::iter::repeat_with(|| new_piece(self.dimension)).take(missing));
        }
    }

    pub(in crate::hub) fn empty_pool(&self) {
        self.pool.take().ready.into_iter().filter(is_unused).for_each(AnyBody::free);
    }
}
