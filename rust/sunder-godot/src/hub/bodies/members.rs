//! Nodes entering and leaving a world.

use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine3, Mat3};
use godot::prelude::*;
use sunder_core::geometry::{Fit, TileJob};
use sunder_core::scene::{Body, BodyId, BodySpec, Scene, State, Traits};

use super::properties::at_home;
use crate::convert::{OrReport, ToCore, usable};
use crate::figure::{Tile, Tiles};
use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::hub::landing::plan::fit_for;
use crate::nodes::VoxelGroup;
use crate::tree::ancestor;
use crate::twin::{AnyBody, Embodied, Twin, each};
use crate::workers::workers;

/// What a node keeps of its body while it is out of the tree.
pub struct Stash {
    pub body: Arc<Body>,
    run: u64,
    /// Only its id is kept: the body is built anew from its model.
    is_void: bool,
    model_revision: Option<u64>,
    mass_scale: f32,
    is_altered: bool,
    keeps_traits: bool,
    /// From cells to the node's own space, for a voxel size of one. A free body has its scale in it.
    stretch: Mat3,
}

fn revision_of(node: &AnyBody) -> Option<u64> {
    node.model().map(|model| model.bind().revision)
}

pub fn spec_of(node: &impl Embodied, traits: Traits) -> BodySpec {
    let node = node.any();
    let (grid, pivot) =
        (node.model().map(|model| model.bind().core().grid.clone()).unwrap_or_default(), node.pivot());
    BodySpec { grid, pivot, support: node.support_mode(), traits: Arc::new(traits), ..BodySpec::default() }
}

/// All tiles of a body. Intact bodies share those of their model.
fn all_tiles(
    node: &AnyBody,
    body: &Body,
    job: TileJob,
    is_intact: bool,
    workers: &sunder_core::workers::Workers,
) -> Tiles {
    let build = || {
        let keys = body.tiling.tiles_of(body.grid());
        // In batches, so that a huge model's vertices are never all in memory twice.
        let batches =
            keys.chunks(256).flat_map(|keys| workers.map_contained(keys, 8, |&key| (key, job.build(key))));
        batches.map(|(key, geometry)| Tile::new(key, geometry, None)).collect()
    };
    let model = node
        .model()
        .filter(|_| is_intact && [&job.shown, &job.solid].iter().all(|it| it.count() == body.grid().count()));
    match model {
        Some(mut model) => model.bind_mut().shared_tiles(job.fit, build),
        None => build(),
    }
}

fn show_anew(node: &mut AnyBody, frame: Affine3, tiles: Tiles, is_intact: bool) {
    let shared = node.figure();
    let mut figure = shared.borrow_mut();
    figure.view.free_strays();
    figure.clear();
    figure.set_frame(frame);
    figure.view.set_hidden(false);
    figure.view.set_intact(is_intact);
    drop(figure);
    node.show_tiles(&shared, tiles);
}

/// The editor only draws a body. Anything else would be saved into the scene.
fn show_in_editor(node: &mut AnyBody) {
    let traits = node.usable_traits();
    let mut scene = Scene::new(workers(None));
    let id = scene.add(spec_of(node, traits));
    let Some(body) = scene.snapshot(id) else { return };
    let (frame, tiles) = (
        node.frame_about(body.pivot),
        all_tiles(node, &body, body.tile_job(Fit::None), true, &scene.workers),
    );
    show_anew(node, frame, tiles, true);
    // Without an owner the editor asks for a collision shape.
    each!(node, |node| if node.get_shape_owners().is_empty() {
        node.clone().create_shape_owner(&*node);
    });
}

pub fn enter(node: &mut impl Embodied) {
    let node = &mut node.any();
    if crate::tree::is_edited(node) {
        show_in_editor(node);
    } else if node.place().is_none() {
        Hub::serving(&node.to_node(), node.dimension()).or_report(node).inspect(|hub| hub.admit(node));
        if let Twin::Solid(node) = node {
            crate::meshes::replace_original(node);
        }
    }
}

pub fn leave(node: &mut impl Embodied) {
    let node = &mut node.any();
    let Some((hub, id)) = node.home() else { return };
    let Some(avatar) = hub.avatar(id) else { return };
    let keeps_traits = avatar.keeps_traits.get();
    let (run, mass_scale, is_altered, stretch) =
        (hub.run(), avatar.mass_scale.get(), avatar.is_altered.get(), avatar.stretch.get());
    hub.may_have_orphans.set(true);
    let body = hub.expel(id);
    let model_revision = revision_of(node);
    let new = body.map(|body| Stash {
        body,
        run,
        is_void: false,
        model_revision,
        mass_scale,
        is_altered,
        keeps_traits,
        stretch,
    });
    node.with_stash(|stash| *stash = new);
}

/// Builds a body anew from its properties.
pub fn rebuild(node: &mut impl Embodied, keeps_damage: bool) {
    let node = &mut node.any();
    leave(node);
    if node.is_inside_tree() {
        node.with_stash(|stash| stash.iter_mut().for_each(|stash| stash.is_void = !keeps_damage));
        enter(node);
    } else if !keeps_damage {
        node.with_stash(Option::take);
    }
}

/// Puts a node that has come loose where it last stood, at rest.
pub(in crate::hub) fn put_back(node: &mut AnyBody) {
    let stood = node.with_stood(Option::take);
    if let Some((transform, was_top_level)) = stood {
        node.set_as_top_level(was_top_level);
        node.set_transform(transform);
        node.reset_physics_interpolation();
    }
    node.set_linear_velocity(Vector3::ZERO);
    node.set_angular_velocity(Vector3::ZERO);
}

pub fn restore(node: &mut impl Embodied) -> Result<(), String> {
    let node = &mut node.any();
    if node.is_piece() {
        return Err("a piece cannot be restored. Restore the body that it came from".into());
    }
    let home = node.home();
    home.iter().try_for_each(|(hub, _)| hub.ensure_own_say())?;
    let told = home.as_ref().and_then(|(hub, id)| hub.avatar(*id)).map(|avatar| avatar.state.get());
    let pieces = home.as_ref().map(|(hub, id)| hub.pieces_of(*id)).unwrap_or_default();
    let loans = home.as_ref().map(|(hub, id)| hub.loans_of(*id)).unwrap_or_default();
    leave(node);
    put_back(node);
    rebuild(node, false);
    if let Some((hub, _)) = home {
        hub.give_back(loans, node);
        hub.retire_now(pieces);
    }
    if told == Some(State::Disconnected) && node.is_instance_valid() {
        at_home(node, |hub, avatar| {
            hub.catch_up();
            if let Some(avatar) =
                hub.avatar(avatar.id).filter(|avatar| avatar.state.get() != State::Disconnected)
            {
                hub.announce_state(avatar.clone(), avatar.state.get());
                hub.schedule_landing();
            }
        });
    }
    Ok(())
}

impl Hub {
    fn admit(&self, node: &mut AnyBody) {
        let _timed = self.clock.timed();
        self.drop_orphans();
        self.read_options();
        let (is_piece, revision) = (node.is_piece(), revision_of(node));
        let mut stash = node.with_stash(Option::take);
        let is_outdated = |stash: &mut Stash| {
            stash.is_void || !(stash.is_altered || is_piece || stash.model_revision == revision)
        };
        let is_own = |run, id: BodyId| run == self.run() && id.is_shared() != self.is_replica();
        let old_id = stash
            .take_if(is_outdated)
            .filter(|stash| is_own(stash.run, stash.body.id))
            .map(|stash| stash.body.id);
        let group = ancestor::<VoxelGroup>(node)
            .filter(|_| !node.is_flat())
            .map_or(0, |mut group| group.bind_mut().id_in(self));
        let keeps_traits = stash.as_ref().is_some_and(|stash| stash.keeps_traits);
        let kept = stash.as_ref().map(|stash| (stash.mass_scale, stash.is_altered, stash.stretch));
        let (mass_scale, is_altered, stretch) = kept.unwrap_or((1.0, false, Mat3::IDENTITY));
        let (id, frame) = match stash {
            Some(Stash { body, run, .. }) => {
                let frame = Affine3::from_mat3(stretch) * node.frame_about(body.pivot);
                let pose = usable(node.get_global_transform().core() * frame).unwrap_or(frame);
                let was_here = is_own(run, body.id);
                let group = if was_here && body.is_free { body.group } else { group };
                (self.scene.borrow_mut().readmit(Arc::unwrap_or_clone(body), pose, group, was_here), frame)
            }
            None => {
                let traits = node.usable_traits();
                let spec = BodySpec { group, ..spec_of(node, traits) };
                let frame = node.frame_about(spec.pivot);
                let pose = usable(node.get_global_transform().core() * frame).unwrap_or(frame);
                let id = old_id.unwrap_or_else(|| BodyId(self.next_id()));
                (self.scene.borrow_mut().add_as(id, BodySpec { pose, ..spec }), frame)
            }
        };
        let Some((state, count)) = self.snapshot(id).map(|body| (body.state(), body.grid().count())) else {
            return;
        };
        let avatar = Rc::new(Avatar::new(id, is_piece, state, mass_scale));
        avatar.is_altered.set(is_altered);
        avatar.keeps_traits.set(keeps_traits);
        avatar.stretch.set(stretch);
        avatar.entered_with.set(count);
        self.authored.borrow_mut().extend((!is_piece).then_some(id));
        avatar.attach(node, self);
        self.enrol(&avatar, node);
        self.avatars.borrow_mut().insert(id, avatar.clone());

        node.set_notify_local_transform(true);
        self.watch_parent(&avatar, node);
        self.fit_mass(&avatar);

        let Some(body) = self.snapshot(id) else { return };
        let (fit, workers) = (fit_for(&avatar, &body), self.scene.borrow().workers.clone());
        avatar.fit.set(Some(fit));
        // No handler may see it before it has its role.
        let _hold = crate::figure::Hold::new();
        show_anew(
            node,
            frame,
            all_tiles(node, &body, self.tile_job(&body, fit), kept.is_none(), &workers),
            !is_altered,
        );
        self.embody_entering(&avatar, &body);
        self.note_entered(&body);
    }

    /// Pieces that have not landed go with their level, as those that have do.
    pub(super) fn drop_orphans(&self) {
        if self.may_have_orphans.take() && self.pending_landings() > 0 {
            let is_orphan =
                |avatar: &&Rc<Avatar>| avatar.role.get() == Role::Unborn && self.parent_for(avatar).is_none();
            let mut orphans: Vec<_> =
                self.avatars.borrow().values().filter(is_orphan).map(|avatar| avatar.id).collect();
            orphans.sort_unstable();
            orphans.into_iter().for_each(|id| _ = self.expel(id));
        }
    }

    pub(in crate::hub) fn forget_avatar(&self, id: BodyId) {
        let Some(avatar) = self.avatars.borrow_mut().remove(&id) else { return };
        avatar.node_id().and_then(|node| self.ids_by_node.borrow_mut().remove(&node));
        self.release_rubble(&avatar);
        self.debris.borrow_mut().forget(id);
        self.scene.borrow_mut().chips.pictures.remove(&id);
        self.proxied.borrow_mut().remove(&id);
        self.authored.borrow_mut().remove(&id);
    }

    /// Takes a body out of the world. What it held falls by the end of the frame.
    pub(in crate::hub) fn expel(&self, id: BodyId) -> Option<Arc<Body>> {
        let avatar = self.avatar(id)?;
        self.strike_off(&avatar);
        self.forget_avatar(id);
        avatar.end();
        let body = self.scene.borrow_mut().remove(id);
        if self.avatars.borrow().is_empty() {
            self.start_afresh();
        } else {
            self.schedule_landing();
        }
        body
    }
}
