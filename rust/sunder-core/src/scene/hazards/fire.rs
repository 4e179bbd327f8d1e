//! Fire: a set of burning voxels in each body, which grows, and which takes damage until it is gone.
//!
//! Each burning chunk is visited twice a second. Tiles take turns, so that frames cost alike, and the
//! chunks of one tile go together, so that it is rebuilt once.

use std::collections::BTreeMap;

use fastrand::Rng;
use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::flames::{Flames, Smoke};
use crate::checks::{Checked, ensure};
use crate::chips::Burst;
use crate::geometry::DARKEST;
use crate::lanes::Field;
use crate::material::Material;
use crate::scene::hit::damage::Dose;
use crate::scene::support::contact::for_each_touching;
use crate::scene::{Body, BodyId, DamageKind, Report, Scene, Settings};
use crate::space::Aabb;
use crate::voxels::{Grid, Key, Mask};

/// One tick for each frame at the commonest rate.
pub(crate) const TICKS_PER_SECOND: f32 = 60.0;
const TICKS_PER_VISIT: u64 = 30;
const VISIT_SECONDS: f32 = TICKS_PER_VISIT as f32 / TICKS_PER_SECOND;
/// The most that one call catches up on, so that an absurd time cannot hang it.
const LONGEST_STEP: f32 = 600.0;
pub(crate) const MOST_TICKS: u32 = (LONGEST_STEP * TICKS_PER_SECOND) as u32 + 1;
/// A voxel burns away in this many steps. Each rebuilds its tile.
const BURN_STEPS: f32 = 12.0;
/// Meters that fire may advance in a visit. With its even odds it makes about 0.15 m/s.
const STRIDE: f32 = 0.1;
/// Bounds a visit's cost in very fine voxels, where fire is then slower.
const MOST_STRIDES: u32 = 8;
/// Meters of air that flames cross. Loose bodies never rest quite flush.
const LEAP: f32 = 0.06;
/// Meters from a point within which `ignite` finds fuel.
const MATCH_REACH: f32 = 0.3;
/// Places where a blast lights one body: on the edge of its hole, and anywhere that it reaches.
const SPARKS_ON_EDGE: usize = 12;
const SPARKS_IN_REACH: usize = 36;
/// A burning island of fewer voxels is ash. Else a fire would shed a rigid body for every crumb.
const SMALLEST_BRAND: u64 = 27;
/// Chips for each consumed voxel.
const ASH: f32 = 0.01;

/// A burning chunk: the tick of its turn, its body and its key.
pub(crate) type Hearth = (u64, BodyId, Key);

#[derive(Clone)]
pub(crate) struct Fire {
    /// The burning chunks by their turn, the tick on which they are visited.
    pub hearths: BTreeMap<Hearth, Flames>,
    pub smoke: Smoke,
    pub tick: u64,
    /// The part of a tick that has passed.
    clock: f64,
    pub random: Rng,
}

impl Default for Fire {
    fn default() -> Self {
        Self {
            hearths: BTreeMap::new(),
            smoke: Smoke::default(),
            tick: 0,
            clock: 0.0,
            random: Rng::with_seed(0),
        }
    }
}

/// All but the flames, which are found again, and the smoke.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredFire {
    hearths: Vec<Hearth>,
    tick: u64,
    clock: f64,
    seed: u64,
}

impl StoredFire {
    pub fn of(fire: &Fire) -> Self {
        let hearths = fire.hearths.keys().copied().collect();
        Self { hearths, tick: fire.tick, clock: fire.clock, seed: fire.random.get_seed() }
    }

    pub fn give_to(&self, scene: &mut Scene) -> Checked {
        ensure!(self.tick < 1 << 60 && (0.0..1.0).contains(&self.clock), "the fire's clock is wrong");
        let flames =
            |&(_, id, key): &Hearth| scene.body(id).map(|body| body.flames_in(key)).unwrap_or_default();
        let hearths = self.hearths.iter().map(|hearth| (*hearth, flames(hearth))).collect();
        let (tick, clock, random) = (self.tick, self.clock, Rng::with_seed(self.seed));
        scene.fire = Fire { hearths, smoke: Smoke::default(), tick, clock, random };
        Ok(())
    }
}

/// The same number for the same place, and an unrelated one for any other.
fn scrambled(salt: u64, place: IVec3) -> u64 {
    Rng::with_seed(salt << 45 ^ place.as_u64vec3().dot([1, 1 << 15, 1 << 30].into())).u64(..)
}

impl Body {
    fn tile_number(&self, key: Key) -> u64 {
        scrambled(self.id.0, self.tiling.tile_of(key).position())
    }

    pub(crate) fn hearth(&self, key: Key) -> Hearth {
        (self.tile_number(key) % TICKS_PER_VISIT, self.id, key)
    }

    fn can_burn(&self) -> bool {
        self.traits.breakable && self.traits.materials.any(|material| material.burns)
    }

    /// The voxels in some cells that can burn and do not yet.
    fn fuel_among(&self, cells: &Grid) -> Grid {
        let unlit = cells.chunks().filter_map(|(key, chunk)| {
            Some((key, self.grid().chunk(key)?.within(&(chunk.mask() - self.wear.burning.mask(key)))))
        });
        let burns = |material: &Material| material.burns && !material.unbreakable;
        self.traits.materials.select(&unlit.collect(), |material| self.traits.breakable && burns(material))
    }

    /// The fuel in some bounds in world space.
    fn fuel_in(&self, bounds: Aabb) -> Grid {
        self.fuel_among(&self.grid().within(bounds.transformed(&self.pose.inverse()).cells()))
    }

    pub(crate) fn is_ash(&self, voxels: &Grid) -> bool {
        voxels.count() < SMALLEST_BRAND && self.wear.burning.among(voxels).count() == voxels.count()
    }
}

impl Scene {
    pub(crate) fn light(&mut self, id: BodyId, position: Vec3) -> bool {
        let is_possible = self.settings.fire_enabled && position.is_finite();
        let Some(body) = self.body(id).filter(|_| is_possible) else { return false };
        let near = Aabb::around(position, Vec3::splat(MATCH_REACH + body.cell_size().max_element()));
        let to_cells = body.pose.inverse();
        let Some(cell) = body.fuel_in(near).nearest(to_cells.transform_point3(position)) else {
            return !body.wear.burning.within(near.transformed(&to_cells).cells()).is_empty();
        };
        self.kindle(id, &Grid::of_cells(vec![cell]));
        true
    }

    /// Lights a body here and there, before a hit takes out the cells in `broken`.
    pub(crate) fn spark(&mut self, id: BodyId, dose: &Dose, broken: &Grid, random: &mut Rng) {
        let body = self.at(id);
        if !self.settings.fire_enabled || !body.can_burn() {
            return;
        }
        let mut edge = broken.grown(false);
        edge.take_all(broken);
        let mut cells = body.fuel_among(&dose.cut.select(body.grid())).samples(SPARKS_IN_REACH, random);
        cells.retain(|&cell| dose.greatest(&Grid::of_cells(vec![cell])) > 0.0);
        cells.extend(body.fuel_among(&edge).samples(SPARKS_ON_EDGE, random));
        self.kindle(id, &Grid::of_cells(cells));
    }

    fn kindle(&mut self, id: BodyId, fuel: &Grid) {
        for (key, chunk) in fuel.chunks() {
            self.at_mut(id).wear.burning.mark(key, chunk.mask());
        }
        self.tend(id, fuel);
    }

    /// Gives a turn to the burning chunks of some voxels.
    pub(crate) fn tend(&mut self, id: BodyId, voxels: &Grid) {
        let body = &self.bodies[&id];
        for (key, _) in voxels.chunks() {
            self.fire.hearths.entry(body.hearth(key)).or_insert_with(|| body.flames_in(key));
        }
    }

    /// Moves fire and smoke on. There is a report when voxels have charred or gone.
    pub fn step_fire(&mut self, seconds: f32) -> Option<Report> {
        if (self.fire.hearths.is_empty() && self.fire.smoke.is_empty()) || seconds.is_nan() {
            return None;
        }
        self.fire.clock += f64::from(seconds.clamp(0.0, LONGEST_STEP) * TICKS_PER_SECOND);
        let ticks = self.fire.clock as u32;
        self.fire.clock -= f64::from(ticks);
        (ticks > 0).then(|| self.burn_for(ticks)).filter(|report| *report != Report::default())
    }

    pub(crate) fn tick_fires(&mut self, ticks: u32) -> Report {
        let mut report = Report::default();
        for _ in 0..ticks {
            self.fire.tick += 1;
            self.tick_fire(&mut report);
        }
        self.fire.smoke.clear_before(self.fire.tick);
        report
    }

    fn tick_fire(&mut self, report: &mut Report) {
        let turn = self.fire.tick % TICKS_PER_VISIT;
        let first_of = |turn| (turn, BodyId(0), Key::new(IVec3::ZERO).expect("zero is a chunk"));
        let due: Vec<_> =
            self.fire.hearths.range(first_of(turn)..first_of(turn + 1)).map(|(due, _)| *due).collect();
        for hearths in due.chunk_by(|a, b| a.1 == b.1) {
            let id = hearths[0].1;
            let Some(body) = self.body(id) else {
                hearths.iter().for_each(|hearth| _ = self.fire.hearths.remove(hearth));
                continue;
            };
            let burning: Grid =
                hearths.iter().map(|it| (it.2, body.wear.burning.chunk(it.2).cloned())).collect();
            if self.settings.fire_enabled && body.can_burn() {
                self.spread(id, &burning);
                self.burn(id, &burning, report);
            } else {
                self.at_mut(id).wear.burning.take_all(&burning);
            }
            hearths.iter().for_each(|&hearth| self.renew_flames(hearth));
        }
        if !self.pending.doubts.is_empty() {
            self.collapse(report);
        }
    }

    /// About half of some voxels.
    fn by_chance(&mut self, voxels: &Grid) -> Grid {
        let mut coins =
            || bytemuck::cast::<[u64; 64], Mask>(std::array::from_fn(|_| self.fire.random.u64(..)));
        voxels.chunks().map(|(key, chunk)| (key, chunk.within(&coins()))).collect()
    }

    fn spread(&mut self, id: BodyId, burning: &Grid) {
        let strides = (STRIDE / self.at(id).cell_size().min_element() + self.fire.random.f32()) as u32;
        let mut front = burning.clone();
        for _ in 0..strides.min(MOST_STRIDES) {
            let fuel = self.at(id).fuel_beside(&front, self.settings.diagonal_connections);
            let caught = self.by_chance(&fuel);
            self.kindle(id, &caught);
            front.paint_all(&caught);
        }
        let settings = Settings { connection_leniency: LEAP, ..self.settings.clone() };
        let reach = self.at(id).bounds_of(burning.bounds()).grown(LEAP);
        for other in self.near(reach, |_, other| other.id != id && other.can_burn()) {
            self.pin(id);
            let (body, neighbor) = (self.at(id), self.at(other));
            let reach = body.bounds_of(burning.bounds()).grown(LEAP);
            let (fuel, mut cells) = (neighbor.fuel_in(reach), Vec::new());
            let own = (burning, &body.pose);
            for_each_touching((&fuel, &neighbor.pose), own, fuel.bounds(), &settings, |cell, _| {
                cells.push(cell)
            });
            let caught = self.by_chance(&Grid::of_cells(cells));
            self.kindle(other, &caught);
        }
    }

    fn burn(&mut self, id: BodyId, burning: &Grid, report: &mut Report) {
        let seconds = self.settings.fire_seconds.max(VISIT_SECONDS);
        let visits = (seconds / BURN_STEPS / VISIT_SECONDS).round().max(1.0);
        let step = visits * VISIT_SECONDS / seconds * self.multiplier(DamageKind::Fire);
        let (body, visit) = (self.at(id), self.fire.tick / TICKS_PER_VISIT);
        let is_due = |key| (visit + body.tile_number(key) / TICKS_PER_VISIT).is_multiple_of(visits as u64);
        let wounds = burning.chunks().filter(|(key, _)| is_due(*key)).map(|(key, chunk)| {
            // Lumps of 2³ voxels burn up to a third faster, which leaves ragged edges.
            let haste = |cell: IVec3| 1.0 + f32::from(scrambled(0, cell >> 1) as u8) / 768.0;
            // Black by half of its time, and so unchanged from then on.
            let shade_of = |share: f32| ((2.0 * share * f32::from(DARKEST)).ceil() as u8).min(DARKEST);
            let mut gains = Field::default();
            for spot in chunk.mask().spots() {
                gains[spot.z()][spot.y()][spot.x()] = step * haste(spot.cell_in(key));
            }
            body.wear.wound(key, chunk.mask(), &gains, shade_of)
        });
        let consumed = self.inflict(id, wounds.collect(), report);
        if consumed.is_empty() {
            return;
        }
        // However short its life, a voxel passes the fire on.
        self.kindle(id, &self.at(id).fuel_beside(&consumed, self.settings.diagonal_connections));
        self.confirm(&[id]);
        if let Some(ash) = self.cut_out(id, consumed, report) {
            let body = self.at(id);
            let burst =
                Burst::falling(body.bounds_of(ash.bounds()).center(), ASH * body.traits.frag.chip_amount);
            self.scatter(id, &ash, Some(burst), report);
        }
    }
}

impl Body {
    /// Cables and art that hangs together by its edges pass fire on that way.
    fn fuel_beside(&self, cells: &Grid, diagonals: bool) -> Grid {
        self.fuel_among(&cells.grown(diagonals || self.cables().is_some() || !self.hanging.is_empty()))
    }
}
