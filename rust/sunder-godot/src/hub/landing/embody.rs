//! Makes nodes what their bodies have become: standing, falling, or riding on another.

use std::rc::Rc;

use godot::prelude::*;
use sunder_core::debris::{LARGE_ISLAND, SMALL_DEBRIS};
use sunder_core::geometry::{Fit, TileJob};
use sunder_core::scene::{Body, State};
use sunder_core::space::{Motion, orientation};

use super::pieces::{bake_scale, transform_of};
use super::plan::Plan;
use crate::convert::{ToCore, ToEngine};
use crate::hub::Hub;
use crate::hub::avatar::{Arrival, Avatar, Role};
use crate::hub::contacts::impacts;
use crate::hub::signals::emit;
use crate::nodes::VoxelGroup;
use crate::tree::ancestor;
use crate::twin::AnyBody;

pub(in crate::hub) const LEAST_MASS: f32 = 1e-3;
const LEAST_INERTIA: f32 = 1e-5;

fn motion_of(node: &AnyBody, body: &Body) -> Motion {
    let (linear, angular) = (node.get_linear_velocity().core(), node.get_angular_velocity().core());
    Motion { center: body.mass_properties().center, linear, angular }
}

impl Hub {
    pub(in crate::hub) fn tile_job(&self, body: &Body, fit: Fit) -> TileJob {
        let job = body.tile_job(fit);
        if self.is_unseen.get() { TileJob { shown: Default::default(), ..job } } else { job }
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
            plan.motion = motion_of(&node, body);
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
                    plan.motion = motion_of(&node, &body);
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
            let offset = carrier.world_transform().affine_inverse() * rider.node()?.world_transform();
            Some((rider, offset))
        };
        self.avatars_of(&plan.riders).into_iter().filter_map(seat).collect()
    }

    fn set_moving(&self, plan: &Plan, node: &mut AnyBody, body: &Body, old_role: Role) {
        let (whole, transform) = (self.scene.borrow().whole_mass(body.id), node.world_transform().core());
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
        impacts::watch(&plan.avatar, node, body, mass);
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

    pub(in crate::hub) fn announce_state(&self, avatar: Rc<Avatar>, state: State) {
        self.announce(move |_| {
            avatar.node().inspect(|node| emit(node, "state_changed", &[(state as i32).to_variant()]));
            if let Some(node) =
                avatar.voxel_node().filter(|_| state == State::Disconnected && !avatar.is_piece)
            {
                ancestor::<VoxelGroup>(&node)
                    .inspect(|group| emit(group, "member_detached", &[node.to_variant()]));
            }
        });
    }
}
