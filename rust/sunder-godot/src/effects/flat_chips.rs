//! Draws a 2D world's chips as squares, in one draw call.

use godot::classes::multi_mesh::TransformFormat;
use godot::classes::node::{InternalMode, PhysicsInterpolationMode};
use godot::classes::{MultiMesh, MultiMeshInstance2D, QuadMesh, RenderingServer};
use godot::prelude::*;
use sunder_core::chips::Chips;

use super::fit_buffer;
use crate::convert::ToEngine;
use crate::units::{InPixels, PIXELS_PER_METER};

pub struct FlatChips {
    instance: Gd<MultiMeshInstance2D>,
    multimesh: Gd<MultiMesh>,
    cubes: Vec<[f32; 16]>,
    buffer: PackedFloat32Array,
}

impl FlatChips {
    pub fn new(parent: &mut Node) -> Self {
        let (mut multimesh, mut instance) = (MultiMesh::new_gd(), MultiMeshInstance2D::new_alloc());
        multimesh.set_transform_format(TransformFormat::TRANSFORM_2D);
        multimesh.set_use_colors(true);
        multimesh.set_mesh(&QuadMesh::new_gd());
        instance.set_multimesh(&multimesh);
        instance.set_physics_interpolation_mode(PhysicsInterpolationMode::OFF);
        parent.add_child_ex(&instance).internal(InternalMode::BACK).done();
        Self { instance, multimesh, cubes: Vec::new(), buffer: PackedFloat32Array::new() }
    }

    pub fn shown(&self) -> usize {
        self.cubes.len()
    }

    pub fn show(&mut self, chips: &Chips, z_index: i32) {
        self.cubes.resize(chips.count(), [0.0; 16]);
        let bounds = chips.write_instances(&mut self.cubes).engine();
        fit_buffer(&mut self.multimesh, &mut self.buffer, chips.count(), 12);
        let squares: &mut [[f32; 12]] = bytemuck::cast_slice_mut(self.buffer.as_mut_slice());
        for (square, cube) in squares.iter_mut().zip(&self.cubes) {
            let [a, b, _, x, c, d, _, y] = std::array::from_fn(|index| cube[index] * PIXELS_PER_METER);
            *square = [a, -b, 0.0, x, -c, d, 0.0, -y, cube[12], cube[13], cube[14], 1.0];
        }
        // Without bounds of ours, the engine would work them out from every instance, or keep old ones.
        let rect = bounds.in_pixels().grow(8.0);
        self.multimesh.set_custom_aabb(Aabb::new(
            Vector3::new(rect.position.x, rect.position.y, 0.0),
            Vector3::new(rect.size.x, rect.size.y, 1.0),
        ));
        self.multimesh.set_buffer(&self.buffer);
        self.multimesh.set_visible_instance_count(chips.count() as i32);
        if self.instance.is_instance_valid() {
            let item = self.instance.get_canvas_item();
            RenderingServer::singleton().canvas_item_set_custom_rect_ex(item, true).rect(rect).done();
            self.instance.set_z_index(
                z_index.clamp(RenderingServer::CANVAS_ITEM_Z_MIN, RenderingServer::CANVAS_ITEM_Z_MAX),
            );
        }
    }
}
