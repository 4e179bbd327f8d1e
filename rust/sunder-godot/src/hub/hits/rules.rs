//! Users' own rules of attachment.

use godot::prelude::*;
use sunder_core::scene::Report;

use crate::convert::{OrReport, report_error};
use crate::hub::Hub;
use crate::hub::avatar::Avatar;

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
                report_error(&node, &cause);
                node.set("require_check", &Callable::invalid().to_variant());
            }
            true
        })
    }
}
