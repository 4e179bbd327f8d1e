//! The steps of one hit, from its targets to its fragments.

use std::sync::Arc;

use fastrand::Rng;

use super::damage::Dose;
use crate::fracture::{Breakage, Fracture, FragSettings, MAX_FRAGMENTS, Pattern};
use crate::scene::ground::Bowl;
use crate::scene::pieces::launch::Launch;
use crate::scene::{
    Body, BodyId, BreakMode, DamageKind, Effect, EffectKind, Hit, MOST_EFFECTS_OF_KIND, Report, Scene,
};
use crate::voxels::Grid;

/// What a hit has taken out of one body, until support has been settled.
enum Loss {
    Cut(Grid, Option<Bowl>),
    Whole(Arc<Body>, Breakage),
}

impl Scene {
    /// The bodies that have a voxel in the hit's shape, sorted by id.
    pub fn bodies_in(&self, hit: &Hit) -> Vec<BodyId> {
        let mut ids = self.overlapping(hit.shape.bounds(&hit.transform));
        ids.retain(|&id| hit.cut_in(self.at(id)).reaches(self.at(id).grid()));
        ids
    }

    pub(crate) fn strike(&mut self, hit: &Hit, targets: &[BodyId], report: &mut Report) {
        let targets: Vec<_> = targets.iter().copied().filter(|&id| self.body(id).is_some()).collect();
        self.confirm(&targets);
        let (force, scene_seed, center) =
            (self.force_of(hit), self.random.u64(..), hit.transform.translation);
        if hit.kind == DamageKind::Blast {
            let size = 2.0 * hit.shape.reach();
            self.add_effect(Effect {
                kind: EffectKind::Explosion,
                position: center,
                size,
                body: None,
                index: 0,
            });
        }
        let mut losses = Vec::new();
        for &id in &targets {
            let settings = hit.frag.clone().unwrap_or_else(|| self.at(id).traits.frag.clone());
            let seed = [hit.seed, settings.seed].into_iter().find(|&seed| seed != 0).unwrap_or(scene_seed);
            let seed = seed.wrapping_add(losses.len() as u64);
            let loss = self.damage(id, &force.in_body(self.at(id)), &settings, seed, report);
            losses.extend(loss.map(|loss| (id, loss, settings, seed)));
        }
        self.collapse(report);
        for (id, loss, settings, seed) in losses {
            let random = &mut Rng::with_seed(seed);
            match loss {
                Loss::Whole(was, breakage) => {
                    self.fall_apart(&was, breakage, &Launch::from_point(center, &settings), random, report);
                }
                Loss::Cut(voxels, crater) => {
                    let earlier_dust = report.dust_voxels;
                    self.shatter_cut(id, voxels, hit, &settings, random, report);
                    if let Some(bowl) = crater {
                        self.raise_rim(id, bowl, report.dust_voxels - earlier_dust, report);
                    }
                }
            }
        }
        self.push(hit, &targets, report);
    }

    /// Deals a hit's damage to one body, and takes out what breaks.
    fn damage(
        &mut self,
        id: BodyId,
        dose: &Dose,
        settings: &FragSettings,
        seed: u64,
        report: &mut Report,
    ) -> Option<Loss> {
        let (body, hit) = (self.at(id), dose.force.hit);
        let reached = || body.breakable_among(&dose.cut.select(body.grid()));
        let (mut broken, mut crater, mut is_fatal) = (Grid::default(), None, false);
        if body.traits.breakable && dose.force.peak > 0.0 {
            crater = self.crater_of(hit, body);
            if let Some(bowl) = crater {
                broken = bowl.select(body);
            } else if body.break_mode() == BreakMode::Carve {
                broken = self.wear_down(id, reached(), dose, report);
            } else if let amount = dose.greatest(&reached())
                && amount > 0.0
            {
                report.note_damaged(id);
                is_fatal = self.harm(id, amount, hit.transform.translation, settings, seed);
            }
        }
        if hit.kind == DamageKind::Bullet && !is_fatal {
            self.mark_bullet(id, dose, &broken);
        }
        if hit.ignites || hit.kind == DamageKind::Fire {
            self.spark(id, dose, &broken, &mut Rng::with_seed(seed));
        }
        if is_fatal {
            return Some(Loss::Whole(self.bodies[&id].clone(), self.take_apart(id, report)));
        }
        self.break_out(id, broken, report).map(|voxels| Loss::Cut(voxels, crater))
    }

    /// `cut_out`, with dust and a sound for the first few bodies of a hit.
    pub(crate) fn break_out(&mut self, id: BodyId, cells: Grid, report: &mut Report) -> Option<Grid> {
        let is_early = report.removed_by_material.len() < MOST_EFFECTS_OF_KIND;
        let voxels = self.cut_out(id, cells, report)?;
        if is_early {
            self.show(EffectKind::Break, id, &voxels);
        }
        Some(voxels)
    }

    /// Carves `cells` and counts them as removed. `None` if there are none.
    pub(crate) fn cut_out(&mut self, id: BodyId, cells: Grid, report: &mut Report) -> Option<Grid> {
        if cells.is_empty() {
            return None;
        }
        let voxels = self.carve(id, &self.with_riding_decor(id, cells));
        report.note_damaged(id);
        report.removed_voxels += voxels.count();
        let census = self.at(id).traits.materials.census(&voxels);
        report.removed_by_material.extend(census.into_iter().map(|(index, count)| (id, index, count)));
        Some(voxels)
    }

    /// How to break some of a body's voxels.
    pub(crate) fn fracture_of<'a>(
        &'a self,
        body: &Body,
        voxels: &Grid,
        settings: &'a FragSettings,
        report: &Report,
    ) -> Fracture<'a> {
        let wanted =
            (settings.max_fragments.min(MAX_FRAGMENTS) as f32 * self.settings.detail).ceil() as usize;
        let share = (wanted as f64 * voxels.count() as f64 / report.removed_voxels as f64).ceil() as usize;
        let room = self
            .settings
            .small_pieces_per_hit
            .min(self.settings.pieces_per_hit)
            .saturating_sub(report.islands.len());
        Fracture {
            settings,
            pattern: match settings.pattern {
                Pattern::Material => body.traits.materials.commonest(voxels).pattern,
                pattern => pattern,
            },
            max_fragments: share.min(wanted.min(room).saturating_sub(report.fragments.len())),
            impact: settings.impact_point / body.cell_size() + body.pivot,
            pivot: body.pivot,
            cell_size: body.cell_size(),
            long_axis: (body.bounds().size().as_vec3() * body.cell_size()).max_position(),
            is_flat: body.traits.is_flat,
            workers: &self.workers,
        }
    }

    fn shatter_cut(
        &mut self,
        id: BodyId,
        mut voxels: Grid,
        hit: &Hit,
        settings: &FragSettings,
        random: &mut Rng,
        report: &mut Report,
    ) {
        let body = self.at(id);
        let cut = hit.cut_in(body);
        let soft = body.take_soft(&mut voxels);
        // In quarter cells, so that rounding far from the origin does not change the fragments.
        let impact = (cut.center * 4.0).round() / 4.0;
        let mut breakage =
            Fracture { impact, ..self.fracture_of(body, &voxels, settings, report) }.of_cut(voxels, random);
        breakage.dust.paint_all(&soft);

        let launch = Launch::out_of(body, hit, &cut, settings);
        for fragment in self.pieces_of(id, &breakage.fragments) {
            let piece = self.spawn(id, fragment, true);
            self.changes.kick(piece, launch.kick(&self.bodies[&piece], random));
            report.fragments.push(piece);
        }
        self.scatter(id, &breakage.dust, Some(launch.burst()), report);
    }
}
