//! What the editor says about a body, and which of its properties it shows.

use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};

use super::DestructibleVoxel;

impl DestructibleVoxel {
    pub(super) fn warnings(&self) -> PackedStringArray {
        let missing =
            self.model.is_none().then_some("It has no voxels. Set `model` to an imported .vox file.");
        missing.into_iter().map(GString::from).collect()
    }

    pub(super) fn hide_if_unused(&self, property: &mut PropertyInfo) {
        if property.property_name == "required_as_anchor" && self.required_parts.0.is_empty() {
            property.usage = PropertyUsageFlags::NO_EDITOR;
        }
    }
}
