//! What the Import dock offers for a `.vox` file.

use std::num::NonZeroU8;

use godot::builtin::AnyDictionary;
use godot::prelude::*;
use godot::register::info::PropertyHint;
use sunder_core::model::Model;
use sunder_core::vox::{self, Pivot};

use crate::convert::{choice, within};
use crate::resources::{DestructibleMaterial, DestructibleModel, VOXEL_SIZES};

const PIVOTS: [Pivot; 4] = [Pivot::BottomCenter, Pivot::Center, Pivot::Corner, Pivot::FileOrigin];
const MOST_SUBDIVISION: u8 = 16;

pub fn listed() -> Array<AnyDictionary> {
    let options = [
        ("pivot", 0.to_variant(), PropertyHint::ENUM, "Bottom Center,Center,Corner,File Origin"),
        ("voxel_size", 0.1f64.to_variant(), PropertyHint::RANGE, "0.001,2,0.001,or_greater,suffix:m"),
        ("subdivision", 1.to_variant(), PropertyHint::RANGE, &format!("1,{MOST_SUBDIVISION}")),
        ("frame", 0.to_variant(), PropertyHint::RANGE, "0,100,1,or_greater"),
        ("include_hidden", false.to_variant(), PropertyHint::NONE, ""),
        (
            "materials",
            VarDictionary::new().to_variant(),
            PropertyHint::TYPE_STRING,
            "2/1:1,255;24/17:DestructibleMaterial",
        ),
    ];
    let describe = |(name, default, hint, text): (&str, Variant, PropertyHint, &str)| {
        vdict! { "name" => name, "default_value" => &default, "property_hint" => hint.ord(), "hint_string" => text }
            .upcast_any_dictionary()
    };
    options.map(describe).into_iter().collect()
}

pub struct Options {
    pub vox: vox::Options,
    /// Of a voxel after subdivision.
    pub voxel_size: f32,
    materials: VarDictionary,
}

/// An `.import` file is text that anyone may edit.
fn value<T: FromGodot>(options: &VarDictionary, name: &str, kind: &str) -> Result<T, String> {
    let value = options.get_or_nil(name);
    value.try_to_relaxed().map_err(|_| format!("`{name}` is {value}, but must be {kind}"))
}

impl Options {
    pub fn read(options: &VarDictionary) -> Result<Self, String> {
        let parts: f32 = value(options, "subdivision", "a number")?;
        let parts = within(1.0..=MOST_SUBDIVISION.into(), "subdivision", parts)? as u8;
        let voxel_size = within(VOXEL_SIZES, "voxel_size", value(options, "voxel_size", "a number")?)?;
        let table: AnyDictionary = value(options, "materials", "a dictionary")?;
        let mut materials = VarDictionary::new();
        for (material, indices) in DestructibleMaterial::uses_in(&table)? {
            indices.into_iter().for_each(|index| materials.set(i64::from(index), &material));
        }
        Ok(Self {
            vox: vox::Options {
                pivot: choice(&PIVOTS, "pivot", value(options, "pivot", "a number")?)?,
                frame: value(options, "frame", "a number from 0 up")?,
                includes_hidden: value(options, "include_hidden", "true or false")?,
                subdivision: NonZeroU8::new(parts).unwrap_or(NonZeroU8::MIN),
            },
            voxel_size: within(VOXEL_SIZES, "voxel_size / subdivision", voxel_size / f32::from(parts))?,
            materials,
        })
    }

    pub fn resource_of(&self, model: Model) -> Gd<DestructibleModel> {
        let mut resource =
            DestructibleModel::with_materials(DestructibleModel::wrap(model), self.materials.clone());
        resource.bind_mut().voxel_size = self.voxel_size;
        resource
    }
}
