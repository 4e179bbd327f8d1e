//! Questions to the physics engine about the game's own colliders.

use godot::classes::{
    Engine, PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D, PhysicsServer3D, ProjectSettings,
};
use godot::prelude::*;
use sunder_core::space::Aabb;

use super::flat::FlatProbe;
use super::solid::Probe;
use super::{flat, solid};
use crate::convert::{ToCore, ToEngine};
use crate::twin::{AnyBody, AnyRigid, Dimension, Twin, each};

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

    /// Whether it never moves, so that voxels can be anchored to it.
    pub fn is_ground(&self) -> bool {
        if self.is_flat { flat::is_ground(self) } else { solid::is_ground(self) }
    }
}

pub struct Space {
    pub rid: Rid,
    pub is_jolt: bool,
    is_threaded: bool,
    probe: Twin<Probe, FlatProbe>,
}

pub type RayQuery = Twin<Gd<PhysicsRayQueryParameters3D>, Gd<PhysicsRayQueryParameters2D>>;

impl Space {
    pub fn new(rid: Rid, dimension: Dimension) -> Self {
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

    /// When physics has a thread of its own, the space can be asked only during a tick.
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
        if self.is_flat() { flat::gravity(self.rid) } else { solid::gravity(self.rid) }.core()
    }
}
