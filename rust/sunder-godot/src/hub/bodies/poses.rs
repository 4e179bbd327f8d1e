//! Tells the core where nodes are and how they move, and lets it settle what follows from that.

use std::collections::BTreeSet;
use std::hint::black_box;
use std::rc::Rc;

use glam::Affine3;
use godot::classes::Engine;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::{Body, BodyId, State, Support};
use sunder_core::space::Motion;

use crate::convert::{ToCore, usable};
use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::twin::AnyBody;

/// Bodies whose proxies are checked against their node in one tick.
const POLLED_IN_TICK: usize = 4;

#[derive(Default)]
pub struct Poses {
    moved: Vec<Rc<Avatar>>,
    /// Those that physics has moved since the last tick.
    pub stirred: Vec<Rc<Avatar>>,
    /// Members of groups that have moved, with their poses at the last tick.
    pub(super) drifting: Map<BodyId, Affine3>,
    /// The seconds by which the colliders of some of those are behind their nodes.
    pub(super) lags: Map<BodyId, f32>,
    /// The time of the frames drawn since the last tick.
    pub(super) frame_seconds: f32,
    /// Bodies whose lists a script may have changed in place.
    doubted: BTreeSet<BodyId>,
    /// The physics frame in which the newest body entered.
    entered_in: u64,
    has_waited: bool,
    last_polled: u64,
    /// The physics frame in which sprites were last looked at.
    motion_polled_in: u64,
    /// The lowest point at which a body entered.
    pub level_bottom: Option<f32>,
}

fn motion_of(avatar: &Avatar, node: &AnyBody, transform: Transform3D, is_exact: bool) -> Motion {
    let [linear, angular] = match is_exact {
        true => node.velocities_on_server(),
        false => [node.get_linear_velocity(), node.get_angular_velocity()],
    };
    Motion {
        center: (transform * avatar.center.get().unwrap_or_else(|| node.get_center_of_mass())).core(),
        linear: linear.core(),
        angular: angular.core(),
    }
}

impl Hub {
    pub fn note_moved(&self, id: BodyId) {
        let Some(avatar) = self.avatar(id) else { return };
        // At once, so that no script ever sees a whole torn apart.
        if !avatar.riders.borrow().is_empty()
            && let Some(carrier) = avatar.landed_node().map(|node| node.get_global_transform())
        {
            for (rider, offset) in avatar.riders.borrow().clone() {
                rider.landed_node().iter_mut().for_each(|node| node.set_global_transform(carrier * offset));
            }
        }
        if avatar.role.get() == Role::Standing && !Engine::singleton().is_in_physics_frame() {
            avatar.is_frame_driven.set(true);
        }
        self.mark_moved(avatar);
    }

    pub(super) fn mark_moved(&self, avatar: Rc<Avatar>) {
        if !avatar.is_moved.replace(true) {
            self.poses.borrow_mut().moved.push(avatar);
        }
    }

    /// 2D physics moves nodes without a notification, so all that are awake count as moved, once in a step.
    pub(in crate::hub) fn poll_motion(&self, is_forced: bool) {
        if !self.dimension.is_flat() {
            return;
        }
        let frame = Engine::singleton().get_physics_frames();
        if std::mem::replace(&mut self.poses.borrow_mut().motion_polled_in, frame) != frame || is_forced {
            let is_awake = |it: &&Rc<Avatar>| {
                it.role.get() == Role::Dynamic && it.node().is_some_and(|node| !node.is_sleeping())
            };
            let mut ids: Vec<_> =
                self.avatars.borrow().values().filter(is_awake).map(|avatar| avatar.id).collect();
            ids.sort_unstable();
            ids.into_iter().for_each(|id| self.note_moved(id));
        }
    }

    pub fn doubt_traits(&self, id: BodyId) {
        self.poses.borrow_mut().doubted.insert(id);
    }

    pub fn note_stale(&self, id: BodyId) {
        self.stale.borrow_mut().push(id);
        self.schedule_landing();
    }

    pub(super) fn note_entered(&self, body: &Body) {
        let mut poses = self.poses.borrow_mut();
        poses.entered_in = Engine::singleton().get_physics_frames();
        if !body.grid().is_empty() {
            poses.level_bottom = Some(poses.level_bottom.unwrap_or(f32::MAX).min(body.world_bounds().min.y));
        }
        drop(poses);
        // A rig must be joined as it entered, before an animation opens gaps.
        if body.group != 0 {
            self.schedule_landing();
        }
    }

    pub fn read_pose(&self, id: BodyId) {
        self.avatar(id).inspect(|avatar| self.read(avatar, false));
    }

    pub(in crate::hub) fn read(&self, avatar: &Avatar, is_exact: bool) {
        let (Some(node), Some(figure)) = (avatar.peek(), avatar.figure()) else { return };
        let (transform, id, role) = (node.get_global_transform(), avatar.id, avatar.role.get());
        let own_motion = (role == Role::Dynamic).then(|| motion_of(avatar, &node, transform, is_exact));
        let is_hidden_rubble = role == Role::Rubble && !node.is_visible();
        drop(node);
        let Some(pose) =
            figure.try_borrow().ok().and_then(|figure| usable(transform.core() * figure.frame()))
        else {
            return;
        };
        let Some((old_pose, group)) = self.scene.borrow().body(id).map(|body| (body.pose, body.group)) else {
            return;
        };
        // Or a parent that moves and comes back between two hits would seem to have stayed.
        if let Some(parent) = avatar.parent.get().filter(|_| pose != old_pose) {
            self.follow_parent(parent);
        }
        let motion = match role {
            Role::Dynamic => own_motion,
            Role::Rider(carrier) => self.avatar(carrier).and_then(|carrier| {
                carrier.peek().map(|node| motion_of(&carrier, &node, node.get_global_transform(), is_exact))
            }),
            Role::Standing if group != 0 && pose != old_pose => {
                if !self.poses.borrow().drifting.contains_key(&id) {
                    self.poses.borrow_mut().drifting.insert(id, old_pose);
                    // What sleeps on a lift does not notice that it has begun to sink.
                    self.snapshot(id).inspect(|body| self.note_vacated(body.world_bounds()));
                }
                None
            }
            Role::Rubble if !pose.abs_diff_eq(old_pose, 1e-4) || is_hidden_rubble => {
                self.thaw(id);
                None
            }
            _ => None,
        };
        let mut scene = self.scene.borrow_mut();
        scene.set_pose(id, pose);
        if let Some(motion) = motion.filter(|motion| motion.linear.is_finite() && motion.angular.is_finite())
        {
            scene.set_motion(id, motion);
            let mut debris = self.debris.borrow_mut();
            if avatar.is_piece && pose != old_pose && !debris.is_awake(id) {
                debris.set_awake(id, true);
            }
        }
        drop(scene);
        if avatar.role.get() == Role::Standing && pose != old_pose {
            let growth = pose.matrix3.determinant() / old_pose.matrix3.determinant();
            avatar.node().inspect(|node| self.follow_standing(avatar, node, (growth - 1.0).abs() > 1e-3));
        }
    }

    /// Fetches what `read` needs into the cache. In short loops the misses overlap, which they cannot
    /// between calls into the engine.
    fn warm_up(&self, avatars: &[Rc<Avatar>]) {
        let ids: Vec<_> = avatars.iter().map(|avatar| avatar.id).collect();
        avatars.iter().for_each(|avatar| avatar.warm_up());
        self.scene.borrow().warm_up(&ids);
        let debris = self.debris.borrow();
        ids.iter().for_each(|&id| _ = black_box(debris.is_awake(id)));
    }

    pub(in crate::hub) fn read_moved(&self) {
        let moved = std::mem::take(&mut self.poses.borrow_mut().moved);
        self.warm_up(&moved);
        for avatar in moved {
            self.read(&avatar, false);
            avatar.is_moved.set(false);
            if avatar.role.get() == Role::Dynamic && !self.is_replica() && !avatar.is_stirred.replace(true) {
                self.poses.borrow_mut().stirred.push(avatar);
            }
        }
    }

    pub(in crate::hub) fn follow_models(&self) {
        let stale = self.avatars_of(&self.stale.take());
        stale.iter().filter_map(|avatar| avatar.node()).for_each(|node| node.follow_model());
    }

    /// Brings the core up to date with the scene tree, before a question or a hit.
    pub fn catch_up(&self) {
        let _timed = self.clock.timed();
        self.drop_orphans();
        self.follow_models();
        self.read_options();
        self.poll_motion(false);
        self.follow_parents();
        self.read_moved();
        self.settle(false);
    }

    pub(in crate::hub) fn settle_in_tick(&self) {
        let mut poses = self.poses.borrow_mut();
        let is_entering = !self.scene.borrow().provisional().is_empty();
        // CSG nodes and grid maps get their colliders only after the step in which they entered.
        let must_wait =
            is_entering && !poses.has_waited && poses.entered_in == Engine::singleton().get_physics_frames();
        poses.has_waited = must_wait;
        drop(poses);
        if !must_wait {
            self.settle(is_entering);
        }
    }

    fn settle(&self, is_final: bool) {
        let doubted = Vec::from_iter(std::mem::take(&mut self.poses.borrow_mut().doubted));
        self.avatars_of(&doubted).iter().for_each(|avatar| self.read_traits(avatar));
        if self.is_replica() || !(is_final || self.scene.borrow().is_unsettled()) {
            return;
        }
        let entering: Vec<_> =
            self.scene.borrow().provisional().iter().filter_map(|&id| self.avatar(id)).collect();
        for avatar in &entering {
            self.read(avatar, false);
            self.read_traits(avatar);
            if is_final && avatar.role.get() == Role::Dynamic {
                self.note_pivots(avatar);
            }
        }
        self.run_rules(|scene, ground| {
            let report = scene.settle(is_final, &mut { ground });
            // How a body starts out is no change of state, unless it falls.
            for (avatar, body) in entering.iter().filter_map(|avatar| Some((avatar, scene.body(avatar.id)?)))
            {
                if body.state() != State::Disconnected || body.support == Support::None {
                    avatar.state.set(body.state());
                }
            }
            report
        });
    }

    pub(in crate::hub) fn poll_proxies(&self) {
        let (proxied, after) = (self.proxied.borrow(), BodyId(self.poses.borrow().last_polled));
        let ids = proxied.range(after..).skip_while(|&&id| id == after).chain(proxied.range(..=after));
        for avatar in ids.take(POLLED_IN_TICK).filter_map(|&id| self.avatar(id)) {
            self.poses.borrow_mut().last_polled = avatar.id.0;
            if let (Some(node), Some(figure)) = (avatar.node(), avatar.figure()) {
                figure.borrow_mut().update_proxies(node);
            }
        }
    }
}
