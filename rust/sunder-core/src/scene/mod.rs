//! All bodies of one world, and the rules by which they break and fall.
//!
//! Each change starts in `orders`, and is noted in the `history`. A `hit` takes voxels out of
//! `bodies`, `support` finds what falls with them, and `pieces` makes new bodies and dust of both.
//! `stress` and `hazards` go on in later ticks, and the `ground` is dug rather than broken.
//! What an engine must then show is collected in `changes`.

mod bodies;
mod changes;
mod effects;
mod ground;
mod hazards;
mod history;
mod hit;
mod orders;
mod pending;
mod pieces;
mod query;
mod settings;
pub mod stress;
mod support;
mod validate;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::Affine3;

pub use bodies::body::{Body, BodySpec, State};
pub use bodies::traits::Traits;
pub use bodies::wear::Wear;
pub use changes::{Birth, Changes, Kick, Report};
pub use effects::{Effect, EffectKind, MOST_EFFECTS_OF_KIND};
pub use ground::{Earthwork, GroundError, MAX_GROUND_CELLS};
pub use hazards::flames::{MOST_PLUMES, Plume};
pub use history::command::{AimedHit, Event};
pub use history::journal::Step;
pub use history::stored::{Models, StoredScene};
pub use hit::breaking::{Refusal, Sliced};
pub use hit::damage::DamageKind;
pub use hit::health::BreakMode;
pub use hit::impact::{Impact, LEAST_IMPACT_SPEED};
pub use hit::{Hit, MAX_RADIUS};
pub use query::{Preview, SceneHit};
pub use settings::Settings;
pub use support::anchors::{Support, cells_touching_box, cells_touching_probe};
pub use support::rigs::{Attachment, Hinge, Rule};
pub use support::settle::{Ground, no_ground};

pub use crate::id::BodyId;

use crate::chips::Chips;
use crate::placement::Scale;
use crate::space::Motion;
use crate::workers::Workers;
use crate::{Map, Set};
use bodies::broad_phase::BroadPhase;
use pending::Pending;

/// Voxels are conserved: `entered` equals the sum of the other three.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ledger {
    pub entered: u64,
    pub in_bodies: u64,
    pub dust: u64,
    pub retired: u64,
}

pub struct Scene {
    pub settings: Settings,
    pub workers: Arc<Workers>,
    pub chips: Chips,
    /// Bodies that the game does not draw. They give no chips and no flames.
    hidden: Set<BodyId>,
    pub stress: stress::Stress,
    bodies: Map<BodyId, Arc<Body>>,
    broad_phase: BroadPhase,
    last_id: u64,
    random: fastrand::Rng,
    ledger: Ledger,
    changes: Changes,
    pending: Pending,
    /// Bodies whose scripted rule the engine has yet to ask.
    unasked_rules: BTreeSet<BodyId>,
    fire: hazards::fire::Fire,
    /// Standing bodies as they entered.
    intact: Map<BodyId, Arc<Body>>,
    alike: bodies::alike::Alike,
    journal: history::journal::Journal,
    digests: history::digest::Digests,
}

impl Scene {
    pub fn new(workers: Arc<Workers>) -> Self {
        Self {
            settings: Settings::default(),
            workers,
            chips: Chips::default(),
            hidden: Set::default(),
            stress: stress::Stress::default(),
            bodies: Map::default(),
            broad_phase: BroadPhase::default(),
            last_id: 0,
            random: fastrand::Rng::with_seed(0),
            ledger: Ledger::default(),
            changes: Changes::default(),
            pending: Pending::default(),
            unasked_rules: BTreeSet::new(),
            fire: hazards::fire::Fire::default(),
            intact: Map::default(),
            alike: Default::default(),
            journal: Default::default(),
            digests: Default::default(),
        }
    }

    /// A copy of all that rules read. It shares the voxels, and has no chips and no stress.
    pub fn fork(&self) -> Self {
        let mut fork = Self {
            settings: self.settings.clone(),
            bodies: self.bodies.clone(),
            broad_phase: self.broad_phase.clone(),
            last_id: self.last_id,
            random: self.random.clone(),
            ledger: self.ledger,
            pending: self.pending.clone(),
            fire: self.fire.clone(),
            intact: self.intact.clone(),
            ..Self::new(self.workers.clone())
        };
        self.bodies.keys().for_each(|&id| fork.digests.note_change(id));
        fork
    }

    pub fn ledger(&self) -> Ledger {
        self.ledger
    }

    #[inline]
    pub fn body(&self, id: BodyId) -> Option<&Body> {
        self.bodies.get(&id).map(|body| &**body)
    }

    /// In the order in which they entered.
    pub fn body_ids(&self) -> Vec<BodyId> {
        let mut ids: Vec<_> = self.bodies.keys().copied().collect();
        ids.sort_unstable();
        ids
    }

    /// For ids that the scene itself has kept up to date.
    #[inline]
    fn at(&self, id: BodyId) -> &Body {
        &self.bodies[&id]
    }

    fn at_mut(&mut self, id: BodyId) -> &mut Body {
        self.digests.note_change(id);
        self.unhashed_mut(id)
    }

    /// For what no hash covers.
    fn unhashed_mut(&mut self, id: BodyId) -> &mut Body {
        Arc::make_mut(self.bodies.get_mut(&id).expect("the scene keeps no id of a removed body"))
    }

    /// A body as it is now, which later changes leave alone.
    pub fn snapshot(&self, id: BodyId) -> Option<Arc<Body>> {
        self.bodies.get(&id).cloned()
    }

    /// Tells where a body is. A standing body that moves away from its neighbors loses them at the
    /// next `settle`; the members of a group stay attached however they move.
    pub fn set_pose(&mut self, id: BodyId, pose: Affine3) {
        let Some(body) = self.body(id).filter(|body| body.pose != pose) else { return };
        let is_displaced = (!body.is_free && body.group == 0) || self.pending.provisional.contains(&id);
        let is_stirred = body.is_free && self.journal.is_on();
        if !body.scale.is_surely_that_of(&pose)
            && let scale = Scale::of(&pose)
            && !body.scale.is_like(&scale)
            && scale.is_sound()
        {
            self.rescale(id, scale);
        }
        self.pending.displaced.extend(is_displaced.then_some(id));
        self.journal.stirred.extend(is_stirred.then_some(id));
        self.move_to(id, pose);
    }

    /// Fetches what `set_pose` needs into the cache, for many bodies at once.
    pub fn warm_up(&self, ids: &[BodyId]) {
        for body in ids.iter().filter_map(|id| self.bodies.get(id)) {
            std::hint::black_box((Arc::strong_count(body), body.pose, body.motion, body.scale, body.group));
        }
        ids.iter().for_each(|&id| _ = std::hint::black_box(self.broad_phase.bounds_of_free(id)));
    }

    fn move_to(&mut self, id: BodyId, pose: Affine3) {
        self.unhashed_mut(id).pose = pose;
        self.broad_phase.put(&self.bodies[&id]);
    }

    pub fn set_motion(&mut self, id: BodyId, motion: Motion) {
        if self.body(id).is_some_and(|body| body.motion != motion) {
            self.unhashed_mut(id).motion = motion;
        }
    }

    /// Everything that an engine has yet to show.
    pub fn take_changes(&mut self) -> Changes {
        std::mem::take(&mut self.changes)
    }

    pub fn changes(&self) -> &Changes {
        &self.changes
    }
}
