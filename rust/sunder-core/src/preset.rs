//! Ready-made kinds of body.

use glam::Vec3;

use crate::material::Material;
use crate::scene::{BreakMode, Support};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Preset {
    pub name: &'static str,
    /// One of `Material::PRESETS`.
    pub material_name: &'static str,
    pub support: Support,
    pub structural: bool,
    pub break_mode: BreakMode,
    pub max_health: f32,
    pub explosion_radius: f32,
    pub impact_break_speed: f32,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("there is no preset `{0}`; the presets are {known}, auto", known = known_names())]
pub struct UnknownPreset(pub String);

fn known_names() -> String {
    Preset::ALL.map(|preset| preset.name).join(", ")
}

/// Words in names, each with the preset that it suggests.
type Hints = [(&'static str, &'static [&'static str])];

/// What a thing is. The first match wins, so a "wall window" is a window.
const THINGS: &Hints = &[
    ("bomb", &["bomb", "grenade", "dynamite", "tnt"]),
    ("fuel_drum", &["fuel", "drum", "propane", "explosive"]),
    ("window", &["window", "pane"]),
    ("door", &["door", "gate", "hatch"]),
    ("crate", &["crate", "barrel", "pallet"]),
    ("vase", &["vase", "pot", "jar", "urn", "bottle"]),
    ("sandbags", &["sandbag"]),
];
/// What it is made of, which says more than that it is a wall.
const STUFFS: &Hints = &[
    ("window", &["glass"]),
    ("brick_wall", &["brick"]),
    ("wood", &["wood", "wooden", "plank", "timber", "fence", "log"]),
    ("vase", &["ceramic", "porcelain"]),
];
const PARTS: &Hints = &[
    ("pillar", &["pillar", "column", "post", "pier"]),
    ("floor", &["floor", "ceiling", "roof", "slab", "deck"]),
    ("wall", &["wall"]),
];

/// The lowercase words of a name such as `OldFuelDrum_02`.
fn words(name: &str) -> Vec<String> {
    let (mut spaced, mut was_lower) = (String::new(), false);
    for letter in name.chars() {
        spaced.extend((was_lower && letter.is_uppercase()).then_some(' '));
        spaced.push(if letter.is_alphabetic() { letter.to_ascii_lowercase() } else { ' ' });
        was_lower = letter.is_lowercase();
    }
    spaced.split_whitespace().map(str::to_owned).collect()
}

fn suggested(hints: &Hints, name: &str) -> Option<&'static str> {
    let words = words(name);
    let is_named =
        |hint: &&str| words.iter().any(|word| word == hint || word.strip_suffix('s') == Some(hint));
    hints.iter().find(|(_, hints)| hints.iter().any(is_named)).map(|(preset, _)| *preset)
}

impl Preset {
    pub const ALL: [Self; 12] = [
        Self::carved("wall", "concrete"),
        Self::carved("brick_wall", "brick"),
        Self::carved("pillar", "stone"),
        Self::carved("floor", "concrete"),
        Self::carved("wood", "wood"),
        // Less health than any hit has damage. A ball thrown by hand breaks it too.
        Self { max_health: 1e-3, impact_break_speed: 8.0, ..Self::fitting("window", "glass") },
        // A door is too thin for its volume to give it more than a few bullets' worth.
        Self { max_health: 60.0, ..Self::fitting("door", "wood") },
        Self::prop("crate", "wood"),
        // Low enough that a drum sets off another 3 m away.
        Self { max_health: 60.0, explosion_radius: 4.0, ..Self::prop("fuel_drum", "metal") },
        Self::carved("sandbags", "sandbag"),
        // A fall of half a meter.
        Self { impact_break_speed: 3.0, ..Self::prop("vase", "plaster") },
        // A fall of 0.8 m, so that it can be put down.
        Self {
            max_health: 30.0,
            explosion_radius: 5.0,
            impact_break_speed: 4.0,
            ..Self::prop("bomb", "metal")
        },
    ];

    const fn carved(name: &'static str, material_name: &'static str) -> Self {
        Self {
            name,
            material_name,
            support: Support::Auto,
            structural: true,
            break_mode: BreakMode::Carve,
            max_health: 0.0,
            explosion_radius: 0.0,
            impact_break_speed: 0.0,
        }
    }

    const fn fitting(name: &'static str, material_name: &'static str) -> Self {
        Self { structural: false, break_mode: BreakMode::Shatter, ..Self::carved(name, material_name) }
    }

    const fn prop(name: &'static str, material_name: &'static str) -> Self {
        Self { support: Support::None, ..Self::fitting(name, material_name) }
    }

    /// For `auto`, call `guess` instead.
    pub fn named(name: &str) -> Result<Self, UnknownPreset> {
        Self::ALL.into_iter().find(|preset| preset.name == name).ok_or_else(|| UnknownPreset(name.into()))
    }

    /// By the words in the names, or else by the proportions. `size` is in meters.
    pub fn guess(node_name: &str, material_name: &str, size: Vec3) -> Self {
        let (wide, narrow) = (size.x.max(size.z), size.x.min(size.z));
        let by_size = if size.y >= 2.5 * wide {
            "pillar"
        } else if narrow >= 4.0 * size.y {
            "floor"
        } else if size.max_element() <= 1.2 && size.max_element() <= 2.0 * size.min_element() {
            "crate"
        } else {
            "wall"
        };
        let clues = [(THINGS, node_name), (STUFFS, node_name), (STUFFS, material_name), (PARTS, node_name)];
        let name = clues.into_iter().find_map(|(hints, name)| suggested(hints, name)).unwrap_or(by_size);
        Self::named(name).expect("hints name presets")
    }

    pub fn material(&self) -> Material {
        let material = Material::preset(self.material_name).expect("presets name materials");
        // An explosive is a thin shell around its fuel, however solid its model is.
        Material { density: if self.explosion_radius > 0.0 { 900.0 } else { material.density }, ..material }
    }
}
