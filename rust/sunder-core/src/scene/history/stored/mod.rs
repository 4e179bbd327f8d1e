//! A whole scene as plain data, with the work that it has yet to do.

mod body;

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::checks::{Checked, ensure};
use crate::id::FIRST_UNSHARED_ID;
use crate::scene::hazards::fire::StoredFire;
use crate::scene::pending::Pending;
use crate::scene::{Body, BodyId, MAX_RADIUS, Scene, Settings};
use crate::voxels::{Allowance, Grid};
use crate::workers::Workers;
pub use body::StoredBodies;

/// Gives the model of a lineage, as the reader has it.
pub type Models<'a> = dyn Fn(BodyId) -> Option<Arc<Grid>> + 'a;

/// No count or id gets near this, so none that is read can overflow.
const MOST: u64 = FIRST_UNSHARED_ID / 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredScene {
    settings: Settings,
    last_id: u64,
    seed: u64,
    dust_voxels: u64,
    retired_voxels: u64,
    bodies: StoredBodies,
    /// Stress is held against a structure as it was authored. These are the bodies that have changed
    /// since, as they were.
    intact: StoredBodies,
    /// The bodies that are still as they were authored.
    unchanged: Vec<BodyId>,
    pending: Pending,
    fire: StoredFire,
}

impl StoredScene {
    /// `has_model` tells whether the reader will have a body's model.
    pub fn of(scene: &Scene, has_model: impl Fn(&Body) -> bool) -> Self {
        let mut ids = scene.body_ids();
        ids.retain(|id| id.is_shared());
        let intact = ids.iter().filter_map(|id| scene.intact.get(id));
        let (unchanged, changed): (Vec<_>, Vec<_>) =
            intact.partition(|body| Arc::ptr_eq(body, &scene.bodies[&body.id]));
        let mut pending = scene.pending.clone();
        pending.displaced.retain(|id| id.is_shared());
        Self {
            settings: scene.settings.clone(),
            last_id: scene.last_id,
            seed: scene.random.get_seed(),
            dust_voxels: scene.ledger.dust,
            retired_voxels: scene.ledger.retired,
            bodies: StoredBodies::of(ids.iter().map(|&id| scene.at(id)), &has_model),
            intact: StoredBodies::of(changed.into_iter().map(|body| &**body), &has_model),
            unchanged: unchanged.into_iter().map(|body| body.id).collect(),
            pending,
            fire: StoredFire::of(&scene.fire),
        }
    }

    /// Checks everything, so the value may come from anywhere.
    pub fn to_scene(&self, models: &Models, workers: Arc<Workers>) -> Checked<Scene> {
        self.settings.check()?;
        ensure!(self.last_id.max(self.dust_voxels).max(self.retired_voxels) < MOST, "a count is too large");
        let is_sound = |&(_, center, radius): &(_, Vec3, f32)| {
            center.is_finite() && (0.0..=MAX_RADIUS).contains(&radius)
        };
        ensure!(self.pending.explosions.iter().all(is_sound), "an explosion is out of bounds");
        let mut scene = Scene {
            settings: self.settings.clone(),
            last_id: self.last_id,
            random: fastrand::Rng::with_seed(self.seed),
            pending: self.pending.clone(),
            ..Scene::new(workers)
        };
        let allowance = &mut Allowance::default();
        for body in self.bodies.to_bodies(models, allowance)? {
            ensure!(body.id.0 <= self.last_id && scene.body(body.id).is_none(), "a body has a wrong id");
            scene.ledger.in_bodies += body.grid().count();
            scene.insert(body);
        }
        (scene.ledger.dust, scene.ledger.retired) = (self.dust_voxels, self.retired_voxels);
        scene.ledger.entered = scene.ledger.in_bodies + self.dust_voxels + self.retired_voxels;
        self.fire.give_to(&mut scene)?;
        scene.check_references()?;

        let changed = self.intact.to_bodies(models, allowance)?.into_iter().map(Arc::new);
        let unchanged = self.unchanged.iter().filter_map(|id| scene.bodies.get(id).cloned());
        let intact = changed.chain(unchanged).filter(|body| !body.is_free && scene.body(body.id).is_some());
        scene.intact = intact.map(|body| (body.id, body)).collect();
        scene.start_stress();
        Ok(scene)
    }
}
