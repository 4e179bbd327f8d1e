//! A sprite's convex parts in physics: on its own body, or, while it stands and has many, on a static
//! body for each tile. Those carry the node's instance id, so rays and contacts report the node.

use std::collections::BTreeMap;
use std::sync::Arc;

use godot::classes::physics_server_2d::{BodyMode, BodyParameter, BodyState};
use godot::classes::{ConvexPolygonShape2D, PhysicsServer2D, RectangleShape2D, RigidBody2D};
use godot::prelude::*;
use sunder_core::flat::{FlatTile, Part};
use sunder_core::geometry::Tiling;
use sunder_core::voxels::{CellBox, Key};

use super::Passenger;
use crate::units::cells_to_pixels;

/// Each change of a shape costs the engine time for all the body's shapes.
const MOST_OWN_PARTS: usize = 64;

pub type FlatTiles = BTreeMap<Key, Arc<FlatTile>>;

fn shape_of(part: &Part, frame: Transform2D) -> Gd<ConvexPolygonShape2D> {
    let mut shape = ConvexPolygonShape2D::new_gd();
    shape.set_points(&part.iter().map(|point| frame * Vector2::new(point.x, point.y)).collect());
    shape
}

/// Godot Physics hides changed shapes from queries until its next step, or until an impulse.
fn publish_shapes(body: Rid) {
    PhysicsServer2D::singleton().body_apply_torque_impulse(body, 0.0);
}

/// What proxies copy from their node. Nothing announces a change of these, so they are polled.
#[derive(PartialEq)]
struct Copied {
    space: Rid,
    layers: [u32; 2],
    priority: f32,
    surface: [(BodyParameter, Variant); 2],
}

impl Copied {
    fn of(node: &RigidBody2D) -> Self {
        let (server, rid) = (PhysicsServer2D::singleton(), node.get_rid());
        Self {
            space: server.body_get_space(rid),
            layers: [node.get_collision_layer(), node.get_collision_mask()],
            priority: node.get_collision_priority(),
            surface: [BodyParameter::FRICTION, BodyParameter::BOUNCE]
                .map(|it| (it, server.body_get_param(rid, it))),
        }
    }

    fn apply(&self, rid: Rid) {
        let mut server = PhysicsServer2D::singleton();
        self.surface.iter().for_each(|(parameter, value)| server.body_set_param(rid, *parameter, value));
        server.body_set_collision_priority(rid, self.priority);
        server.body_set_collision_layer(rid, self.layers[0]);
        server.body_set_collision_mask(rid, self.layers[1]);
        server.body_set_space(rid, self.space);
    }
}

struct Proxy {
    rid: Rid,
    /// In the server's order. The server does not keep a shape alive.
    slots: Vec<(Part, Gd<ConvexPolygonShape2D>)>,
}

impl Drop for Proxy {
    fn drop(&mut self) {
        PhysicsServer2D::singleton().free_rid(self.rid);
    }
}

impl Proxy {
    fn set(&mut self, parts: &[Part], frame: Transform2D) {
        let mut server = PhysicsServer2D::singleton();
        let mut free: Vec<_> =
            (0..self.slots.len()).rev().filter(|&slot| !parts.contains(&self.slots[slot].0)).collect();
        let is_new = |part: &&Part| self.slots.iter().all(|(known, _)| known != *part);
        for part in parts.iter().filter(is_new).collect::<Vec<_>>() {
            let shape = shape_of(part, frame);
            if let Some(slot) = free.pop() {
                server.body_set_shape(self.rid, slot as i32, shape.get_rid());
                self.slots[slot] = (part.clone(), shape);
            } else {
                server.body_add_shape(self.rid, shape.get_rid());
                self.slots.push((part.clone(), shape));
            }
        }
        for slot in free {
            server.body_remove_shape(self.rid, slot as i32);
            self.slots.remove(slot);
        }
    }
}

/// The shapes of one tile of one passenger, each with its shape owner.
#[derive(Default)]
struct Owned {
    tile: Arc<FlatTile>,
    owners: Vec<(Part, u32)>,
}

#[derive(Default)]
pub struct FlatCollider {
    pub tiles: FlatTiles,
    count: usize,
    changed: Vec<Key>,
    own: BTreeMap<(u64, Key), Owned>,
    /// Owners that the next change removes, whatever it wants.
    misplaced: Vec<u32>,
    padding: Option<(u32, usize)>,
    proxies: BTreeMap<Key, Proxy>,
    copied: Option<Copied>,
    exceptions: Vec<Rid>,
}

impl FlatCollider {
    pub fn set_tile(&mut self, key: Key, tile: Arc<FlatTile>) {
        self.count += tile.parts.len();
        let old = if tile.parts.is_empty() { self.tiles.remove(&key) } else { self.tiles.insert(key, tile) };
        self.count -= old.map_or(0, |old| old.parts.len());
        self.changed.push(key);
    }

    pub fn clear_tiles(&mut self) {
        self.changed.extend(std::mem::take(&mut self.tiles).into_keys());
        self.count = 0;
    }

    /// For when the shapes that are there lie in the wrong places.
    pub fn forget_placement(&mut self) {
        let owners = std::mem::take(&mut self.own).into_values().flat_map(|owned| owned.owners);
        self.misplaced.extend(owners.map(|(_, owner)| owner));
        self.drop_proxies();
    }

    /// Gives a body that stands its shapes.
    pub fn apply_standing(&mut self, node: &mut Gd<RigidBody2D>, frame: glam::Affine3) {
        if self.proxies.is_empty() {
            let is_small = self.count <= MOST_OWN_PARTS;
            let own = is_small.then(|| Passenger::flat(0, self.tiles.clone(), frame));
            self.apply_own(node, own.as_slice());
            self.changed.extend(self.tiles.keys().filter(|_| !is_small));
        }
        for key in std::mem::take(&mut self.changed) {
            let Some(tile) = self.tiles.get(&key).cloned() else {
                self.proxies.remove(&key);
                continue;
            };
            let mut proxy = self.proxies.remove(&key).unwrap_or_else(|| self.new_proxy(node));
            proxy.set(&tile.parts, cells_to_pixels(&frame));
            self.proxies.insert(key, proxy);
            self.pad_to(node, tile.parts.len());
        }
        publish_shapes(node.get_rid());
    }

    fn new_proxy(&mut self, node: &Gd<RigidBody2D>) -> Proxy {
        let mut server = PhysicsServer2D::singleton();
        let rid = server.body_create();
        server.body_set_mode(rid, BodyMode::STATIC);
        server.body_attach_object_instance_id(rid, node.instance_id().to_i64() as u64);
        server.body_set_state(rid, BodyState::TRANSFORM, &node.get_global_transform().to_variant());
        self.exceptions.iter().for_each(|&other| server.body_add_collision_exception(rid, other));
        self.copied.get_or_insert_with(|| Copied::of(node)).apply(rid);
        Proxy { rid, slots: Vec::new() }
    }

    /// A contact with a proxy names this node and a shape index of the proxy. Disabled shapes make
    /// that index valid here, or `get_collider_shape()` would log errors in the user's script.
    fn pad_to(&mut self, node: &mut Gd<RigidBody2D>, count: usize) {
        let this = node.clone();
        let (owner, padded) = self.padding.get_or_insert_with(|| (node.create_shape_owner(&this), 0));
        if *padded == 0 {
            node.shape_owner_set_disabled(*owner, true);
        }
        if count > *padded {
            let (shape, wanted) = (RectangleShape2D::new_gd(), count.next_multiple_of(32));
            (std::mem::replace(padded, wanted)..wanted)
                .for_each(|_| node.shape_owner_add_shape(*owner, &shape));
        }
    }

    /// Puts the shapes of all passengers on the body's own RID.
    pub fn apply_own(&mut self, node: &mut Gd<RigidBody2D>, passengers: &[Passenger]) {
        self.drop_proxies();
        self.changed.clear();
        let (mut old, mut gone, this) =
            (std::mem::take(&mut self.own), std::mem::take(&mut self.misplaced), node.clone());
        for passenger in passengers {
            for (&key, tile) in &passenger.flat_tiles {
                let mut owned = old.remove(&(passenger.id, key)).unwrap_or_default();
                if !Arc::ptr_eq(&std::mem::replace(&mut owned.tile, tile.clone()), tile) {
                    let unwanted = owned.owners.extract_if(.., |(part, _)| !tile.parts.contains(part));
                    gone.extend(unwanted.map(|(_, owner)| owner));
                    for part in &tile.parts {
                        if owned.owners.iter().all(|(known, _)| known != part) {
                            let owner = node.create_shape_owner(&this);
                            node.shape_owner_add_shape(
                                owner,
                                &shape_of(part, cells_to_pixels(&passenger.frame)),
                            );
                            owned.owners.push((part.clone(), owner));
                        }
                    }
                }
                self.own.insert((passenger.id, key), owned);
            }
        }
        gone.extend(old.into_values().flat_map(|owned| owned.owners).map(|(_, owner)| owner));
        gone.into_iter().for_each(|owner| node.remove_shape_owner(owner));
        publish_shapes(node.get_rid());
    }

    pub fn shape_count(&self) -> usize {
        if self.has_proxies() { self.count } else { self.own.values().map(|owned| owned.owners.len()).sum() }
    }

    pub fn has_proxies(&self) -> bool {
        !self.proxies.is_empty()
    }

    pub fn drop_proxies(&mut self) {
        self.proxies.clear();
        self.copied = None;
    }

    /// The RIDs of the proxies that reach into some cells.
    pub fn proxies_in(&self, cells: CellBox) -> Vec<Rid> {
        let tiles = Tiling::squares_in(cells);
        tiles
            .take_while(|_| self.has_proxies())
            .filter_map(|tile| Some(self.proxies.get(&tile)?.rid))
            .collect()
    }

    pub fn set_exception(&mut self, other: Rid, is_excepted: bool) {
        let mut server = PhysicsServer2D::singleton();
        self.exceptions.retain(|&known| known != other);
        self.exceptions.extend(is_excepted.then_some(other));
        let apply = if is_excepted {
            PhysicsServer2D::body_add_collision_exception
        } else {
            PhysicsServer2D::body_remove_collision_exception
        };
        self.proxies.values().for_each(|proxy| apply(&mut server, proxy.rid, other));
    }

    pub fn follow_transform(&self, transform: Transform2D) {
        let (mut server, transform) = (PhysicsServer2D::singleton(), transform.to_variant());
        self.proxies
            .values()
            .for_each(|proxy| server.body_set_state(proxy.rid, BodyState::TRANSFORM, &transform));
    }

    pub fn follow_settings(&mut self, node: &RigidBody2D) {
        let new = Copied::of(node);
        if self.copied.as_ref().is_some_and(|old| *old != new) {
            self.proxies.values().for_each(|proxy| new.apply(proxy.rid));
            self.copied = Some(new);
        }
    }
}
