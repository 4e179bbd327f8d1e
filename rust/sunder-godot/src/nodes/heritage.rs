//! What a piece takes over from the node that it broke off.

use godot::classes::{Material, PhysicsMaterial};
use godot::prelude::*;

use super::{BodyNode, DestructibleVoxel};
use crate::convert::{Table, alive};
use crate::resources::{DestructibleMaterial, DestructibleModel, FragSettings};

macro_rules! inherited_properties {
    ($($field:ident: $type:ty),* $(,)?) => {
        #[derive(Clone)]
        struct Properties {
            $($field: $type),*
        }

        impl Properties {
            fn of(body: &DestructibleVoxel) -> Self {
                Self { $($field: Clone::clone(&body.$field)),* }
            }

            fn give_to(&self, body: &mut DestructibleVoxel) {
                $(body.$field = Clone::clone(&self.$field);)*
            }
        }
    };
}

inherited_properties! {
    model: Option<Gd<DestructibleModel>>,
    voxel_size: f32,
    breakable: bool,
    frag_settings: Option<Gd<FragSettings>>,
    destroyed_below: f32,
    explosion_radius: f32,
    voxel_material: Option<Gd<DestructibleMaterial>>,
    structural: bool,
    collider_mode: i32,
    collider_tightness: f32,
    render_material: Option<Gd<Material>>,
    glass_material: Option<Gd<Material>>,
    ambient_occlusion: f32,
    color_variation: f32,
    render_layers: u32,
    cast_shadow: i32,
    gi_mode: i32,
    visibility_range_begin: f32,
    visibility_range_begin_margin: f32,
    visibility_range_end: f32,
    visibility_range_end_margin: f32,
    visibility_range_fade_mode: i32,
}

/// Taken at the moment of the hit, since the source may be freed before its pieces land.
#[derive(Clone)]
pub struct Heritage {
    properties: Properties,
    material_overrides: Table,
    pub custom_data: Table,
    pub parent: Option<InstanceId>,
    pub collision_layer: u32,
    collision_mask: u32,
    physics_material: Option<Gd<PhysicsMaterial>>,
    gravity_scale: f32,
    damping: [f32; 2],
}

impl Heritage {
    pub fn of(node: &BodyNode) -> Self {
        let body = node.bind();
        let chosen_parent = alive(&body.piece_parent).filter(|parent| parent.is_inside_tree());
        Self {
            properties: Properties::of(&body),
            material_overrides: body.material_overrides.clone(),
            custom_data: if body.custom_data.0.is_empty() {
                Table::default()
            } else {
                Table(body.custom_data.0.duplicate_deep())
            },
            parent: chosen_parent.or_else(|| node.get_parent()).map(|parent| parent.instance_id()),
            collision_layer: node.get_collision_layer(),
            collision_mask: node.get_collision_mask(),
            physics_material: node.get_physics_material_override(),
            gravity_scale: node.get_gravity_scale(),
            damping: [node.get_linear_damp(), node.get_angular_damp()],
        }
    }

    pub fn collider(&self) -> (crate::figure::ColliderMode, f32) {
        (
            super::body::COLLIDER_MODES[self.properties.collider_mode as usize],
            self.properties.collider_tightness,
        )
    }

    /// A piece has no scale: that of its source is in `voxel_size`.
    pub fn give_to(&self, node: &mut BodyNode, voxel_size: f32, is_free: bool) {
        {
            let mut body = node.bind_mut();
            self.properties.give_to(&mut body);
            (body.voxel_size, body._has_own_voxel_size) = (voxel_size, true);
            body.support =
                if is_free { DestructibleVoxel::SUPPORT_NONE } else { DestructibleVoxel::SUPPORT_NEIGHBORS };
            if !self.material_overrides.0.is_empty() {
                body.material_overrides = Table(self.material_overrides.0.duplicate_shallow());
            }
            if !self.custom_data.0.is_empty() {
                body.custom_data = Table(self.custom_data.0.duplicate_deep());
            }
        }
        if (self.collision_layer, self.collision_mask) != (1, 1) {
            node.set_collision_layer(self.collision_layer);
            node.set_collision_mask(self.collision_mask);
        }
        if let Some(material) = &self.physics_material {
            node.set_physics_material_override(material);
        }
        if (self.gravity_scale, self.damping) != (1.0, [0.0; 2]) {
            node.set_gravity_scale(self.gravity_scale);
            node.set_linear_damp(self.damping[0]);
            node.set_angular_damp(self.damping[1]);
        }
    }
}
