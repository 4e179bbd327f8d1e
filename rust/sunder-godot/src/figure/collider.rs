//! Decides where a body's collider boxes go: on its own RID, or on proxies when they are too many.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;

use glam::Affine3;
use godot::classes::{PhysicsServer3D, RigidBody3D};
use godot::prelude::*;
use sunder_core::geometry::Cuboid;
use sunder_core::space::{cell_size, orientation};
use sunder_core::voxels::Key;

use super::assets::{self, BoxShape};
use super::flat_collider::FlatTiles;
use super::own_shapes::{OwnShapes, Wanted};
use super::proxy::Proxies;
use crate::convert::ToEngine;

/// Each change of a shape costs the engine time for all the body's shapes.
const MOST_OWN_BOXES: usize = 256;
/// A floor of 30 m by 30 in voxels of 0.1 m has so many.
const MOST_OWN_PLATES: usize = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ColliderMode {
    #[default]
    Smart,
    Exact,
    Convex,
    Box,
    None,
}

/// One body's boxes, as they lie on the body that moves them.
pub struct Passenger {
    pub id: u64,
    pub mode: ColliderMode,
    pub cuboids: Vec<Cuboid>,
    /// What a sprite has in place of `cuboids`.
    pub flat_tiles: FlatTiles,
    /// From the passenger's cell space to the node's own space.
    pub frame: Affine3,
}

impl Passenger {
    /// Godot Physics divides by zero where two turned boxes that touch have sides in one plane, as
    /// those of one model do. So each moving body's lie a few thousandths of a cell off, unlike any other's.
    pub(super) fn frame_for(&self, is_jolt: bool) -> Affine3 {
        if is_jolt || self.id == 0 {
            return self.frame;
        }
        // The golden ratio keeps the shares of ids that are near each other far apart.
        let share = self.id.wrapping_mul(0x9e37_79b9_7f4a_7c15) as f32 / u64::MAX as f32;
        self.frame * Affine3::from_translation(glam::Vec3::splat(0.0005 + 0.004 * share))
    }

    pub fn flat(id: u64, flat_tiles: FlatTiles, frame: Affine3) -> Self {
        Self { id, mode: ColliderMode::Exact, cuboids: Vec::new(), flat_tiles, frame }
    }
}

/// Takes boxes from cell space to a node's own space.
pub(super) struct Placer {
    frame: Affine3,
    basis: Basis,
    cell_size: glam::Vec3,
}

impl Placer {
    pub fn new(frame: &Affine3) -> Self {
        Self { frame: *frame, basis: orientation(frame).engine(), cell_size: cell_size(frame) }
    }

    pub fn shape(&self, cuboid: &Cuboid) -> Rc<BoxShape> {
        assets::box_shape(cuboid.size() * self.cell_size)
    }

    pub fn transform(&self, cuboid: &Cuboid) -> Transform3D {
        Transform3D::new(self.basis, self.frame.transform_point3(cuboid.center()).engine())
    }
}

/// Jolt rebuilds a body's whole shape at each change, unless the body is out of its space. Taking
/// it out makes areas see an exit and an entry, so that waits until `most_rebuilt` shapes would be.
pub(super) fn change_shapes(
    rid: Rid,
    [changes, total, most_rebuilt]: [usize; 3],
    is_jolt: bool,
    change: impl FnOnce(),
) {
    let mut server = PhysicsServer3D::singleton();
    let space = if is_jolt && changes * total > most_rebuilt && !crate::physics::is_in_physics_callback() {
        server.body_get_space(rid)
    } else {
        Rid::Invalid
    };
    if space.is_valid() {
        server.body_set_space(rid, Rid::Invalid);
    }
    change();
    if space.is_valid() {
        server.body_set_space(rid, space);
    } else if !is_jolt && changes > 0 {
        // Godot Physics hides new shapes from queries until its next step, or until an impulse.
        server.body_apply_central_impulse(rid, Vector3::ZERO);
    }
}

/// By key.
pub(super) type TileBoxes = Vec<(Key, Arc<[Cuboid]>)>;

type Plates = BTreeMap<Key, Vec<Cuboid>>;

#[derive(Default)]
pub struct Collider {
    tiles: Rc<TileBoxes>,
    count: usize,
    changed: Vec<Key>,
    own: OwnShapes,
    /// Beside proxies: each tile's plates, unless they are too many. They lie joined on the body's own
    /// RID, as what slides from one physics body to the next catches on it.
    plates: Option<Box<Plates>>,
    pub proxies: Proxies,
}

impl Collider {
    pub(super) fn set_tiles(&mut self, new: impl ExactSizeIterator<Item = (Key, Arc<[Cuboid]>)>) {
        if new.len() == 0 {
            return;
        }
        let (was_empty, tiles) = (self.tiles.is_empty(), Rc::make_mut(&mut self.tiles));
        for (key, cuboids) in new {
            self.count += cuboids.len();
            match tiles.binary_search_by_key(&key, |tile| tile.0) {
                Ok(place) => self.count -= std::mem::replace(&mut tiles[place].1, cuboids).len(),
                Err(place) => tiles.insert(place, (key, cuboids)),
            }
            self.changed.push(key);
        }
        // Only a model's tiles have other owners.
        if let Some((_, first)) = tiles.first().filter(|(_, first)| was_empty && Arc::strong_count(first) > 1)
        {
            let hint = Arc::as_ptr(first).addr();
            assets::with_books(|books| books.tiles.share(hint, &mut self.tiles));
        }
    }

    pub(super) fn clear_tiles(&mut self) {
        self.changed.extend(std::mem::take(&mut self.tiles).iter().map(|tile| tile.0));
        self.count = 0;
    }

    /// For when the shapes that are there lie in the wrong places.
    pub fn forget_placement(&mut self) {
        self.own.forget_placement();
        self.proxies.clear();
    }

    pub fn as_passenger(&self, id: u64, mode: ColliderMode, frame: Affine3) -> Passenger {
        Passenger {
            id,
            mode,
            cuboids: self.tiles.iter().flat_map(|tile| tile.1.iter().copied()).collect(),
            flat_tiles: FlatTiles::new(),
            frame,
        }
    }

    /// Gives a body that stands its shapes.
    pub fn apply_standing(
        &mut self,
        node: &mut Gd<RigidBody3D>,
        mode: ColliderMode,
        frame: Affine3,
        is_jolt: bool,
    ) {
        let has_boxes = matches!(mode, ColliderMode::Smart | ColliderMode::Exact);
        let needs_proxies =
            || self.count > MOST_OWN_BOXES && Proxies::have_room_for(self.tiles.len(), is_jolt);
        if !has_boxes || (self.proxies.is_empty() && !needs_proxies()) {
            let mut passenger = self.as_passenger(0, mode, frame);
            // On Godot Physics, what slides over a seam catches on it.
            if !is_jolt {
                Cuboid::join_seams(&mut passenger.cuboids);
            }
            if self.count <= MOST_OWN_BOXES {
                Cuboid::join_plates(&mut passenger.cuboids);
            }
            return self.apply_own(node, &[passenger], is_jolt);
        }
        if self.proxies.is_empty() {
            self.own.set(node, Vec::new(), is_jolt);
            self.changed = self.tiles.iter().map(|tile| tile.0).collect();
            let plates = self.tiles.iter().flat_map(|tile| tile.1.iter()).filter(|it| it.is_plate());
            self.plates = (plates.count() <= MOST_OWN_PLATES).then(Box::default);
        }
        let mut has_new_plates = false;
        for key in std::mem::take(&mut self.changed) {
            let place = self.tiles.binary_search_by_key(&key, |tile| tile.0);
            let mut cuboids = Cow::from(place.map_or(&[][..], |place| &self.tiles[place].1));
            if let Some(plates) = &mut self.plates {
                let new: Vec<_> = cuboids.to_mut().extract_if(.., |it| it.is_plate()).collect();
                has_new_plates |= plates.insert(key, new.clone()).unwrap_or_default() != new;
            }
            let most = self.proxies.set_tile(node, key, &cuboids, &frame, is_jolt);
            self.own.pad_to(node, most, is_jolt);
        }
        if let Some(plates) = self.plates.as_ref().filter(|_| has_new_plates) {
            let mut cuboids = plates.values().flatten().copied().collect();
            Cuboid::join_plates(&mut cuboids);
            let passenger = Passenger { id: 0, mode, cuboids, flat_tiles: FlatTiles::new(), frame };
            self.own.set(
                node,
                passenger.cuboids.iter().map(|&it| Wanted::Box(&passenger, it)).collect(),
                is_jolt,
            );
        }
    }

    /// Puts the shapes of all passengers on the body's own RID.
    pub fn apply_own(&mut self, node: &mut Gd<RigidBody3D>, passengers: &[Passenger], is_jolt: bool) {
        self.proxies.clear();
        self.changed = Vec::new();
        let mut wanted = Vec::new();
        for passenger in passengers.iter().filter(|passenger| !passenger.cuboids.is_empty()) {
            let cuboids = passenger.cuboids.iter().copied();
            let boxed = |cuboid| Wanted::Box(passenger, cuboid);
            match passenger.mode {
                ColliderMode::Smart | ColliderMode::Exact => wanted.extend(cuboids.map(boxed)),
                ColliderMode::Box => wanted.extend(Cuboid::around(cuboids).map(boxed)),
                // Jolt cannot build the hull of one tiny box.
                ColliderMode::Convex if passenger.cuboids.len() == 1 => wanted.extend(cuboids.map(boxed)),
                ColliderMode::Convex => wanted.push(Wanted::Hull(passenger)),
                ColliderMode::None => {}
            }
        }
        self.own.set(node, wanted, is_jolt);
    }

    pub fn shape_count(&self) -> usize {
        if self.proxies.is_empty() { self.own.count() } else { self.count }
    }
}
