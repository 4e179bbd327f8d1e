//! What a collision does to the two sides.

use std::sync::Arc;

use fastrand::Rng;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::chips::Burst;
use crate::fracture::{Breakage, FragSettings};
use crate::scene::pieces::launch::Launch;
use crate::scene::{Body, BodyId, BreakMode, DamageKind, Effect, EffectKind, Hit, Report, Scene};
use crate::voxels::{CellBox, Grid};

/// m/s. A slower collision does nothing, unless a body's own `impact_break_speed` or
/// `impact_break_impulse` says so.
pub const LEAST_IMPACT_SPEED: f32 = 2.0;
/// m/s: a fall of half a meter. However heavy a thing is, it can be set down or pushed along.
const LEAST_HARMFUL_SPEED: f32 = 3.0;
/// kg and m/s: a person with a load who jumps down 3 m, which harms not even glass.
const PERSON_MASS: f32 = 200.0;
const PERSON_SPEED: f32 = 8.0;
/// kg. Lighter pieces are debris, which rains down without harm.
const HEAVIEST_DEBRIS: f32 = 100.0;
/// Joules that a surface bears for each point of toughness: 8 kJ for concrete, 500 J for glass.
const BORNE_ENERGY: f32 = 50.0;
/// The radius in meters and the damage of a dent of one spare kilojoule. Both grow with the cube root.
const DENT_RADIUS: f32 = 0.1;
const DENT_DAMAGE: f32 = 100.0;
/// Meters. A falling tower touches down in many places, and each is a hit.
const WIDEST_DENT: f32 = 1.5;
/// Leaves a dark ring of damage around a dent.
const DENT_FALLOFF: f32 = 0.7;
/// Joules for each point of toughness that break a landing body, per kg and per m³. The greater
/// counts, so concrete breaks from a fall of 2.4 m, wood from 3.6 m and metal from 7.6 m.
const BREAKING_ENERGY_PER_KG: f32 = 0.15;
const BREAKING_ENERGY_PER_M3: f32 = 300.0;
/// Meters. A longer body needs less for each kg: its cracks grow with the square of its size, and
/// its energy with the cube.
const STURDY_LENGTH: f32 = 2.0;
/// Meters. Shorter pieces do not break again.
const LARGE_PIECE: f32 = 0.6;
/// A landing that just breaks a body makes the first number of pieces, and the hardest the second.
const FEWEST_LANDING_PIECES: f32 = 3.0;
const MOST_LANDING_PIECES: f32 = 24.0;
/// Meters by which a loose collider's surface may lie off the voxels.
const CONTACT_SLACK: f32 = 0.5;
/// Joules for each chip of dust, so that crumbs raise none.
const ENERGY_PER_CHIP: f32 = 250.0;
/// A collapse has hundreds of impacts, which share the limit on chips.
const MOST_CHIPS: f32 = 40.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Impact {
    /// The one that moved. `None` for a rigid body of the game's own.
    pub body: Option<BodyId>,
    /// What it struck. `None` for ordinary ground.
    pub other: Option<BodyId>,
    pub position: Vec3,
    /// Out of what was struck.
    pub normal: Vec3,
    /// Of approach, along the normal.
    pub speed: f32,
    /// The reduced mass of the two.
    pub mass: f32,
}

impl Body {
    /// The factor on the energy that breaks it, which grows with each impact that it has come from.
    pub fn hardening(&self) -> f32 {
        libm::powf(self.traits.frag.child_threshold_scale, self.generation as f32)
    }

    fn is_shattered_by(&self, impact: &Impact) -> bool {
        let reaches = |value: f32, limit: f32| limit > 0.0 && value >= limit;
        self.traits.breakable
            && !(self.is_piece() || self.is_destroyed)
            && (reaches(impact.speed, self.traits.impact_break_speed)
                || reaches(impact.speed * impact.mass, self.traits.impact_break_impulse))
    }
}

/// Fragments that part too slowly to harm anything, so that an impact never feeds the next.
fn gentle(settings: &FragSettings) -> FragSettings {
    let max_speed = settings.max_speed.min(0.5 * LEAST_HARMFUL_SPEED);
    FragSettings { min_speed: 0.0, max_speed, spin: settings.spin.min(1.0), ..settings.clone() }
}

impl Scene {
    pub(crate) fn collide(&mut self, impact: Impact) -> Report {
        let mut report = Report::default();
        let energy = 0.5 * impact.mass * impact.speed * impact.speed;
        if !(energy.is_finite()
            && energy > 0.0
            && impact.speed > 0.0
            && (impact.position + impact.normal).is_finite())
        {
            return report;
        }
        let [mover, struck] = [impact.body, impact.other].map(|id| id.filter(|&id| self.body(id).is_some()));
        let sides: Vec<_> = struck.filter(|_| struck != mover).into_iter().chain(mover).collect();
        if impact.speed >= LEAST_IMPACT_SPEED {
            sides.iter().any(|&id| self.raise_dust(id, &impact, energy));
        }
        let is_debris = |id: BodyId| self.at(id).is_piece() && self.whole_mass(id).mass < HEAVIEST_DEBRIS;
        let is_soft = impact.mass <= PERSON_MASS && impact.speed <= PERSON_SPEED;
        let may_dent = !is_soft && !mover.is_some_and(is_debris);
        let generation = mover.map_or(0, |id| self.at(id).generation);
        let is_harmful = impact.speed >= LEAST_HARMFUL_SPEED;
        let energy = if is_harmful { energy * self.settings.impact_damage } else { 0.0 };
        for id in sides {
            let body = self.at(id);
            if body.is_shattered_by(&impact) && !body.breakable_among(body.grid()).is_empty() {
                self.confirm(&[id]);
                self.shatter(id, impact.position, &mut report);
                continue;
            }
            let is_struck = Some(id) == struck;
            if (is_struck && !may_dent) || self.break_on_landing(id, impact.position, energy, &mut report) {
                continue;
            }
            let body = self.at(id);
            if is_struck
                || (body.break_mode() == BreakMode::Shatter && self.landing_excess(body, energy) >= 1.0)
            {
                self.dent(id, impact.position, energy, generation, &mut report);
            }
        }
        report
    }

    /// Tells whether the body has a voxel there.
    fn raise_dust(&mut self, id: BodyId, impact: &Impact, energy: f32) -> bool {
        let body = self.at(id);
        let Some(cell) = body.voxel_near(impact.position, CONTACT_SLACK) else { return false };
        let (index, chips) = (body.grid().get(cell), (energy / ENERGY_PER_CHIP).min(MOST_CHIPS).floor());
        if chips > 0.0 {
            let voxels = body.tangible().within(CellBox::of_cell(cell).grown(1));
            let amount = chips * body.traits.frag.chip_amount / voxels.count() as f32;
            let (drift, speed) = (impact.normal.normalize_or(Vec3::Y), LEAST_HARMFUL_SPEED);
            self.throw_chips(id, &voxels, Some(Burst { center: impact.position, drift, speed, amount }));
        }
        if chips == 0.0 && self.at(id).is_piece() {
            return true;
        }
        let size = 2.0 * (DENT_RADIUS * libm::cbrtf(energy / 1000.0)).min(WIDEST_DENT);
        self.add_effect(Effect {
            kind: EffectKind::Impact,
            position: impact.position,
            size,
            body: Some(id),
            index,
        });
        true
    }

    fn dent(&mut self, id: BodyId, point: Vec3, energy: f32, generation: u32, report: &mut Report) {
        let body = self.at(id);
        let Some(cell) = body.voxel_near(point, CONTACT_SLACK) else { return };
        let spare = energy - BORNE_ENERGY * body.traits.materials.of(body.grid().get(cell)).toughness;
        if spare <= 0.0 {
            return;
        }
        let scale = libm::cbrtf(spare / 1000.0);
        let hit = Hit {
            damage: DENT_DAMAGE * scale,
            falloff: DENT_FALLOFF,
            kind: DamageKind::Impact,
            frag: Some(Arc::new(gentle(&body.traits.frag))),
            ..Hit::sphere(body.center_of(cell), (DENT_RADIUS * scale).min(WIDEST_DENT))
        };
        let (first, generation) = (report.fragments.len(), generation.max(body.generation) + 1);
        self.strike(&hit, &[id], report);
        report.fragments[first..].iter().for_each(|&piece| self.at_mut(piece).generation = generation);
    }

    /// The energy of a free body's landing, over the energy that breaks it.
    fn landing_excess(&self, body: &Body, energy: f32) -> f32 {
        let mass = body.mass_properties().mass;
        let volume = body.tangible().count() as f32 * body.cell_size().element_product();
        let needed = body.traits.materials.commonest(body.grid()).toughness
            * (BREAKING_ENERGY_PER_KG * mass).max(BREAKING_ENERGY_PER_M3 * volume)
            * (STURDY_LENGTH / body.length_of(body.bounds())).min(1.0)
            * body.hardening();
        energy * self.multiplier(DamageKind::Impact) * mass / self.whole_mass(body.id).mass / needed
    }

    /// Tells whether it broke. The body keeps its largest piece.
    fn break_on_landing(&mut self, id: BodyId, point: Vec3, energy: f32, report: &mut Report) -> bool {
        let body = self.at(id);
        let may_break = energy > 0.0
            && body.is_free
            && body.traits.breakable
            && body.break_mode() == BreakMode::Carve
            && body.generation < body.traits.frag.break_depth
            && body.length_of(body.bounds()) >= LARGE_PIECE;
        let Some(excess) =
            may_break.then(|| self.landing_excess(body, energy)).filter(|&excess| excess >= 1.0)
        else {
            return false;
        };
        let mut settings = gentle(&body.traits.frag);
        settings.max_fragments =
            settings.max_fragments.min((FEWEST_LANDING_PIECES * excess).min(MOST_LANDING_PIECES) as u32);
        let seed = self.random.u64(..);
        let plan = self.plan_pieces(id, point, &settings, seed);
        let Some((_, leaving)) = plan.split_first().filter(|(_, leaving)| !leaving.is_empty()) else {
            return false;
        };
        self.confirm(&[id]);
        self.at_mut(id).generation += 1;
        let (was, mut cells) = (self.bodies[&id].clone(), Grid::default());
        leaving.iter().for_each(|piece| cells.paint_all(piece));
        let mut dust = self.break_out(id, cells, report).unwrap_or_default();
        self.collapse(report);
        let fragments = leaving.iter().map(|piece| dust.take_all(piece)).collect();
        let (breakage, launch) = (Breakage { fragments, dust }, Launch::from_point(point, &settings));
        self.fall_apart(&was, breakage, &launch, &mut Rng::with_seed(seed), report);
        true
    }
}
