//! What the contacts between bodies add to a frame.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::frame::{Atlas, Seam};
use super::member::{Member, Structure};
use super::section::Section;
use crate::scene::BodyId;
use crate::scene::support::links::{End, LinkKind, Pair};
use crate::solver::GROUND;
use crate::voxels::Side;

/// A joint bears this share of what the weaker material does.
const JOINT_SHARE: f32 = 0.1;

/// For each two members that touch, lower id first, their touching cells in that order.
fn contacts(structure: &Structure) -> BTreeMap<[BodyId; 2], Vec<[IVec3; 2]>> {
    let mut contacts = BTreeMap::<_, Vec<_>>::new();
    for (&id, body) in structure.iter().filter_map(|(id, member)| Some((id, member.body()?))) {
        let mut own = BTreeMap::<_, Vec<_>>::new();
        for (key, link) in body.links.iter() {
            if link.kind == LinkKind::Contact && structure.contains_key(&link.other) {
                let pairs = link.spots.iter().map(|&spots| link.pair(id, key, spots));
                let ordered = pairs.map(|pair| if id < link.other { pair } else { Pair::reversed(pair) });
                own.entry([id.min(link.other), id.max(link.other)])
                    .or_default()
                    .extend(ordered.map(|pair| [pair.own.1, pair.other.1]));
            }
        }
        // In an intact structure, only the body that entered later knows of a contact.
        for (couple, cells) in own {
            let known = contacts.entry(couple).or_default();
            if cells.len() > known.len() {
                *known = cells;
            }
        }
    }
    contacts
}

pub fn seams(structure: &Structure, atlas: &Atlas) -> Vec<Seam> {
    let mut seams = Vec::new();
    for (mut ids, mut cells) in contacts(structure) {
        let volume = |id: BodyId| structure[&id].pose.matrix3.determinant().abs();
        // The smaller voxels measure the area best.
        if volume(ids[1]) < volume(ids[0]) {
            ids.reverse();
            cells.iter_mut().for_each(|pair| pair.reverse());
        }
        seams.extend(seams_between(ids, ids.map(|id| &structure[&id]), &cells, atlas));
    }
    seams
}

fn seams_between(ids: [BodyId; 2], members: [&Member; 2], cells: &[[IVec3; 2]], atlas: &Atlas) -> Vec<Seam> {
    let end = |which: usize, cell: IVec3| match members[which] {
        member if member.body().is_some() => atlas.end_at((ids[which], cell)),
        bulk => (bulk.traits.structural && bulk.solid().get(cell) > 0).then_some(GROUND),
    };
    let into_own = members[0].pose.inverse() * members[1].pose;
    let flush = 0.5 + into_own.matrix3.abs() * Vec3::splat(0.5);
    let face = |&[own, other]: &[IVec3; 2]| {
        let ends = Some([end(0, own)?, end(1, other)?]).filter(|ends| *ends != [GROUND; 2])?;
        let offset = into_own.transform_point3(other.as_vec3() + 0.5) - own.as_vec3() - 0.5;
        let axis = (offset.abs() - flush).max_position();
        let strength = members[0].material_at(own).strength.min(members[1].material_at(other).strength);
        Some((own, Side::new(axis, offset[axis] > 0.0), ends, JOINT_SHARE * strength))
    };
    let mut faces: Vec<_> = cells.iter().filter_map(face).collect();
    faces.sort_by_key(|&(cell, side, ends, _)| (cell.to_array(), side, ends));
    let mut joints = BTreeMap::new();
    // Where grids are not aligned, one face lies on several voxels.
    for shared in faces.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        for &(cell, side, ends, strength) in shared {
            let (section, cells) =
                joints.entry((ends, side)).or_insert_with(|| (Section::new(cell, side), Vec::new()));
            section.add(cell, 1.0 / shared.len() as f32, strength);
            cells.push(cell);
        }
    }
    let seam = |((ends, _), (section, cells))| Seam {
        body: ids[0],
        ends,
        section,
        joint: Some(Box::new((ids[1], cells))),
    };
    joints.into_iter().map(seam).collect()
}

/// The mass of each non-structural body without anchors, shared among the voxels that it touches.
pub fn burdens(structure: &Structure) -> Vec<(End, f32)> {
    let mut burdens = Vec::new();
    let passengers = structure.values().filter(|member| member.bearing_body().is_none());
    for body in passengers.filter_map(Member::body).filter(|body| body.anchor_count() == 0) {
        let holders: Vec<_> =
            body.links.pairs(body.id).filter(|pair| pair.kind == LinkKind::Contact).collect();
        let share = body.mass_properties().mass / holders.len() as f32;
        burdens.extend(holders.into_iter().map(|pair| (pair.other, share)));
    }
    burdens
}
