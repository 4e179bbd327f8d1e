//! Questions to the physics engine about the game's own colliders.

use godot::classes::{
    AnimatableBody3D, Engine, PhysicsBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D,
    PhysicsServer3D, PhysicsShapeQueryParameters3D, ProjectSettings, StaticBody3D,
};
use godot::prelude::*;
use sunder_core::space::Aabb;

use super::Hub;
use crate::convert::ToEngine;
use crate::nodes::DestructibleVoxel;

/// One shape of something that is not a voxel body.
pub struct Foreign {
    pub object: Option<Gd<Object>>,
    pub rid: Rid,
    pub shape: i32,
}

impl Foreign {
    fn of(entry: &VarDictionary) -> Self {
        let get = |key: &str| entry.get_or_nil(key);
        Self {
            object: get("collider").try_to().ok(),
            rid: get("rid").try_to().unwrap_or(Rid::Invalid),
            shape: get("shape").try_to().unwrap_or(0),
        }
    }

    pub fn as_a<T: Inherits<Object>>(&self) -> Option<Gd<T>> {
        self.object.clone()?.try_cast().ok()
    }

    fn is_voxels(&self) -> bool {
        self.as_a::<DestructibleVoxel>().is_some()
    }

    /// A static body, a CSG node, a grid map, or a static body made on the server.
    pub fn is_ground(&self) -> bool {
        match self.as_a::<PhysicsBody3D>() {
            Some(_) => self.as_a::<StaticBody3D>().is_some() && self.as_a::<AnimatableBody3D>().is_none(),
            None => {
                self.as_a::<godot::classes::SoftBody3D>().is_none()
                    && PhysicsServer3D::singleton().body_get_mode(self.rid)
                        == godot::classes::physics_server_3d::BodyMode::STATIC
            }
        }
    }
}

pub struct Space {
    pub rid: Rid,
    pub is_jolt: bool,
    is_threaded: bool,
    probe: Rid,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Drop for Space {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.probe);
    }
}

impl Space {
    pub fn new(rid: Rid) -> Self {
        let setting = |name: &str| ProjectSettings::singleton().get_setting_with_override(name);
        let (probe, mut query) =
            (PhysicsServer3D::singleton().box_shape_create(), PhysicsShapeQueryParameters3D::new_gd());
        query.set_shape_rid(probe);
        Self {
            rid,
            is_jolt: setting("physics/3d/physics_engine").to_string().contains("Jolt"),
            is_threaded: setting("physics/3d/run_on_separate_thread").booleanize(),
            probe,
            query,
        }
    }

    /// `None` outside a tick when physics has a thread of its own.
    pub fn state(&self) -> Option<Gd<PhysicsDirectSpaceState3D>> {
        let is_reachable = !self.is_threaded || Engine::singleton().is_in_physics_frame();
        is_reachable.then(|| PhysicsServer3D::singleton().space_get_direct_state(self.rid)).flatten()
    }

    pub fn exclude(&self, mask: u32, rids: &[Rid]) {
        let mut query = self.query.clone();
        query.set_collision_mask(mask);
        query.set_exclude(&rids.iter().copied().collect());
    }

    /// The shapes in a box, but for those last excluded.
    pub fn in_box(&self, transform: Transform3D, size: Vector3, most: usize) -> Array<VarDictionary> {
        let Some(mut state) = self.state() else { return Array::new() };
        PhysicsServer3D::singleton()
            .shape_set_data(self.probe, &(size * 0.5).coord_max(Vector3::splat(1e-3)).to_variant());
        self.query.clone().set_transform(transform);
        state.intersect_shape_ex(&self.query).max_results(most as i32).done()
    }

    /// The shapes within some bounds that `is_wanted` names. Any other body is added to `excluded`.
    pub fn shapes_in(
        &self,
        bounds: Aabb,
        mask: u32,
        excluded: &mut Vec<Rid>,
        is_wanted: impl Fn(&Foreign) -> bool,
    ) -> Vec<Foreign> {
        const MOST_SHAPES: usize = 4096;
        let mut most = 32;
        loop {
            self.exclude(mask, excluded);
            let found = self.in_box(
                Transform3D::new(Basis::IDENTITY, bounds.center().engine()),
                bounds.size().engine(),
                most,
            );
            let shapes = found.iter_shared().map(|entry| Foreign::of(&entry));
            let (wanted, others): (Vec<_>, Vec<_>) =
                shapes.partition(|shape| !shape.is_voxels() && is_wanted(shape));
            excluded.extend(others.iter().map(|other| other.rid));
            excluded.dedup();
            if found.len() < most || (others.is_empty() && most >= MOST_SHAPES) {
                return wanted;
            }
            most = (most * 2).min(MOST_SHAPES);
        }
    }

    /// The first thing on a ray that is not a voxel body and that `is_wanted` names.
    pub fn cast(
        &self,
        query: &mut Gd<PhysicsRayQueryParameters3D>,
        is_wanted: impl Fn(&Foreign) -> bool,
    ) -> Option<VarDictionary> {
        let (mut state, mut excluded) = (self.state()?, query.get_exclude());
        loop {
            let entry = Some(state.intersect_ray(&*query)).filter(|entry| !entry.is_empty())?;
            let shape = Foreign::of(&entry);
            if !shape.is_voxels() && is_wanted(&shape) {
                return Some(entry);
            }
            excluded.push(shape.rid);
            query.set_exclude(&excluded);
        }
    }

    pub fn gravity(&self) -> glam::Vec3 {
        use godot::classes::physics_server_3d::AreaParameter;
        let get = |parameter| PhysicsServer3D::singleton().area_get_param(self.rid, parameter);
        let direction: Vector3 = get(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
        crate::convert::ToCore::core(direction) * get(AreaParameter::GRAVITY).try_to().unwrap_or(0.0f32)
    }
}

impl Hub {
    /// The colliders that a body has within some bounds.
    pub(super) fn rids_of(&self, body: &sunder_core::scene::Body, bounds: Aabb) -> Vec<Rid> {
        let parts = self.avatar(body.id).and_then(|avatar| avatar.node().zip(avatar.figure()));
        let Some((node, figure)) = parts else { return Vec::new() };
        let cells = || bounds.transformed(&body.pose.inverse()).cells().grown(1);
        let figure = figure.try_borrow().ok().filter(|figure| !figure.collider.proxies.is_empty());
        figure
            .map(|figure| figure.collider.proxies_in(cells()))
            .into_iter()
            .flatten()
            .chain([node.get_rid()])
            .collect()
    }

    /// Queries leave these out beforehand, as the engine would report each of their boxes.
    fn voxel_rids_in(&self, bounds: Aabb) -> Vec<Rid> {
        let scene = self.scene.borrow();
        let bodies = scene.overlapping(bounds).into_iter().filter_map(|id| scene.body(id));
        bodies.flat_map(|body| self.rids_of(body, bounds)).collect()
    }

    /// The game's own shapes within some bounds.
    pub(super) fn foreign_shapes(&self, bounds: Aabb, mask: u32) -> Vec<Foreign> {
        self.space.shapes_in(bounds, mask, &mut self.voxel_rids_in(bounds), |_| true)
    }

    /// The height of the game's own static ground under a point.
    pub(super) fn floor_under(&self, point: glam::Vec3, depth: f32) -> Option<f32> {
        let bottom = point - glam::Vec3::Y * depth;
        let mut ray = PhysicsRayQueryParameters3D::create(point.engine(), bottom.engine())?;
        ray.set_exclude(&self.voxel_rids_in(Aabb { min: bottom, max: point }).into_iter().collect());
        Some(self.space.cast(&mut ray, Foreign::is_ground)?.get("position")?.try_to::<Vector3>().ok()?.y)
    }
}
