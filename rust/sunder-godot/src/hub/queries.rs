//! Questions that scripts ask of a world.

use glam::Vec3;
use godot::classes::{PhysicsRayQueryParameters2D, PhysicsRayQueryParameters3D};
use godot::prelude::*;
use sunder_core::scene::{BodyId, SceneHit};

use super::Hub;
use super::avatar::Role;
use super::hits::ids_of;
use crate::convert::{ToCore, ToEngine, finite};
use crate::physics::RayQuery;
use crate::twin::{AnyRequest, Bodies, Twin, each};
use crate::units::{InMeters, InPixels};

impl Hub {
    pub fn bodies(&self) -> Bodies {
        let mut avatars = self.all_avatars();
        avatars.retain(|avatar| {
            !avatar.is_piece || self.snapshot(avatar.id).is_some_and(|body| !body.grid().is_empty())
        });
        self.nodes_of(&avatars)
    }

    pub fn find_targets(&self, request: &AnyRequest) -> Result<Bodies, String> {
        Ok(self.nodes_of(&self.targets(request)?.1))
    }

    pub fn preview(&self, request: &AnyRequest) -> Result<VarDictionary, String> {
        let (hit, targets) = self.targets(request)?;
        let preview = self.scene.borrow().preview(&hit, &ids_of(&targets));
        let pieces = |ids: &[BodyId]| -> Array<VarDictionary> {
            let describe = |body: &sunder_core::scene::Body| {
                let properties = body.mass_properties();
                vdict! {
                    "voxels" => body.grid().count() as i64,
                    "mass" => properties.mass,
                    "center" => &self.dimension.point(properties.center),
                    "bounds" => &self.dimension.bounds(body.world_bounds()),
                }
            };
            ids.iter().filter_map(|&id| preview.after.body(id)).map(describe).collect()
        };
        Ok(vdict! {
            "targets" => &self.nodes_of(&targets).to_variant(),
            "removed_voxels" => preview.report.removed_voxels as i64,
            "dust_voxels" => preview.report.dust_voxels as i64,
            "released" => &self.nodes_of(&self.avatars_of(&preview.report.released)).to_variant(),
            "fragments" => &pieces(&preview.report.fragments),
            "islands" => &pieces(&preview.report.islands),
        })
    }

    pub fn describe(&self, hit: &SceneHit) -> VarDictionary {
        let node = self.avatar(hit.body).and_then(|avatar| self.node_on_demand(&avatar));
        let material = node.as_ref().and_then(|node| node.material_at(hit.index));
        let node = node.map(|node| node.to_variant()).unwrap_or_default();
        let mut entry = vdict! {
            "position" => &self.dimension.point(hit.position),
            "normal" => &self.dimension.heading(hit.normal),
            "material" => &material.to_variant(),
            "body" => &node,
            "collider" => &node,
        };
        if !self.dimension.is_flat() {
            entry.set("cell", hit.cell.engine());
            entry.set("index", hit.index);
        }
        entry
    }

    pub fn raycast(&self, query: &Gd<PhysicsRayQueryParameters3D>) -> Result<VarDictionary, String> {
        let ends = [finite("from", query.get_from())?, finite("to", query.get_to())?];
        Ok(self.trace(ends, Twin::Solid(query.clone()), |end| {
            let mut ray = PhysicsRayQueryParameters3D::create(query.get_from(), end.engine())?;
            ray.set_hit_back_faces(query.is_hit_back_faces_enabled());
            Some(Twin::Solid(ray))
        }))
    }

    pub fn raycast_flat(&self, query: &Gd<PhysicsRayQueryParameters2D>) -> VarDictionary {
        let ends = [query.get_from(), query.get_to()].map(|end| end.in_meters().core());
        self.trace(ends, Twin::Flat(query.clone()), |end| {
            PhysicsRayQueryParameters2D::create(query.get_from(), end.engine().in_pixels()).map(Twin::Flat)
        })
    }

    /// `shortened` makes a plain ray that ends at a point.
    fn trace(
        &self,
        [from, to]: [Vec3; 2],
        query: RayQuery,
        shortened: impl Fn(Vec3) -> Option<RayQuery>,
    ) -> VarDictionary {
        self.catch_up();
        let (mask, excluded) = each!(&query, |query| (query.get_collision_mask(), query.get_exclude()));
        let [hits_bodies, hits_areas, hits_inside] = each!(&query, |query| [
            query.is_collide_with_bodies_enabled(),
            query.is_collide_with_areas_enabled(),
            query.is_hit_from_inside_enabled(),
        ]);
        let admits = |id| {
            self.avatar(id).is_some_and(|avatar| {
                let is_excluded = avatar.node().is_some_and(|node| excluded.contains(node.get_rid()));
                avatar.role.get() != Role::Fading && self.layer_of(&avatar) & mask != 0 && !is_excluded
            })
        };
        let voxel = hits_bodies.then(|| self.scene.borrow().raycast(from, to, admits)).flatten();
        let ray = Some(voxel.map_or(to, |hit| hit.position)).filter(|&end| end != from).and_then(shortened);
        let other = ray.and_then(|mut ray| {
            each!(&mut ray, |ray| {
                ray.set_collision_mask(mask);
                ray.set_exclude(&excluded);
                ray.set_collide_with_areas(hits_areas);
                ray.set_collide_with_bodies(hits_bodies);
                ray.set_hit_from_inside(hits_inside);
            });
            self.space.cast(ray, |_| true)
        });
        let with_no_body = |mut entry: VarDictionary| {
            entry.set("body", &Variant::nil());
            entry
        };
        other.map(with_no_body).or_else(|| voxel.map(|hit| self.describe(&hit))).unwrap_or_default()
    }
}
