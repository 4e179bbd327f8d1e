//! Forces from the engine, and whether they have changed enough to solve again.

use std::collections::BTreeMap;

use glam::Vec3;

use super::case::Loading;
use super::intact::margin;
use super::member::{Member, Structure};
use super::section::PASCALS_PER_MPA;
use crate::Map;
use crate::scene::{Body, BodyId, Scene, Support};

/// A force is negligible below this share of what one voxel of a body's weakest material bears:
/// 225 N for concrete of 0.1 m, which breaks a rod one voxel thick only from over 3 m away.
const NEGLIGIBLE_SHARE: f32 = 0.005;
/// Resting contacts jitter by less than this share of their force.
const JITTER_SHARE: f32 = 0.05;
/// A load has moved once it is this many cells away, which is about a block.
const MOVED_CELLS: f32 = 4.0;
/// Pieces under this many meters long are left to impacts: bending hardly strains them.
const LEAST_LENGTH: f32 = 1.0;
/// Nor is a piece with fewer voxels than this worth a solve.
const LEAST_VOXELS: u64 = 32;

#[derive(Clone, Copy)]
pub struct PointLoad {
    pub body: BodyId,
    /// In cell space.
    pub point: Vec3,
    /// In world space, with the body at its `stress_pose`.
    pub force: Vec3,
}

impl PointLoad {
    fn on(body: &Body, point: Vec3, force: Vec3) -> Option<Self> {
        let into_cells = body.pose.inverse();
        let force = body.stress_pose().transform_vector3(into_cells.transform_vector3(force));
        let point = into_cells.transform_point3(point);
        (point.is_finite() && force.length().is_finite()).then_some(Self { body: body.id, point, force })
    }
}

/// Some loads in brief. It is measured along a body's own axes, so it holds while that moves.
#[derive(Clone, Copy, Default)]
struct Summary {
    total: f32,
    resultant: Vec3,
    center: Vec3,
    /// How far the loads are from their center, in cells.
    spread: f32,
}

impl Summary {
    fn of(body: &Body, loads: &[PointLoad]) -> Self {
        let total: f32 = loads.iter().map(|load| load.force.length()).sum();
        let share = |load: &PointLoad| load.force.length() / total.max(f32::MIN_POSITIVE);
        let center: Vec3 = loads.iter().map(|load| load.point * share(load)).sum();
        let resultant: Vec3 = loads.iter().map(|load| load.force).sum();
        Self {
            total,
            resultant: body.stress_pose().matrix3.transpose() * resultant / body.cell_size(),
            center,
            spread: loads.iter().map(|load| load.point.distance(center) * share(load)).sum(),
        }
    }

    fn differs(&self, other: &Self, negligible: f32) -> bool {
        let change = (self.total - other.total).abs().max(self.resultant.distance(other.resultant));
        let distance = self.center.distance(other.center).max((self.spread - other.spread).abs());
        change > negligible.max(JITTER_SHARE * other.total)
            || (distance > MOVED_CELLS && self.total.min(other.total) > negligible)
    }
}

#[derive(Default)]
pub struct Loads {
    /// For each standing body, the last loads that were worth solving.
    standing: BTreeMap<BodyId, Summary>,
    pub unsent: BTreeMap<BodyId, Vec<PointLoad>>,
    /// The same for each free whole, by its carrier.
    free: Map<BodyId, Summary>,
    pub unsent_wholes: BTreeMap<BodyId, (Structure, Loading)>,
}

impl Loads {
    pub fn note_changed(&mut self, carrier: BodyId) {
        self.free.remove(&carrier);
        self.unsent_wholes.remove(&carrier);
    }
}

impl Scene {
    fn negligible_force(&self, body: &Body) -> f32 {
        let strength = body.traits.materials.least_strength() * PASCALS_PER_MPA;
        let face = body.cell_size().min_element().powi(2);
        NEGLIGIBLE_SHARE * strength * face * self.stress.settings.sanitized().strength_scale
    }

    /// Replaces the forces on a standing body. Each is a point and newtons, in world space. Returns
    /// false if a greater load has yet to be solved, in which case these must be given again: a blow
    /// lasts one tick, and must not be lost.
    pub fn set_loads_on(&mut self, id: BodyId, loads: impl IntoIterator<Item = (Vec3, Vec3)>) -> bool {
        let Some(body) = self.body(id).filter(|body| !body.is_free && !body.is_bulk()) else {
            self.stress.loads.standing.remove(&id);
            return true;
        };
        let loads: Vec<_> =
            loads.into_iter().filter_map(|(point, force)| PointLoad::on(body, point, force)).collect();
        let (summary, negligible) = (Summary::of(body, &loads), self.negligible_force(body));
        let Loads { standing, unsent, .. } = &mut self.stress.loads;
        let last = standing.get(&id).copied().unwrap_or_default();
        let hides_peak = unsent.contains_key(&id) && summary.total < last.total;
        let is_news =
            if loads.is_empty() { standing.contains_key(&id) } else { summary.differs(&last, negligible) };
        if !hides_peak && is_news {
            _ = if loads.is_empty() { standing.remove(&id) } else { standing.insert(id, summary) };
            unsent.insert(id, loads);
        }
        !hides_peak
    }

    pub(super) fn free_structure(&self, id: BodyId) -> Structure {
        self.whole_of(id).map(|member| (member, Member::of(&self.bodies[&member]))).collect()
    }

    /// Loads a free body, and the whole that it is in, once: by its spin and by all its contacts.
    /// Each contact is a point and newtons, in world space. Its inertia balances them.
    pub fn strain_free(&mut self, id: BodyId, angular_velocity: Vec3, contacts: &[(Vec3, Vec3)]) {
        let settings = self.stress.settings.sanitized();
        let members = self.whole_of(id).map(|member| self.at(member));
        let Some(carrier) = members.clone().next().filter(|body| body.is_free && settings.enabled) else {
            return;
        };
        let bounds = members.clone().map(Body::world_bounds).reduce(|all, it| all.union(it));
        let length = bounds.unwrap_or_default().size().max_element();
        if length < LEAST_LENGTH || members.clone().map(|it| it.solid().count()).sum::<u64>() < LEAST_VOXELS {
            return;
        }
        let mass = self.whole_mass(id).mass;
        // An authored prop bears its own weight with the margin of all art, however it lies.
        let is_prop = !carrier.is_piece() && carrier.support == Support::None;
        let borne = margin(settings.strength_scale) * mass * settings.gravity.length();
        let is_borne = is_prop && contacts.iter().map(|(_, force)| force.length()).sum::<f32>() <= borne;
        let contacts = if is_borne { &[] } else { contacts };
        let spin = if angular_velocity.is_finite() { angular_velocity } else { Vec3::ZERO };

        let points: Vec<_> =
            contacts.iter().filter_map(|&(at, force)| PointLoad::on(carrier, at, force)).collect();
        let mut summary = Summary::of(carrier, &points);
        // The pull at the middle of a spinning rod.
        summary.total += mass * spin.length_squared() * length / 8.0;
        let (id, negligible) = (carrier.id, self.negligible_force(carrier));
        let loads = &self.stress.loads;
        let last = loads.free.get(&id).copied().unwrap_or_default();
        let hides_peak = loads.unsent_wholes.contains_key(&id) && summary.total < last.total;
        if summary.total <= negligible || hides_peak || !summary.differs(&last, negligible) {
            return;
        }
        let on_nearest = |&(point, force): &(Vec3, Vec3)| {
            let gap = |body: &Body| {
                let cell = body.solid().nearest(body.in_cells(point))?;
                Some(body.center_of(cell).distance(point))
            };
            let gaps = members.clone().filter_map(|body| Some((body, gap(body)?)));
            PointLoad::on(gaps.min_by(|a, b| a.1.total_cmp(&b.1))?.0, point, force)
        };
        let points =
            if carrier.riders.is_empty() { points } else { contacts.iter().filter_map(on_nearest).collect() };
        let whole = (self.free_structure(id), Loading { spin, points, ..Loading::default() });
        drop(members);
        // Changes that came before this load must not make it look out of date.
        self.note_stress_changes();
        self.stress.loads.free.insert(id, summary);
        self.stress.loads.unsent_wholes.insert(id, whole);
    }
}
