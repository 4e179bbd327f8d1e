//! Many small moving things in one draw call.

use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{Material, Mesh, MultiMesh, MultiMeshInstance3D};
use godot::prelude::*;
use sunder_core::space::Aabb;

use crate::convert::ToEngine;

const BATCH: usize = 256;

/// The whole buffer is uploaded each frame, so it follows the count, though not too eagerly.
pub fn fit_buffer(
    multimesh: &mut Gd<MultiMesh>,
    buffer: &mut PackedFloat32Array,
    count: usize,
    stride: usize,
) {
    let (capacity, wanted) = (buffer.len() / stride, count.next_multiple_of(BATCH).max(BATCH));
    if capacity < wanted || capacity > 3 * wanted {
        buffer.resize(wanted * stride);
        multimesh.set_visible_instance_count(0);
        multimesh.set_instance_count(wanted as i32);
    }
}

pub struct Instances {
    node: Gd<MultiMeshInstance3D>,
    multimesh: Gd<MultiMesh>,
    buffer: PackedFloat32Array,
    shown: usize,
}

impl Instances {
    pub fn new(
        parent: &mut Gd<Node>,
        mesh: Gd<Mesh>,
        material: Gd<Material>,
        shadows: ShadowCastingSetting,
    ) -> Self {
        let (mut multimesh, mut instance) = (MultiMesh::new_gd(), MultiMeshInstance3D::new_alloc());
        multimesh.set_transform_format(TransformFormat::TRANSFORM_3D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(&mesh);
        instance.set_multimesh(&multimesh);
        instance.set_material_override(&material);
        instance.set_cast_shadows_setting(shadows);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.add_child_ex(&instance).internal(InternalMode::BACK).done();
        instance.hide();
        Self { node: instance, multimesh, buffer: PackedFloat32Array::new(), shown: 0 }
    }

    pub fn shown(&self) -> usize {
        self.shown
    }

    /// `write` gives each instance three rows of a transform and a color, and returns their bounds.
    pub fn show(&mut self, count: usize, write: impl FnOnce(&mut [[f32; 16]]) -> Aabb) {
        // Even with no instances, a material that reads depth would have the renderer copy it.
        if (count == 0) != (self.shown == 0) && self.node.is_instance_valid() {
            self.node.set_visible(count > 0);
        }
        self.shown = count;
        fit_buffer(&mut self.multimesh, &mut self.buffer, count, 16);
        let bounds = write(bytemuck::cast_slice_mut(self.buffer.as_mut_slice()));
        // Without bounds of ours, the engine would work them out from every instance.
        self.multimesh.set_custom_aabb(bounds.engine().grow(0.5));
        self.multimesh.set_buffer(&self.buffer);
        self.multimesh.set_visible_instance_count(count as i32);
    }
}
