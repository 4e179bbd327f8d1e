//! The nodes of the scene graph, as they are in one frame.

use glam::IVec3;

use super::error::{VoxError, printable};
use super::fields::{Attributes, Fields, integers};
use super::placement::Placement;

pub(super) struct Node<'a> {
    pub id: i32,
    pub name: &'a [u8],
    pub hidden: bool,
    pub kind: Kind<'a>,
}

pub(super) enum Kind<'a> {
    Transform { child: i32, layer: i32, placement: Placement },
    Group { children: &'a [[u8; 4]] },
    Shape { part: Option<u32> },
}

impl<'a> Node<'a> {
    pub fn transform(fields: Fields<'a>, frame: u32) -> Result<Self, VoxError> {
        Self::read(fields, |id, fields| {
            let (child, _reserved, layer) =
                (fields.int("child")?, fields.int("layer")?, fields.int("layer")?);
            let [held, next] = keys_around(frame, fields, |_| Ok(()))?.map(|key| key.map(|(_, key)| key));
            let placement = match (held, next) {
                (Some(held), Some(next)) if held.frame < frame => {
                    let (from, to) = (placement_of(id, &held)?, placement_of(id, &next)?);
                    let share = f64::from(frame - held.frame) / f64::from(next.frame - held.frame);
                    from.moved_toward(&to, share)
                }
                (held, next) => placement_of(id, &held.or(next).unwrap_or_default())?,
            };
            Ok(Kind::Transform { child, layer, placement })
        })
    }

    pub fn group(fields: Fields<'a>) -> Result<Self, VoxError> {
        Self::read(fields, |_, fields| Ok(Kind::Group { children: fields.list("children")? }))
    }

    pub fn shape(fields: Fields<'a>, frame: u32) -> Result<Self, VoxError> {
        Self::read(fields, |_, fields| {
            let [held, next] = keys_around(frame, fields, |fields| fields.int("models"))?;
            Ok(Kind::Shape { part: held.or(next).map(|(part, _)| part.cast_unsigned()) })
        })
    }

    fn read(
        mut fields: Fields<'a>,
        read_kind: impl FnOnce(i32, &mut Fields<'a>) -> Result<Kind<'a>, VoxError>,
    ) -> Result<Self, VoxError> {
        let id = fields.int("id")?;
        let Attributes { name, hidden, .. } = fields.attributes()?;
        Ok(Self { id, name, hidden, kind: read_kind(id, &mut fields)? })
    }
}

/// Reads a list of keyframes, and keeps the last one up to `frame` and the first one after it.
fn keys_around<'a, T>(
    frame: u32,
    fields: &mut Fields<'a>,
    read_value: impl Fn(&mut Fields<'a>) -> Result<T, VoxError>,
) -> Result<[Option<(T, Attributes<'a>)>; 2], VoxError> {
    let mut nearest: [Option<(T, Attributes)>; 2] = [None, None];
    for _ in 0..fields.count("frames")? {
        let key = (read_value(fields)?, fields.attributes()?);
        let kept = &mut nearest[usize::from(key.1.frame > frame)];
        if kept.as_ref().is_none_or(|kept| key.1.frame.abs_diff(frame) < kept.1.frame.abs_diff(frame)) {
            *kept = Some(key);
        }
    }
    Ok(nearest)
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
