//! What the editor says about a world, and which of its properties it shows.

use godot::prelude::*;
use godot::register::info::PropertyInfo;

use crate::advice::{Finding, Warnings, hide_unused, was_found};
use crate::hub::Removal;
use crate::nodes::DestructionWorld;

impl DestructionWorld {
    pub(crate) fn warnings(&self) -> PackedStringArray {
        let mut warnings = Warnings::default();
        warnings.add_if(
            was_found(self.base().instance_id(), Finding::OverriddenWorld),
            "A later DestructionWorld in this scene gives the settings in its place. Keep only one.",
        );
        warnings.add_skinned(self.base().get_owner().filter(|_| self.everything_breaks).into_iter());
        warnings.0
    }

    pub(super) fn hide_if_unused(&self, property: &mut PropertyInfo) {
        let (options, effects) = (self.options(), self.effect_settings());
        hide_unused(
            property,
            &["fire_enabled", "removal", "settle_rubble", "chip_scene"],
            &[
                (!options.scene.fire_enabled, &["fire_seconds", "smoke_seconds"]),
                (options.removal == Removal::Stay, &["debris_lifetime", "island_lifetime"]),
                (matches!(options.removal, Removal::Stay | Removal::Unseen), &["sink_duration"]),
                (!options.settle_rubble, &["merge_rubble"]),
                (effects.replacements.chips.is_some(), &["max_chips"]),
            ],
        );
    }
}
