//! The joints of ragdolls: made, saved, and made again.

use std::collections::BTreeMap;

use glam::{Affine3, Quat, Vec3};
use godot::classes::cone_twist_joint_3d::Param;
use godot::classes::{ConeTwistJoint3D, Joint3D, PhysicsServer3D};
use godot::prelude::*;
use sunder_core::scene::Hinge;
use sunder_core::share::Joint;
use sunder_core::space::orientation;

use crate::convert::{ToCore, ToEngine, usable};
use crate::hub::Hub;
use crate::hub::landing::cargo::Grip;

const PARAMS: [Param; 5] =
    [Param::SWING_SPAN, Param::TWIST_SPAN, Param::BIAS, Param::SOFTNESS, Param::RELAXATION];
/// A swing of 50°, a twist of 25°, and Godot's defaults.
const SETTINGS: [f32; 5] = [50f32.to_radians(), 25f32.to_radians(), 0.3, 0.8, 1.0];
const ENDS: [&str; 2] = ["node_a", "node_b"];
/// The Godot group of a ragdoll's joints, which go when their bodies are restored.
pub const RAGDOLL_GROUP: &str = "sunder_ragdoll_joints";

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
            self.read(&avatar, false);
            let (node, frame) =
                (avatar.landed_node()?.solid()?, self.snapshot(avatar.id)?.pose * frames[side]);
            let frame = Affine3::from_mat3_translation(orientation(&frame), frame.translation);
            let own = usable(node.get_global_transform().core().inverse() * frame)?;
            Some((avatar, node, own.engine()))
        };
        let ends = [end(0)?, end(1)?];
        let mut joint = ConeTwistJoint3D::new_alloc();
        joint.add_to_group(RAGDOLL_GROUP);
        joint.set_transform(ends[0].2);
        for (side, (avatar, node, _)) in ends.iter().enumerate() {
            let grip = Grip { frame: frames[side], end: ENDS[side], path: node.get_path().to_variant() };
            joint.set(grip.end, &grip.path);
            avatar.pivots.borrow_mut().insert(joint.instance_id(), grip);
        }
        let [(_, first, in_first), (_, second, in_second)] = &ends;
        let [first_rid, second_rid] = [first, second].map(|node| node.get_rid());
        first.clone().add_child(&joint);
        if !(joint.is_instance_valid() && first.is_instance_valid() && second.is_instance_valid()) {
            return None;
        }
        // The node takes a bent limb to be at ease, and would let it bend as far again.
        PhysicsServer3D::singleton().joint_make_cone_twist(
            joint.get_rid(),
            first_rid,
            *in_first,
            second_rid,
            *in_second,
        );
        PARAMS.into_iter().zip(settings).for_each(|(param, &value)| joint.set_param(param, value));
        ends.iter().for_each(|(avatar, ..)| self.aim_joints(avatar));
        Some(joint.upcast())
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
