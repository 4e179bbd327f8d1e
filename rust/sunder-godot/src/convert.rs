//! Between Godot's types and the core's.

use glam::{Affine3, IVec3, Mat3, Vec3};
use godot::builtin::{AnyArray, AnyDictionary};
use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use sunder_core::space;

use crate::twin::Handle;

pub use sunder_core::checks::{not_negative, within};

pub trait ToCore {
    type Core;
    fn core(self) -> Self::Core;
}

pub trait ToEngine {
    type Engine;
    fn engine(self) -> Self::Engine;
}

macro_rules! both_ways {
    ($engine:ty, $core:ty, |$from_engine:ident| $to_core:expr, |$from_core:ident| $to_engine:expr) => {
        impl ToCore for $engine {
            type Core = $core;
            #[inline]
            fn core(self) -> $core {
                let $from_engine = self;
                $to_core
            }
        }

        impl ToEngine for $core {
            type Engine = $engine;
            #[inline]
            fn engine(self) -> $engine {
                let $from_core = self;
                $to_engine
            }
        }
    };
}

both_ways!(Vector3, Vec3, |v| Vec3::new(v.x, v.y, v.z), |v| Vector3::new(v.x, v.y, v.z));
both_ways!(Vector3i, IVec3, |v| IVec3::new(v.x, v.y, v.z), |v| Vector3i::new(v.x, v.y, v.z));
both_ways!(Basis, Mat3, |b| Mat3::from_cols(b.col_a().core(), b.col_b().core(), b.col_c().core()), |m| {
    Basis::from_cols(m.x_axis.engine(), m.y_axis.engine(), m.z_axis.engine())
});
both_ways!(Transform3D, Affine3, |t| Affine3::from_mat3_translation(t.basis.core(), t.origin.core()), |a| {
    Transform3D::new(a.matrix3.engine(), a.translation.engine())
});
both_ways!(Aabb, space::Aabb, |b| space::Aabb { min: b.position.core(), max: b.end().core() }, |b| {
    if b.is_empty() { Aabb::default() } else { Aabb::new(b.min.engine(), b.size().engine()) }
});
both_ways!(Color, [u8; 4], |c| [c.r, c.g, c.b, c.a].map(|channel| (channel * 255.0).round() as u8), |c| {
    Color::from_rgba8(c[0], c[1], c[2], c[3])
});

/// A copy of a stored handle, unless its object has been freed: cloning that would panic.
pub fn alive<T: GodotClass>(object: &Option<Gd<T>>) -> Option<Gd<T>> {
    object.as_ref().filter(|object| object.is_instance_valid()).cloned()
}

/// A node that a script passes. As a typed parameter, a freed one would come as a dangling pointer.
pub fn node_argument(parameter: &str, value: &Variant) -> Result<Gd<Node>, String> {
    value.try_to().map_err(|_| format!("the {parameter} is null, has been freed or is no Node"))
}

/// An array property that takes typed and untyped arrays alike, and bears freed nodes in them.
#[derive(Clone, Debug)]
pub struct List(pub AnyArray);

impl Default for List {
    fn default() -> Self {
        Self(VarArray::new().upcast_any_array())
    }
}

impl List {
    pub fn of(entries: impl Iterator<Item = Variant>) -> Self {
        Self(entries.collect::<VarArray>().upcast_any_array())
    }

    /// What `lineage_of` tells of each entry that is set.
    pub fn lineages(&self, lineage_of: impl Fn(&Variant) -> i64) -> Self {
        let entries = self.0.iter_shared().filter(|entry| !entry.is_nil());
        Self::of(entries.map(|entry| lineage_of(&entry).to_variant()))
    }

    /// The entries that are live objects of a class.
    pub fn objects<T: GodotClass>(&self) -> Vec<Gd<T>> {
        self.0.iter_shared().filter_map(|entry| entry.try_to().ok()).collect()
    }
}

/// A dictionary property that takes typed and untyped dictionaries alike.
#[derive(Clone, Debug)]
pub struct Table(pub AnyDictionary);

impl Default for Table {
    fn default() -> Self {
        Self(VarDictionary::new().upcast_any_dictionary())
    }
}

macro_rules! property_of {
    ($wrapper:ty, $inner:ty) => {
        impl GodotConvert for $wrapper {
            type Via = $inner;

            fn godot_shape() -> godot::meta::shape::GodotShape {
                <$inner>::godot_shape()
            }
        }

        impl ToGodot for $wrapper {
            type Pass = godot::meta::conv::ByValue;

            fn to_godot(&self) -> $inner {
                self.0.clone()
            }
        }

        impl FromGodot for $wrapper {
            fn try_from_godot(inner: $inner) -> Result<Self, ConvertError> {
                Ok(Self(inner))
            }
        }

        impl godot::register::property::SimpleVar for $wrapper {}
    };
}

property_of!(List, AnyArray);
property_of!(Table, AnyDictionary);

/// The inspector's hint for a `List` of nodes of a class.
pub fn nodes_hint(class: &str) -> GString {
    format!("{}/{}:{class}", VariantType::OBJECT.ord(), godot::register::info::PropertyHint::NODE_TYPE.ord())
        .as_str()
        .into()
}

/// The entry of `choices` that an enum property stands for.
pub fn choice<T: Copy>(choices: &[T], property: &str, value: i32) -> Result<T, String> {
    let entry = usize::try_from(value).ok().and_then(|index| choices.get(index));
    entry.copied().ok_or_else(|| {
        format!("`{property}` is {value}, but must be one of its constants, 0 to {}", choices.len() - 1)
    })
}

pub fn finite(property: &str, point: Vector3) -> Result<Vec3, String> {
    sunder_core::checks::finite(property, point.core())
}

/// `None` for a pose that has no volume or is not finite.
pub fn usable(pose: Affine3) -> Option<Affine3> {
    Some(pose).filter(sunder_core::space::is_usable)
}

pub fn palette_index(index: i64, least: u8) -> Result<u8, String> {
    let valid = u8::try_from(index).ok().filter(|&index| index >= least);
    valid.ok_or_else(|| format!("the palette index is {index}, but must be from {least} to 255"))
}

/// Reports an error, and gives `None` for it.
pub trait OrReport<T> {
    fn or_report(self, object: &impl Handle) -> Option<T>;
}

impl<T, E: std::fmt::Display> OrReport<T> for Result<T, E> {
    fn or_report(self, object: &impl Handle) -> Option<T> {
        self.map_err(|cause| report_error(object, &cause.to_string())).ok()
    }
}

/// Logs an error that names the object and the cause.
pub fn report_error(object: &impl Handle, cause: &str) {
    let name = object.object().map_or_else(|class| class, |object| name_of(&object));
    godot_error!("{name}: {cause}{}", if cause.ends_with(['.', '?']) { "" } else { "." });
}

fn name_of(object: &Gd<Object>) -> String {
    let place = match (object.clone().try_cast::<Node>(), object.clone().try_cast::<Resource>()) {
        (Ok(node), _) if node.is_inside_tree() && godot::init::is_main_thread() => {
            node.get_path().to_string()
        }
        (Ok(node), _) => node.get_name().to_string(),
        (_, Ok(resource)) => resource.get_path().to_string(),
        _ => String::new(),
    };
    format!("{} {place}", object.get_class()).trim_end().into()
}

/// A copy whose pixels can be read one by one.
pub fn plain_image(image: &Gd<Image>, format: Format) -> Result<Gd<Image>, String> {
    let mut copy = Image::new_gd();
    copy.copy_from(image);
    if copy.is_empty() || (copy.is_compressed() && copy.decompress() != godot::global::Error::OK) {
        return Err("the image is empty, or cannot be decompressed".into());
    }
    copy.clear_mipmaps();
    copy.convert(format);
    Ok(copy)
}
