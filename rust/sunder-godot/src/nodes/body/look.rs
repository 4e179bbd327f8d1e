//! A body's render settings.

use godot::classes::geometry_instance_3d::{GiMode, ShadowCastingSetting, VisibilityRangeFadeMode};
use godot::obj::EngineEnum;
use godot::prelude::*;

use crate::convert::{OrReport, choice};
use crate::figure::{Look, Shading};
use crate::hub;
use crate::nodes::DestructibleVoxel;

pub(super) fn one_of<Choices: EngineEnum>(property: &str, value: i32) -> Result<i32, String> {
    choice(Choices::values(), property, value).map(|_| value)
}

impl DestructibleVoxel {
    pub(super) fn restyle<T>(&mut self, value: Result<T, String>, field: impl FnOnce(&mut Self) -> &mut T) {
        if let Some(value) = value.or_report(&self.to_gd()) {
            *field(self) = value;
            self.unbound(hub::refresh_look);
        }
    }

    pub(crate) fn look(&self) -> Look {
        let [ambient_occlusion, color_variation] =
            [self.ambient_occlusion, self.color_variation].map(|share| (share * 100.0).round() as u8);
        let range = [
            self.visibility_range_begin,
            self.visibility_range_begin_margin,
            self.visibility_range_end,
            self.visibility_range_end_margin,
        ];
        Look {
            material: self.render_material.clone(),
            glass_material: self.glass_material.clone(),
            shading: Shading { ambient_occlusion, color_variation },
            layers: self.render_layers as u32,
            cast_shadow: ShadowCastingSetting::from_ord(self.cast_shadow),
            gi_mode: GiMode::from_ord(self.gi_mode),
            range: range.map(f32::to_bits),
            fade_mode: VisibilityRangeFadeMode::from_ord(self.visibility_range_fade_mode),
        }
    }
}
