//! Questions to the physics engine about the game's own colliders.

use godot::classes::{
    AnimatableBody3D, Engine, PhysicsBody3D, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D,
    PhysicsServer3D, PhysicsShapeQueryParameters3D, ProjectSettings, StaticBody3D,
};
use godot::prelude::*;
use sunder_core::space::Aabb;

use super::flat::{self as flat, FlatProbe};
use crate::convert::ToEngine;
use crate::twin::{AnyBody, AnyRigid, Dimension, SOLID, Twin, each};

/// Whether physics is telling of its last step, as in `body_entered` and `_integrate_forces`. The tree
/// counts a step only after that.
pub fn is_in_physics_callback() -> bool {
    let engine = Engine::singleton();
    let tree = engine.get_main_loop().and_then(|it| it.try_cast::<SceneTree>().ok());
    engine.is_in_physics_frame()
        && tree.is_some_and(|tree| engine.get_physics_frames() > tree.get_frame() as u64)
}

/// One shape of something that is not a voxel body.
pub struct Foreign {
    pub object: Option<Gd<Object>>,
    pub rid: Rid,
    pub shape: i32,
    is_flat: bool,
}

impl Foreign {
    fn of(entry: &VarDictionary, is_flat: bool) -> Self {
        let get = |key: &str| entry.get_or_nil(key);
        Self {
            object: get("collider").try_to().ok(),
            rid: get("rid").try_to().unwrap_or(Rid::Invalid),
            shape: get("shape").try_to().unwrap_or(0),
            is_flat,
        }
    }

    pub fn as_a<T: Inherits<Object>>(&self) -> Option<Gd<T>> {
        self.object.clone()?.try_cast().ok()
    }

    pub fn rigid(&self) -> Option<AnyRigid> {
        AnyRigid::cast(self.object.clone()?)
    }

    fn is_voxels(&self) -> bool {
        self.object.clone().and_then(AnyBody::cast).is_some()
    }

    /// A static body, a CSG node, a grid map, or a static body made on the server.
    pub fn is_ground(&self) -> bool {
        if self.is_flat {
            return flat::is_ground(self);
        }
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
    probe: Twin<Probe, FlatProbe>,
}

/// A box with which a space is felt.
struct Probe {
    shape: Rid,
    query: Gd<PhysicsShapeQueryParameters3D>,
}

impl Drop for Probe {
    fn drop(&mut self) {
        PhysicsServer3D::singleton().free_rid(self.shape);
    }
}

impl Probe {
    fn new() -> Self {
        let (shape, mut query) =
            (PhysicsServer3D::singleton().box_shape_create(), PhysicsShapeQueryParameters3D::new_gd());
        query.set_shape_rid(shape);
        Self { shape, query }
    }

    fn in_box(&self, space: Rid, transform: Transform3D, size: Vector3, most: usize) -> Array<VarDictionary> {
        let mut server = PhysicsServer3D::singleton();
        let Some(mut state) = server.space_get_direct_state(space) else { return Array::new() };
        server.shape_set_data(self.shape, &(size * 0.5).coord_max(Vector3::splat(1e-3)).to_variant());
        self.query.clone().set_transform(transform);
        state.intersect_shape_ex(&self.query).max_results(most as i32).done()
    }
}

pub type RayQuery = Twin<Gd<PhysicsRayQueryParameters3D>, Gd<PhysicsRayQueryParameters2D>>;

impl Space {
    pub fn new(rid: Rid) -> Self {
        Self::of(rid, SOLID)
    }

    pub fn of(rid: Rid, dimension: Dimension) -> Self {
        let section = if dimension.is_flat() { "2d" } else { "3d" };
        let setting = |name: &str| {
            ProjectSettings::singleton().get_setting_with_override(&format!("physics/{section}/{name}"))
        };
        Self {
            rid,
            is_jolt: setting("physics_engine").to_string().contains("Jolt"),
            is_threaded: setting("run_on_separate_thread").booleanize(),
            probe: if dimension.is_flat() { Twin::Flat(FlatProbe::new()) } else { Twin::Solid(Probe::new()) },
        }
    }

    pub fn is_flat(&self) -> bool {
        self.probe.is_flat()
    }

    /// It is not outside a tick when physics has a thread of its own.
    pub fn is_reachable(&self) -> bool {
        !self.is_threaded || Engine::singleton().is_in_physics_frame()
    }

    pub fn exclude(&self, mask: u32, rids: &[Rid]) {
        each!(&self.probe, |probe| {
            let mut query = probe.query.clone();
            query.set_collision_mask(mask);
            query.set_exclude(&rids.iter().copied().collect());
        });
    }

    /// The shapes in a box, but for those last excluded.
    pub fn in_box(&self, transform: Transform3D, size: Vector3, most: usize) -> Array<VarDictionary> {
        let found = || each!(&self.probe, |probe| probe.in_box(self.rid, transform, size, most));
        self.is_reachable().then(found).unwrap_or_default()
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
            let shapes = found.iter_shared().map(|entry| Foreign::of(&entry, self.is_flat()));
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
    pub fn cast(&self, mut query: RayQuery, is_wanted: impl Fn(&Foreign) -> bool) -> Option<VarDictionary> {
        let mut excluded = self.is_reachable().then(|| each!(&query, |query| query.get_exclude()))?;
        loop {
            let entry = match &query {
                Twin::Solid(query) => {
                    PhysicsServer3D::singleton().space_get_direct_state(self.rid)?.intersect_ray(query)
                }
                Twin::Flat(query) => flat::state_of(self.rid)?.intersect_ray(query),
            };
            let shape = Foreign::of(Some(&entry).filter(|entry| !entry.is_empty())?, self.is_flat());
            if !shape.is_voxels() && is_wanted(&shape) {
                return Some(entry);
            }
            excluded.push(shape.rid);
            each!(&mut query, |query| query.set_exclude(&excluded));
        }
    }

    pub fn gravity(&self) -> glam::Vec3 {
        use godot::classes::physics_server_3d::AreaParameter;
        if self.is_flat() {
            return crate::convert::ToCore::core(flat::gravity(self.rid));
        }
        let get = |parameter| PhysicsServer3D::singleton().area_get_param(self.rid, parameter);
        let direction: Vector3 = get(AreaParameter::GRAVITY_VECTOR).try_to().unwrap_or_default();
        crate::convert::ToCore::core(direction) * get(AreaParameter::GRAVITY).try_to().unwrap_or(0.0f32)
    }
}
