//! The C# type of each value in the API, and its way to and from a `Variant`.

use anyhow::{Result, bail};
use heck::ToUpperCamelCase;

use crate::api::{Api, Class, Constant, Value};

const BUILT_IN: [(&str, &str); 22] = [
    ("bool", "bool"),
    ("String", "string"),
    ("Object", "GodotObject"),
    ("AABB", "Aabb"),
    ("RID", "Rid"),
    ("Rect2i", "Rect2I"),
    ("Vector2i", "Vector2I"),
    ("Vector3i", "Vector3I"),
    ("Vector4i", "Vector4I"),
    ("Array", "Godot.Collections.Array"),
    ("Dictionary", "Godot.Collections.Dictionary"),
    ("PackedByteArray", "byte[]"),
    ("PackedInt32Array", "int[]"),
    ("PackedInt64Array", "long[]"),
    ("PackedFloat32Array", "float[]"),
    ("PackedFloat64Array", "double[]"),
    ("PackedStringArray", "string[]"),
    ("PackedVector2Array", "Vector2[]"),
    ("PackedVector3Array", "Vector3[]"),
    ("PackedVector4Array", "Vector4[]"),
    ("PackedColorArray", "Color[]"),
    ("enum::Error", "Godot.Error"),
];

pub enum Type {
    /// One that Godot's own bindings convert.
    Plain(String),
    Wrapper(String),
    Wrappers(String),
}

/// The name of the enum that a family of constants becomes, as in Godot's own bindings.
pub fn enum_name(family: &[Constant]) -> Option<String> {
    let is_run = family.len() > 1 && family.windows(2).all(|pair| pair[0].value + 1 == pair[1].value);
    is_run.then(|| format!("{}Enum", family[0].prefix().to_upper_camel_case()))
}

fn enum_for(api: &Api, class: &Class, member: &str) -> Option<String> {
    let (owner, family) = api.family_for(class, member)?;
    Some(format!("{}.{}", owner.name, enum_name(family)?))
}

impl Type {
    pub fn of(api: &Api, class: &Class, value: &Value) -> Result<Self> {
        if let Some(element) = value.kind.strip_prefix("typedarray::") {
            return Ok(match Self::of(api, class, &Value { kind: element.into(), ..Value::default() })? {
                Self::Wrapper(name) => Self::Wrappers(name),
                element => Self::Plain(format!("Godot.Collections.Array<{}>", element.name())),
            });
        }
        let plain = match (value.kind.as_str(), value.meta.as_deref()) {
            (name, _) if api.has_class(name) => return Ok(Self::Wrapper(name.into())),
            ("int", width) => enum_for(api, class, &value.name).unwrap_or_else(|| {
                match width {
                    Some("int8" | "uint8" | "int16" | "uint16" | "int32") => "int",
                    Some("uint32") => "uint",
                    _ => "long",
                }
                .into()
            }),
            ("float", Some("double")) => "double".into(),
            ("float", _) => "float".into(),
            (name, _) if name.starts_with("typeddictionary::") => "Godot.Collections.Dictionary".into(),
            (name, _) => match BUILT_IN.iter().find(|&&(godot, _)| godot == name) {
                Some(&(_, csharp)) => csharp.into(),
                None if name.chars().all(char::is_alphanumeric) => name.into(),
                None => bail!("{}.{} has the type {name}, which has no C# name yet", class.name, value.name),
            },
        };
        Ok(Self::Plain(plain))
    }

    pub fn name(&self) -> String {
        match self {
            Self::Plain(name) | Self::Wrapper(name) => name.clone(),
            Self::Wrappers(name) => format!("{name}[]"),
        }
    }

    pub fn pack(&self, value: &str) -> String {
        match self {
            Self::Plain(_) => format!("Variant.From({value})"),
            Self::Wrapper(_) => format!("Variant.From({value}?.Base)"),
            Self::Wrappers(name) => format!("PackAll(\"{name}\", {value})"),
        }
    }

    /// A wrapper's class is named in full, because a member may have the same name.
    pub fn unpack(&self, variant: &str) -> String {
        match self {
            Self::Plain(name) => format!("{variant}.As<{name}>()"),
            Self::Wrapper(name) => format!("global::Sunder.{name}.Wrap({variant}.AsGodotObject())"),
            Self::Wrappers(name) => format!("WrapAll({variant}, global::Sunder.{name}.Wrap)"),
        }
    }
}
