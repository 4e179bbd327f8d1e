//! Draws all of a world's chips as one `MultiMesh`.

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{BoxMesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;

use super::Hub;
use crate::convert::ToEngine;
use crate::figure::assets;

/// A longer step would throw chips through thin walls' corners.
const LONGEST_STEP: f32 = 0.05;
const FLOOR_DEPTH: f32 = 200.0;

#[derive(Default)]
pub struct ChipView {
    multimesh: Option<Gd<MultiMesh>>,
    buffer: PackedFloat32Array,
    shown: usize,
}

impl Hub {
    pub(super) fn find_chip_floors(&self) {
        self.scene.borrow_mut().chips.find_floors(|point| self.space.floor_under(point, FLOOR_DEPTH));
    }

    fn new_multimesh(&self) -> Gd<MultiMesh> {
        let (mut multimesh, mut instance) = (MultiMesh::new_gd(), MultiMeshInstance3D::new_alloc());
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(&BoxMesh::new_gd());
        instance.set_multimesh(&multimesh);
        instance.set_material_override(&assets::default_material());
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        self.driver.clone().add_child_ex(&instance).internal(InternalMode::BACK).done();
        multimesh
    }

    pub(super) fn show_chips(&self, seconds: f32) {
        if self.scene.borrow().chips.count() == 0 && self.chips.borrow().shown == 0 {
            return;
        }
        let known = self.chips.borrow().multimesh.clone();
        let mut multimesh = known.unwrap_or_else(|| self.new_multimesh());
        let (mut view, mut scene) = (self.chips.borrow_mut(), self.scene.borrow_mut());
        view.multimesh = Some(multimesh.clone());
        scene.step_chips(seconds.min(LONGEST_STEP), self.space.gravity());
        view.shown = scene.chips.count();
        // The whole buffer is uploaded each frame, so it follows the count, though not too eagerly.
        let (capacity, wanted) = (view.buffer.len() / 16, view.shown.next_multiple_of(512).max(512));
        if capacity < wanted || capacity > 3 * wanted {
            view.buffer.resize(wanted * 16);
            multimesh.set_visible_instance_count(0);
            multimesh.set_instance_count(wanted as i32);
        }
        let bounds = scene.chips.write_instances(bytemuck::cast_slice_mut(view.buffer.as_mut_slice()));
        // Without bounds of ours, the engine would work them out from every chip.
        multimesh.set_custom_aabb(bounds.engine().grow(0.5));
        multimesh.set_buffer(&view.buffer);
        multimesh.set_visible_instance_count(view.shown as i32);
    }
}
