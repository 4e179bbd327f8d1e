//! Every change of a scene as plain data, and how a replica runs it.

use std::sync::Arc;

use glam::{Affine3, IVec3, Quat, Vec3};
use serde::{Deserialize, Serialize};

use super::journal::Step;
use super::stored::{Models, StoredBodies};
use crate::checks::{Checked, ensure};
use crate::fracture::FragSettings;
use crate::id::FIRST_UNSHARED_ID;
use crate::placement::Scale;
use crate::scene::ground::Earthwork;
use crate::scene::hazards::fire::MOST_TICKS;
use crate::scene::stress::Failure;
use crate::scene::{Body, BodyId, Hit, Impact, Report, Rule, Scene, Settings, Support, Traits, no_ground};
use crate::voxels::{Allowance, Grid, PackedGrid};

/// A hit whose rotation is a quaternion. What changes from one shot to the next comes first, so
/// that the rest compresses as one run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct AimedHit {
    position: Vec3,
    turn: Quat,
    hit: Hit,
}

impl From<&Hit> for AimedHit {
    fn from(hit: &Hit) -> Self {
        let is_round = hit.shape.half_size == Vec3::ZERO;
        let turn =
            if is_round { Quat::IDENTITY } else { Quat::from_mat3(&hit.transform.matrix3).normalize() };
        Self { position: hit.transform.translation, turn, hit: hit.clone() }
    }
}

impl AimedHit {
    pub fn to_hit(&self) -> Hit {
        Hit { transform: Affine3::from_rotation_translation(self.turn, self.position), ..self.hit.clone() }
    }

    pub fn checked(&self) -> Checked<Hit> {
        ensure!(self.turn.is_normalized(), "a hit has no proper rotation");
        let hit = self.to_hit();
        hit.check().map(|()| hit)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Entry {
    pub body: StoredBodies,
    pub was_here: bool,
}

/// Stored by position, so new ones go at the end.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) enum Command {
    Hit(Box<AimedHit>, Vec<BodyId>),
    Impact(Impact),
    Fail(Vec<(BodyId, PackedGrid, Option<BodyId>)>),
    Burn { ticks: u32 },
    Ignite(BodyId, Vec3),
    Fracture(BodyId, Box<FragSettings>),
    Slice { id: BodyId, normal: Vec3, distance: f32 },
    Edit { id: BodyId, voxels: PackedGrid, is_adding: bool },
    Earthwork(Earthwork),
    TakeExplosion,
    Enter(Box<Entry>),
    Remove(BodyId),
    ShedChips(BodyId),
    Settle { is_final: bool },
    RefreshSupport(BodyId, Support),
    Release(BodyId, IVec3),
    Ragdoll { group: u64 },
    Traits(BodyId, Arc<Traits>),
    Rule(BodyId, Option<Rule>),
    Rescale(BodyId, Scale),
    Settings(Settings),
    Reseed(u64),
    TakeId,
    DoubtAll,
}

/// What an engine shows of a step, beyond its changes.
pub enum Event {
    Hit(Box<Hit>, Vec<BodyId>),
    Impact(Impact),
    Entered(BodyId),
    /// Only its `Report` and its changes tell.
    Other,
}

impl Step {
    pub fn entering(&self) -> Option<BodyId> {
        if let Command::Enter(entry) = &self.command { entry.body.ids().next() } else { None }
    }

    pub fn leaving(&self) -> Option<BodyId> {
        if let Command::Remove(id) = self.command { Some(id) } else { None }
    }

    pub fn event(&self) -> Event {
        match &self.command {
            Command::Hit(hit, targets) => Event::Hit(hit.to_hit().into(), targets.clone()),
            Command::Impact(impact) => Event::Impact(*impact),
            _ => self.entering().map_or(Event::Other, Event::Entered),
        }
    }
}

impl Command {
    /// The bodies that it names.
    fn subjects(&self) -> Vec<BodyId> {
        match self {
            Self::Hit(_, targets) => targets.clone(),
            Self::Impact(impact) => impact.body.into_iter().chain(impact.other).collect(),
            Self::Fail(failures) => failures.iter().map(|failure| failure.0).collect(),
            Self::Ignite(id, _) | Self::Fracture(id, _) | Self::Slice { id, .. } | Self::Edit { id, .. } => {
                vec![*id]
            }
            Self::Remove(id) | Self::ShedChips(id) | Self::RefreshSupport(id, _) | Self::Release(id, _) => {
                vec![*id]
            }
            Self::Traits(id, _) | Self::Rule(id, _) | Self::Rescale(id, _) => vec![*id],
            _ => Vec::new(),
        }
    }
}

impl Scene {
    /// Runs a step of another scene. One that is refused has changed nothing.
    pub fn play(&mut self, step: &Step, models: &Models) -> Checked<Report> {
        ensure!(step.command.subjects().into_iter().all(BodyId::is_shared), "a command names no shared body");
        self.with_inputs(Some(step.inputs.clone()), |scene| scene.obey(&step.command, models)).0
    }

    fn obey(&mut self, command: &Command, models: &Models) -> Checked<Report> {
        let (mut report, mut allowance) = (Report::default(), Allowance::default());
        let mut unpacked = |grid: &PackedGrid| grid.to_grid(&Grid::default(), &mut allowance);
        match command {
            Command::Hit(hit, targets) => {
                hit.checked()?;
                report = self.hit_aimed(hit, targets);
            }
            Command::Impact(impact) => report = self.impact(*impact),
            Command::Fail(failures) => {
                let failure = |(body, cells, parts_from): &(BodyId, PackedGrid, _)| {
                    Ok(Failure { body: *body, cells: unpacked(cells)?, parts_from: *parts_from })
                };
                report = self.apply_failures(&failures.iter().map(failure).collect::<Checked<Vec<_>>>()?);
            }
            Command::Burn { ticks } => {
                ensure!(*ticks <= MOST_TICKS, "a fire burns for {ticks} ticks at once");
                report = self.burn_for(*ticks);
            }
            Command::Ignite(id, position) => _ = self.ignite(*id, *position),
            Command::Fracture(id, settings) => {
                settings.check()?;
                report = self.fracture(*id, settings).unwrap_or_default();
            }
            Command::Slice { id, normal, distance } => {
                report = self.slice(*id, *normal, *distance).map(|sliced| sliced.report).unwrap_or_default();
            }
            Command::Edit { id, voxels, is_adding } => {
                report = self.edit(*id, &unpacked(voxels)?, *is_adding, &mut no_ground)
            }
            Command::Earthwork(work) => report = self.move_earth(*work).unwrap_or_default(),
            Command::TakeExplosion => _ = self.next_explosion(),
            Command::Enter(entry) => self.play_entry(entry, models)?,
            Command::Remove(id) => _ = self.remove(*id),
            Command::ShedChips(id) => self.shed_chips(*id),
            Command::Settle { is_final } => report = self.settle(*is_final, &mut no_ground),
            Command::RefreshSupport(id, support) => {
                report = self.refresh_support(*id, *support, &mut no_ground)
            }
            Command::Release(id, cell) => self.release_at(*id, *cell, &mut report),
            Command::Ragdoll { group } => report = self.ragdoll(*group).0,
            Command::Traits(id, traits) => {
                traits.check()?;
                self.set_traits(*id, traits.clone());
            }
            Command::Rule(id, rule) => self.set_rule(*id, rule.clone()),
            Command::Rescale(id, scale) => {
                ensure!(scale.is_sound(), "a body has no proper scale");
                self.rescale(*id, *scale);
            }
            Command::Settings(settings) => {
                settings.check()?;
                self.settings = settings.clone();
            }
            Command::Reseed(seed) => self.reseed(*seed),
            Command::DoubtAll => self.doubt_all(),
            Command::TakeId => {
                ensure!(self.last_id < FIRST_UNSHARED_ID / 2, "there are no ids left");
                self.next_id();
            }
        }
        Ok(report)
    }

    fn play_entry(&mut self, entry: &Entry, models: &Models) -> Checked {
        let bodies = entry.body.to_bodies(models, &mut Allowance::default())?;
        let [body] = <[Body; 1]>::try_from(bodies).map_err(|_| "an entry is not of one body")?;
        ensure!(body.id.0 <= self.last_id && self.body(body.id).is_none(), "a body enters under a wrong id");
        let is_alone = body.carrier.is_none() && body.riders.is_empty() && body.links.is_empty();
        ensure!(is_alone, "a body enters joined to others");
        self.admit(body, entry.was_here);
        Ok(())
    }
}
