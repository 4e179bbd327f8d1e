//! The outline of one cell.

use glam::{Affine3, IVec3, Vec3};
use godot::classes::base_material_3d::{ShadingMode, Transparency};
use godot::classes::geometry_instance_3d::ShadowCastingSetting;
use godot::classes::node::InternalMode;
use godot::classes::{BoxMesh, MeshInstance3D, StandardMaterial3D};
use godot::prelude::*;

use crate::convert::ToEngine;

#[derive(Default)]
pub struct Highlight(Option<Gd<MeshInstance3D>>);

fn new_outline(node: &mut Gd<Node>) -> Gd<MeshInstance3D> {
    let (mut material, mut instance) = (StandardMaterial3D::new_gd(), MeshInstance3D::new_alloc());
    material.set_shading_mode(ShadingMode::UNSHADED);
    material.set_transparency(Transparency::ALPHA);
    material.set_albedo(Color::from_rgba(1.0, 0.9, 0.3, 0.6));
    instance.set_name("Highlight");
    instance.set_mesh(&BoxMesh::new_gd());
    instance.set_material_override(&material);
    instance.set_cast_shadows_setting(ShadowCastingSetting::OFF);
    super::cell::adopt(node, &instance, InternalMode::BACK);
    instance
}

impl Drop for Highlight {
    fn drop(&mut self) {
        self.0.take().into_iter().for_each(super::view::free_if_stray);
    }
}

impl Highlight {
    pub fn set(&mut self, node: &mut Gd<Node>, cell: Option<IVec3>, frame: &Affine3) {
        let Some(cell) = cell else { return self.hide() };
        let mut outline = self.0.take().filter(Gd::is_instance_valid).unwrap_or_else(|| new_outline(node));
        outline.set_transform(
            (frame
                * Affine3::from_translation(cell.as_vec3() + 0.5)
                * Affine3::from_scale(Vec3::splat(1.08)))
            .engine(),
        );
        outline.show();
        self.0 = Some(outline);
    }

    pub fn hide(&mut self) {
        self.0.iter_mut().filter(|outline| outline.is_instance_valid()).for_each(|outline| outline.hide());
    }
}
