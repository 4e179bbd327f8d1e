//! What the editor says about a body, and which of its properties it shows.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use sunder_core::scene::{BreakMode, Support};

use super::properties::{BREAK_MODES, filled};
use crate::advice::{Finding, Warnings, hide_unused, was_found};
use crate::figure::ColliderMode;
use crate::nodes::DestructibleVoxel;

impl DestructibleVoxel {
    pub(crate) fn warnings(&self) -> PackedStringArray {
        let (mut warnings, node) = (Warnings::default(), self.base());
        warnings.add_if(self.model.is_none(), "It has no voxels. Set `model` to an imported .vox file.");
        warnings.add_if(
            self.model.as_ref().is_some_and(|model| model.bind().core().grid.is_empty()),
            "Its model is empty. Draw voxels in it, or set `model` to another.",
        );
        warnings.add_fault(self.traits(1.0, |_| None));
        warnings.add_if(
            was_found(node.instance_id(), Finding::Unheld),
            if filled(&self.lists.required_parts).is_none() {
                "Nothing holds it, so it falls at the start. Move it until it touches a standing body that \
                 is `structural`, or set `support` to Bottom or Fixed. For a loose prop, set it to None."
            } else {
                "It falls at the start, as nothing holds it or its attachments do not reach all of its \
                 `required_parts`. Move it until it touches them, or take them off the list."
            },
        );
        let scale =
            if node.is_inside_tree() { node.get_global_basis().get_scale() } else { node.get_scale() };
        let [x, y, z] = scale.abs().to_array();
        warnings.add_if(
            x.max(y).max(z) > 1.001 * x.min(y).min(z),
            "Its scale is uneven, so its voxels are not cubes. Reset the scale of this node and its \
             parents, and size it with `voxel_size`.",
        );
        let children: Vec<_> = node.get_children().iter_shared().collect();
        warnings.add_if(
            children.iter().any(|it| it.is_class("CollisionShape3D") || it.is_class("CollisionPolygon3D")),
            "The collision shape under it never breaks. Remove it: the voxels are the collider.",
        );
        let others = children.into_iter().filter(|child| !child.is_class("DestructibleVoxel"));
        let parent = node.get_parent().filter(|parent| parent.is_class("MeshInstance3D"));
        warnings.add_skinned(others.chain(parent).chain(self.get_original().map(Gd::upcast)));
        warnings.add_if(
            was_found(node.instance_id(), Finding::SharedOriginal),
            "Another body has the same `original`. Clear it here, or set it to a copy.",
        );
        warnings.0
    }

    pub(super) fn hide_if_unused(&self, property: &mut PropertyInfo) {
        let shatters = BREAK_MODES[self.break_mode as usize] == BreakMode::Shatter;
        let breaking = [
            "break_mode",
            "max_health",
            "destroyed_below",
            "impact_break_speed",
            "impact_break_impulse",
            "frag_settings",
        ];
        let attachment = ["structural", "attach_only_to", "required_parts", "required_as_anchor"];
        let owned = ["freeze", "freeze_mode", "mass", "center_of_mass_mode", "center_of_mass", "inertia"];
        hide_unused(
            property,
            &["breakable", "break_mode", "support", "required_parts", "collider_mode", "cast_shadow"],
            &[
                (!self.breakable, &breaking),
                (shatters, &["destroyed_below"]),
                (!shatters, &["max_health"]),
                (self.support_mode() == Support::None, &attachment),
                (filled(&self.lists.required_parts).is_none(), &["required_as_anchor"]),
                (self.collider().0 != ColliderMode::Smart, &["collider_tightness"]),
                (
                    self.cast_shadow == ShadowCastingSetting::SHADOWS_ONLY.ord(),
                    &["ambient_occlusion", "color_variation"],
                ),
                (true, &owned),
            ],
        );
    }
}
