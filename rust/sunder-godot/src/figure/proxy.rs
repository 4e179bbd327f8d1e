//! A physics body for each tile of a large standing body, so that a hit changes only small ones.
//! Each carries the node's instance id, so rays and contacts report the node.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use glam::Affine3;
use godot::classes::physics_server_3d::{BodyMode, BodyParameter, BodyState};
use godot::classes::rigid_body_3d::FreezeMode;
use godot::classes::{PhysicsServer3D, ProjectSettings, RigidBody3D};
use godot::prelude::*;
use sunder_core::Set;
use sunder_core::geometry::Cuboid;
use sunder_core::voxels::{CellBox, Key};

use super::assets::{self, BoxShape};
use super::collider::{Placer, change_shapes};

/// Of the bodies that Jolt has room for. The rest is for pieces and for the game.
const SHARE_OF_BODIES: f64 = 0.6;

/// A tile with more boxes gets a proxy for each eighth, while a quarter of the room is not used up.
const MOST_IN_ONE: usize = 384;
const WHOLE: u8 = 8;

fn room() -> usize {
    let most =
        ProjectSettings::singleton().get_setting_with_override("physics/jolt_physics_3d/limits/max_bodies");
    (SHARE_OF_BODIES * most.try_to().unwrap_or(10_240) as f64) as usize
}

fn eighth_of(cuboid: &Cuboid) -> u8 {
    let half: glam::IVec3 = cuboid.center().as_ivec3() / 16 % 2;
    (half.x | half.y << 1 | half.z << 2) as u8
}

thread_local! {
static LIVE: Cell<usize> = const { Cell::new(0) };
}

/// Shapes that a change may have Jolt rebuild. Areas see proxies come and go in any case.
const MOST_REBUILT: usize = 24;

/// What proxies copy from their node. Nothing announces a change of these, so they are polled.
#[derive(Clone, PartialEq)]
struct Copied {
    space: Rid,
    mode: BodyMode,
    layer: u32,
    mask: u32,
    priority: f32,
    is_pickable: bool,
    friction: f32,
    bounce: f32,
}

impl Copied {
    fn of(node: &Gd<RigidBody3D>) -> Self {
        let (server, rid) = (PhysicsServer3D::singleton(), node.get_rid());
        let parameter = |parameter| server.body_get_param(rid, parameter).try_to().unwrap_or(0.0);
        Self {
            space: server.body_get_space(rid),
            mode: if node.get_freeze_mode() == FreezeMode::KINEMATIC {
                BodyMode::KINEMATIC
            } else {
                BodyMode::STATIC
            },
            layer: node.get_collision_layer(),
            mask: node.get_collision_mask(),
            priority: node.get_collision_priority(),
            is_pickable: node.is_ray_pickable() && node.is_visible_in_tree(),
            friction: parameter(BodyParameter::FRICTION),
            bounce: parameter(BodyParameter::BOUNCE),
        }
    }

    fn apply(&self, rid: Rid) {
        let mut server = PhysicsServer3D::singleton();
        server.body_set_mode(rid, self.mode);
        server.body_set_collision_layer(rid, self.layer);
        server.body_set_collision_mask(rid, self.mask);
        server.body_set_collision_priority(rid, self.priority);
        server.body_set_ray_pickable(rid, self.is_pickable);
        server.body_set_param(rid, BodyParameter::FRICTION, &self.friction.to_variant());
        server.body_set_param(rid, BodyParameter::BOUNCE, &self.bounce.to_variant());
        server.body_set_space(rid, self.space);
    }
}

pub(super) type Slots = Vec<(Cuboid, Rc<BoxShape>)>;

struct Proxy {
    rid: Rid,
    /// In the server's order. The server does not keep a shape alive.
    slots: Rc<Slots>,
}

impl Drop for Proxy {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.rid);
        LIVE.set(LIVE.get().saturating_sub(1));
    }
}

impl Proxy {
    fn set(&mut self, cuboids: &[Cuboid], frame: &Affine3, is_jolt: bool) {
        if self.slots.iter().map(|(cuboid, _)| cuboid).eq(cuboids) {
            return;
        }
        let (is_new, slots) = (self.slots.is_empty(), Rc::make_mut(&mut self.slots));
        let mut missing: Set<_> = cuboids.iter().collect();
        let mut free: Vec<_> = (0..slots.len()).filter(|&slot| !missing.remove(&slots[slot].0)).collect();
        free.reverse();
        let (mut server, rid) = (PhysicsServer3D::singleton(), self.rid);
        let sizes = [missing.len() + free.len(), cuboids.len().max(slots.len()), MOST_REBUILT];
        let placer = Placer::new(frame);
        change_shapes(rid, sizes, is_jolt, || {
            let fill =
                |server: &mut PhysicsServer3D, slot: usize, (cuboid, shape): &(Cuboid, Rc<BoxShape>)| {
                    server.body_set_shape(rid, slot as i32, shape.rid);
                    server.body_set_shape_transform(rid, slot as i32, placer.transform(cuboid));
                };
            for cuboid in cuboids.iter().filter(|cuboid| missing.contains(cuboid)) {
                let shape = placer.shape(cuboid);
                if let Some(slot) = free.pop() {
                    let _old = std::mem::replace(&mut slots[slot], (*cuboid, shape));
                    fill(&mut server, slot, &slots[slot]);
                } else {
                    server.body_add_shape_ex(rid, shape.rid).transform(placer.transform(cuboid)).done();
                    slots.push((*cuboid, shape));
                }
            }
            // The server moves all shapes after one that is removed, so the last takes its place.
            for slot in free {
                let _old = slots.swap_remove(slot);
                slots.get(slot).into_iter().for_each(|last| fill(&mut server, slot, last));
                server.body_remove_shape(rid, slots.len() as i32);
            }
        });
        if is_new {
            assets::with_books(|books| books.slots.share((cuboids.first(), cuboids.len()), &mut self.slots));
        }
    }
}

#[derive(Default)]
pub struct Proxies {
    /// By tile, and by its eighth or `WHOLE`.
    tiles: BTreeMap<(Key, u8), Proxy>,
    copied: Option<Box<Copied>>,
    exceptions: Vec<Rid>,
}

impl Proxies {
    /// A body for whose proxies there is no room keeps its boxes, and hits on it are slower.
    pub(super) fn have_room_for(count: usize, is_jolt: bool) -> bool {
        !is_jolt || LIVE.get() + count <= room()
    }

    pub fn is_empty(&self) -> bool {
        self.tiles.is_empty()
    }

    pub fn clear(&mut self) {
        self.tiles.clear();
        self.copied = None;
    }

    pub fn set_exception(&mut self, other: Rid, is_excepted: bool) {
        let mut server = PhysicsServer3D::singleton();
        self.exceptions.retain(|&known| known != other);
        self.exceptions.extend(is_excepted.then_some(other));
        for proxy in self.tiles.values() {
            server.body_remove_collision_exception(proxy.rid, other);
            if is_excepted {
                server.body_add_collision_exception(proxy.rid, other);
            }
        }
    }

    /// Returns the most boxes that one of its proxies has.
    pub(super) fn set_tile(
        &mut self,
        node: &Gd<RigidBody3D>,
        key: Key,
        cuboids: &[Cuboid],
        frame: &Affine3,
        is_jolt: bool,
    ) -> usize {
        let is_split = self.tiles.range((key, 0)..(key, WHOLE)).next().is_some();
        if !is_split && (cuboids.len() <= MOST_IN_ONE || LIVE.get() > room() / 4) {
            self.set_part(node, (key, WHOLE), cuboids, frame, is_jolt);
            return cuboids.len();
        }
        self.tiles.remove(&(key, WHOLE));
        let mut eighths: [Vec<Cuboid>; 8] = Default::default();
        cuboids.iter().for_each(|cuboid| eighths[usize::from(eighth_of(cuboid))].push(*cuboid));
        for (eighth, cuboids) in (0..).zip(&eighths) {
            self.set_part(node, (key, eighth), cuboids, frame, is_jolt);
        }
        eighths.iter().map(Vec::len).max().unwrap_or(0)
    }

    fn set_part(
        &mut self,
        node: &Gd<RigidBody3D>,
        key: (Key, u8),
        cuboids: &[Cuboid],
        frame: &Affine3,
        is_jolt: bool,
    ) {
        if cuboids.is_empty() {
            self.tiles.remove(&key);
        } else if let Some(proxy) = self.tiles.get_mut(&key) {
            proxy.set(cuboids, frame, is_jolt);
        } else {
            let mut server = PhysicsServer3D::singleton();
            let mut proxy = Proxy { rid: server.body_create(), slots: Rc::default() };
            LIVE.set(LIVE.get() + 1);
            server.body_attach_object_instance_id(proxy.rid, node.instance_id().to_i64() as u64);
            let transform =
                if node.is_inside_tree() { node.get_global_transform() } else { node.get_transform() };
            server.body_set_state(proxy.rid, BodyState::TRANSFORM, &transform.to_variant());
            proxy.set(cuboids, frame, is_jolt);
            self.exceptions.iter().for_each(|&other| server.body_add_collision_exception(proxy.rid, other));
            self.copied.get_or_insert_with(|| Copied::of(node).into()).apply(proxy.rid);
            self.tiles.insert(key, proxy);
        }
    }

    pub fn follow_transform(&self, transform: Transform3D) {
        let transform = transform.to_variant();
        self.tiles.values().for_each(|proxy| {
            PhysicsServer3D::singleton().body_set_state(proxy.rid, BodyState::TRANSFORM, &transform)
        });
    }

    pub fn follow_settings(&mut self, node: &Gd<RigidBody3D>) {
        let Some(old) = &mut self.copied else { return };
        let new = Copied::of(node);
        if new != **old {
            self.tiles.values().for_each(|proxy| new.apply(proxy.rid));
            **old = new;
        }
    }

    pub(super) fn rids_in(&self, cells: CellBox) -> Vec<Rid> {
        let tiles = cells.coarsened(5);
        // A body that is one tile has that tile at the origin, whatever it covers.
        if tiles.volume().max(8) >= self.tiles.len() as u64 {
            return self.tiles.values().map(|proxy| proxy.rid).collect();
        }
        let keys = tiles.cells().filter_map(|tile| Key::new(tile * 2));
        keys.flat_map(|key| self.tiles.range((key, 0)..=(key, WHOLE))).map(|(_, proxy)| proxy.rid).collect()
    }
}
