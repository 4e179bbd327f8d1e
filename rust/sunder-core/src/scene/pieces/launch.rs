//! The velocities that a hit gives.

use std::collections::BTreeSet;

use fastrand::Rng;
use glam::{IVec3, Mat3, Vec3};

use crate::chips::Burst;
use crate::cut::Cut;
use crate::fracture::FragSettings;
use crate::mass::MassProperties;
use crate::scene::{Body, BodyId, DamageKind, Hit, Kick, Report, Scene};
use crate::space::{orientation, random_direction};
use crate::voxels::CellBox;

/// An impulse that is meant for crates would turn crumbs into bullets.
const FASTEST_PUSH: f32 = 40.0;
/// A blast pushes every fragment as hard as it may. Faster ones leave the view before they are seen.
const FASTEST_BLAST_PUSH: f32 = 15.0;

/// Of the 26 directions, those that lead out of a hole through a thin wall.
const OPENINGS_OF_A_PANE: usize = 18;

/// How things leave a break.
pub(crate) struct Launch<'a> {
    center: Vec3,
    direction: Vec3,
    /// Directions in which the hole is open. Without them, fragments would fly into its walls.
    openings: Vec<Vec3>,
    settings: &'a FragSettings,
}

impl<'a> Launch<'a> {
    pub fn from_point(center: Vec3, settings: &'a FragSettings) -> Self {
        Self { center, direction: Vec3::ZERO, openings: Vec::new(), settings }
    }

    pub fn out_of(body: &Body, hit: &Hit, cut: &Cut, settings: &'a FragSettings) -> Self {
        let past_rim = hit.shape.reach() / body.cell_size() + 1.0;
        let all = CellBox::new(IVec3::NEG_ONE, IVec3::splat(2))
            .cells()
            .filter(|toward| toward.z == 0 || !body.traits.is_flat)
            .filter_map(|toward| toward.as_vec3().try_normalize());
        let is_open =
            |toward: &Vec3| body.solid().get((cut.center + toward * past_rim).floor().as_ivec3()) == 0;
        let openings = all
            .filter(is_open)
            .map(|toward| body.pose.transform_vector3(toward / body.cell_size()))
            .collect();
        Self { center: hit.transform.translation, direction: hit.direction, openings, settings }
    }

    pub fn kick(&self, piece: &Body, random: &mut Rng) -> Kick {
        let (position, is_flat) = (piece.mass_properties().center, piece.traits.is_flat);
        let outward = (position - self.center).normalize_or(Vec3::Y)
            + random_direction(random) * 0.5
            + self.direction * 2.0;
        // A hole in a wall is widest at the hit's center, so the way out leads past it.
        let is_enclosed =
            !is_flat && self.openings.len() <= OPENINGS_OF_A_PANE && self.direction == Vec3::ZERO;
        let way = if is_enclosed { (self.center - position) + outward * 1e-3 } else { outward };
        let opening = self.openings.iter().max_by(|a, b| a.dot(way).total_cmp(&b.dot(way)));
        // The middle of the openings on that side. Leaving at a slant, a fragment would jam in the hole.
        let side_of = |toward: Vec3| {
            self.openings
                .iter()
                .filter(|opening| opening.dot(toward) > 0.1)
                .sum::<Vec3>()
                .normalize_or(toward)
        };
        // In a plane, what flies straight out falls straight back.
        let spread = if is_flat { 0.5 } else { 0.15 };
        let heading = opening.map_or(outward, |&opening| {
            side_of(side_of(side_of(opening))) + outward.normalize_or_zero() * spread
        });
        let FragSettings { min_speed, max_speed, spin, .. } = *self.settings;
        let (moves, turns) = if is_flat { (Vec3::ONE - Vec3::Z, Vec3::Z) } else { (Vec3::ONE, Vec3::ONE) };
        Kick {
            linear: (heading * moves).normalize_or(Vec3::Y)
                * (min_speed.min(max_speed) + (max_speed - min_speed).max(0.0) * random.f32()),
            angular: random_direction(random) * turns * spin * (0.3 + 0.7 * random.f32()),
        }
    }

    pub fn burst(&self) -> Burst {
        let drift = (self.openings.iter().sum::<Vec3>() / 6.0).clamp_length_max(1.0) + self.direction * 0.5;
        Burst {
            center: self.center,
            drift,
            speed: self.settings.max_speed,
            amount: self.settings.chip_amount,
        }
    }
}

impl Hit {
    /// The impulse on a body of some mass, which the hit reaches at `point`.
    pub fn impulse_on(&self, point: Vec3, mass: f32) -> Vec3 {
        let outward = || (point - self.transform.translation).normalize_or(Vec3::Y);
        let fastest = if self.kind == DamageKind::Blast { FASTEST_BLAST_PUSH } else { FASTEST_PUSH };
        self.direction.try_normalize().unwrap_or_else(outward)
            * self.impulse.clamp(-fastest * mass, fastest * mass)
            * self.strength_at(self.transform.matrix3.transpose() * (point - self.transform.translation))
    }
}

/// As an engine has it: with the moments about the body's own axes, and no products of inertia.
fn simulated(body: &Body) -> MassProperties {
    let (properties, axes) = (body.mass_properties(), orientation(&body.pose));
    MassProperties {
        inertia: axes * Mat3::from_diagonal(properties.inertia_along(axes)) * axes.transpose(),
        ..properties
    }
}

impl Scene {
    pub(crate) fn push(&mut self, hit: &Hit, targets: &[BodyId], report: &Report) {
        if hit.impulse == 0.0 {
            return;
        }
        let reach = hit.shape.bounds(&hit.transform);
        let is_reached = |&id: &BodyId| {
            let body = self.at(id);
            body.is_free && body.world_bounds().overlaps(&reach.grown(body.cell_size().max_element()))
        };
        let reached = [targets, &report.fragments, &report.islands].concat().into_iter().filter(is_reached);
        for id in reached.map(|id| self.at(id).carrier.unwrap_or(id)).collect::<BTreeSet<_>>() {
            let MassProperties { mass, center, .. } = self.whole_mass(id);
            if mass > 0.0 {
                self.changes
                    .kick(id, Kick { linear: hit.impulse_on(center, mass) / mass, ..Kick::default() });
            }
        }
    }

    /// Kicks the parts of a body, corrected so that together they keep its momentum and spin.
    pub(crate) fn kick_conserving(&mut self, was: &Body, mut kicks: Vec<(BodyId, Kick)>) {
        kicks.retain(|(id, _)| self.at(*id).moments().weight() > 0.0);
        if kicks.is_empty() {
            return;
        }
        let parts: Vec<_> = kicks.iter().map(|(id, _)| simulated(self.at(*id))).collect();
        let all = MassProperties::joined(parts.iter().copied());
        let (mut momentum, mut spin) = (Vec3::ZERO, Vec3::ZERO);
        if (all.mass / simulated(was).mass - 1.0).abs() < 1e-4 {
            spin = (all.inertia - simulated(was).inertia) * was.motion.angular;
        }
        for (part, (_, kick)) in parts.iter().zip(&kicks) {
            momentum += kick.linear * part.mass;
            spin += part.inertia * kick.angular + (part.center - all.center).cross(kick.linear * part.mass);
        }
        let (drift, turn) =
            (momentum / all.mass, (all.inertia.as_dmat3().inverse() * spin.as_dvec3()).as_vec3());
        for (part, (id, kick)) in parts.iter().zip(kicks) {
            let linear = kick.linear - drift - turn.cross(part.center - all.center);
            self.changes.kick(id, Kick { linear, angular: kick.angular - turn });
        }
    }
}
