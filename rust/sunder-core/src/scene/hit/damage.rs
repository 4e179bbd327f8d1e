//! How much damage a hit deals to each voxel, and which voxels that breaks.

use std::sync::Arc;

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16, mask32x16};
use glam::{Affine3, Vec3};
use serde::{Deserialize, Serialize};

use super::shield::Shield;
use crate::chips::Burst;
use crate::cut::{Cut, Shape};
use crate::geometry::DARKEST;
use crate::lanes::{Field, level, row_points};
use crate::material::{Behavior, Materials};
use crate::scene::bodies::wear::Wound;
use crate::scene::{Body, BodyId, EffectKind, Hit, Report, Scene};
use crate::voxels::{Chunk, Grid, Key, Mask};

/// A voxel about to break is half as dark as charcoal.
const DAMAGE_SHADES: f32 = (DARKEST / 2) as f32;
/// Darker than any damage, so that a mark stands out in it.
const BULLET_SHADE: u8 = DARKEST - 2;
/// Enough to see where a shot went.
const BULLET_CHIPS: f32 = 4.0;
/// A chunk takes tens of microseconds, about what waking a thread does.
const CHUNKS_WORTH_SHARING: usize = 8;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum DamageKind {
    #[default]
    Generic,
    Blast,
    Bullet,
    Melee,
    Impact,
    Fire,
}

impl DamageKind {
    /// In the order of `Settings::damage_multipliers`.
    pub const ALL: [Self; 6] =
        [Self::Generic, Self::Blast, Self::Bullet, Self::Melee, Self::Impact, Self::Fire];
}

/// A hit's damage in all bodies, as they were before it.
pub(crate) struct Force<'a> {
    pub hit: &'a Hit,
    /// At the center, with the multiplier of its kind.
    pub peak: f32,
    shield: Option<Shield>,
}

/// A hit's damage in one body.
pub(crate) struct Dose<'a> {
    pub force: &'a Force<'a>,
    pub cut: Cut,
    pose: Affine3,
    voxel_size: f32,
}

impl Force<'_> {
    pub fn in_body(&self, body: &Body) -> Dose<'_> {
        let voxel_size = body.cell_size().max_element();
        Dose { force: self, cut: self.hit.cut_in(body), pose: body.pose, voxel_size }
    }
}

impl Dose<'_> {
    /// For some cells in the cut. What the others get means nothing.
    fn in_chunk(&self, key: Key, cells: &Mask) -> Field {
        if self.force.peak.is_infinite() {
            return [[[self.force.peak; 16]; 16]; 16];
        }
        dispatch!(level(), simd => self.in_rows(simd, key, cells))
    }

    #[inline(always)]
    fn in_rows<S: Simd>(&self, simd: S, key: Key, cells: &Mask) -> Field {
        let (Force { hit, peak, shield }, mut doses) = (self.force, Field::default());
        let in_shape = self.cut.first_in(key);
        let from_center =
            self.pose.transform_point3(key.origin().as_vec3() + 0.5) - hit.transform.translation;
        for (y, z, row) in cells.filled_rows() {
            let mut dose = hit.strengths_at(row_points(simd, in_shape, &self.cut.to_shape, y, z)) * *peak;
            if let Some(shield) = shield {
                let offsets = row_points(simd, from_center, &self.pose.matrix3, y, z);
                dose -= shield.before(simd, offsets, self.voxel_size, row);
            }
            dose.max(0.0).store_array(&mut doses[z][y]);
        }
        doses
    }

    /// As shares of each voxel's toughness.
    fn shares_in(&self, key: Key, chunk: &Chunk, materials: &Materials) -> Field {
        let mut shares = self.in_chunk(key, chunk.mask());
        for (index, cells) in &materials.split(chunk) {
            let material = materials.of(*index);
            let bursts = self.force.hit.kind == DamageKind::Blast && material.behavior == Behavior::Fragile;
            let toughness = if bursts { 0.0 } else { material.toughness.max(0.0) };
            dispatch!(level(), simd => divide(simd, &mut shares, cells, toughness));
        }
        shares
    }

    pub fn greatest(&self, voxels: &Grid) -> f32 {
        let in_chunk = |(key, chunk): (Key, &Arc<Chunk>)| {
            let doses = self.in_chunk(key, chunk.mask());
            chunk.mask().spots().map(|spot| doses[spot.z()][spot.y()][spot.x()]).fold(0.0, f32::max)
        };
        let enough = if self.force.peak.is_infinite() { 1 } else { usize::MAX };
        voxels.chunks().take(enough).map(in_chunk).fold(0.0, f32::max)
    }
}

/// Zero stays zero, whatever the divisor.
#[inline(always)]
fn divide<S: Simd>(simd: S, field: &mut Field, cells: &Mask, divisor: f32) {
    for (y, z, row) in cells.filled_rows() {
        let values = f32x16::load_array(simd, field[z][y]);
        let is_divided = mask32x16::from_bitmask(simd, row.into()) & values.simd_gt(0.0);
        is_divided.select(values / divisor, values).store_array(&mut field[z][y]);
    }
}

impl Scene {
    pub(crate) fn multiplier(&self, kind: DamageKind) -> f32 {
        self.settings.damage_multipliers[kind as usize]
    }

    pub(crate) fn force_of<'a>(&mut self, hit: &'a Hit) -> Force<'a> {
        // Infinite damage of a kind that is turned off is not a number, and so none.
        let peak = (hit.damage * self.multiplier(hit.kind)).max(0.0);
        let shield = (hit.shielding && peak.is_finite() && hit.shape.reach() > 0.0).then(|| {
            let near = self.near(hit.shape.bounds(&hit.transform), |_, body| !body.is_spent());
            Shield::new(hit, peak, &near.into_iter().map(|id| self.at(id)).collect::<Vec<_>>(), &self.workers)
        });
        Force { hit, peak, shield }
    }

    /// Damages some voxels, and returns the cells of those that break.
    pub(crate) fn wear_down(&mut self, id: BodyId, voxels: Grid, dose: &Dose, report: &mut Report) -> Grid {
        if dose.force.peak.is_infinite() {
            return voxels;
        }
        let (body, chunks) = (self.at(id), Vec::from_iter(voxels.chunks()));
        let wounds = self.workers.map_contained(&chunks, CHUNKS_WORTH_SHARING, |&(key, chunk)| {
            let shares = dose.shares_in(key, chunk, &body.traits.materials);
            body.wear().wound(key, chunk.mask(), &shares, |share| (share * DAMAGE_SHADES).ceil() as u8)
        });
        self.inflict(id, wounds, report)
    }

    /// Returns the cells of the voxels that break.
    pub(crate) fn inflict(&mut self, id: BodyId, wounds: Vec<Wound>, report: &mut Report) -> Grid {
        let mut broken = Grid::default();
        if wounds.iter().any(Wound::is_felt) {
            report.note_damaged(id);
        }
        for wound in wounds {
            broken.mark(wound.key, &wound.broken);
            if wound.is_seen() {
                let tile = self.at(id).tiling.tile_of(wound.key);
                self.changes.touch(id).push(tile);
            }
            self.at_mut(id).wear.suffer(wound);
        }
        broken
    }

    /// Marks the nearest voxel that a bullet has left in place, and chips it.
    pub(crate) fn mark_bullet(&mut self, id: BodyId, dose: &Dose, broken: &Grid) {
        let (body, hit) = (self.at(id), dose.force.hit);
        let mut near = body.tangible().among(&dose.cut.select(body.tangible()).grown(false));
        near.take_all(broken);
        let Some(cell) = near.nearest(dose.cut.center) else { return };
        let (voxel, center) = (near.among(&Grid::of_cells(vec![cell])), hit.transform.translation);
        if broken.is_empty() {
            let frag = hit.frag.as_ref().unwrap_or(&body.traits.frag);
            let drift = (center - body.center_of(cell)).normalize_or_zero() - hit.direction;
            let burst =
                Burst { center, drift, speed: frag.min_speed, amount: BULLET_CHIPS * frag.chip_amount };
            self.throw_chips(id, &voxel, Some(burst));
            self.show(EffectKind::Impact, id, &voxel);
        }
        if self.settings.bullet_marks && self.at(id).wear.look.shades.get(cell) < BULLET_SHADE {
            let body = self.at_mut(id);
            body.wear.look.shades.set(cell, BULLET_SHADE);
            let tiles = body.tiling.tiles_of(&voxel);
            self.changes.touch(id).extend(tiles);
        }
    }

    /// Takes `amount` off the health of a body that shatters. In any other, each voxel takes it.
    pub fn apply_damage(&mut self, id: BodyId, amount: f32) -> Report {
        let Some(body) = self.body(id).filter(|body| !body.grid().is_empty()) else {
            return Report::default();
        };
        let bounds = body.world_bounds();
        let shape = Shape::cuboid(bounds.size() + Vec3::splat(body.cell_size().max_element()));
        self.hit(&Hit { shape, damage: amount, ..Hit::sphere(bounds.center(), 0.0) }, &[id])
    }
}
