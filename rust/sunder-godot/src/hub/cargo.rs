//! What goes along with voxels: followers and joints move to the piece that holds their place.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Vec3;
use godot::classes::Joint3D;
use godot::prelude::*;
use sunder_core::Map;

use super::Hub;
use super::avatar::Avatar;
use super::physics::Plan;
use crate::convert::{ToCore, ToEngine};
use crate::nodes::BodyNode;

/// Where each joint holds a body, in cell space. A joint's node stays behind when the body moves.
pub type Pivots = Map<InstanceId, Vec3>;

pub enum Cargo {
    Follower { node: Gd<Node3D>, source: BodyNode, in_cells: glam::Affine3 },
    Joint { joint: Gd<Joint3D>, source: BodyNode, pivot: Vec3 },
}

/// A joint listens for its bodies leaving the tree, which is how they can be found.
pub fn joints_on(node: &BodyNode) -> Vec<Gd<Joint3D>> {
    if !node.has_connections("tree_exiting") {
        return Vec::new();
    }
    let listener = |connection: VarDictionary| {
        connection.get("callable")?.try_to::<Callable>().ok()?.object()?.try_cast().ok()
    };
    node.get_signal_connection_list("tree_exiting")
        .iter_shared()
        .filter_map(listener)
        .filter(|joint: &Gd<Joint3D>| joint.is_inside_tree())
        .collect()
}

impl Hub {
    pub(super) fn note_pivots(&self, avatar: &Avatar) {
        let (Some(node), Some(body)) = (avatar.node(), self.snapshot(avatar.id)) else { return };
        for joint in joints_on(&node) {
            let pivot = || body.pose.inverse().transform_point3(joint.get_global_position().core());
            avatar.pivots.borrow_mut().entry(joint.instance_id()).or_insert_with(pivot);
        }
    }

    /// Assigns the followers and joints of each source to the new pieces that they now belong to.
    pub(super) fn sort_cargo(&self, plans: &[Plan]) {
        let mut broods = BTreeMap::<_, Vec<Rc<Avatar>>>::new();
        for piece in plans.iter().map(|plan| &plan.avatar) {
            let parent_of = |avatar: &Rc<Avatar>| self.avatar(avatar.origin.borrow().as_ref()?.source);
            let ancestor = std::iter::successors(parent_of(piece), parent_of).last();
            ancestor.inspect(|source| broods.entry(source.id).or_default().push(piece.clone()));
        }
        for (source, pieces) in broods.into_iter().filter_map(|(id, pieces)| Some((self.avatar(id)?, pieces)))
        {
            let (Some(node), Some(to_cells)) =
                (source.landed_node(), self.snapshot(source.id).map(|body| body.pose.inverse()))
            else {
                continue;
            };
            let stow = |point: Vec3, cargo: Cargo| {
                let distance = |avatar: &Rc<Avatar>| {
                    Some(point.distance(self.snapshot(avatar.id)?.grid().nearest(point)?.as_vec3() + 0.5))
                };
                let candidates = [&source]
                    .into_iter()
                    .chain(&pieces)
                    .filter_map(|avatar| Some((distance(avatar)?, avatar)));
                let holder = candidates
                    .min_by(|a, b| a.0.total_cmp(&b.0))
                    .map(|nearest| nearest.1)
                    .filter(|holder| holder.id != source.id);
                holder.inspect(|holder| {
                    holder
                        .origin
                        .borrow_mut()
                        .iter_mut()
                        .zip([cargo])
                        .for_each(|(origin, cargo)| origin.cargo.push(cargo))
                });
            };
            let followers = node.bind().followers();
            for follower in followers
                .into_iter()
                .filter(|follower| follower.is_inside_tree() && !follower.is_ancestor_of(&node))
            {
                let in_cells = to_cells * follower.get_global_transform().core();
                stow(
                    in_cells.translation,
                    Cargo::Follower { node: follower, source: node.clone(), in_cells },
                );
            }
            self.note_pivots(&source);
            for joint in joints_on(&node) {
                let pivot = source.pivots.borrow()[&joint.instance_id()];
                stow(pivot, Cargo::Joint { joint, source: node.clone(), pivot });
            }
        }
    }

    pub(super) fn hand_over(&self, cargo: Vec<Cargo>, avatar: &Avatar) {
        for item in cargo {
            let (Some(mut piece), Some(pose)) =
                (avatar.landed_node(), self.snapshot(avatar.id).map(|body| body.pose))
            else {
                return;
            };
            match item {
                Cargo::Follower { mut node, mut source, in_cells }
                    if node.is_instance_valid() && node.is_inside_tree() =>
                {
                    if source.is_instance_valid() {
                        let staying = source
                            .bind()
                            .followers()
                            .into_iter()
                            .filter(|follower| *follower != node)
                            .collect();
                        source.bind_mut().replace_followers(staying);
                    }
                    let followers = piece.bind().followers().into_iter().chain([node.clone()]).collect();
                    piece.bind_mut().replace_followers(followers);
                    node.reparent(&piece);
                    node.set_global_transform((pose * in_cells).engine());
                }
                Cargo::Joint { mut joint, source, pivot }
                    if joint.is_instance_valid() && joint.is_inside_tree() && source.is_instance_valid() =>
                {
                    avatar.pivots.borrow_mut().insert(joint.instance_id(), pivot);
                    // A rider has no say in its own motion, so the joint must pull on its carrier.
                    let mover = self
                        .scene
                        .borrow()
                        .whole_of(avatar.id)
                        .next()
                        .and_then(|id| self.avatar(id)?.landed_node());
                    let (is_first, path) = (
                        joint.get_node_or_null(&joint.get_node_a()) == Some(source.upcast()),
                        mover.unwrap_or(piece).get_path(),
                    );
                    joint.set_global_position(pose.transform_point3(pivot).engine());
                    if is_first { joint.set_node_a(&path) } else { joint.set_node_b(&path) }
                }
                _ => {}
            }
        }
    }
}
