//! MagicaVoxel's materials, in their three generations: MATT, MATL with a `_weight`, and MATL.

use dot_vox::{Dict, Material};

use super::error::VoxError;
use super::fields::Fields;
use crate::model::Finish;

/// What MagicaVoxel takes when a material names none.
const ROUGHNESS: f32 = 0.1;
/// A cloud is drawn as rough glass.
const CLOUD_TRANSPARENCY: f32 = 0.5;

#[derive(Default)]
struct Sliders<'a> {
    kind: &'a [u8],
    /// In older files, the one slider of its kind.
    weight: Option<f32>,
    roughness: Option<f32>,
    metallic: Option<f32>,
    transparency: Option<f32>,
    emission: Option<f32>,
    /// Each step doubles the emission.
    power: Option<f32>,
}

impl Sliders<'_> {
    fn finish(&self) -> Finish {
        // A file keeps the sliders of the kinds that a material once had.
        let slider = |kind: &[u8], value: Option<f32>| match self.kind {
            b"_blend" => value.unwrap_or(0.0),
            own if own == kind => value.or(self.weight).unwrap_or(0.0),
            _ => 0.0,
        };
        let is_glossy = matches!(self.kind, b"_metal" | b"_glass" | b"_blend" | b"_plastic");
        let power = libm::exp2f(self.power.unwrap_or(0.0));
        let is_cloud = matches!(self.kind, b"_media" | b"_cloud");
        Finish {
            roughness: if is_glossy {
                Finish::byte(self.roughness.unwrap_or(ROUGHNESS))
            } else {
                Finish::MATTE.roughness
            },
            metallic: Finish::byte(slider(b"_metal", self.metallic)),
            glow: Finish::glow_of(slider(b"_emit", self.emission) * power),
            transparency: Finish::byte(if is_cloud {
                CLOUD_TRANSPARENCY
            } else {
                slider(b"_glass", self.transparency)
            }),
        }
    }
}

/// A MATL chunk's palette index and finish.
pub(super) fn read(mut fields: Fields) -> Result<(i32, Finish), VoxError> {
    let (index, mut sliders) = (fields.int("id")?, Sliders::default());
    for _ in 0..fields.count("attributes")? {
        let (key, text) = (fields.text()?, fields.text()?);
        // Some exporters write in their user's locale.
        let number = || String::from_utf8_lossy(text).trim().replace(',', ".").parse().ok();
        match key {
            b"_type" => sliders.kind = text,
            b"_weight" => sliders.weight = number(),
            b"_rough" => sliders.roughness = number(),
            b"_metal" => sliders.metallic = number(),
            b"_trans" => sliders.transparency = number(),
            b"_alpha" => sliders.transparency = sliders.transparency.or_else(number),
            b"_emit" => sliders.emission = number(),
            b"_flux" => sliders.power = number(),
            _ => {}
        }
    }
    Ok((index, sliders.finish()))
}

/// The same of a MATT chunk, which has a value for each bit of a set.
pub(super) fn read_old(mut fields: Fields) -> Result<(i32, Finish), VoxError> {
    const KINDS: [&[u8]; 4] = [b"_diffuse", b"_metal", b"_glass", b"_emit"];
    let (index, kind) = (fields.int("id")?, fields.count("type")?);
    let (weight, given) = (fields.float("weight")?, fields.int("properties")?);
    let mut values = [None; 6];
    for (bit, value) in values.iter_mut().enumerate() {
        *value = (given >> bit & 1 == 1).then(|| fields.float("properties")).transpose()?;
    }
    let [_plastic, roughness, _specular, _refraction, _attenuation, power] = values;
    let kind = KINDS.get(kind).copied().unwrap_or_default();
    Ok((index, Sliders { kind, weight: Some(weight), roughness, power, ..Sliders::default() }.finish()))
}

/// The simplest kind of material that reads back as `finish`.
pub(super) fn write(index: u8, finish: Finish) -> Material {
    let Finish { roughness, metallic, glow, transparency } = finish;
    let kind = match (metallic, glow, transparency) {
        (_, 0, 0) => "_metal",
        (0, 0, _) => "_glass",
        (0, _, 0) if roughness == Finish::MATTE.roughness => "_emit",
        _ => "_blend",
    };
    let power = (0..4).find(|&power| finish.emission() <= (1 << power) as f32).unwrap_or(4);
    let sliders = [
        ("_rough", Finish::fraction(roughness)),
        ("_metal", Finish::fraction(metallic)),
        ("_trans", Finish::fraction(transparency)),
        ("_alpha", Finish::fraction(transparency)),
        ("_emit", finish.emission() / (1 << power) as f32),
        ("_flux", power as f32),
    ];
    let sliders = sliders.map(|(key, value)| (key.into(), value.to_string()));
    Material {
        id: index.into(),
        properties: Dict::from_iter([("_type".into(), kind.into())].into_iter().chain(sliders)),
    }
}
