//! The nodes of the scene graph, as they are in the first frame.

use glam::IVec3;

use super::error::{VoxError, printable};
use super::fields::{Attributes, Fields, integers};
use super::placement::Placement;

pub(super) struct Node<'a> {
    pub id: i32,
    pub hidden: bool,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    Transform { child: i32, layer: i32, placement: Placement },
    Group { children: &'a [[u8; 4]] },
    Shape { part: Option<u32> },
}

impl<'a> Node<'a> {
    pub fn transform(fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::read(fields, |id, fields| {
            let (child, _reserved, layer) =
                (fields.int("child")?, fields.int("layer")?, fields.int("layer")?);
            let key = first_key(fields, |_| Ok(()))?.unwrap_or_default().1;
            Ok(Kind::Transform { child, layer, placement: placement_of(id, &key)? })
        })
    }

    pub fn group(fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::read(fields, |_, fields| Ok(Kind::Group { children: fields.list("children")? }))
    }

    pub fn shape(fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::read(fields, |_, fields| {
            let key = first_key(fields, |fields| fields.int("models"))?;
            Ok(Kind::Shape { part: key.map(|(part, _)| part.cast_unsigned()) })
        })
    }

    fn read(
        mut fields: Fields<'a>,
        read_kind: impl FnOnce(i32, &mut Fields<'a>) -> Result<Kind<'a>, VoxError>,
    ) -> Result<Self, VoxError> {
        let id = fields.int("id")?;
        Ok(Self { id, hidden: fields.attributes()?.hidden, kind: read_kind(id, &mut fields)? })
    }
}

/// Reads a list of keyframes, and keeps the earliest.
fn first_key<'a, T>(
    fields: &mut Fields<'a>,
    read_value: impl Fn(&mut Fields<'a>) -> Result<T, VoxError>,
) -> Result<Option<(T, Attributes<'a>)>, VoxError> {
    let mut first: Option<(T, Attributes)> = None;
    for _ in 0..fields.count("frames")? {
        let key = (read_value(fields)?, fields.attributes()?);
        if first.as_ref().is_none_or(|first| key.1.frame < first.1.frame) {
            first = Some(key);
        }
    }
    Ok(first)
}

fn placement_of(node: i32, key: &Attributes) -> Result<Placement, VoxError> {
    let mut placement = Placement::IDENTITY;
    if let Some(text) = key.rotation {
        placement = integers(text)
            .and_then(|[code]| Placement::from_rotation_code(code))
            .ok_or_else(|| VoxError::BadRotation { node, text: printable(text) })?;
    }
    if let Some(text) = key.translation {
        let offset =
            integers(text).ok_or_else(|| VoxError::BadTranslation { node, text: printable(text) })?;
        placement.offset = IVec3::from(offset).as_i64vec3();
    }
    Ok(placement)
}
