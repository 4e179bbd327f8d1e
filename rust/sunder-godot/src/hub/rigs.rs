//! Users' own rules of attachment, and ragdolls.

use godot::classes::cone_twist_joint_3d::Param;
use godot::classes::{ConeTwistJoint3D, Joint3D};
use godot::prelude::*;
use sunder_core::scene::Report;

use super::Hub;
use super::avatar::Avatar;
use crate::convert::{OrReport, ToCore, ToEngine};

/// How far a ragdoll's joints swing and twist, in degrees.
const SWING: f32 = 50.0;
const TWIST: f32 = 25.0;
/// The Godot group of a ragdoll's joints, which go when their bodies are restored.
pub const RAGDOLL_GROUP: &str = "sunder_ragdoll_joints";

impl Hub {
    /// Calls `require_check` of each body whose attachments may have changed, until none has.
    pub(super) fn ask_rules(&self, report: &mut Report) {
        loop {
            let unasked: Vec<_> = self.scene.borrow_mut().take_unasked_rules().into_iter().collect();
            if unasked.is_empty() || self.is_replica() {
                return;
            }
            let Some(_nested) = self.nested().or_report(&self.node()) else { return };
            for avatar in self.avatars_of(&unasked) {
                let attachments =
                    if avatar.is_gone() { Vec::new() } else { self.scene.borrow().attachments(avatar.id) };
                for attachment in attachments {
                    let attached = self.nodes_of(&self.avatars_of(&Vec::from_iter(attachment.bodies)));
                    if !self.is_held_by_script(&avatar, attached.to_variant()) && !avatar.is_gone() {
                        self.scene.borrow_mut().release_at(avatar.id, attachment.cell, report);
                        self.absorb_changes();
                    }
                }
            }
        }
    }

    /// A check that fails holds its body, and is not asked again.
    fn is_held_by_script(&self, avatar: &Avatar, attached: Variant) -> bool {
        let Some(node) = avatar.voxel_node() else { return true };
        let check = node.bind().require_check();
        let answer =
            if check.is_valid() { check.call(&[node.to_variant(), attached]) } else { Variant::nil() };
        answer.try_to().unwrap_or_else(|_| {
            if let Some(mut node) = avatar.voxel_node().filter(|_| !check.is_null()) {
                let cause = format!("`require_check` gave {answer}, but must take (source, attached) and return a bool. It is unset");
                Err::<(), _>(cause).or_report(&node);
                node.set("require_check", &Callable::invalid().to_variant());
            }
            true
        })
    }

    pub fn ragdoll(&self, group: u64) -> Array<Gd<Joint3D>> {
        self.catch_up();
        let mut hinges = Vec::new();
        self.run_rules(|scene, _| {
            let report;
            (report, hinges) = scene.ragdoll(group);
            report
        });
        // A joint fixes its frames when it is made, so the bodies must be free and unscaled by then.
        self.land(false);
        let join = |hinge: sunder_core::scene::Hinge| {
            let avatars = self.avatars_of(&hinge.bodies);
            let [mut first, second] =
                [avatars.first()?.landed_node()?.solid()?, avatars.get(1)?.landed_node()?.solid()?];
            let limb = (self.snapshot(hinge.bodies[1])?.mass_properties().center - hinge.position)
                .normalize_or(glam::Vec3::Y);
            let mut joint = ConeTwistJoint3D::new_alloc();
            joint.add_to_group(RAGDOLL_GROUP);
            joint.set_param(Param::SWING_SPAN, SWING.to_radians());
            joint.set_param(Param::TWIST_SPAN, TWIST.to_radians());
            let transform = glam::Affine3::from_rotation_translation(
                glam::Quat::from_rotation_arc(glam::Vec3::X, limb),
                hinge.position,
            );
            joint.set_transform((first.get_global_transform().core().inverse() * transform).engine());
            joint.set_node_a(&first.get_path());
            joint.set_node_b(&second.get_path());
            first.add_child(&joint);
            avatars.iter().for_each(|avatar| self.note_pivots(avatar));
            Some(joint.upcast())
        };
        hinges.into_iter().filter_map(join).collect()
    }
}
