//! Bodies that break as a whole: their health, their cracks and the pieces that they fall into.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::fracture::{Breakage, Fracture, FragSettings};
use crate::geometry::covered;
use crate::scene::pieces::launch::Launch;
use crate::scene::{Body, BodyId, Report, Scene};
use crate::voxels::{Chunk, Grid, Side};

/// So that ten hits of a tenth each are enough, however they round.
const LAST_OF_HEALTH: f32 = 1e-5;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum BreakMode {
    /// Loses voxels where it is hit.
    #[default]
    Carve,
    /// Has health, and breaks as a whole.
    Shatter,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Harm {
    /// The share of `max_health` that is gone.
    pub lost: f32,
    /// The pieces that the body will fall into, once it has cracked.
    pub plan: Option<Arc<Vec<Grid>>>,
}

impl Body {
    /// Pieces and remains are carved whatever their traits say, so nothing shatters twice.
    pub fn break_mode(&self) -> BreakMode {
        if self.is_piece() || self.is_destroyed { BreakMode::Carve } else { self.traits.break_mode }
    }

    /// From 0 to 1: the share of its voxels that the body still has, and of its `max_health`.
    pub fn health(&self) -> f32 {
        let has_shattered =
            self.is_destroyed && !self.is_piece() && self.traits.break_mode == BreakMode::Shatter;
        if has_shattered { 0.0 } else { self.voxel_share() * (1.0 - self.harm.lost) }
    }

    /// `Traits::max_health`, or else toughness times cubic meters.
    pub fn max_health(&self) -> f32 {
        if self.traits.max_health > 0.0 {
            return self.traits.max_health;
        }
        let materials = &self.traits.materials;
        let census = materials.census(self.tangible()).into_iter();
        let toughness: f32 = census.map(|(index, count)| materials.of(index).toughness * count as f32).sum();
        toughness * self.cell_size().element_product()
    }
}

/// Where pieces meet, in the form of `Look::cracks`.
fn seams(pieces: &[Grid]) -> Grid {
    let (mut all, mut seams) = (Grid::default(), Grid::default());
    pieces.iter().for_each(|piece| all.paint_all(piece));
    for piece in pieces {
        for (key, chunk) in piece.chunks() {
            let mut axes = [0; 4096];
            for axis in 0..3 {
                let side = Side::new(axis, true);
                let parted = &(chunk.mask() & &covered(&all, key, side)) - &covered(piece, key, side);
                parted.spots().for_each(|spot| axes[spot.index()] |= 1 << axis);
            }
            seams.paint(key, Chunk::from_dense(&axes));
        }
    }
    seams
}

impl Scene {
    /// Splits all that can break of a body, finer near a point in world space. What is soft is left out.
    pub(crate) fn plan_pieces(
        &self,
        id: BodyId,
        point: Vec3,
        settings: &FragSettings,
        seed: u64,
    ) -> Vec<Grid> {
        let body = self.at(id);
        let mut voxels = body.breakable_among(body.grid());
        body.take_soft(&mut voxels);
        if voxels.is_empty() || settings.dust_share >= 1.0 || settings.max_fragments == 0 {
            return Vec::new();
        }
        let alone = Report { removed_voxels: voxels.count(), ..Report::default() };
        let fracture = self.fracture_of(body, &voxels, settings, &alone);
        let (impact, max_fragments) = (body.in_cells(point), fracture.max_fragments.max(1));
        Fracture { impact, max_fragments, ..fracture }.of_whole(voxels, &mut Rng::with_seed(seed)).fragments
    }

    /// Takes health off a body, and tells whether that was the last of it.
    pub(crate) fn harm(
        &mut self,
        id: BodyId,
        amount: f32,
        point: Vec3,
        settings: &FragSettings,
        seed: u64,
    ) -> bool {
        let body = self.at(id);
        let lost = (body.harm.lost + amount / body.max_health()).min(1.0);
        let is_fatal = lost >= 1.0 - LAST_OF_HEALTH;
        let is_cracked = || is_fatal || lost > body.traits.materials.commonest(body.grid()).crack_share;
        if body.harm.plan.is_none() && is_cracked() {
            let plan = self.plan_pieces(id, point, settings, seed);
            let cracks = if is_fatal { Grid::default() } else { seams(&plan) };
            let tiles = body.tiling.tiles_of(&cracks);
            self.changes.touch(id).extend(tiles);
            let body = self.at_mut(id);
            (body.wear.look.cracks, body.harm.plan) = (cracks, Some(Arc::new(plan)));
        }
        self.at_mut(id).harm.lost = lost;
        is_fatal
    }

    /// Takes all that can break out of a body that has no health left, as the pieces that it planned.
    pub(crate) fn take_apart(&mut self, id: BodyId, report: &mut Report) -> Breakage {
        let body = self.at(id);
        let (cells, bounds) = (body.breakable_among(body.grid()), body.world_bounds());
        let plan = self.at_mut(id).harm.plan.take().unwrap_or_default();
        self.note_destroyed(id, bounds.center());
        let mut dust = self.break_out(id, cells, report).unwrap_or_default();
        // Fire or an edit may have parted a piece since it was planned.
        let fragments = plan.iter().flat_map(|piece| dust.take_all(piece).into_components()).collect();
        Breakage { fragments, dust }
    }

    /// Makes pieces of what `take_apart` gave. Those that the hit has no room for are dust.
    pub(crate) fn fall_apart(
        &mut self,
        was: &Body,
        mut breakage: Breakage,
        launch: &Launch,
        random: &mut Rng,
        report: &mut Report,
    ) {
        let room = self.settings.pieces_per_hit.saturating_sub(report.fragments.len() + report.islands.len());
        for extra in breakage.fragments.split_off(room.min(breakage.fragments.len())) {
            breakage.dust.paint_all(&extra);
        }
        self.throw_apart(was, breakage, launch, random, report);
    }

    /// Shatters a body of either mode, whatever health it has left.
    pub(crate) fn shatter(&mut self, id: BodyId, point: Vec3, report: &mut Report) {
        let (was, seed) = (self.bodies[&id].clone(), self.random.u64(..));
        self.harm(id, f32::INFINITY, point, &was.traits.frag, seed);
        let breakage = self.take_apart(id, report);
        self.collapse(report);
        self.fall_apart(
            &was,
            breakage,
            &Launch::from_point(point, &was.traits.frag),
            &mut Rng::with_seed(seed),
            report,
        );
    }
}
