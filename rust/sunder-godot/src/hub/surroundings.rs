//! What the game itself has around some place: its colliders and its ground.

use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use sunder_core::space::Aabb;

use super::Hub;
use crate::convert::ToEngine;
use crate::physics::Foreign;
use crate::twin::{Twin, each};
use crate::units::{InMeters, InPixels};

impl Hub {
    /// The colliders that a body has within some bounds.
    pub(super) fn rids_of(&self, body: &sunder_core::scene::Body, bounds: Aabb) -> Vec<Rid> {
        let parts = self.avatar(body.id).and_then(|avatar| avatar.rid().zip(avatar.figure()));
        let Some((rid, figure)) = parts else { return Vec::new() };
        let cells = || bounds.transformed(&body.pose.inverse()).cells().grown(1);
        let figure = figure.try_borrow().ok().filter(|figure| figure.has_proxies());
        figure.map(|figure| figure.proxies_in(cells())).into_iter().flatten().chain([rid]).collect()
    }

    /// Queries leave these out beforehand, as the engine would report each of their boxes.
    fn voxel_rids_in(&self, bounds: Aabb) -> Vec<Rid> {
        let scene = self.scene.borrow();
        let bodies = scene.overlapping(bounds).into_iter().filter_map(|id| scene.body(id));
        bodies.flat_map(|body| self.rids_of(body, bounds)).collect()
    }

    fn standing_rids_in(&self, bounds: Aabb) -> Vec<Rid> {
        self.scene.borrow().standing_in(bounds).flat_map(|body| self.rids_of(body, bounds)).collect()
    }

    /// The game's own shapes within some bounds.
    pub(super) fn foreign_shapes(&self, bounds: Aabb, mask: u32) -> Vec<Foreign> {
        self.space.shapes_in(bounds, mask, &mut self.voxel_rids_in(bounds), |_| true)
    }

    /// The height of the game's own static ground under a point.
    pub(super) fn floor_under(&self, point: glam::Vec3, depth: f32) -> Option<f32> {
        let bottom = point - glam::Vec3::Y * depth;
        let (from, to) = (point.engine(), bottom.engine());
        let mut ray = if self.space.is_flat() {
            Twin::Flat(PhysicsRayQueryParameters2D::create(from.in_pixels(), to.in_pixels())?)
        } else {
            Twin::Solid(PhysicsRayQueryParameters3D::create(from, to)?)
        };
        let excluded = self.standing_rids_in(Aabb { min: bottom, max: point }).into_iter().collect();
        each!(&mut ray, |ray| ray.set_exclude(&excluded));
        let position = self.space.cast(ray, Foreign::is_ground)?.get("position")?;
        Some(position.try_to::<Vector3>().or_else(|_| position.try_to().map(Vector2::in_meters)).ok()?.y)
    }
}
