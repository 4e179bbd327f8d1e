//! Puts a scene that has been read in the place of the running one. The game's own nodes take the
//! bodies that have their names, and pieces are made anew.

use std::rc::Rc;
use std::sync::Arc;

use glam::Mat3;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::model::Model;
use sunder_core::scene::{Body, BodyId, BodySpec};
use sunder_core::share::{Keepsake, Opened, Presence};
use sunder_core::space::Aabb;

use super::value_of;
use crate::convert::{Table, ToCore, ToEngine};
use crate::hub::avatar::{Arrival, Avatar, Origin, Role};
use crate::hub::bodies::members;
use crate::hub::{Hub, debris};
use crate::nodes::{Heritage, VoxelGroup};
use crate::resources::DestructibleModel;
use crate::tree::ancestor;
use crate::twin::{AnyBody, Twin};

/// One of the game's own nodes, between two bodies.
struct Seat {
    avatar: Rc<Avatar>,
    node: AnyBody,
    /// What its figure shows.
    body: Option<Arc<Body>>,
    /// It stands, and no change of it is on its way.
    is_current: bool,
}

/// What pieces of one lineage take over.
#[derive(Clone)]
pub(super) struct Bequest {
    heritage: Rc<Heritage>,
    source: BodyId,
    mass_scale: f32,
    /// No node here has their materials.
    keeps_traits: bool,
}

/// `data`, with the source's own objects where it has only their ids.
fn with_objects_of(source: &Table, data: Variant) -> Option<Table> {
    let data: AnyDictionary = data.try_to().ok()?;
    for (key, _) in
        data.duplicate_shallow().iter_shared().filter(|(_, value)| value.get_type() == VariantType::OBJECT)
    {
        data.to_variant().call("set", &[key.clone(), source.0.get(&key).unwrap_or_default()]);
    }
    Some(Table(data))
}

impl Hub {
    pub(super) fn install(&self, Opened { mut scene, labels, keepsakes, joints }: Opened) {
        let pieces = || self.all_avatars().into_iter().filter(|avatar| avatar.is_piece);
        self.land(false);
        self.narrate(0.0);
        // Handlers run here, and no more until all is in place.
        pieces().filter(|piece| !piece.is_retiring.replace(true)).for_each(|piece| self.bid_farewell(&piece));
        let mut changed = Aabb::default();
        for piece in pieces() {
            self.snapshot(piece.id).inspect(|body| changed = changed.union(body.world_bounds()));
            let node = piece.node().filter(|node| node.is_inside_tree());
            self.release_rubble(&piece);
            piece.end();
            node.into_iter().for_each(debris::discard);
        }

        let holders: Vec<_> =
            labels.iter().map(|label| self.holder_of(&label.name).map(|avatar| avatar.id)).collect();
        let authored = self.avatars_of(&Vec::from_iter(self.authored.borrow().clone()));
        let loans: Vec<_> =
            authored.iter().filter_map(|it| Some((self.loans_of(it.id), it.node()?))).collect();
        let mut seats: std::collections::BTreeMap<_, _> =
            authored.iter().filter_map(|avatar| Some((avatar.id, self.unseat(avatar)?))).collect();
        scene.set_replica(self.sharing.borrow().is_following());
        let level_bottom = self.poses.borrow().level_bottom;
        self.replace_scene(scene);
        self.poses.borrow_mut().level_bottom = level_bottom;

        let (mut taken, mut sources) = (Vec::new(), Map::default());
        for (label, holder) in labels.iter().zip(holders) {
            let Some(seat) = holder.and_then(|id| seats.remove(&id)) else {
                let is_awaited = label.is_present() && self.scene.borrow().is_replica();
                self.sharing
                    .borrow_mut()
                    .unclaimed
                    .extend(is_awaited.then(|| (label.name.clone(), label.id)));
                continue;
            };
            sources.insert(label.id, (seat.node.clone(), seat.avatar.mass_scale.get()));
            match label.presence {
                Presence::Gone if !self.scene.borrow().is_replica() => _ = seats.insert(seat.avatar.id, seat),
                Presence::Gone | Presence::Destroyed => taken.push((self.add_remains(&seat), seat)),
                _ => taken.push((label.id, seat)),
            }
        }
        let mut sharing = self.sharing.borrow_mut();
        seats.keys().for_each(|&id| sharing.roster.leave(id, None));
        sharing.roster.renumber(&taken.iter().map(|(id, seat)| (seat.avatar.id, *id)).collect::<Vec<_>>());
        sharing.roster.set_departed(labels.into_iter().filter(|label| !label.is_present()));
        drop(sharing);
        taken.into_iter().for_each(|(id, seat)| changed = changed.union(self.reseat(seat, id)));
        changed = changed.union(self.adopt_pieces(&sources, &keepsakes));
        self.note_new_scene();

        self.read_options();
        for Seat { mut node, body, .. } in seats.into_values() {
            body.inspect(|body| changed = changed.union(body.world_bounds()));
            node.figure().borrow_mut().drop_proxies();
            members::put_back(&mut node);
            members::enter(&mut node);
        }
        self.avatars_of(&Vec::from_iter(self.authored.borrow().clone()))
            .iter()
            .for_each(|it| self.read_traits(it));
        for (loans, node) in loans.into_iter().filter(|(_, node)| node.is_instance_valid()) {
            self.give_back(loans, &node);
        }
        self.note_replaced(changed);
        if !self.is_replica() {
            self.loaded_joints.replace(joints);
        }
        self.land(false);
        self.make_loaded_joints();
    }

    /// For bounds in which anything may have changed.
    fn note_replaced(&self, bounds: Aabb) {
        if !bounds.is_empty() {
            self.wake_foreign(vec![bounds]);
            self.announce_geometry(bounds);
            self.schedule_landing();
        }
    }

    /// Parts a node from its body, and leaves it as it looks.
    fn unseat(&self, avatar: &Rc<Avatar>) -> Option<Seat> {
        let is_behind = avatar.is_altered.get() && self.pending_landings() > 0;
        let (node, is_current) = (avatar.landed_node(), avatar.role.get() == Role::Standing && !is_behind);
        self.forget_avatar(avatar.id);
        if node.is_none() {
            avatar.end();
        }
        avatar.release_node();
        Some(Seat { avatar: avatar.clone(), node: node?, body: self.snapshot(avatar.id), is_current })
    }

    /// An empty body that is in no save and no hash, for a node whose own is no more.
    fn add_remains(&self, seat: &Seat) -> BodyId {
        let pose = seat.node.get_global_transform().core() * seat.node.frame_about(glam::Vec3::ZERO);
        self.scene.borrow_mut().add_remains(BodySpec { pose, ..BodySpec::default() })
    }

    /// Empties a node whose body the authority has removed.
    pub(super) fn vacate(&self, avatar: &Rc<Avatar>) {
        let Some(seat) = self.unseat(avatar) else { return };
        let id = self.add_remains(&seat);
        self.sharing.borrow_mut().roster.renumber(&[(avatar.id, id)]);
        self.note_replaced(self.reseat(seat, id));
    }

    /// Gives a replica's nodes the bodies that the authority has for them.
    pub(super) fn claim_bodies(&self) {
        let sharing = self.sharing.borrow();
        let has_node = |(name, _): &(&_, _)| sharing.roster.holder(name).is_some();
        let unclaimed: Vec<_> =
            sharing.unclaimed.iter().filter(has_node).map(|(name, &id)| (name.clone(), id)).collect();
        drop(sharing);
        for (name, id) in unclaimed {
            let Some(own) = self.holder_of(&name).filter(|own| !own.id.is_shared()) else { continue };
            self.sharing.borrow_mut().unclaimed.remove(&name);
            if let Some(stand_in) = self.avatar(id) {
                let node = stand_in.node();

                self.forget_avatar(id);
                stand_in.end();
                node.into_iter().filter(AnyBody::is_instance_valid).for_each(debris::discard);
            }
            let Some(seat) = self.unseat(&own) else { continue };
            self.scene.borrow_mut().remove(own.id);
            self.sharing.borrow_mut().roster.renumber(&[(own.id, id)]);
            self.note_replaced(self.reseat(seat, id));
        }
    }

    /// Makes a node stand for a body of the scene. Returns the bounds of what changes.
    fn reseat(&self, Seat { avatar: old, mut node, body: shown, is_current }: Seat, id: BodyId) -> Aabb {
        let Some(body) = self.snapshot(id) else { return Aabb::default() };
        let avatar = Rc::new(Avatar::new(id, false, old.state.get(), old.mass_scale.get()));
        avatar.role.set(Role::Standing);
        avatar.is_late.set(old.is_late.get());
        avatar.entered_with.set(body.model.count());
        avatar.is_altered.set(body.grid().digest() != body.model.digest());
        avatar.note_damage(&body);
        self.authored.borrow_mut().insert(id);
        self.avatars.borrow_mut().insert(id, avatar.clone());
        avatar.attach(&mut node, self);
        self.watch_parent(&avatar, &node);
        if let Some(mut group) = ancestor::<VoxelGroup>(&node).filter(|_| body.group != 0) {
            group.bind_mut().take_id(self, body.group);
        }

        let (figure, frame) = (node.figure(), node.frame_about(body.pivot));
        let stood = is_current && figure.borrow().frame() == frame;
        if !stood {
            node.hold_still(false);
            members::put_back(&mut node);
            avatar.stretch.set(Mat3::IDENTITY);
            figure.borrow_mut().set_frame(frame);
        }
        // A group's members are where its animation has them.
        let is_elsewhere = !(node.get_global_transform().core() * frame).abs_diff_eq(body.pose, 1e-4);
        let must_move = is_elsewhere && id.is_shared() && (body.is_free || body.group == 0);
        if must_move {
            node.set_global_transform((body.pose * frame.inverse()).engine());
            node.reset_physics_interpolation();
        }
        let differing = shown.as_ref().filter(|_| stood).and_then(|shown| body.tiles_unlike(shown));
        match &differing {
            Some(_) => avatar.fit.set(old.fit.get()),
            None => {
                figure.borrow_mut().clear();
                figure.borrow_mut().drop_proxies();
                figure.borrow_mut().carry(&node, &[], self.space.is_jolt);
            }
        }
        figure.borrow_mut().view.set_intact(!avatar.is_altered.get());
        if figure.borrow().has_proxies() {
            self.proxied.borrow_mut().insert(id);
        }
        let is_same = !must_move && !body.is_free && differing.as_ref().is_some_and(Vec::is_empty);
        self.touch_tiles(id, differing.unwrap_or_default());
        let before = shown.map(|shown| shown.world_bounds()).unwrap_or_default();
        if is_same { Aabb::default() } else { before.union(body.world_bounds()) }
    }

    /// Gives all bodies that no node has taken a piece's. Returns their bounds.
    fn adopt_pieces(&self, sources: &Map<BodyId, (AnyBody, f32)>, keepsakes: &[Keepsake]) -> Aabb {
        let keepsakes: Map<_, _> = keepsakes.iter().map(|keepsake| (keepsake.id, keepsake)).collect();
        let (ids, mut bequests, mut bounds) =
            (self.scene.borrow().body_ids(), Map::default(), Aabb::default());
        for body in ids.into_iter().filter(|&id| self.avatar(id).is_none()).filter_map(|id| self.snapshot(id))
        {
            let bequest = bequests
                .entry(body.lineage)
                .or_insert_with(|| self.bequest(&body, sources.get(&body.lineage)));
            self.adopt_piece(&body, Some(bequest.clone()), keepsakes.get(&body.id).copied());
            bounds = bounds.union(body.world_bounds());
        }
        bounds
    }

    fn bequest(&self, body: &Body, source: Option<&(AnyBody, f32)>) -> Bequest {
        if let Some((node, mass_scale)) = source {
            let heritage = Rc::new(Heritage::of(node));
            return Bequest { heritage, source: body.lineage, mass_scale: *mass_scale, keeps_traits: false };
        }
        let mut blank = AnyBody::new(self.dimension);
        if let Twin::Solid(blank) = &mut blank {
            let model = Model { palette: *body.traits.palette, ..Model::default() };
            blank.bind_mut().set_model(Some(DestructibleModel::wrap(model)));
        }
        let mut heritage = Heritage::of(&blank);
        blank.free();
        heritage.parent = self.level().map(|level| level.instance_id());
        Bequest { heritage: Rc::new(heritage), source: BodyId(0), mass_scale: 1.0, keeps_traits: true }
    }

    /// The node under which pieces go that have no source here.
    fn level(&self) -> Option<Gd<Node>> {
        let host = self.hosts.borrow().last().and_then(|host| host.get_parent());
        let first = self.authored.borrow().first().and_then(|&id| self.avatar(id)?.node()?.get_parent());
        host.or(first).or_else(|| self.driver.get_parent())
    }

    pub(super) fn adopt_piece(&self, body: &Body, bequest: Option<Bequest>, keepsake: Option<&Keepsake>) {
        let Bequest { mut heritage, source, mass_scale, keeps_traits } = bequest.unwrap_or_else(|| {
            let source =
                self.avatar(body.lineage).and_then(|it| Some((it.landed_node()?, it.mass_scale.get())));
            self.bequest(body, source.as_ref())
        });
        let own_data =
            keepsake.and_then(|it| with_objects_of(&heritage.custom_data, value_of(&it.custom_data)));
        if let Some(data) = own_data {
            Rc::make_mut(&mut heritage).custom_data = data;
        }
        if let Some(keepsake) = keepsake.filter(|it| it.is_hidden != heritage.is_hidden) {
            Rc::make_mut(&mut heritage).is_hidden = keepsake.is_hidden;
        }
        let is_resting = keepsake.is_some_and(|keepsake| keepsake.is_resting);
        let avatar = Rc::new(Avatar::new(body.id, true, body.state(), mass_scale));
        avatar.keeps_traits.set(keeps_traits);
        let arrival = if is_resting { Arrival::Resting } else { Arrival::Moving };
        avatar.origin.replace(Some(Origin { source, heritage, cargo: Vec::new(), arrival }));
        self.avatars.borrow_mut().insert(body.id, avatar.clone());
        self.track_debris(&avatar);
        let mut debris = self.debris.borrow_mut();
        debris.set_awake(body.id, !is_resting);
        debris.set_age(body.id, keepsake.map_or(0.0, |keepsake| keepsake.age_in_tenths as f32 / 10.0));
        drop(debris);
        self.touch(body.id);
    }
}
