//! The joints of ragdolls: made, saved, and made again.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::{Affine3, Quat, Vec3};
use godot::classes::cone_twist_joint_3d::Param;
use godot::classes::node::InternalMode;
use godot::classes::object::ConnectFlags;
use godot::classes::physics_server_3d::ConeTwistJointParam;
use godot::classes::{ConeTwistJoint3D, Joint3D, PhysicsServer3D};
use godot::prelude::*;
use sunder_core::scene::Hinge;
use sunder_core::share::Joint;
use sunder_core::space::orientation;

use crate::convert::{ToCore, ToEngine, usable};
use crate::hub::Hub;
use crate::hub::avatar::Avatar;
use crate::hub::landing::cargo::{Grip, joints_on};
use crate::nodes::BodyNode;

const PARAMS: [Param; 5] =
    [Param::SWING_SPAN, Param::TWIST_SPAN, Param::BIAS, Param::SOFTNESS, Param::RELAXATION];
/// A swing of 50°, a twist of 25°, and Godot's defaults.
const SETTINGS: [f32; 5] = [50f32.to_radians(), 25f32.to_radians(), 0.3, 0.8, 1.0];
const ENDS: [&str; 2] = ["node_a", "node_b"];
/// The Godot group of a ragdoll's joints, which go when their bodies are restored.
pub const RAGDOLL_GROUP: &str = "sunder_ragdoll_joints";

/// An empty end would pin the other body to the world. One that names no body does nothing.
pub fn untie(joint: &mut Gd<Joint3D>) {
    joint.set_node_a(".");
}

/// The paths of a joint's bodies change with their parents.
fn keep_through_reparenting(joint: &mut Gd<Joint3D>) {
    let (id, ends) = (joint.instance_id(), Rc::new(Cell::new([None; 2])));
    let find = move || Gd::<Joint3D>::try_from_instance_id(id).ok().filter(|it| it.is_inside_tree());
    let noted = ends.clone();
    let leave = move |_: &[&Variant]| {
        let Some(mut joint) = find().filter(|it| it.get_node_a() != NodePath::from(".")) else { return };
        let paths = [joint.get_node_a(), joint.get_node_b()];
        noted.set(paths.map(|path| Some(joint.get_node_or_null(&path)?.instance_id())));
        untie(&mut joint);
    };
    let come_back = move |_: &[&Variant]| {
        let Some(mut joint) = find() else { return };
        let body_of = |id| BodyNode::try_from_instance_id(id).ok().filter(|it| it.is_inside_tree());
        let [Some(first), Some(second)] = ends.get().map(|id| id.and_then(body_of)) else {
            return joint.queue_free();
        };
        joint.set_node_b(&second.get_path());
        joint.set_node_a(&first.get_path());
        let home = first.bind().home();
        home.inspect(|(hub, _)| _ = hub.tie(id));
    };
    joint.connect("tree_exiting", &Callable::from_fn("leave", leave));
    joint.connect_flags("tree_entered", &Callable::from_fn("come_back", come_back), ConnectFlags::DEFERRED);
}

impl Hub {
    pub fn ragdoll(&self, group: u64) -> Array<Gd<Joint3D>> {
        self.catch_up();
        let mut joints = Vec::new();
        self.run_rules(|scene, _| {
            let (report, hinges) = scene.ragdoll(group);
            let joint_at = |Hinge { bodies, position }| {
                let [first, second] = [scene.body(bodies[0])?, scene.body(bodies[1])?];
                let limb = (second.mass_properties().center - position).normalize_or(Vec3::Y);
                let frame =
                    Affine3::from_rotation_translation(Quat::from_rotation_arc(Vec3::X, limb), position);
                Some(Joint {
                    bodies,
                    frames: [first, second].map(|it| it.pose.inverse() * frame),
                    settings: SETTINGS,
                })
            };
            joints.extend(hinges.into_iter().filter_map(joint_at));
            report
        });
        // A joint fixes its frames when it is made, so the bodies must be free and unscaled by then.
        self.land(false);
        joints.iter().filter_map(|joint| self.make_joint(joint)).collect()
    }

    fn make_joint(&self, Joint { bodies, frames, settings }: &Joint) -> Option<Gd<Joint3D>> {
        let end = |side: usize| {
            let avatar = self.avatar(bodies[side])?;
            let node = avatar.landed_node()?.solid()?;
            Some((self.frame_on(&node, &avatar, frames[side])?, avatar, node))
        };
        let ends = [end(0)?, end(1)?];
        let mut joint = ConeTwistJoint3D::new_alloc();
        let id = joint.instance_id();
        joint.add_to_group(RAGDOLL_GROUP);
        joint.set_transform(ends[0].0);
        PARAMS.into_iter().zip(settings).for_each(|(param, &value)| joint.set_param(param, value));
        for (side, (_, avatar, node)) in ends.iter().enumerate() {
            let grip = Grip { frame: frames[side], end: ENDS[side], path: node.get_path().to_variant() };
            joint.set(grip.end, &grip.path);
            avatar.pivots.borrow_mut().insert(id, grip);
        }
        // Internal, or a copy of the limb would have a joint that holds the original.
        ends[0].2.clone().add_child_ex(&joint).internal(InternalMode::BACK).done();
        let mut joint = Gd::<Joint3D>::try_from_instance_id(id).ok()?;
        keep_through_reparenting(&mut joint);
        ends.iter().for_each(|(_, avatar, _)| self.aim_joints(avatar));
        self.tie(id);
        Some(joint)
    }

    /// A frame in a body's cells, in the own space of the node that moves it.
    fn frame_on(&self, mover: &BodyNode, avatar: &Avatar, frame: Affine3) -> Option<Transform3D> {
        self.read(avatar, false);
        let frame = self.snapshot(avatar.id)?.pose * frame;
        let frame = Affine3::from_mat3_translation(orientation(&frame), frame.translation);
        Some(usable(mover.get_global_transform().core().inverse() * frame)?.engine())
    }

    /// For a node that has been disabled or enabled.
    pub fn tie_joints_on(&self, node: &BodyNode) {
        joints_on::<Joint3D>(node).iter().for_each(|joint| _ = self.tie(joint.instance_id()));
    }

    /// Gives a ragdoll's joint its own frames. The node takes a bent limb to be at ease, and would let it
    /// bend as far again.
    pub(in crate::hub) fn tie(&self, id: InstanceId) -> Option<()> {
        let joint = Gd::<ConeTwistJoint3D>::try_from_instance_id(id).ok();
        let joint = joint.filter(|it| it.is_inside_tree() && it.is_in_group(RAGDOLL_GROUP))?;
        let mut server = PhysicsServer3D::singleton();
        let end = |path: NodePath| {
            let mover: BodyNode = joint.get_node_or_null(&path)?.try_cast().ok()?;
            let avatar = self.avatar(*self.ids_by_node.borrow().get(&mover.instance_id())?)?;
            self.note_pivots(&avatar);
            let riders = avatar.riders.borrow().clone().into_iter().map(|(rider, _)| rider);
            let frame_of = |it: &Avatar| Some(it.pivots.borrow().get(&id)?.frame);
            let (frame, holder) = riders.chain([avatar]).find_map(|it| Some((frame_of(&it)?, it)))?;
            let (own, rid) = (self.frame_on(&mover, &holder, frame)?, mover.get_rid());
            // A disabled body is in no space, where Godot Physics cannot bear a joint. The world stands in.
            let is_in_space = server.body_get_space(rid).is_valid();
            Some(if is_in_space { (rid, own) } else { (Rid::Invalid, mover.get_global_transform() * own) })
        };
        let mut ends = [end(joint.get_node_a())?, end(joint.get_node_b())?];
        ends.sort_by_key(|(rid, _)| rid.is_invalid());
        let [(first, in_first), (second, in_second)] = ends;
        let rid = Some(joint.get_rid()).filter(|_| first.is_valid() && first != second)?;
        server.joint_make_cone_twist(rid, first, in_first, second, in_second);
        for param in PARAMS {
            let on_server = ConeTwistJointParam::from_ord(param.ord());
            server.cone_twist_joint_set_param(rid, on_server, joint.get_param(param));
        }
        Some(())
    }

    /// Those of a world that has been loaded, once their bodies have landed.
    pub(in crate::hub) fn make_loaded_joints(&self) {
        if !self.loaded_joints.borrow().is_empty() && self.pending_landings() == 0 {
            self.loaded_joints.take().iter().for_each(|joint| _ = self.make_joint(joint));
        }
    }

    pub(in crate::hub) fn ragdoll_joints(&self) -> Vec<Joint> {
        let mut found = BTreeMap::<_, (_, [_; 2])>::new();
        for avatar in self.avatars.borrow().values() {
            for (&id, grip) in avatar.pivots.borrow().iter() {
                let joint =
                    grip.joint(id).filter(|it| it.is_in_group(RAGDOLL_GROUP) && !it.is_queued_for_deletion());
                if let Some(Ok(joint)) = joint.map(Gd::try_cast::<ConeTwistJoint3D>) {
                    let (_, ends) =
                        found.entry(id).or_insert((PARAMS.map(|it| joint.get_param(it)), [None; 2]));
                    ends[usize::from(grip.end == ENDS[1])] = Some((avatar.id, grip.frame));
                }
            }
        }
        let whole = |(settings, [a, b]): (_, [Option<(_, _)>; 2])| {
            Some(Joint { bodies: [a?.0, b?.0], frames: [a?.1, b?.1], settings })
        };
        found
            .into_values()
            .filter_map(whole)
            .filter(Joint::is_proper)
            .chain(self.loaded_joints.borrow().clone())
            .collect()
    }
}
