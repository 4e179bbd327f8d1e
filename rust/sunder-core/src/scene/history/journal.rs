//! Notes each command with all that it read of the world, so that it can be run again anywhere.
//!
//! Poses come from physics, and differ between machines. So a rule may read a body's pose only after
//! `pin`, and look for bodies only with `near`. The authority writes what those gave into the step's
//! `Inputs`, and a replica reads them from there.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;

use glam::Affine3;
use serde::{Deserialize, Serialize};

use super::command::{Command, Entry};
use super::stored::StoredBodies;
use crate::Map;
use crate::placement::{Placement, Scale};
use crate::scene::{Body, BodyId, Scene, Settings};
use crate::space::{Aabb, is_usable};
use crate::voxels::{Allowance, Grid, PackedGrid};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Pin {
    /// Where its contacts were found.
    Unmoved,
    Loose(Placement),
    Moved(Affine3),
}

/// The answers that a command got, each kind in the order of its questions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Inputs {
    pins: VecDeque<Pin>,
    bodies: VecDeque<Vec<BodyId>>,
    grounds: VecDeque<PackedGrid>,
}

/// One change of a scene, whole in itself.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Step {
    pub(crate) command: Command,
    pub(crate) inputs: Inputs,
}

enum Noted {
    Step(Step),
    /// Not stored yet, as only the engine knows whether others have its model.
    Entered {
        body: Arc<Body>,
        was_here: bool,
    },
}

#[derive(Default)]
pub(crate) struct Journal {
    /// `None` while nobody listens.
    noted: Option<Vec<Noted>>,
    told_settings: Option<Settings>,
    /// The loose bodies that have moved.
    pub stirred: BTreeSet<BodyId>,
    /// It changes only by the steps that it is given.
    pub is_replica: bool,
    pub unshared_ids: u64,
    is_running: bool,
    is_playing: bool,
    inputs: Inputs,
    /// The poses that the pinned bodies get back after the command.
    pinned: Map<BodyId, Affine3>,
}

impl Journal {
    fn is_writing(&self) -> bool {
        self.noted.is_some() && self.is_running && !self.is_playing
    }

    pub fn is_on(&self) -> bool {
        self.noted.is_some()
    }

    /// The voxels that `find` says are on the engine's ground.
    pub fn ground(&mut self, find: impl FnOnce() -> Grid) -> Grid {
        if self.is_playing {
            let told = self.inputs.grounds.pop_front().unwrap_or_default();
            return told.to_grid(&Grid::default(), &mut Allowance::default()).unwrap_or_default();
        }
        let ground = find();
        if self.is_writing() {
            self.inputs.grounds.push_back(PackedGrid::of_set(&ground, &Grid::default()));
        }
        ground
    }
}

impl Scene {
    /// Starts or stops noting steps for `take_steps`.
    pub fn set_journaling(&mut self, is_on: bool) {
        let journal = &mut self.journal;
        if journal.noted.is_some() != is_on {
            (journal.noted, journal.told_settings) = (is_on.then(Vec::new), None);
        }
    }

    /// A replica changes by `play` alone. Bodies that are added to it are its own.
    pub fn set_replica(&mut self, is_replica: bool) {
        self.journal.is_replica = is_replica;
    }

    pub fn is_replica(&self) -> bool {
        self.journal.is_replica
    }

    pub fn is_journaling(&self) -> bool {
        self.journal.is_on()
    }

    /// The bodies that `take_steps` will ask about, as they entered.
    pub fn entered_bodies(&self) -> Vec<Arc<Body>> {
        let body_of =
            |noted: &Noted| if let Noted::Entered { body, .. } = noted { Some(body.clone()) } else { None };
        self.journal.noted.iter().flatten().filter_map(body_of).collect()
    }

    /// The steps since the last call. `has_model` tells whether those who play them have a body's model.
    pub fn take_steps(&mut self, has_model: impl Fn(&Body) -> bool) -> Vec<Step> {
        let step_of = |noted| match noted {
            Noted::Step(step) => step,
            Noted::Entered { body, was_here } => {
                let body = StoredBodies::of([&*body], &has_model);
                Step {
                    command: Command::Enter(Box::new(Entry { body, was_here })),
                    inputs: Inputs::default(),
                }
            }
        };
        self.journal.noted.iter_mut().flat_map(std::mem::take).map(step_of).collect()
    }

    /// The loose bodies that have moved since the last call, while steps were noted.
    pub fn take_stirred(&mut self) -> BTreeSet<BodyId> {
        std::mem::take(&mut self.journal.stirred)
    }

    pub(crate) fn note_entry(&mut self, id: BodyId, was_here: bool) {
        if let Some(noted) = self.journal.noted.as_mut().filter(|_| !self.journal.is_replica) {
            noted.push(Noted::Entered { body: self.bodies[&id].clone(), was_here });
        }
    }

    /// Runs `act` as the command that it stands for. `None` on a replica, which does nothing by itself.
    pub(crate) fn logged<R>(
        &mut self,
        command: impl FnOnce() -> Command,
        act: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        if self.journal.is_running {
            return Some(act(self));
        } else if self.journal.is_replica {
            return None;
        }
        let journal = &mut self.journal;
        if let Some(noted) = &mut journal.noted
            && journal.told_settings.as_ref() != Some(&self.settings)
        {
            let command = Command::Settings(journal.told_settings.insert(self.settings.clone()).clone());
            noted.push(Noted::Step(Step { command, inputs: Inputs::default() }));
        }
        let (outcome, inputs) = self.with_inputs(None, act);
        if let Some(noted) = &mut self.journal.noted {
            noted.push(Noted::Step(Step { command: command(), inputs }));
        }
        Some(outcome)
    }

    /// Runs one command on the inputs that it is given, or else on those that it finds and returns.
    pub(crate) fn with_inputs<R>(
        &mut self,
        given: Option<Inputs>,
        act: impl FnOnce(&mut Self) -> R,
    ) -> (R, Inputs) {
        (self.journal.is_running, self.journal.is_playing) = (true, given.is_some());
        self.journal.inputs = given.unwrap_or_default();
        let outcome = act(self);
        (self.journal.is_running, self.journal.is_playing) = (false, false);
        let mut pinned = std::mem::take(&mut self.journal.pinned);
        for (id, pose) in pinned.drain() {
            if self.body(id).is_some_and(|body| body.pose != pose) {
                self.move_to(id, pose);
            }
        }
        self.journal.pinned = pinned;
        (outcome, std::mem::take(&mut self.journal.inputs))
    }

    /// Gives a body the same pose on every machine, until the command ends.
    pub(crate) fn pin(&mut self, id: BodyId) {
        let (Some(body), journal) = (self.bodies.get_mut(&id), &mut self.journal) else { return };
        // A loose body is rounded even if nobody listens, so that listening changes nothing.
        let matters = body.is_free || journal.is_playing || journal.is_writing();
        if !matters || !journal.is_running || journal.pinned.contains_key(&id) {
            return;
        }
        journal.pinned.insert(id, body.pose);
        let pin = match (journal.is_playing, body.is_free) {
            (true, _) => journal.inputs.pins.pop_front().unwrap_or(Pin::Unmoved),
            (false, true) => Pin::Loose(body.placement()),
            (false, false) if body.pose == body.linked_pose => Pin::Unmoved,
            (false, false) => Pin::Moved(body.pose),
        };
        if journal.is_writing() {
            journal.inputs.pins.push_back(pin);
        }
        let pose = match pin {
            Pin::Unmoved => body.linked_pose,
            Pin::Loose(placement) => body.pose_at(&placement),
            Pin::Moved(pose) => pose,
        };
        if pose != body.pose && is_usable(&pose) && body.scale.is_like(&Scale::of(&pose)) {
            Arc::make_mut(body).pose = pose;
        }
    }

    /// The bodies that `find` gives on the authority, and that a replica is told. Sorted.
    /// `suits` may not read poses.
    pub(crate) fn told(
        &mut self,
        find: impl FnOnce(&Self) -> Vec<BodyId>,
        suits: impl Fn(&Self, &Body) -> bool,
    ) -> Vec<BodyId> {
        let mut ids = match self.journal.is_playing {
            true => self.journal.inputs.bodies.pop_front().unwrap_or_default(),
            false => find(self),
        };
        ids.retain(|&id| id.is_shared() && self.body(id).is_some_and(|body| suits(self, body)));
        ids.sort_unstable();
        ids.dedup();
        if self.journal.is_writing() {
            self.journal.inputs.bodies.push_back(ids.clone());
        }
        ids
    }

    /// The bodies in some bounds that suit a rule, sorted and pinned.
    pub(crate) fn near(&mut self, bounds: Aabb, suits: impl Fn(&Self, &Body) -> bool) -> Vec<BodyId> {
        let ids = self.told(|scene| scene.overlapping(bounds), suits);
        ids.iter().for_each(|&id| self.pin(id));
        ids
    }
}
