//! Retires pieces: for the caps, when their time is up, and when they leave the level.

mod patches;
pub mod pool;
pub mod rubble;

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;

use glam::Vec3;
use godot::prelude::*;
use sunder_core::scene::BodyId;

use super::Hub;
use super::avatar::{Avatar, Role};
use crate::convert::{ToCore, ToEngine};
use crate::twin::AnyBody;

/// A piece this far under the lowest body, with no ground below it, has left the level.
const LOST_DEPTH: f32 = 40.0;
/// So has one this far from the origin, in any direction.
const LOST_DISTANCE: f32 = 100_000.0;
/// Seconds. A fragment fits its hole so well that any friction locks it there.
const SLIPPERY_TIME: f32 = 0.35;
/// Pieces that wait to be out of view, checked in one tick.
const GLANCES_IN_TICK: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    Stay,
    Sink,
    Shrink,
    Unseen,
}

struct Fade {
    avatar: Rc<Avatar>,
    removal: Removal,
    progress: f32,
    /// In the node's own space.
    center: Vec3,
    way_down: Vec3,
}

#[derive(Default)]
pub struct Leaving {
    fades: Vec<Fade>,
    in_view: VecDeque<Rc<Avatar>>,
    /// Fragments without friction, each with the seconds that it has left so.
    slippery: Vec<(Rc<Avatar>, f32)>,
}

/// Stops a node from being seen or felt, where it cannot leave the tree yet.
fn put_out_of_play(node: &mut AnyBody) {
    node.set_visible(false);
    make_ghost(node);
}

/// Takes a node out of play now, and frees it at the end of the frame.
pub fn discard(mut node: AnyBody) {
    // It is neither drawn nor simulated again, so only queries must miss it.
    node.set_collision_layer(0);
    node.queue_free();
}

fn make_ghost(node: &mut AnyBody) {
    node.set_collision_layer(0);
    node.set_collision_mask(0);
    node.hold_still(false);
}

impl Hub {
    pub(super) fn track_debris(&self, avatar: &Avatar) {
        let (scene, mut debris) = (self.scene.borrow(), self.debris.borrow_mut());
        match scene.body(avatar.id).filter(|_| avatar.is_piece && !avatar.is_retiring.get()) {
            Some(body) if body.is_free && !body.grid().is_empty() => {
                let volume = body.grid().count() as f32 * body.cell_size().element_product();
                debris.track(avatar.id, volume, body.length_of(body.bounds()));
            }
            _ => debris.forget(avatar.id),
        }
    }

    pub(super) fn make_slippery(&self, avatar: &Rc<Avatar>, node: &AnyBody) {
        node.suspend_friction();
        self.leaving.borrow_mut().slippery.push((avatar.clone(), SLIPPERY_TIME));
    }

    fn restore_friction(&self, seconds: f32) {
        self.leaving.borrow_mut().slippery.retain_mut(|(avatar, seconds_left)| {
            *seconds_left -= seconds;
            if let Some(mut node) = avatar.node().filter(|_| *seconds_left <= 0.0) {
                let material = node.get_physics_material_override();
                node.set_physics_material_override(material.as_ref());
            }
            *seconds_left > 0.0
        });
    }

    /// Tells whether a body reaches into the view of the current camera.
    fn view(&self) -> impl Fn(BodyId) -> bool {
        let frustum = OnceCell::new();
        move |id| {
            let planes: &Option<Vec<Plane>> = frustum.get_or_init(|| {
                let viewport =
                    Some(&self.driver).filter(|driver| driver.is_instance_valid())?.get_viewport()?;
                if self.dimension.is_flat() {
                    return Some(crate::physics::flat::view_of(&viewport));
                }
                Some(viewport.get_camera_3d()?.get_frustum().iter_shared().collect())
            });
            let bounds = self.scene.borrow().body(id).map(|body| body.world_bounds());
            planes.as_ref().zip(bounds).is_some_and(|(planes, bounds)| {
                let reach = |plane: &Plane| plane.normal.core().abs().dot(bounds.size() * 0.5);
                planes.iter().all(|plane| plane.distance_to(bounds.center().engine()) <= reach(plane))
            })
        }
    }

    pub(super) fn enforce_caps(&self) {
        if self.is_replica() {
            return;
        }
        let limits = self.options.borrow().limits;
        let surplus = self.debris.borrow_mut().over_caps(&limits, self.view());
        for avatar in self.avatars_of(&surplus) {
            self.scene.borrow_mut().shed_chips(avatar.id);
            if avatar.node().is_none() {
                self.expel(avatar.id);
            } else {
                self.retire(avatar);
            }
        }
    }

    /// Announces a piece's end and frees its node, once nothing is half done.
    pub(super) fn retire(&self, avatar: Rc<Avatar>) {
        if avatar.is_gone() || avatar.is_retiring.replace(true) {
            return;
        }
        self.debris.borrow_mut().forget(avatar.id);
        self.announce(move |hub| {
            hub.bid_farewell(&avatar);
            let reparented = avatar.reparented_node();
            if !avatar.is_gone() || reparented.is_some() {
                let node = avatar.node().or(reparented).filter(|node| node.is_inside_tree());
                hub.expel(avatar.id);
                node.into_iter().for_each(discard);
            }
        });
    }

    pub(super) fn retire_now(&self, avatars: Vec<Rc<Avatar>>) {
        avatars.into_iter().for_each(|avatar| self.retire(avatar));
        self.make_announcements();
    }

    fn pieces_where(&self, is_wanted: impl Fn(&sunder_core::scene::Body) -> bool) -> Vec<Rc<Avatar>> {
        let scene = self.scene.borrow();
        let mut pieces = self.all_avatars();
        pieces.retain(|avatar| avatar.is_piece && scene.body(avatar.id).is_some_and(&is_wanted));
        pieces
    }

    pub(super) fn pieces_of(&self, source: BodyId) -> Vec<Rc<Avatar>> {
        self.pieces_where(|body| body.lineage == source)
    }

    pub fn clear_pieces(&self) {
        self.scene.borrow_mut().chips.clear();
        self.retire_now(self.pieces_where(|body| body.is_free && !self.is_puppet(body.id)));
    }

    pub(super) fn tend_debris(&self, seconds: f32) {
        let (limits, removal) = (self.options.borrow().limits, self.options.borrow().removal);
        let expired = self.debris.borrow_mut().advance(seconds, &limits);
        for avatar in self.avatars_of(&expired).into_iter().filter(|avatar| !self.is_puppet(avatar.id)) {
            match removal {
                Removal::Unseen => self.leaving.borrow_mut().in_view.push_back(avatar),
                _ => self.start_fade(avatar, removal),
            }
        }
        self.restore_friction(seconds);
        self.fade(seconds);
        self.retire_unseen();
        self.retire_lost();
        self.enforce_caps();
        self.make_announcements();
    }

    pub(super) fn start_fade(&self, avatar: Rc<Avatar>, removal: Removal) {
        let (Some(mut node), Some(body)) = (avatar.landed_node(), self.snapshot(avatar.id)) else {
            return self.retire(avatar);
        };
        // One part of a whole cannot sink by itself.
        if body.carrier.is_some() || !body.riders.is_empty() {
            return self.retire(avatar);
        }
        self.release_rubble(&avatar);
        avatar.role.set(Role::Fading);
        self.tell(|| (removal == Removal::Shrink).then_some(sunder_core::share::Message::Shrink(avatar.id)));
        self.debris.borrow_mut().set_awake(avatar.id, false);
        make_ghost(&mut node);
        let (to_node, bounds) = (node.get_global_transform().affine_inverse().core(), body.world_bounds());
        self.wake_pieces(bounds);
        let way_down = to_node.transform_vector3(Vec3::NEG_Y * bounds.size().y);
        self.leaving.borrow_mut().fades.push(Fade {
            avatar,
            removal,
            progress: 0.0,
            center: to_node.transform_point3(bounds.center()),
            way_down,
        });
    }

    fn fade(&self, seconds: f32) {
        let step = seconds / self.options.borrow().sink_duration.max(f32::MIN_POSITIVE);
        let mut fades = std::mem::take(&mut self.leaving.borrow_mut().fades);
        fades.retain_mut(|fade| {
            let (Some(mut node), Some(figure)) = (fade.avatar.landed_node(), fade.avatar.figure()) else {
                return false;
            };
            fade.progress += step;
            if fade.progress >= 1.0 {
                self.retire(fade.avatar.clone());
            } else if fade.removal == Removal::Sink {
                let sunk = node.get_transform().translated_local((fade.way_down * step).engine());
                node.set_transform(sunk);
            } else {
                // Physics would not keep a scale on the node.
                let shrunk = glam::Affine3::from_scale_rotation_translation(
                    Vec3::splat(1.0 - fade.progress),
                    glam::Quat::IDENTITY,
                    fade.center * fade.progress,
                );
                let frame = shrunk * figure.borrow().frame();
                figure.borrow_mut().draw_at(&frame);
            }
            fade.progress < 1.0
        });
        self.leaving.borrow_mut().fades.append(&mut fades);
    }

    fn retire_unseen(&self) {
        let (is_in_view, count) = (self.view(), self.leaving.borrow().in_view.len());
        for _ in 0..count.min(GLANCES_IN_TICK) {
            let Some(avatar) =
                self.leaving.borrow_mut().in_view.pop_front().filter(|avatar| !avatar.is_gone())
            else {
                continue;
            };
            if is_in_view(avatar.id) {
                self.leaving.borrow_mut().in_view.push_back(avatar);
            } else {
                self.retire(avatar);
            }
        }
    }

    fn retire_lost(&self) {
        let (scene, bottom) =
            (self.scene.borrow(), self.poses.borrow().level_bottom.unwrap_or(0.0) - LOST_DEPTH);
        let is_lost = |&id: &BodyId| {
            let Some(center) = scene.body(id).map(|body| body.pose.transform_point3(body.pivot)) else {
                return false;
            };
            center.length() > LOST_DISTANCE
                || (center.y < bottom && self.floor_under(center + Vec3::Y, 1000.0).is_none())
        };
        let lost: Vec<_> =
            self.debris.borrow().due_ids().filter(|&id| !self.is_puppet(id)).filter(is_lost).collect();
        self.avatars_of(&lost).into_iter().for_each(|avatar| self.retire(avatar));
    }
}
