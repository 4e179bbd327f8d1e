//! A sprite's properties in the terms of the core.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3, Vec3};
use godot::prelude::*;
use sunder_core::flat::DEPTH;
use sunder_core::fracture::FragSettings;
use sunder_core::material::{Material, Materials};
use sunder_core::scene::{MAX_RADIUS, Support, Traits};

use super::DestructibleSprite;
use crate::advice::Warnings;
use crate::convert::{not_negative, within};
use crate::figure::assets;
use crate::nodes::{BREAK_MODES, SUPPORTS};
use crate::resources::sheet::{Cutting, Sheet};
use crate::resources::{DestructibleMaterial, DestructibleModel};
use crate::units::PIXELS_PER_METER;

/// Without `frag_settings`. Hits are smaller than in 3D, and fewer fragments find the way out of a hole.
fn default_fragments() -> FragSettings {
    FragSettings {
        min_size: 0.06,
        max_fragments: 10,
        dust_share: 0.4,
        min_speed: 3.0,
        ..FragSettings::default()
    }
}

impl DestructibleSprite {
    pub(super) fn cut_sheet(&self) -> &Result<Option<Rc<Sheet>>, String> {
        let alpha_threshold = (self.alpha_threshold * 255.0) as u8;
        let cutting = Cutting { flip_h: self.flip_h, flip_v: self.flip_v, alpha_threshold };
        self.sheet
            .get_or_init(|| self.texture.as_ref().map_or(Ok(None), |texture| Sheet::of(texture, cutting)))
    }

    pub(crate) fn sheet(&self) -> Option<Rc<Sheet>> {
        self.cut_sheet().clone().ok().flatten()
    }

    pub(crate) fn model(&self) -> Option<Gd<DestructibleModel>> {
        self.sheet().map(|sheet| sheet.model.clone())
    }

    /// Where its origin is, in cells.
    pub(crate) fn pivot(&self) -> Vec3 {
        let (corner, size) = self.sheet().map(|sheet| (sheet.corner, sheet.size)).unwrap_or_default();
        let from_corner = if self.centered { size / 2.0 } else { Vector2::ZERO } - self.offset;
        Vec3::new(corner.x + from_corner.x, corner.y - from_corner.y, 0.5)
    }

    /// From cell space to the node's own space, in meters.
    pub(crate) fn frame_about(&self, pivot: Vec3) -> Affine3 {
        let side = self.pixel_size / PIXELS_PER_METER;
        Affine3::from_scale(Vec3::new(side, side, DEPTH)) * Affine3::from_translation(-pivot)
    }

    pub(crate) fn support_mode(&self) -> Support {
        SUPPORTS[self.support as usize]
    }

    pub(crate) fn mass_override(&self) -> Option<f32> {
        Some(self.mass_override).filter(|&mass| mass > 0.0)
    }

    pub(crate) fn material_at(&self, _index: u8) -> Option<Gd<DestructibleMaterial>> {
        self.voxel_material.clone().or_else(assets::concrete)
    }

    pub(crate) fn traits(&self, mass_scale: f32) -> Result<Traits, String> {
        let material = self.voxel_material.as_ref().map_or(Ok(Material::CONCRETE), |it| it.bind().to_core());
        let material = material.map_err(|cause| format!("in `voxel_material`, {cause}"))?;
        let frag =
            self.frag_settings.as_ref().map(|settings| settings.bind().to_core().map(Arc::new)).transpose();
        let (plain, farthest) = (self.plain_traits(), MAX_RADIUS * PIXELS_PER_METER);
        Ok(Traits {
            materials: Materials::new(Material { density: material.density * mass_scale, ..material }, []),
            frag: frag.map_err(|cause| format!("in `frag_settings`, {cause}"))?.unwrap_or(plain.frag.clone()),
            max_health: within(0.0..=f32::INFINITY, "max_health", self.max_health)?,
            explosion_radius: within(0.0..=farthest, "explosion_radius", self.explosion_radius)?
                / PIXELS_PER_METER,
            impact_break_speed: not_negative("impact_break_speed", self.impact_break_speed)?
                / PIXELS_PER_METER,
            impact_break_impulse: not_negative("impact_break_impulse", self.impact_break_impulse)?
                / PIXELS_PER_METER,
            ..plain
        })
    }

    pub(crate) fn usable_traits(&self) -> Traits {
        self.traits(1.0).unwrap_or_else(|_| self.plain_traits())
    }

    /// Those that cannot be wrong.
    fn plain_traits(&self) -> Traits {
        Traits {
            is_flat: true,
            frag: Arc::new(default_fragments()),
            break_mode: BREAK_MODES[self.break_mode as usize],
            destroyed_below: self.destroyed_below,
            breakable: self.breakable,
            structural: self.structural,
            ..Traits::default()
        }
    }

    pub(super) fn warnings(&self) -> PackedStringArray {
        let mut warnings = Warnings::default();
        let is_clear = self.model().is_none_or(|model| model.bind().core().grid.is_empty());
        warnings.add_if(self.texture.is_none(), "It has no pixels. Set `texture`.");
        warnings.add_if(
            self.texture.is_some() && is_clear && self.cut_sheet().is_ok(),
            "Its `texture` is fully clear: no pixel has more alpha than `alpha_threshold`.",
        );
        warnings.add_fault(self.cut_sheet().clone());
        warnings.add_fault(self.traits(1.0));
        warnings.0
    }
}
