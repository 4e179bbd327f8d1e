//! Makes nodes what their bodies have become: standing, falling, or riding on another.

use std::rc::Rc;

use glam::{Affine3, Mat3};
use godot::prelude::*;
use sunder_core::debris::{LARGE_ISLAND, SMALL_DEBRIS};
use sunder_core::geometry::{Fit, TileGeometry, TileJob, Tiling};
use sunder_core::scene::{Body, BodyId, Kick, State};
use sunder_core::space::{Motion, orientation};
use sunder_core::voxels::Key;

use crate::convert::{ToCore, ToEngine};
use crate::figure::{ColliderMode, Tile, Tiles};
use crate::hub::avatar::{Arrival, Avatar, Role};
use crate::hub::{Hub, ancestor, emit};
use crate::nodes::VoxelGroup;
use crate::twin::AnyBody;

/// What one body is to become, as of the moment when its tiles were asked for.
pub struct Plan {
    pub avatar: Rc<Avatar>,
    pub is_fragment: bool,
    pub is_empty: bool,
    pub geometry: Vec<(Key, TileGeometry)>,
    pub tiles: Tiles,
    role: Role,
    state: State,
    riders: Vec<BodyId>,
    pub kick: Option<Kick>,
    motion: Motion,
    has_new_tiles: bool,
    /// The boxes that its node has been given ahead of time.
    shaped: usize,
}

impl Plan {
    pub fn of(avatar: Rc<Avatar>, body: &Body, kick: Option<Kick>, is_fragment: bool) -> Self {
        let role = match body.carrier {
            Some(carrier) => Role::Rider(carrier),
            None if body.is_free && !body.tangible().is_empty() => Role::Dynamic,
            None => Role::Standing,
        };
        Self {
            avatar,
            is_fragment,
            is_empty: body.grid().is_empty(),
            geometry: Vec::new(),
            tiles: Tiles::new(),
            role,
            state: body.state(),
            riders: body.riders.clone(),
            kick,
            motion: body.motion,
            has_new_tiles: false,
            shaped: 0,
        }
    }

    pub fn show_tiles(&mut self, node: AnyBody) {
        let Some(figure) = self.avatar.figure() else { return };
        let mut blank = figure.borrow_mut().view.blank.take();
        self.tiles
            .extend(self.geometry.drain(..).map(|(key, geometry)| Tile::new(key, geometry, blank.take())));
        self.has_new_tiles |= !self.tiles.is_empty();
        figure.borrow_mut().view.set_intact(!self.avatar.is_altered.get());
        node.show_tiles(&figure, std::mem::take(&mut self.tiles));
    }

    pub fn is_shaped(&self) -> bool {
        self.shaped > 0
    }

    /// Gives an island some more of its boxes while it is outside the tree. Returns whether any are left.
    pub fn shape_ahead(&mut self, is_jolt: bool) -> bool {
        const BOXES_IN_STEP: usize = 48;
        let is_ahead = self.role == Role::Dynamic && self.avatar.role.get() == Role::Unborn;
        let node = self.avatar.voxel_node().filter(|node| is_ahead && !node.is_inside_tree());
        let (Some(node), Some(figure)) = (node, self.avatar.figure()) else { return false };
        let (mode @ (ColliderMode::Smart | ColliderMode::Exact), _) = self.avatar.collider() else {
            return false;
        };
        let mut figure = figure.borrow_mut();
        let mut passenger = figure.collider.as_passenger(self.avatar.id.0, mode, figure.frame());
        let count = passenger.cuboids.len();
        self.shaped = count.min(self.shaped + BOXES_IN_STEP);
        passenger.cuboids.truncate(self.shaped);
        figure.collider.apply_own(&mut node.upcast(), &[passenger], is_jolt);
        self.shaped < count
    }
}

pub fn fit_for(avatar: &Avatar, body: &Body) -> Fit {
    fit_of(avatar.collider(), avatar.is_piece, body)
}

pub fn fit_of(collider: (ColliderMode, f32), is_piece: bool, body: &Body) -> Fit {
    /// A moving body's boxes all lie on one RID, where each costs every step.
    const MOST_MOVING_BOXES: usize = 512;
    const MOST_ON_SMALL_PIECE: usize = 96;
    match collider {
        (ColliderMode::None, _) => Fit::None,
        (ColliderMode::Smart, tightness) if body.is_free => {
            let most_per_tile = match body.tiling {
                Tiling::Whole if is_piece => MOST_ON_SMALL_PIECE,
                Tiling::Whole => MOST_MOVING_BOXES,
                _ => (MOST_MOVING_BOXES * 4 / body.grid().chunk_count().max(4)).max(4),
            };
            Fit::Loose { tightness: if is_piece { tightness } else { 1.0 }, most_per_tile }
        }
        _ => Fit::Exact,
    }
}

/// Where a piece's node is: at its pivot, without scale.
fn transform_of(body: &Body) -> Affine3 {
    Affine3::from_mat3_translation(orientation(&body.pose), body.pose.transform_point3(body.pivot))
}

/// Keeps a body's scale in its meshes and shapes, for a node that will have none.
fn bake_scale(avatar: &Avatar, node: &AnyBody, body: &Body, axes: Mat3) {
    let unscaled = node.frame_about(body.pivot);
    let stretch = axes.transpose() * body.pose.matrix3 * unscaled.matrix3.inverse();
    let stretch = if stretch.abs_diff_eq(Mat3::IDENTITY, 1e-4) { Mat3::IDENTITY } else { stretch };
    avatar.stretch.set(stretch);
    avatar.figure().inspect(|figure| figure.borrow_mut().set_frame(Affine3::from_mat3(stretch) * unscaled));
}

impl Hub {
    pub(in crate::hub) fn tile_job(&self, body: &Body, fit: Fit) -> TileJob {
        let job = body.tile_job(fit);
        if self.is_unseen.get() { TileJob { shown: Default::default(), ..job } } else { job }
    }

    /// The node of a piece that has not landed, made and dressed, but not in the tree.
    pub(super) fn make_node(&self, avatar: &Avatar) -> Option<AnyBody> {
        if let Some(node) = avatar.node() {
            return Some(node);
        }
        let (heritage, body) = (avatar.origin.borrow().as_ref()?.heritage.clone(), self.snapshot(avatar.id)?);
        let mut node = self.node_from_pool();
        heritage.give_to(&mut node, body.cell_size().min_element(), body.is_free);
        avatar.attach(&mut node, self);
        bake_scale(avatar, &node, &body, orientation(&body.pose));
        Some(node)
    }

    /// A node for scripts. That of a piece that has not landed waits in the tree, frozen and unseen.
    pub(in crate::hub) fn node_on_demand(&self, avatar: &Avatar) -> Option<AnyBody> {
        let mut node = self.make_node(avatar)?;
        if avatar.role.get() == Role::Unborn && node.get_parent().is_none() {
            node.set_transform(transform_of(&*self.snapshot(avatar.id)?).engine());
            node.hold_still(false);
            if let Some(mut parent) = self.parent_for(avatar).filter(|parent| parent.is_node_ready()) {
                parent.add_child(&node.to_node());
            }
        }
        avatar.node()
    }

    pub(in crate::hub) fn parent_for(&self, avatar: &Avatar) -> Option<Gd<Node>> {
        let parent =
            Gd::<Node>::try_from_instance_id(avatar.origin.borrow().as_ref()?.heritage.parent?).ok()?;
        (self.dimension.world_of(&*parent.get_viewport()?)?.0 == self.key).then_some(parent)
    }

    /// Whether a piece's parent is adding its own children, and can take no other.
    pub(super) fn is_parent_busy(&self, avatar: &Avatar) -> bool {
        self.parent_for(avatar).is_some_and(|parent| !parent.is_node_ready())
    }

    /// Reads where the bodies are now. Until this moment a new piece was still drawn in its source.
    pub(super) fn take_bearings(&self, plans: &mut [Plan]) {
        plans.iter().for_each(|plan| self.read(&plan.avatar, true));
        let mut scene = self.scene.borrow_mut();
        for plan in plans {
            let id = plan.avatar.id;
            let source = plan
                .avatar
                .origin
                .borrow()
                .as_ref()
                .filter(|origin| origin.arrival == Arrival::Born)
                .and_then(|origin| scene.body(origin.source))
                .map(|body| (body.pose, body.motion));
            if let Some((pose, motion)) = source {
                scene.set_pose(id, pose);
                scene.set_motion(id, motion);
            }
            plan.motion = scene.body(id).map(|body| body.motion).unwrap_or_default();
        }
    }

    pub(in crate::hub) fn embody_entering(&self, avatar: &Rc<Avatar>, body: &Body) {
        let Some(mut node) = avatar.node() else { return };
        let mut plan = Plan { has_new_tiles: true, ..Plan::of(avatar.clone(), body, None, false) };
        if plan.role == Role::Dynamic {
            self.loosen(avatar, &mut node, body);
            let (linear, angular) = (node.get_linear_velocity().core(), node.get_angular_velocity().core());
            plan.motion = Motion { center: body.mass_properties().center, linear, angular };
        }
        self.cast(&plan);
        self.track_debris(avatar);
    }

    /// Shows the plans' tiles, gives their nodes their roles, and puts new pieces into the tree.
    pub(in crate::hub) fn embody(&self, plans: &mut [Plan]) {
        for plan in plans.iter_mut().filter(|plan| !plan.avatar.is_gone()) {
            let is_unborn = plan.avatar.role.get() == Role::Unborn;
            if is_unborn
                && (plan.is_empty || self.parent_for(&plan.avatar).is_none())
                && plan.avatar.node().is_none_or(|node| !node.is_inside_tree())
            {
                self.expel(plan.avatar.id);
                continue;
            }
            let (Some(mut node), Some(body)) = (self.make_node(&plan.avatar), self.snapshot(plan.avatar.id))
            else {
                continue;
            };
            if is_unborn {
                node.set_transform(transform_of(&body).engine());
            } else if plan.role != Role::Standing && plan.avatar.role.get() == Role::Standing {
                // A script may have thrown it since it came loose.
                if body.group == 0
                    && plan.motion.linear == glam::Vec3::ZERO
                    && plan.motion.angular == glam::Vec3::ZERO
                {
                    let (linear, angular) =
                        (node.get_linear_velocity().core(), node.get_angular_velocity().core());
                    plan.motion = Motion { center: body.mass_properties().center, linear, angular };
                }
                self.note_pivots(&plan.avatar);
                self.loosen(&plan.avatar, &mut node, &body);
            }
            self.release_rubble(&plan.avatar);
            plan.show_tiles(node);
        }
        plans.iter().for_each(|plan| self.cast(plan));
        plans.iter().for_each(|plan| self.deliver(&plan.avatar));
        plans.iter().for_each(|plan| self.aim_joints(&plan.avatar));
        for plan in plans.iter().filter(|plan| plan.avatar.state.replace(plan.state) != plan.state) {
            self.announce_state(plan.avatar.clone(), plan.state);
        }
    }

    /// Readies a node that has stood for moving by itself.
    fn loosen(&self, avatar: &Avatar, node: &mut AnyBody, body: &Body) {
        let stood = (node.get_transform(), node.is_set_as_top_level());
        node.with_stood(|first| *first.get_or_insert(stood));
        let (origin, axes) = (node.get_global_position(), orientation(&body.pose));
        bake_scale(avatar, node, body, axes);
        node.hold_still(false);
        if body.group != 0 || avatar.is_piece {
            node.set_as_top_level(true);
        }
        if !node.get_global_transform().basis.core().abs_diff_eq(axes, 1e-4) {
            node.set_global_transform(Transform3D::new(axes.engine(), origin));
        }
        node.force_update_transform();
    }

    /// Gives a node its shapes, its mass and its role.
    fn cast(&self, plan: &Plan) {
        let (avatar, old_role) = (&plan.avatar, plan.avatar.role.get());
        let (Some(mut node), Some(figure), Some(body)) =
            (avatar.node(), avatar.figure(), self.snapshot(avatar.id))
        else {
            return;
        };
        if old_role == Role::Fading {
            return;
        }
        avatar.role.set(plan.role);
        let (mode, is_jolt) = (avatar.collider().0, self.space.is_jolt);
        let frame = figure.borrow().frame();
        let riders = self.seat_riders(plan, &node);
        match plan.role {
            Role::Dynamic => {
                let mut passengers = vec![figure.borrow().as_passenger(avatar.id.0, mode, frame)];
                for (rider, offset) in &riders {
                    let Some(figure) = rider.figure() else { continue };
                    let frame = offset.core() * figure.borrow().frame();
                    passengers.push(figure.borrow().as_passenger(rider.id.0, rider.collider().0, frame));
                }
                figure.borrow_mut().carry(&node, &passengers, is_jolt);
                self.set_moving(plan, &mut node, &body, old_role);
            }
            Role::Standing if !plan.has_new_tiles && old_role == Role::Standing => {}
            Role::Standing => {
                if old_role == Role::Dynamic {
                    node.set_linear_velocity(Vector3::ZERO);
                    node.set_angular_velocity(Vector3::ZERO);
                }
                node.hold_still(body.group != 0 && !body.is_free);
                figure.borrow_mut().stand(&node, mode, is_jolt);
            }
            _ => {
                node.hold_still(false);
                figure.borrow_mut().carry(&node, &[], is_jolt);
            }
        }
        if plan.role != Role::Dynamic && (plan.has_new_tiles || old_role != plan.role) {
            node.set_mass(body.mass_properties().mass.max(LEAST_MASS));
        }
        avatar.riders.replace(riders);
        let has_proxies = figure.borrow().has_proxies();
        let is_newly_proxied = has_proxies && self.proxied.borrow_mut().insert(avatar.id);
        if !has_proxies {
            self.proxied.borrow_mut().remove(&avatar.id);
        }
        if is_newly_proxied || (!avatar.is_piece && plan.role == Role::Dynamic && old_role != Role::Dynamic) {
            self.read_exceptions(&node.to_node());
        }
    }

    fn seat_riders(&self, plan: &Plan, carrier: &AnyBody) -> Vec<(Rc<Avatar>, Transform3D)> {
        let seat = |rider: Rc<Avatar>| {
            let offset = world_transform(carrier).affine_inverse() * world_transform(&rider.node()?);
            Some((rider, offset))
        };
        self.avatars_of(&plan.riders).into_iter().filter_map(seat).collect()
    }

    fn set_moving(&self, plan: &Plan, node: &mut AnyBody, body: &Body, old_role: Role) {
        let (whole, transform) = (self.scene.borrow().whole_mass(body.id), world_transform(node).core());
        let mass = whole.mass.max(LEAST_MASS);
        // The engines take an inertia of zero as a request to work it out, and one near zero as a lock.
        let inertia = whole.inertia_along(transform.matrix3).max(glam::Vec3::splat(LEAST_INERTIA));
        node.set_mass(mass);
        node.use_custom_center_of_mass();
        let center = (transform.matrix3.transpose() * (whole.center - transform.translation)).engine();
        node.set_center_of_mass(center);
        plan.avatar.center.set(plan.avatar.is_piece.then_some(center));
        node.set_inertia(inertia.engine());
        if plan.avatar.is_piece {
            let length = body.length_of(body.bounds());
            node.set_use_continuous_collision_detection(length < LARGE_ISLAND);
            let [layer, mask] = self
                .options
                .borrow()
                .debris_layers
                .map(|bits| Some(bits).filter(|&bits| bits != 0 && length < SMALL_DEBRIS));
            layer.inspect(|&layer| node.set_collision_layer(layer));
            mask.inspect(|&mask| node.set_collision_mask(mask));
        }
        if self.is_puppet(body.id) {
            return node.hold_still(true);
        }
        if plan.is_fragment {
            self.make_slippery(&plan.avatar, node);
        }
        crate::hub::contacts::impacts::watch(&plan.avatar, node, body, mass);
        if old_role == Role::Unborn && !node.is_flat() {
            node.set_freeze_enabled(false);
        } else {
            node.let_go();
        }
        // A hit since the plan was made has moved the center too, and the velocity is that of the center.
        let is_reshaped = plan.has_new_tiles || !whole.center.abs_diff_eq(plan.motion.center, 1e-3);
        if is_reshaped || plan.kick.is_some() || old_role != Role::Dynamic || !plan.riders.is_empty() {
            let kick = plan.kick.unwrap_or_default();
            let (linear, angular) =
                (plan.motion.velocity_at(whole.center) + kick.linear, plan.motion.angular + kick.angular);
            node.set_linear_velocity(linear.engine());
            node.set_angular_velocity(angular.engine());
            if old_role != Role::Unborn {
                node.set_sleeping(false);
            }
            plan.avatar.last_motion.set(Motion { center: whole.center, linear, angular });
            self.scene.borrow_mut().set_motion(body.id, plan.avatar.last_motion.get());
        }
    }

    /// Puts a new piece into the tree.
    fn deliver(&self, avatar: &Rc<Avatar>) {
        let (parent, node) = (self.parent_for(avatar), avatar.node());
        let (Some(origin), Some(mut node)) = (avatar.origin.take(), node) else { return };
        // Not before now: each notification costs a system call.
        node.set_notify_local_transform(true);
        // Entering the tree resets interpolation by itself.
        let was_in_tree = node.get_parent().is_some();
        match parent.filter(|_| !was_in_tree) {
            Some(mut parent) => parent.add_child(&node.to_node()),
            None => node.force_update_transform(),
        }
        let Some(mut node) = avatar.landed_node() else { return };
        if avatar.role.get() == Role::Standing {
            // What still stands moves with its parent, as its source does.
            node.set_as_top_level(false);
            self.watch_parent(avatar, &node);
            let carries_riders = node.is_kinematic();
            node.hold_still(carries_riders);
        }
        if was_in_tree {
            node.reset_physics_interpolation();
        }
        self.hand_over(origin.cargo, avatar);
        if origin.arrival == Arrival::Resting {
            self.lay_to_rest(avatar);
        }
        let avatar = avatar.clone();
        self.announce(move |hub| {
            _ = avatar.node().inspect(|node| emit(&hub.node(), "piece_spawned", &[node.to_variant()]))
        });
    }

    pub(in crate::hub) fn announce_state(&self, avatar: Rc<Avatar>, state: State) {
        self.announce(move |_| {
            avatar.node().inspect(|node| emit(node, "state_changed", &[(state as i32).to_variant()]));
            if let Some(node) =
                avatar.voxel_node().filter(|_| state == State::Disconnected && !avatar.is_piece)
            {
                ancestor::<VoxelGroup>(&node.clone().upcast())
                    .inspect(|group| emit(group, "member_detached", &[node.to_variant()]));
            }
        });
    }
}

pub(in crate::hub) const LEAST_MASS: f32 = 1e-3;
const LEAST_INERTIA: f32 = 1e-5;

/// A piece that is not in the tree yet is top-level, so its own transform is its global one.
fn world_transform(node: &AnyBody) -> Transform3D {
    if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() }
}
