//! A hit: its targets, its cuts, and the fragments of what those take out.

use std::sync::Arc;

use fastrand::Rng;
use glam::{Affine3, Vec3};

use super::{Body, BodyId, Report, Scene};
use crate::cut::{Cut, Shape};
use crate::fracture::{Fracture, FragSettings, MAX_FRAGMENTS, Pattern};
use crate::material::Behavior;
use crate::voxels::Grid;

/// The farthest that a hit's shape reaches from its center, in meters.
pub const MAX_RADIUS: f32 = 1000.0;

#[derive(Clone, Debug)]
pub struct Hit {
    pub shape: Shape,
    /// Without scale.
    pub transform: Affine3,
    /// N·s, given to each free body that the hit reaches.
    pub impulse: f32,
    /// A unit vector, or zero for outward.
    pub direction: Vec3,
    /// Wins over the targets' own.
    pub frag: Option<Arc<FragSettings>>,
    /// Zero takes that of the settings, or else the scene's next.
    pub seed: u64,
}

impl Hit {
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self {
            shape: Shape::sphere(radius),
            transform: Affine3::from_translation(center),
            impulse: 0.0,
            direction: Vec3::ZERO,
            frag: None,
            seed: 0,
        }
    }

    pub(super) fn cut_in(&self, body: &Body) -> Cut {
        Cut::new(self.shape, &self.transform, &body.pose)
    }
}

impl Scene {
    /// The bodies that have a voxel in the hit's shape, sorted by id.
    pub fn bodies_in(&self, hit: &Hit) -> Vec<BodyId> {
        let mut ids = self.overlapping(hit.shape.bounds(&hit.transform));
        ids.retain(|&id| hit.cut_in(self.at(id)).reaches(self.at(id).grid()));
        ids
    }

    /// When this returns, voxels, states and ids are final.
    pub fn hit(&mut self, hit: &Hit, targets: &[BodyId]) -> Report {
        let mut report = Report::default();
        let targets: Vec<_> = targets.iter().copied().filter(|&id| self.body(id).is_some()).collect();
        self.confirm(&targets);
        let mut cut_out = Vec::new();
        for &id in &targets {
            let body = self.at(id);
            if body.traits.breakable {
                let cells = body
                    .traits
                    .materials
                    .select(&hit.cut_in(body).select(body.grid()), |material| !material.unbreakable);
                cut_out.extend(self.cut_out(id, cells, &mut report).map(|voxels| (id, voxels)));
            }
        }
        self.collapse(&mut report);
        let scene_seed = self.random.u64(..);
        for (ordinal, (id, voxels)) in (0..).zip(cut_out) {
            let settings = hit.frag.clone().unwrap_or_else(|| self.at(id).traits.frag.clone());
            let seed = [hit.seed, settings.seed].into_iter().find(|&seed| seed != 0).unwrap_or(scene_seed);
            self.shatter_cut(
                id,
                voxels,
                hit,
                &settings,
                &mut Rng::with_seed(seed.wrapping_add(ordinal)),
                &mut report,
            );
        }
        self.push(hit, &targets, &report);
        report
    }

    /// Carves `cells` and counts them as removed. `None` if there are none.
    pub(super) fn cut_out(&mut self, id: BodyId, cells: Grid, report: &mut Report) -> Option<Grid> {
        if cells.is_empty() {
            return None;
        }
        let voxels = self.carve(id, &self.with_riding_decor(id, cells));
        report.damaged.push(id);
        report.removed_voxels += voxels.count();
        let census = self.at(id).traits.materials.census(&voxels);
        report.removed_by_material.extend(census.into_iter().map(|(index, count)| (id, index, count)));
        Some(voxels)
    }

    /// How to break some of a body's voxels.
    pub(super) fn fracture_of<'a>(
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
        let soft = body
            .traits
            .materials
            .select(&voxels, |material| !matches!(material.behavior, Behavior::Solid | Behavior::Anchored));
        voxels.take_all(&soft);
        let mut debris = Fracture { impact: cut.center, ..self.fracture_of(body, &voxels, settings, report) }
            .of_cut(voxels, random);
        debris.dust.paint_all(&soft);

        let launch = super::launch::Launch::out_of(body, hit, &cut, settings);
        for fragment in debris.fragments {
            let piece = self.spawn(id, fragment, true);
            self.changes.kick(piece, launch.kick(self.bodies[&piece].mass_properties().center, random));
            report.fragments.push(piece);
        }
        self.scatter(id, &debris.dust, Some(launch.burst()), report);
    }
}
