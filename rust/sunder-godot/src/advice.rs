//! What the classes share in their warnings, and in hiding the properties that do not apply.

use std::cell::RefCell;

use godot::classes::MeshInstance3D;
use godot::prelude::*;
use godot::register::info::{PropertyInfo, PropertyUsageFlags};
use sunder_core::Map;

use crate::tree::descendants;

/// A mistake that only the whole scene shows.
#[derive(Clone, Copy, PartialEq)]
pub enum Finding {
    Unheld,
    SharedOriginal,
    OverriddenWorld,
}

thread_local! {
    static FINDINGS: RefCell<Map<InstanceId, Vec<Finding>>> = RefCell::default();
}

pub fn set_findings(found: impl Iterator<Item = (InstanceId, Finding)>) {
    let mut all = Map::<_, Vec<_>>::default();
    found.for_each(|(node, finding)| all.entry(node).or_default().push(finding));
    FINDINGS.set(all);
}

pub fn was_found(node: InstanceId, finding: Finding) -> bool {
    FINDINGS.with_borrow(|all| all.get(&node).is_some_and(|found| found.contains(&finding)))
}

#[derive(Default)]
pub struct Warnings(pub PackedStringArray);

impl Warnings {
    pub fn add_if(&mut self, applies: bool, warning: &str) {
        if applies {
            self.0.push(warning);
        }
    }

    pub fn add_fault<T>(&mut self, outcome: Result<T, String>) {
        if let Err(cause) = outcome {
            self.0.push(&format!("A setting is wrong: {cause}."));
        }
    }

    /// Names the first skinned mesh at or under some nodes.
    pub fn add_skinned(&mut self, nodes: impl Iterator<Item = Gd<Node>>) {
        let mut meshes = nodes.flat_map(|node| {
            let under: Vec<_> = descendants(&node, "MeshInstance3D").iter_shared().collect();
            std::iter::once(node).chain(under).filter_map(|node| node.try_cast::<MeshInstance3D>().ok())
        });
        if let Some(mesh) = meshes.find(crate::meshes::is_skinned) {
            self.0.push(&format!(
                "{} is a skinned mesh, which cannot break. Put a voxel body on each of its bones with a \
                 BoneAttachment3D, all under one VoxelGroup.",
                mesh.get_name()
            ));
        }
    }
}

/// `unused` pairs a condition with the properties that it hides. A change of one of `switches`
/// makes the inspector ask again, also on undo. Hidden properties are still saved.
pub fn hide_unused(property: &mut PropertyInfo, switches: &[&str], unused: &[(bool, &[&str])]) {
    let name = property.property_name.to_string();
    let mut usage = property.usage.ord();
    if switches.contains(&&*name) {
        usage |= PropertyUsageFlags::UPDATE_ALL_IF_MODIFIED.ord();
    }
    if unused.iter().any(|(is_unused, names)| *is_unused && names.contains(&&*name)) {
        usage &= !PropertyUsageFlags::EDITOR.ord();
    }
    property.usage = PropertyUsageFlags::from_ord(usage);
}
