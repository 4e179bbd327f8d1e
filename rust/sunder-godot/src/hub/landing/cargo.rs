//! What goes along with voxels: followers and joints move to the piece that holds their place.

use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Affine3, Vec3};
use godot::classes::Joint3D;
use godot::prelude::*;
use sunder_core::scene::BodyId;

use super::plan::Plan;
use crate::convert::{ToCore, ToEngine};
use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::hub::bodies::ragdolls::{RAGDOLL_GROUP, untie};
use crate::nodes::{BodyNode, DestructibleVoxel};
use crate::tree::listeners;
use crate::twin::AnyBody;

/// How a joint holds a body.
#[derive(Clone)]
pub struct Grip {
    /// In cell space. A joint's node stays behind when the body moves.
    pub frame: Affine3,
    /// `node_a` or `node_b`.
    pub end: &'static str,
    /// What that end names: the body, or the carrier that moves it.
    pub path: Variant,
}

impl Grip {
    /// The joint, unless it has gone or a script has aimed it elsewhere.
    pub fn joint(&self, id: InstanceId) -> Option<Gd<Joint3D>> {
        let joint = Gd::<Joint3D>::try_from_instance_id(id).ok()?;
        (joint.is_inside_tree() && joint.get(self.end) == self.path).then_some(joint)
    }
}

pub type Pivots = BTreeMap<InstanceId, Grip>;

pub enum Cargo {
    Follower { node: Gd<Node3D>, source: BodyNode, in_cells: Affine3 },
    Joint { joint: InstanceId, source: Rc<Avatar> },
}

/// Something that has gone with a piece, and how it was before.
pub enum Loan {
    Follower { node: InstanceId, parent: InstanceId, transform: Transform3D },
    Joint(InstanceId, Grip),
}

/// A joint listens for its bodies leaving the tree, which is how they can be found.
pub fn joints_on<T: Inherits<Node>>(node: &Node) -> Vec<Gd<T>> {
    if !node.has_connections("tree_exiting") {
        return Vec::new();
    }
    listeners(node, "tree_exiting")
        .into_iter()
        .filter_map(|listener| listener.try_cast::<Node>().ok())
        .filter(|it| it.is_inside_tree() && (it.is_class("Joint3D") || it.is_class("Joint2D")))
        .filter_map(|joint| joint.try_cast().ok())
        .collect()
}

fn add_follower(body: &mut BodyNode, follower: &Gd<Node3D>) {
    let followers = body.bind().followers().into_iter().chain([follower.clone()]).collect();
    body.bind_mut().replace_followers(followers);
}

impl Hub {
    pub(in crate::hub) fn note_pivots(&self, avatar: &Avatar) {
        let (Some(node), Some(body)) = (avatar.voxel_node(), self.snapshot(avatar.id)) else { return };
        let mut pivots = avatar.pivots.borrow_mut();
        pivots.retain(|&id, grip| grip.joint(id).is_some());
        for joint in joints_on::<Joint3D>(&node) {
            let id = joint.instance_id();
            if !avatar.riders.borrow().iter().any(|(rider, _)| rider.pivots.borrow().contains_key(&id)) {
                let is_first = joint.get_node_or_null(&joint.get_node_a()) == Some(node.clone().upcast());
                let end = if is_first { "node_a" } else { "node_b" };
                let frame = body.pose.inverse() * joint.get_global_transform().core();
                pivots.entry(id).or_insert(Grip { frame, end, path: joint.get(end) });
            }
        }
    }

    /// Makes a body's joints pull on the node that moves it. A rider has no say in its own motion.
    pub(in crate::hub) fn aim_joints(&self, avatar: &Avatar) {
        if avatar.pivots.borrow().is_empty() {
            return;
        }

        let (Some(mover), Some(body)) = (
            self.avatar(avatar.mover()).and_then(|carrier| carrier.landed_node()?.solid()),
            self.snapshot(avatar.id),
        ) else {
            return;
        };
        let mut aimed = Vec::new();
        for (&id, grip) in avatar.pivots.borrow_mut().iter_mut() {
            let is_astray = |joint: &Gd<Joint3D>| {
                joint.get_node_or_null(&grip.path.to::<NodePath>()) != Some(mover.clone().upcast())
            };
            if let Some(mut joint) = grip.joint(id).filter(is_astray) {
                grip.path = mover.get_path().to_variant();
                joint.set_global_position(body.pose.transform_point3(grip.frame.translation).engine());
                joint.set(grip.end, &grip.path);
                aimed.push(id);
            }
        }
        aimed.into_iter().for_each(|id| _ = self.tie(id));
    }

    /// Takes from a body what `give_back` needs, once the body is whole again.
    pub(in crate::hub) fn loans_of(&self, id: BodyId) -> Vec<Loan> {
        let Some(avatar) = self.avatar(id) else { return Vec::new() };
        let joints = avatar.pivots.take().into_iter().map(|(joint, grip)| Loan::Joint(joint, grip));
        avatar.lent.take().into_iter().chain(joints).collect()
    }

    pub(in crate::hub) fn give_back(&self, loans: Vec<Loan>, owner: &AnyBody) {
        let Some(owner) = &mut owner.clone().solid() else { return };
        for loan in loans {
            match loan {
                Loan::Follower { node, parent, transform } => {
                    let (Ok(mut node), Ok(parent)) =
                        (Gd::<Node3D>::try_from_instance_id(node), Gd::<Node>::try_from_instance_id(parent))
                    else {
                        continue;
                    };
                    // One that a script has taken off its piece is the script's to place.
                    let holder =
                        node.get_parent().and_then(|holder| holder.try_cast::<DestructibleVoxel>().ok());
                    if holder.is_some_and(|holder| holder.bind().is_piece) {
                        add_follower(owner, &node);
                        node.reparent_ex(&parent).keep_global_transform(false).done();
                        node.set_transform(transform);
                    }
                }
                Loan::Joint(id, grip) => {
                    let Ok(mut joint) = Gd::<Joint3D>::try_from_instance_id(id) else { continue };
                    let avatar = owner.bind().place.and_then(|place| self.avatar(place.id));
                    if joint.is_in_group(RAGDOLL_GROUP) {
                        // Now, or it would end the collision exception of a joint that takes its place.
                        untie(&mut joint);
                        joint.queue_free();
                    } else if let Some(avatar) = avatar {
                        avatar.pivots.borrow_mut().insert(id, Grip { path: joint.get(grip.end), ..grip });
                        self.aim_joints(&avatar);
                    }
                }
            }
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
            let (Some(node), Some(to_cells)) = (
                source.landed_node().and_then(AnyBody::solid),
                self.snapshot(source.id).map(|body| body.pose.inverse()),
            ) else {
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
                .filter(|follower| follower.clone().try_cast::<DestructibleVoxel>().is_err())
            {
                let in_cells = to_cells * follower.get_global_transform().core();
                stow(
                    in_cells.translation,
                    Cargo::Follower { node: follower, source: node.clone(), in_cells },
                );
            }
            self.note_pivots(&source);
            for (&joint, grip) in source.pivots.borrow().iter() {
                stow(grip.frame.translation, Cargo::Joint { joint, source: source.clone() });
            }
        }
    }

    pub(super) fn hand_over(&self, cargo: Vec<Cargo>, avatar: &Avatar) {
        for item in cargo {
            let (Some(mut piece), Some(pose)) = (
                avatar.landed_node().and_then(AnyBody::solid),
                self.snapshot(avatar.id).map(|body| body.pose),
            ) else {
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
                        let lender = source.bind().place.and_then(|place| self.avatar(place.id));
                        if let Some((lender, parent)) = lender.zip(node.get_parent()) {
                            lender.lent.borrow_mut().push(Loan::Follower {
                                node: node.instance_id(),
                                parent: parent.instance_id(),
                                transform: node.get_transform(),
                            });
                        }
                    }
                    add_follower(&mut piece, &node);
                    node.reparent(&piece);
                    node.set_global_transform((pose * in_cells).engine());
                }
                Cargo::Joint { joint, source } => {
                    let Some(grip) = source.pivots.borrow_mut().remove(&joint) else { continue };
                    source.lent.borrow_mut().push(Loan::Joint(joint, grip.clone()));
                    avatar.pivots.borrow_mut().insert(joint, grip);
                }
                _ => {}
            }
        }
    }
}
