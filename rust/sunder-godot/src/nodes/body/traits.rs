//! A body's properties in the terms of the core.

use std::sync::Arc;

use glam::{Affine3, Vec3};
use godot::prelude::*;
use sunder_core::material::{Material, Materials};
use sunder_core::scene::{BodyId, Rule, Support, Traits};

use super::properties::{BREAK_MODES, COLLIDER_MODES, SUPPORTS, filled};
use crate::convert::List;
use crate::figure::{ColliderMode, assets};
use crate::nodes::DestructibleVoxel;
use crate::resources::{DestructibleMaterial, DestructibleModel};

impl DestructibleVoxel {
    pub(crate) fn model(&self) -> Option<Gd<DestructibleModel>> {
        self.model.clone()
    }

    pub(crate) fn support_mode(&self) -> Support {
        SUPPORTS[self.support as usize]
    }

    pub(crate) fn collider(&self) -> (ColliderMode, f32) {
        (COLLIDER_MODES[self.collider_mode as usize], self.collider_tightness)
    }

    /// From cell space to the node's own space, for a body whose origin is at `pivot`.
    pub(crate) fn frame_about(&self, pivot: Vec3) -> Affine3 {
        Affine3::from_scale(Vec3::splat(self.voxel_size)) * Affine3::from_translation(-pivot)
    }

    pub(crate) fn mass_override(&self) -> Option<f32> {
        (self.mass_override > 0.0).then_some(self.mass_override)
    }

    pub(crate) fn require_check(&self) -> Callable {
        self.require_check.clone()
    }

    pub(crate) fn material_at(&self, index: u8) -> Option<Gd<DestructibleMaterial>> {
        let overridden = self
            .material_overrides
            .0
            .get(&i64::from(index).to_variant())
            .and_then(|entry| entry.try_to().ok());
        let authored = || self.model.as_ref()?.bind().get_material(index.into());
        overridden.or_else(authored).or_else(|| self.voxel_material.clone()).or_else(assets::concrete)
    }

    fn materials(&self, mass_scale: f32) -> Result<Materials, String> {
        let scaled = |material: Material| Material { density: material.density * mass_scale, ..material };
        let core = |material: &Gd<DestructibleMaterial>| {
            material.bind().to_core().map(scaled).map_err(|cause| format!("in a material, {cause}"))
        };
        let mut uses =
            self.model().map(|mut model| model.bind_mut().material_uses()).transpose()?.unwrap_or_default();
        uses.extend(DestructibleMaterial::uses_in(&self.material_overrides.0)?);
        let mut entries = Vec::new();
        for (material, indices) in &uses {
            let material = core(material)?;
            entries.extend(indices.iter().map(|&index| (index, material)));
        }
        Ok(Materials::new(
            self.voxel_material.as_ref().map_or(Ok(scaled(Material::CONCRETE)), core)?,
            entries,
        ))
    }

    /// `lineage_of` is asked about the nodes in `attach_only_to`.
    pub(crate) fn traits(
        &self,
        mass_scale: f32,
        lineage_of: impl Fn(&Gd<Self>) -> Option<BodyId>,
    ) -> Result<Traits, String> {
        let frag = self.frag_settings.as_ref().map(|settings| settings.bind().to_core()).transpose();
        let partners = |list: &List| list.objects().iter().filter_map(&lineage_of).collect();
        let traits = Traits {
            materials: self.materials(mass_scale)?,
            frag: Arc::new(frag.map_err(|cause| format!("in `frag_settings`, {cause}"))?.unwrap_or_default()),
            attach_only_to: filled(&self.lists.attach_only_to).map(partners),
            max_health: self.max_health,
            explosion_radius: self.explosion_radius,
            impact_break_speed: self.impact_break_speed,
            impact_break_impulse: self.impact_break_impulse,
            ..self.plain_traits()
        };
        traits.check().map(|()| traits)
    }

    /// Its own traits, or the plain ones if a property is wrong.
    pub(crate) fn usable_traits(&self) -> Traits {
        self.traits(1.0, |_| None).unwrap_or_else(|_| self.plain_traits())
    }

    /// Those that cannot be wrong.
    fn plain_traits(&self) -> Traits {
        let defaults = Traits::default();
        let (palette, finishes) = self.model().map_or_else(
            || (defaults.palette.clone(), defaults.finishes.clone()),
            |mut model| model.bind_mut().palette(),
        );
        Traits {
            palette,
            finishes,
            structural: self.structural,
            breakable: self.breakable,
            destroyed_below: self.destroyed_below,
            break_mode: BREAK_MODES[self.break_mode as usize],
            ..defaults
        }
    }

    pub(crate) fn rule(&self, id_of: impl Fn(&Gd<Self>) -> Option<BodyId>) -> Option<Rule> {
        let parts = filled(&self.lists.required_parts).into_iter().flat_map(|list| list.0.iter_shared());
        let parts = parts.filter(|part| !part.is_nil());
        let required: Vec<_> = parts.map(|part| id_of(&part.try_to().ok()?)).collect();
        let is_scripted = !self.require_check.is_null();
        (is_scripted || !required.is_empty()).then_some(Rule {
            required,
            is_anchor: self.required_as_anchor,
            is_scripted,
        })
    }

    pub(crate) fn followers(&self) -> Vec<Gd<Node3D>> {
        filled(&self.lists.followers).map(List::objects).unwrap_or_default()
    }

    pub(crate) fn replace_followers(&mut self, followers: Vec<Gd<Node3D>>) {
        self.lists.followers = List::of(followers.iter().map(ToGodot::to_variant)).into();
    }

    /// Where its origin is among the cells of its model.
    pub(crate) fn pivot(&self) -> Vec3 {
        self.model.as_ref().map(|model| model.bind().core().pivot).unwrap_or_default()
    }
}
