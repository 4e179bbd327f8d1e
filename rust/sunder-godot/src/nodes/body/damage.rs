//! What scripts ask and do about a body's damage, load and kind.

use godot::prelude::*;
use sunder_core::preset::Preset;
use sunder_core::scene::BreakMode;

use super::properties::SUPPORTS;
use crate::convert::{OrReport, ToCore, finite};
use crate::hub;
use crate::nodes::{BodyNode, DestructibleVoxel, required_home, snapshot};
use crate::resources::DestructibleMaterial;

/// `None` for "auto".
pub fn preset_named(name: &GString) -> Result<Option<Preset>, String> {
    (*name != "auto").then(|| Preset::named(&name.to_string()).map_err(|cause| match sunder_core::material::Material::preset(&name.to_string()) {
Some(_) => format!("{cause}. For that material, set `voxel_material` to DestructibleMaterial.preset(\"{name}\")"),
None => cause.to_string(),
})).transpose()
}

#[godot_api(secondary)]
impl DestructibleVoxel {
    /// The damage that the voxel in a cell has taken, as a share of its toughness.
    #[func(gd_self)]
    fn get_damage(this: Gd<Self>, cell: Vector3i) -> f32 {
        snapshot(&this).map_or(0.0, |body| body.wear().damage_at(cell.core()))
    }

    /// Sets fire to the voxel that can burn nearest to a point in world space, within 0.3 m. Returns whether
    /// it burns there now.
    #[func(gd_self)]
    fn ignite(this: Gd<Self>, position: Vector3) -> bool {
        let lit = required_home(&this).and_then(|(hub, id)| {
            hub.ensure_own_say().and(finite("position", position)).map(|position| hub.ignite(id, position))
        });
        lit.or_report(&this).unwrap_or(false)
    }

    /// The bonds between its blocks of voxels, each with `position` in world space, `area` in m²,
    /// and `stress` and `strength` in MPa. It waits for the solver. Fixed and deep bodies have none.
    #[func(gd_self)]
    fn get_bonds(this: Gd<Self>) -> Array<VarDictionary> {
        required_home(&this).map(|(hub, id)| hub.bonds(id)).or_report(&this).unwrap_or_default()
    }

    /// Outlines one cell, until the next call or `clear_highlight()`. The outline moves with the body.
    #[func(gd_self)]
    fn highlight_cell(this: Gd<Self>, cell: Vector3i) {
        let figure = this.bind().figure.clone();
        figure.borrow_mut().set_highlight(&mut this.upcast(), Some(cell.core()));
    }

    /// Removes the outline of `highlight_cell()`.
    #[func(gd_self)]
    fn clear_highlight(this: Gd<Self>) {
        let figure = this.bind().figure.clone();
        figure.borrow_mut().set_highlight(&mut this.upcast(), None);
    }

    /// Sets its material, support and way of breaking to those of wall, brick_wall, pillar, floor,
    /// wood, window, door, crate, fuel_drum, sandbags, vase or bomb. "auto" guesses from its name,
    /// its render material and its size.
    #[func(gd_self)]
    pub(super) fn apply_preset(mut this: Gd<Self>, name: GString) {
        let Some(preset) = preset_named(&name).or_report(&this) else { return };
        let guess = || {
            let body = this.bind();
            let size = body
                .model()
                .map(|model| model.bind().core().grid.bounds().size().as_vec3() * body.voxel_size);
            let material = body.render_material.as_ref().map(|material| material.get_name().to_string());
            Preset::guess(
                &this.get_name().to_string(),
                &material.unwrap_or_default(),
                size.unwrap_or_default(),
            )
        };
        let preset = preset.unwrap_or_else(guess);
        Self::take_on(&mut this, &preset);
    }
}

impl DestructibleVoxel {
    pub(crate) fn take_on(node: &mut BodyNode, preset: &Preset) {
        let mut body = node.bind_mut();
        body.voxel_material = Some(DestructibleMaterial::named(preset.material_name, preset.material()));
        body.structural = preset.structural;
        body.break_mode = i32::from(preset.break_mode == BreakMode::Shatter);
        body.max_health = preset.max_health;
        body.explosion_radius = preset.explosion_radius;
        (body.impact_break_speed, body.impact_break_impulse) = (preset.impact_break_speed, 0.0);
        drop(body);
        hub::refresh_traits(node);
        let support = SUPPORTS.iter().position(|&support| support == preset.support).unwrap_or(0);
        node.set("support", &(support as i32).to_variant());
        node.notify_property_list_changed();
    }
}
