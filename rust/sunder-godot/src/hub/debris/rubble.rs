//! Pieces that have come to rest: frozen, so that physics skips them.

use std::collections::{BTreeMap, BTreeSet};
use std::rc::Rc;

use godot::prelude::*;
use sunder_core::Map;
use sunder_core::debris::TICKS_BETWEEN_LOOKS;
use sunder_core::geometry::Mesh;
use sunder_core::scene::BodyId;
use sunder_core::space::{Aabb, Motion};
use sunder_core::voxels::CellBox;
use sunder_core::workers::Task;

use super::patches::{PATCH, Patch, PatchKey};
use crate::hub::Hub;
use crate::hub::avatar::{Avatar, Role};
use crate::hub::landing::cargo::joints_on;

/// A larger piece is worth a draw call of its own.
const MOST_MERGED_CHUNKS: usize = 27;
const FREEZES_IN_TICK: usize = 8;
/// Each check of a ground is a query of the space.
const LEAST_TICKS_BETWEEN_CHECKS: usize = 4;
/// Things this near, in meters, may be holding a piece.
const TOUCH: f32 = 0.04;

struct Resting {
    patch: Option<PatchKey>,
    grounds: Vec<u64>,
}

#[derive(Default)]
pub struct Rubble {
    resting: Map<BodyId, Resting>,
    pub(super) patches: Map<PatchKey, Patch>,
    /// Patches that have changed, with the seconds since.
    pub(super) changed: Vec<(PatchKey, f32)>,
    pub(super) merging: Option<(PatchKey, Task<Mesh>)>,
    /// The pieces on each of the game's colliders, by RID. Nothing announces that one has gone.
    grounds: BTreeMap<u64, BTreeSet<BodyId>>,
    checks: usize,
    /// `settle_rubble` and `merge_rubble` as the pieces last followed them.
    settings: Option<[bool; 2]>,
}

impl Rubble {
    fn note_change(&mut self, key: &PatchKey) {
        self.changed.retain(|(changed, _)| changed != key);
        self.changed.push((key.clone(), 0.0));
        self.merging.take_if(|(merging, _)| merging == key);
    }

    pub fn merged_meshes(&self) -> usize {
        self.patches.values().filter(|patch| patch.merged.is_some()).count()
    }
}

enum Footing {
    /// With the game's colliders that it touches.
    Firm(Vec<u64>),
    /// A piece under it may yet freeze.
    NotYet,
    Movable,
}

impl Hub {
    pub(in crate::hub) fn tend_rubble(&self, seconds: f32) {
        self.follow_rubble_settings();
        if !self.is_replica() {
            self.freeze_resting(seconds);
        }
        self.check_a_ground();
        self.merge_a_patch(seconds);
    }

    /// After a change of the settings, every piece comes to rest anew.
    fn follow_rubble_settings(&self) {
        let settings = [self.options.borrow().settle_rubble, self.options.borrow().merge_rubble];
        let old = self.rubble.borrow_mut().settings.replace(settings);
        if old.is_some_and(|old| old != settings) {
            let ids: Vec<_> = self.debris.borrow().ids().collect();
            for avatar in self.avatars_of(&ids).into_iter().filter(|piece| piece.role.get() != Role::Fading) {
                self.thaw(avatar.id);
                self.debris.borrow_mut().set_awake(avatar.id, true);
            }
        }
    }

    fn freeze_resting(&self, seconds: f32) {
        let awake: Vec<_> = self.debris.borrow().due_ids().collect();
        let (mut settled, seconds) = (Vec::new(), seconds * TICKS_BETWEEN_LOOKS as f32);
        for avatar in awake.into_iter().filter_map(|id| self.avatar(id)) {
            let mover = if let Role::Rider(carrier) = avatar.role.get() {
                self.avatar(carrier)
            } else {
                Some(avatar.clone())
            };
            let scene = self.scene.borrow();
            let is_sleeping = mover.and_then(|mover| mover.peek().map(|node| node.is_sleeping()));
            let (Some(is_sleeping), Some(body)) = (is_sleeping, scene.body(avatar.id)) else { continue };
            let motion = if is_sleeping { Motion::default() } else { body.motion };
            let CellBox { min, max } = body.bounds();
            let corners =
                [min, max, min.with_x(max.x)].map(|cell| body.pose.transform_point3(cell.as_vec3()));
            if self.debris.borrow_mut().observe(
                avatar.id,
                motion.linear.length(),
                motion.angular.length(),
                corners,
                seconds,
            ) {
                settled.push((body.world_bounds(), is_sleeping, avatar));
            }
        }
        settled.sort_by(|a, b| a.0.center().y.total_cmp(&b.0.center().y));
        let may_freeze = self.options.borrow().settle_rubble;
        let mut tries = 0;
        for (bounds, is_sleeping, avatar) in settled {
            let is_alone = avatar.moves_alone();
            if may_freeze && is_alone && tries >= FREEZES_IN_TICK {
                continue;
            }
            match if may_freeze && is_alone {
                self.footing(&avatar, bounds, &mut tries)
            } else {
                Footing::Movable
            } {
                Footing::Firm(grounds) => self.freeze(&avatar, bounds, grounds),
                Footing::Movable => self.debris.borrow_mut().set_awake(avatar.id, !is_sleeping),
                Footing::NotYet => {}
            }
        }
    }

    fn footing(&self, avatar: &Avatar, bounds: Aabb, tries: &mut usize) -> Footing {
        let (scene, mut touches) = (self.scene.borrow(), false);
        for other in self
            .avatars_of(&scene.overlapping(bounds.grown(TOUCH)))
            .iter()
            .filter(|other| other.id != avatar.id)
        {
            let Some(body) = scene.body(other.id) else { continue };
            let is_above = body.world_bounds().center().y >= bounds.center().y;
            match other.role.get() {
                Role::Standing if body.group != 0 => return Footing::Movable,
                Role::Standing | Role::Rubble => touches = true,
                Role::Dynamic | Role::Rider(_) if is_above => {}
                Role::Dynamic if self.debris.borrow().is_awake(other.id) => return Footing::NotYet,
                Role::Dynamic | Role::Rider(_) => return Footing::Movable,
                Role::Unborn | Role::Fading | Role::Gone => {}
            }
        }
        *tries += 1;
        let Some(node) = avatar.node().filter(|node| joints_on::<Node>(node).is_empty()) else {
            return Footing::Movable;
        };
        let shapes = self.foreign_shapes(bounds.grown(TOUCH), node.get_collision_mask());
        let grounds: BTreeSet<_> = shapes.iter().map(|shape| shape.rid.to_u64()).collect();
        let is_firm = (touches || !shapes.is_empty()) && shapes.iter().all(|shape| shape.is_ground());
        if is_firm { Footing::Firm(grounds.into_iter().collect()) } else { Footing::Movable }
    }

    /// For a piece that is known to lie still.
    pub(in crate::hub) fn lay_to_rest(&self, avatar: &Rc<Avatar>) {
        let (Some(mut node), Some(body)) = (avatar.landed_node(), self.snapshot(avatar.id)) else { return };
        let is_alone = avatar.moves_alone();
        if is_alone && self.is_puppet(avatar.id) {
            return self.freeze(avatar, body.world_bounds(), Vec::new());
        } else if is_alone && self.options.borrow().settle_rubble {
            let shapes = self.foreign_shapes(body.world_bounds().grown(TOUCH), node.get_collision_mask());
            if shapes.iter().all(|shape| shape.is_ground()) {
                let grounds: BTreeSet<_> = shapes.iter().map(|shape| shape.rid.to_u64()).collect();
                return self.freeze(avatar, body.world_bounds(), grounds.into_iter().collect());
            }
        }
        self.read(avatar, false);
        node.set_sleeping(true);
        self.debris.borrow_mut().set_awake(avatar.id, false);
    }

    fn freeze(&self, avatar: &Rc<Avatar>, bounds: Aabb, grounds: Vec<u64>) {
        let Some(mut node) = avatar.landed_node() else { return };
        self.read(avatar, false);
        node.set_linear_velocity(Vector3::ZERO);
        node.set_angular_velocity(Vector3::ZERO);
        node.hold_still(false);
        avatar.role.set(Role::Rubble);
        self.debris.borrow_mut().set_awake(avatar.id, false);
        self.scene.borrow_mut().set_motion(avatar.id, Motion::default());

        let is_small =
            self.snapshot(avatar.id).is_some_and(|body| body.grid().chunk_count() <= MOST_MERGED_CHUNKS);
        let parent = node.get_parent().filter(|_| {
            is_small && node.is_visible() && !self.is_unseen.get() && self.options.borrow().merge_rubble
        });
        let place = (bounds.center() / PATCH).round().as_ivec3();
        let patch = parent.zip(node.solid()).map(|(parent, node)| PatchKey {
            parent: parent.instance_id(),
            place,
            look: node.bind().look(),
        });
        let mut rubble = self.rubble.borrow_mut();
        grounds.iter().for_each(|&ground| _ = rubble.grounds.entry(ground).or_default().insert(avatar.id));
        if let Some(key) = &patch {
            rubble.patches.entry(key.clone()).or_default().members.insert(avatar.id, avatar.clone());
            rubble.note_change(key);
        }
        rubble.resting.insert(avatar.id, Resting { patch, grounds });
    }

    /// Takes a piece out of the rubble's books, and lets it draw itself again.
    pub(in crate::hub) fn release_rubble(&self, avatar: &Avatar) {
        let mut rubble = self.rubble.borrow_mut();
        let Some(resting) = rubble.resting.remove(&avatar.id) else { return };
        for ground in resting.grounds {
            if rubble
                .grounds
                .get_mut(&ground)
                .is_some_and(|pieces| pieces.remove(&avatar.id) && pieces.is_empty())
            {
                rubble.grounds.remove(&ground);
            }
        }
        let Some((key, mut patch)) = resting.patch.and_then(|key| rubble.patches.remove_entry(&key)) else {
            return;
        };
        patch.unmerge();
        patch.members.remove(&avatar.id);
        rubble.note_change(&key);
        if !patch.members.is_empty() {
            rubble.patches.insert(key, patch);
        }
    }

    /// Lets a frozen piece move again, with all that lies on it.
    pub fn thaw(&self, id: BodyId) {
        let mut waiting = vec![id];
        while let Some(id) = waiting.pop() {
            let Some((avatar, mut node)) =
                self.avatar(id).and_then(|avatar| Some((avatar.clone(), avatar.landed_node()?)))
            else {
                continue;
            };
            if self.is_puppet(id) {
                self.release_rubble(&avatar);
            } else if avatar.role.get() == Role::Rubble {
                self.release_rubble(&avatar);
                avatar.role.set(Role::Dynamic);
                node.let_go();
                self.debris.borrow_mut().set_awake(id, true);
                let scene = self.scene.borrow();
                let center_of = |id| scene.body(id).map_or(0.0, |body| body.world_bounds().center().y);
                let near = scene
                    .body(id)
                    .map(|body| scene.overlapping(body.world_bounds().grown(TOUCH)))
                    .unwrap_or_default();
                waiting.extend(near.into_iter().filter(|&other| center_of(other) > center_of(id)));
            }
            if avatar.role.get() == Role::Dynamic && node.is_sleeping() {
                node.set_sleeping(false);
            }
        }
    }

    /// Wakes the voxel bodies that may have lain on something in a place.
    pub(in crate::hub) fn wake_pieces(&self, place: Aabb) {
        let scene = self.scene.borrow();
        let mut bodies = scene.overlapping(place);
        bodies.retain(|&id| {
            scene
                .body(id)
                .is_some_and(|body| body.is_free && body.world_bounds().max.y > place.min.y + 2.0 * TOUCH)
        });
        let carriers: Vec<_> = bodies.into_iter().filter_map(|id| scene.whole_of(id).next()).collect();
        drop(scene);
        carriers.into_iter().filter(|&id| !self.is_puppet(id)).for_each(|id| self.thaw(id));
    }

    /// Asks for one piece on one ground whether that is still there.
    fn check_a_ground(&self) {
        let mut rubble = self.rubble.borrow_mut();
        rubble.checks += 1;
        let count = rubble.grounds.len().max(LEAST_TICKS_BETWEEN_CHECKS);
        let Some((&ground, pieces)) = rubble.grounds.iter().nth(rubble.checks % count) else { return };
        let piece = pieces.iter().nth(rubble.checks / count % pieces.len()).and_then(|&id| self.snapshot(id));
        let is_there = piece.is_none_or(|piece| {
            self.foreign_shapes(piece.world_bounds().grown(TOUCH), u32::MAX)
                .iter()
                .any(|shape| shape.rid.to_u64() == ground)
        });
        let unsupported = if is_there { BTreeSet::new() } else { pieces.clone() };
        drop(rubble);
        unsupported.into_iter().for_each(|id| self.thaw(id));
    }
}
