//! A body's render settings, which its pieces and their merged rubble share.

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::classes::{GeometryInstance3D, Material, MeshInstance3D};
use godot::prelude::*;

use super::assets;
use super::surface::has_glass;

/// The settings of the default shaders, in hundredths.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Shading {
    pub ambient_occlusion: u8,
    pub color_variation: u8,
}

impl Shading {
    pub const DEFAULT: Self = Self { ambient_occlusion: 60, color_variation: 6 };
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Look {
    pub material: Option<Gd<Material>>,
    pub glass_material: Option<Gd<Material>>,
    pub shading: Shading,
    pub layers: u32,
    pub cast_shadow: ShadowCastingSetting,
    pub gi_mode: GiMode,
    /// The bits of the visibility range's begin, its margin, its end and that one's margin.
    pub range: [u32; 4],
    pub fade_mode: VisibilityRangeFadeMode,
}

impl Default for Look {
    fn default() -> Self {
        Self::DEFAULT.clone()
    }
}

impl Look {
    pub(super) const DEFAULT: &Self = &Self {
        material: None,
        glass_material: None,
        shading: Shading::DEFAULT,
        layers: 1,
        cast_shadow: ShadowCastingSetting::ON,
        gi_mode: GiMode::STATIC,
        range: [0; 4],
        fade_mode: VisibilityRangeFadeMode::DISABLED,
    };

    /// For a new instance. Give it its mesh first, or glass is drawn like the rest.
    pub fn apply(&self, instance: &mut Gd<MeshInstance3D>) {
        self.set_materials(instance);
        self.replace_settings(Self::DEFAULT, instance.upcast_mut());
    }

    pub fn opaque_material(&self) -> Gd<Material> {
        self.material.clone().unwrap_or_else(|| assets::voxel_material(self.shading, false))
    }

    pub(super) fn set_materials(&self, instance: &mut Gd<MeshInstance3D>) {
        if !instance.get_mesh().is_some_and(|mesh| has_glass(&mesh)) {
            return instance.set_material_override(&self.opaque_material());
        }
        let glass = self.glass_material.clone().unwrap_or_else(|| assets::voxel_material(self.shading, true));
        instance.set_material_override(Gd::null_arg());
        let surfaces = (0..instance.get_surface_override_material_count()).rev();
        for (surface, material) in surfaces.zip([glass, self.opaque_material()]) {
            instance.set_surface_override_material(surface, &material);
        }
    }

    /// Sets only what differs, as each piece pays for each call.
    pub fn replace_settings(&self, old: &Self, instance: &mut GeometryInstance3D) {
        if self.layers != old.layers {
            instance.set_layer_mask(self.layers);
        }
        if self.cast_shadow != old.cast_shadow {
            instance.set_cast_shadows_setting(self.cast_shadow);
        }
        if self.gi_mode != old.gi_mode {
            instance.set_gi_mode(self.gi_mode);
        }
        if (self.range, self.fade_mode) != (old.range, old.fade_mode) {
            let [begin, begin_margin, end, end_margin] = self.range.map(f32::from_bits);
            instance.set_visibility_range_begin(begin);
            instance.set_visibility_range_begin_margin(begin_margin);
            instance.set_visibility_range_end(end);
            instance.set_visibility_range_end_margin(end_margin);
            instance.set_visibility_range_fade_mode(self.fade_mode);
        }
    }
}
