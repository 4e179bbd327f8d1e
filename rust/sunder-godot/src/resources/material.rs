use godot::builtin::AnyDictionary;
use godot::classes::AudioStream;
use godot::prelude::*;
use godot::register::info::PropertyInfo;
use sunder_core::material::{Behavior, Material};
use sunder_core::scene::EffectKind;

use super::frag_settings::PATTERNS;
use crate::advice::hide_unused;
use crate::convert::{ToCore, ToEngine, choice, palette_index, within};
use crate::effects::synth::Timbre;
use crate::figure::assets;

const BEHAVIORS: [Behavior; 5] =
    [Behavior::Solid, Behavior::Anchored, Behavior::Tension, Behavior::Fragile, Behavior::Decor];

/// Each material with the palette indices that have it.
pub type MaterialUses = Vec<(Gd<DestructibleMaterial>, Vec<u8>)>;

fn place_in<T: PartialEq>(choices: &[T], value: T) -> i32 {
    choices.iter().position(|known| *known == value).unwrap_or(0) as i32
}

/// What voxels are made of. A new one is concrete.
///
/// Give it to a whole [DestructibleVoxel], or to one entry of a [DestructibleModel]'s palette.
#[derive(GodotClass)]
#[class(base = Resource, tool)]
pub struct DestructibleMaterial {
    /// Mass for each cubic meter.
    #[export(range = (1.0, 10000.0, 1.0, or_greater, suffix = "kg/m³"))]
    density: f32,
    /// The damage at which a voxel breaks.
    #[export(range = (0.0, 1000.0, 1.0, or_greater))]
    toughness: f32,
    /// The share of its health that a shattering body loses before it shows cracks.
    #[export(range = (0.0, 1.0, 0.01))]
    crack_share: f32,
    /// What the solid material bears in tension, shear and bending together. It bears ten times
    /// that in compression.
    #[export(range = (0.01, 50.0, 0.01, or_greater, suffix = "MPa"))]
    strength: f32,
    /// The shape of its fragments: one of [FragSettings]' `PATTERN_` constants.
    #[export(enum = (None = 1, Chunks = 2, Radial = 3, Slabs = 4, Splinters = 5, Clusters = 6, Shards = 7, Bricks = 8))]
    pattern: i32,
    /// Whether it catches fire.
    #[export]
    burns: bool,
    /// No hit takes these voxels out. They still fall.
    #[export]
    unbreakable: bool,
    /// How it holds and is held: one of the `BEHAVIOR_` constants.
    #[export(enum = (Solid, Anchored, Tension, Fragile, Decor))]
    behavior: i32,
    /// For decor: it goes with the voxel under it, as grass does.
    #[export]
    falls_with_voxel_below: bool,

    #[export_group(name = "Looks")]
    /// The color of the faces that a break exposes. With an alpha of zero they keep their own.
    #[export]
    inside_color: Color,
    /// The color of its dust. With an alpha of zero it follows the voxels.
    #[export]
    dust_color: Color,

    #[export_group(name = "Sounds")]
    /// Played where it breaks. If unset, a built-in sound that fits the material is.
    #[export]
    break_sound: Option<Gd<AudioStream>>,
    /// Played where it strikes something.
    #[export]
    impact_sound: Option<Gd<AudioStream>>,
    /// Played where it comes loose.
    #[export]
    collapse_sound: Option<Gd<AudioStream>>,
}

#[godot_api]
impl IResource for DestructibleMaterial {
    fn init(_: Base<Resource>) -> Self {
        Self::from(Material::CONCRETE)
    }

    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let is_decor = self.behavior == Self::BEHAVIOR_DECOR;
        hide_unused(
            property,
            &["unbreakable", "behavior"],
            &[
                (self.unbreakable, &["crack_share", "pattern", "inside_color", "break_sound"]),
                (is_decor, &["strength"]),
                (!is_decor, &["falls_with_voxel_below"]),
            ],
        );
    }
}

impl From<Material> for DestructibleMaterial {
    fn from(material: Material) -> Self {
        Self {
            density: material.density,
            toughness: material.toughness,
            crack_share: material.crack_share,
            strength: material.strength,
            pattern: place_in(&PATTERNS, material.pattern),
            burns: material.burns,
            unbreakable: material.unbreakable,
            behavior: place_in(&BEHAVIORS, material.behavior),
            falls_with_voxel_below: material.falls_with_voxel_below,
            inside_color: material.inside_color.map_or(Color::TRANSPARENT_BLACK, ToEngine::engine),
            dust_color: Color::TRANSPARENT_BLACK,
            break_sound: None,
            impact_sound: None,
            collapse_sound: None,
        }
    }
}

#[godot_api]
impl DestructibleMaterial {
    /// Holds, and is held.
    #[constant]
    const BEHAVIOR_SOLID: i32 = 0;
    /// Never falls, and holds what touches it.
    #[constant]
    const BEHAVIOR_ANCHORED: i32 = 1;
    /// A cable: connects diagonally, holds nothing up, and falls with fewer than two supports.
    #[constant]
    const BEHAVIOR_TENSION: i32 = 2;
    /// Bursts into chips when it loses support or a blast reaches it.
    #[constant]
    const BEHAVIOR_FRAGILE: i32 = 3;
    /// Water, grass, cloud: has no collision, and neither holds nor falls.
    #[constant]
    const BEHAVIOR_DECOR: i32 = 4;

    /// A new copy of concrete, brick, stone, wood, glass, metal, plaster, sandbag, bedrock, soil,
    /// rope, foliage or water. Any other name gives an error and `null`.
    #[func]
    pub fn preset(name: GString) -> Option<Gd<Self>> {
        let Some(material) = Material::preset(&name.to_string()) else {
            let known = Material::PRESETS.map(|(name, _)| name).join(", ");
            godot_error!("DestructibleMaterial: there is no preset \"{name}\". Use one of {known}.");
            return None;
        };
        Some(Self::named(&name.to_string(), material))
    }
}

impl DestructibleMaterial {
    pub fn named(name: &str, material: Material) -> Gd<Self> {
        let mut resource = Gd::from_object(Self::from(material));
        resource.set_name(name);
        resource
    }

    /// Reads a table from palette indices to materials.
    pub fn uses_in(table: &AnyDictionary) -> Result<MaterialUses, String> {
        let mut uses = MaterialUses::new();
        for (index, entry) in table.iter_shared().filter(|(_, entry)| !entry.is_nil()) {
            let wrong = || {
                format!(
                    "a material table maps {index} to {entry}, but must map a palette index to a DestructibleMaterial"
                )
            };
            let index = palette_index(index.try_to().map_err(|_| wrong())?, 1)?;
            let material: Gd<Self> = entry.try_to().map_err(|_| wrong())?;
            match uses.iter_mut().find(|(known, _)| *known == material) {
                Some((_, indices)) => indices.push(index),
                None => uses.push((material, vec![index])),
            }
        }
        Ok(uses)
    }

    pub fn dust_color(&self) -> Option<Color> {
        (self.dust_color.a > 0.0).then_some(self.dust_color)
    }

    pub fn sound_for(material: Option<&Gd<Self>>, kind: EffectKind) -> Gd<AudioStream> {
        let material = material.map(Gd::bind);
        let chosen = material.as_ref().and_then(|material| match kind {
            EffectKind::Break => material.break_sound.clone(),
            EffectKind::Impact => material.impact_sound.clone(),
            EffectKind::Collapse => material.collapse_sound.clone(),
            EffectKind::Explosion => None,
        });
        let built_in = || {
            assets::sound(Timbre::of(&material.and_then(|it| it.to_core().ok()).unwrap_or_default()), kind)
        };
        chosen.unwrap_or_else(built_in)
    }

    pub fn to_core(&self) -> Result<Material, String> {
        let material = Material {
            density: within(0.001..=1e6, "density", self.density)?,
            toughness: self.toughness,
            crack_share: self.crack_share,
            strength: self.strength,
            pattern: choice(&PATTERNS, "pattern", self.pattern)?,
            burns: self.burns,
            unbreakable: self.unbreakable,
            behavior: choice(&BEHAVIORS, "behavior", self.behavior)?,
            falls_with_voxel_below: self.falls_with_voxel_below,
            inside_color: (self.inside_color.a > 0.0).then(|| self.inside_color.with_alpha(1.0).core()),
        };
        material.check().map(|()| material)
    }
}
