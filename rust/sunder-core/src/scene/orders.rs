//! All ways to change a scene. Each runs as a `Command`, and on a replica does nothing.

use std::sync::Arc;

use glam::{IVec3, Vec3};

use super::ground::Earthwork;
use super::history::command::{AimedHit, Command};
use super::stress::Failure;
use super::{
    Body, BodyId, Ground, GroundError, Hinge, Hit, Impact, Refusal, Report, Rule, Scene, Settings, Sliced,
    Support, Traits,
};
use crate::fracture::FragSettings;
use crate::id::FIRST_UNSHARED_ID;
use crate::placement::Scale;
use crate::voxels::{Grid, PackedGrid};

impl Scene {
    /// `logged`, for a command that reads where some bodies are.
    fn logged_on<R>(
        &mut self,
        ids: impl IntoIterator<Item = BodyId> + Clone,
        command: impl FnOnce() -> Command,
        act: impl FnOnce(&mut Self) -> R,
    ) -> Option<R> {
        if !ids.clone().into_iter().all(BodyId::is_shared) {
            return None;
        }
        self.logged(command, |scene| {
            ids.into_iter().for_each(|id| scene.pin(id));
            act(scene)
        })
    }

    /// When this returns, voxels, states and ids are final.
    pub fn hit(&mut self, hit: &Hit, targets: &[BodyId]) -> Report {
        self.hit_aimed(&hit.into(), targets)
    }

    pub(super) fn hit_aimed(&mut self, aimed: &AimedHit, targets: &[BodyId]) -> Report {
        let (command, mut report) =
            (|| Command::Hit(aimed.clone().into(), targets.to_vec()), Report::default());
        self.logged_on(targets.iter().copied(), command, |scene| {
            scene.strike(&aimed.to_hit(), targets, &mut report)
        });
        report
    }

    /// Call it once for each collision, not once for each side.
    pub fn impact(&mut self, impact: Impact) -> Report {
        let sides = impact.body.into_iter().chain(impact.other);
        self.logged_on(sides, || Command::Impact(impact), |scene| scene.collide(impact)).unwrap_or_default()
    }

    /// Applies one round of what the stress solver has decided.
    pub fn apply_failures(&mut self, failures: &[Failure]) -> Report {
        let packed = |it: &Failure| (it.body, PackedGrid::of_set(&it.cells, &Grid::default()), it.parts_from);
        let command = || Command::Fail(failures.iter().map(packed).collect());
        self.logged(command, |scene| scene.fail(failures)).unwrap_or_default()
    }

    pub(super) fn burn_for(&mut self, ticks: u32) -> Report {
        self.logged(|| Command::Burn { ticks }, |scene| scene.tick_fires(ticks)).unwrap_or_default()
    }

    /// Lights the burnable voxel nearest to a point in world space. Tells whether the body burns there.
    pub fn ignite(&mut self, id: BodyId, position: Vec3) -> bool {
        self.logged_on([id], || Command::Ignite(id, position), |scene| scene.light(id, position))
            .unwrap_or(false)
    }

    /// Breaks all that can break of a body into fragments, and leaves it without those voxels.
    pub fn fracture(&mut self, id: BodyId, settings: &FragSettings) -> Result<Report, Refusal> {
        self.logged_on(
            [id],
            || Command::Fracture(id, settings.clone().into()),
            |scene| scene.break_up(id, settings),
        )
        .unwrap_or(Err(Refusal::NotBreakable))
    }

    /// Parts a body along the plane where `normal · point` is `distance`. Each side stands or falls
    /// by its own support.
    pub fn slice(&mut self, id: BodyId, normal: Vec3, distance: f32) -> Result<Sliced, Refusal> {
        let command = || Command::Slice { id, normal, distance };
        self.logged_on([id], command, |scene| scene.cut_in_two(id, normal, distance))
            .unwrap_or(Err(Refusal::NotBreakable))
    }

    /// Paints `voxels` into a body, or takes out those in their cells.
    pub fn edit(&mut self, id: BodyId, voxels: &Grid, is_adding: bool, ground: &mut impl Ground) -> Report {
        let command = || Command::Edit { id, voxels: PackedGrid::of(voxels, &Grid::default()), is_adding };
        self.logged_on([id], command, |scene| scene.replace_voxels(id, voxels, is_adding, ground))
            .unwrap_or_default()
    }

    pub fn move_earth(&mut self, work: Earthwork) -> Result<Report, GroundError> {
        self.logged(|| Command::Earthwork(work), |scene| scene.work_ground(work))
            .unwrap_or(Ok(Report::default()))
    }

    /// The oldest blast that a destroyed body has set off. Running it may queue more.
    pub fn next_explosion(&mut self) -> Option<Hit> {
        self.pending.explosions.front()?;
        self.logged(|| Command::TakeExplosion, Self::take_explosion)?
    }

    /// What the body held falls at the next `settle`.
    pub fn remove(&mut self, id: BodyId) -> Option<Arc<Body>> {
        self.body(id)?;
        if id.is_shared() {
            self.logged(|| Command::Remove(id), |scene| scene.dismiss(id))?
        } else {
            self.dismiss(id)
        }
    }

    /// Leaves chips in the place of a piece that is about to be removed.
    pub fn shed_chips(&mut self, id: BodyId) {
        self.logged(|| Command::ShedChips(id), |scene| scene.drop_chips_of(id));
    }

    /// Brings support up to date with the bodies that have entered, moved or gone. Anchors are
    /// looked for again until a call with `is_final`, or until a hit.
    pub fn settle(&mut self, is_final: bool, ground: &mut impl Ground) -> Report {
        self.logged(|| Command::Settle { is_final }, |scene| scene.find_support(is_final, ground))
            .unwrap_or_default()
    }

    /// Finds a body's anchors and contacts anew, for a support mode and as it now lies.
    pub fn refresh_support(&mut self, id: BodyId, support: Support, ground: &mut impl Ground) -> Report {
        let command = || Command::RefreshSupport(id, support);
        self.logged_on([id], command, |scene| scene.renew_support(id, support, ground)).unwrap_or_default()
    }

    /// Drops the body's share of the chain that holds a cell.
    pub fn release_at(&mut self, id: BodyId, cell: IVec3, report: &mut Report) {
        self.logged(|| Command::Release(id, cell), |scene| scene.drop_chain_at(id, cell, report));
    }

    /// Frees each standing member of a group on its own, and tells where they were attached.
    pub fn ragdoll(&mut self, group: u64) -> (Report, Vec<Hinge>) {
        self.logged(|| Command::Ragdoll { group }, |scene| scene.free_members(group)).unwrap_or_default()
    }

    /// Changes what a body is made of and how it behaves. Takes effect at the next `settle`.
    pub fn set_traits(&mut self, id: BodyId, traits: Arc<Traits>) {
        if let Some(old) =
            self.body(id).map(|body| body.traits.clone()).filter(|old| id.is_shared() && *old != traits)
        {
            self.logged(
                || Command::Traits(id, traits.clone()),
                |scene| scene.change_traits(id, &old, traits.clone()),
            );
        }
    }

    /// Takes effect at the next `settle`.
    pub fn set_rule(&mut self, id: BodyId, rule: Option<Rule>) {
        if id.is_shared() && self.body(id).is_some() && self.pending.rules.get(&id) != rule.as_ref() {
            self.logged(|| Command::Rule(id, rule.clone()), |scene| scene.change_rule(id, rule.clone()));
        }
    }

    pub(super) fn rescale(&mut self, id: BodyId, scale: Scale) {
        if id.is_shared() && self.body(id).is_some() {
            self.logged(
                || Command::Rescale(id, scale),
                |scene| {
                    scene.at_mut(id).scale = scale;
                    scene.stress.changed.insert(id);
                },
            );
        }
    }

    /// What stood only under the old settings falls at the next `settle`.
    pub fn change_settings(&mut self, settings: Settings) {
        let old = std::mem::replace(&mut self.settings, settings);
        if (self.settings.collapse_enabled && !old.collapse_enabled)
            || (old.diagonal_connections && !self.settings.diagonal_connections)
        {
            self.doubt_all();
        }
    }

    pub(super) fn doubt_all(&mut self) {
        self.logged(|| Command::DoubtAll, Self::doubt_all_bodies);
    }

    /// Starts the series of seeds that hits without their own get.
    pub fn reseed(&mut self, seed: u64) {
        self.logged(
            || Command::Reseed(seed),
            |scene| {
                scene.random.seed(seed);
                scene.fire.random.seed(seed);
            },
        );
    }

    /// A number that no body or group of this scene has had.
    pub fn next_id(&mut self) -> u64 {
        let shared = self.logged(
            || Command::TakeId,
            |scene| {
                scene.last_id += 1;
                scene.last_id
            },
        );
        shared.unwrap_or_else(|| self.next_unshared_id().0)
    }

    pub fn next_unshared_id(&mut self) -> BodyId {
        self.journal.unshared_ids += 1;
        BodyId(FIRST_UNSHARED_ID + self.journal.unshared_ids)
    }
}
