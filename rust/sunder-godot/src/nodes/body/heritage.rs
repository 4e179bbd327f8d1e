//! What a piece takes over from the node that it broke off.

use godot::classes::{Material, PhysicsMaterial};
use godot::prelude::*;

use crate::convert::{Table, alive};
use crate::figure::ColliderMode;
use crate::flat::Likeness;
use crate::nodes::DestructibleVoxel;
use crate::resources::{DestructibleMaterial, DestructibleModel, FragSettings};
use crate::twin::{AnyBody, Twin, each};

macro_rules! inherited_properties {
    ($class:ident: $($field:ident: $type:ty),* $(,)?) => {
        #[derive(Clone)]
        struct Properties {
            $($field: $type),*
        }

        impl Properties {
            fn of(body: &$class) -> Self {
                Self { $($field: Clone::clone(&body.$field)),* }
            }

            fn give_to(&self, body: &mut $class) {
                $(body.$field = Clone::clone(&self.$field);)*
            }
        }
    };
}

pub(crate) use inherited_properties;

inherited_properties! {
    DestructibleVoxel:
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
    render_layers: i64,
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
    /// With the `material_overrides` of a voxel body.
    own: Twin<(Properties, Table), Likeness>,
    pub custom_data: Table,
    pub parent: Option<InstanceId>,
    pub is_hidden: bool,
    pub collision_layer: u32,
    collision_mask: u32,
    physics_material: Option<Gd<PhysicsMaterial>>,
    gravity_scale: f32,
    damping: [f32; 2],
}

impl Heritage {
    pub fn of(node: &AnyBody) -> Self {
        let chosen_parent =
            each!(node, |it| alive(&it.bind().piece_parent)).filter(|parent| parent.is_inside_tree());
        // A sibling is hidden and shown with the same ancestors.
        let is_hidden = match chosen_parent {
            Some(_) => !each!(node, |it| it.is_visible_in_tree()),
            None => !node.is_visible(),
        };
        let custom_data = node.custom_data();
        Self {
            is_hidden,
            own: match node {
                Twin::Solid(body) => {
                    Twin::Solid((Properties::of(&body.bind()), body.bind().material_overrides.clone()))
                }
                Twin::Flat(sprite) => Twin::Flat(Likeness::of(sprite)),
            },
            custom_data: if custom_data.0.is_empty() {
                Table::default()
            } else {
                Table(custom_data.0.duplicate_deep())
            },
            parent: chosen_parent.or_else(|| node.get_parent()).map(|parent| parent.instance_id()),
            collision_layer: node.get_collision_layer(),
            collision_mask: node.get_collision_mask(),
            physics_material: node.get_physics_material_override(),
            gravity_scale: node.get_gravity_scale(),
            damping: [node.get_linear_damp(), node.get_angular_damp()],
        }
    }

    pub fn collider(&self) -> (ColliderMode, f32) {
        match &self.own {
            Twin::Solid((own, _)) => {
                (super::properties::COLLIDER_MODES[own.collider_mode as usize], own.collider_tightness)
            }
            Twin::Flat(_) => (ColliderMode::Exact, 1.0),
        }
    }

    /// A piece has no scale: that of its source is in `voxel_size`.
    pub fn give_to(&self, node: &mut AnyBody, voxel_size: f32, is_free: bool) {
        let support =
            if is_free { DestructibleVoxel::SUPPORT_NONE } else { DestructibleVoxel::SUPPORT_NEIGHBORS };
        match (&self.own, &mut *node) {
            (Twin::Solid((properties, overrides)), Twin::Solid(body)) => {
                let mut body = body.bind_mut();
                properties.give_to(&mut body);
                (body.voxel_size, body._has_own_voxel_size, body.support) = (voxel_size, true, support);
                if !overrides.0.is_empty() {
                    body.material_overrides = Table(overrides.0.duplicate_shallow());
                }
            }
            (Twin::Flat(likeness), Twin::Flat(sprite)) => likeness.give_to(sprite, support),
            _ => {}
        }
        if !self.custom_data.0.is_empty() {
            each!(&mut *node, |it| it.bind_mut().custom_data = Table(self.custom_data.0.duplicate_deep()));
        }
        if self.is_hidden {
            node.set_visible(false);
        }
        if (self.collision_layer, self.collision_mask) != (1, 1) {
            node.set_collision_layer(self.collision_layer);
            node.set_collision_mask(self.collision_mask);
        }
        if let Some(material) = &self.physics_material {
            node.set_physics_material_override(Some(material));
        }
        if (self.gravity_scale, self.damping) != (1.0, [0.0; 2]) {
            node.set_gravity_scale(self.gravity_scale);
            node.set_linear_damp(self.damping[0]);
            node.set_angular_damp(self.damping[1]);
        }
    }
}
