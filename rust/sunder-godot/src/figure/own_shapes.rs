//! The shapes on a body's own RID. They have shape owners, as scripts expect of any body.

use std::rc::Rc;

use godot::classes::{ConvexPolygonShape3D, RigidBody3D};
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::geometry::{Cuboid, hull_points};

use super::assets;
use super::collider::{Passenger, Placer, change_shapes};
use crate::convert::ToEngine;

/// Shapes that a change may have Jolt rebuild, for the sake of the areas around the body.
const MOST_REBUILT: usize = 400;

pub enum Wanted<'a> {
    Box(&'a Passenger, Cuboid),
    Hull(&'a Passenger),
}

impl Wanted<'_> {
    /// `None` for a shape that is made anew each time.
    fn key(&self) -> Option<(u64, Cuboid)> {
        match self {
            Self::Box(passenger, cuboid) => Some((passenger.id, *cuboid)),
            Self::Hull(_) => None,
        }
    }

    fn add_to(&self, node: &mut Gd<RigidBody3D>, owner: u32, is_jolt: bool) {
        match self {
            Self::Box(passenger, cuboid) => {
                let placer = Placer::new(&passenger.frame_for(is_jolt));
                node.shape_owner_set_transform(owner, placer.transform(cuboid));
                node.shape_owner_add_shape(owner, &placer.shape(cuboid).shape);
            }
            Self::Hull(passenger) => {
                let points = hull_points(&passenger.cuboids).into_iter();
                let (mut hull, frame) = (ConvexPolygonShape3D::new_gd(), passenger.frame_for(is_jolt));
                hull.set_points(&points.map(|point| frame.transform_point3(point).engine()).collect());
                hull.set_margin(0.0);
                node.shape_owner_add_shape(owner, &hull);
            }
        }
    }
}

pub(super) type Owners = Map<(u64, Cuboid), u32>;

#[derive(Default)]
pub struct OwnShapes {
    owners: Rc<Owners>,
    /// Owners that the next change removes, whatever it wants.
    transient: Vec<u32>,
    padding: Option<(u32, usize)>,
}

impl OwnShapes {
    pub fn count(&self) -> usize {
        self.owners.len() + self.transient.len()
    }

    pub fn forget_placement(&mut self) {
        self.transient.extend(Rc::make_mut(&mut self.owners).drain().map(|(_, owner)| owner));
    }

    pub fn set(&mut self, node: &mut Gd<RigidBody3D>, mut wanted: Vec<Wanted>, is_jolt: bool) {
        let total = wanted.len().max(self.count());
        // The boxes of a standing body, which has no id here, are the same on each instance.
        let first = wanted.first().and_then(Wanted::key).filter(|(id, _)| *id == 0 && self.owners.is_empty());
        let owners = Rc::make_mut(&mut self.owners);
        let mut old = std::mem::take(owners);
        owners.reserve(wanted.len());
        wanted.retain(|shape| match shape.key().and_then(|key| old.remove_entry(&key)) {
            Some((key, owner)) => owners.insert(key, owner).is_some(),
            None => true,
        });
        let mut gone = std::mem::take(&mut self.transient);
        gone.extend(old.into_values());
        // Removing a shape moves those after it.
        gone.sort_unstable_by(|a, b| b.cmp(a));
        change_shapes(node.get_rid(), [gone.len() + wanted.len(), total, MOST_REBUILT], is_jolt, || {
            let this = node.clone();
            gone.into_iter().for_each(|owner| node.remove_shape_owner(owner));
            for entry in wanted {
                let owner = node.create_shape_owner(&this);
                entry.add_to(node, owner, is_jolt);
                match entry.key() {
                    Some(key) => _ = owners.insert(key, owner),
                    None => self.transient.push(owner),
                }
            }
        });
        if let Some(first) = first {
            assets::with_books(|books| books.owners.share((first, total), &mut self.owners));
        }
    }

    /// A contact with a proxy names this node and a shape index of the proxy. Disabled shapes make
    /// that index valid here, or `get_collider_shape()` would log errors in the user's script.
    pub fn pad_to(&mut self, node: &mut Gd<RigidBody3D>, count: usize, is_jolt: bool) {
        let (owner, padded) = self.padding.get_or_insert_with(|| {
            let this = node.clone();
            let owner = node.create_shape_owner(&this);
            node.shape_owner_set_disabled(owner, true);
            (owner, 0)
        });
        if count > *padded {
            let (added, shape) =
                (count.next_multiple_of(64) - *padded, assets::box_shape(glam::Vec3::splat(0.1)));
            change_shapes(node.get_rid(), [added, count, MOST_REBUILT], is_jolt, || {
                (0..added).for_each(|_| node.shape_owner_add_shape(*owner, &shape.shape))
            });
            *padded += added;
        }
    }
}
