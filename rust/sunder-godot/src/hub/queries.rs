//! Questions that scripts ask of a world.

use godot::classes::PhysicsRayQueryParameters3D;
use godot::prelude::*;
use sunder_core::scene::{BodyId, SceneHit};

use super::Hub;
use super::avatar::Role;
use super::hits::ids_of;
use crate::convert::{ToEngine, finite};
use crate::nodes::{BodyNode, DestructionRequest};

impl Hub {
    pub fn bodies(&self) -> Array<BodyNode> {
        let ids = self.scene.borrow().body_ids();
        let mut avatars = self.avatars_of(&ids);
        avatars.retain(|avatar| {
            !avatar.is_piece || self.snapshot(avatar.id).is_some_and(|body| !body.grid().is_empty())
        });
        self.nodes_of(&avatars)
    }

    pub fn find_targets(&self, request: &Gd<DestructionRequest>) -> Result<Array<BodyNode>, String> {
        Ok(self.nodes_of(&self.targets(request)?.1))
    }

    pub fn preview(&self, request: &Gd<DestructionRequest>) -> Result<VarDictionary, String> {
        let (hit, targets) = self.targets(request)?;
        let preview = self.scene.borrow().preview(&hit, &ids_of(&targets));
        let pieces = |ids: &[BodyId]| -> Array<VarDictionary> {
            let describe = |body: &sunder_core::scene::Body| {
                let properties = body.mass_properties();
                vdict! {
                    "voxels" => body.grid().count() as i64,
                    "mass" => properties.mass,
                    "center" => properties.center.engine(),
                    "bounds" => body.world_bounds().engine(),
                }
            };
            ids.iter().filter_map(|&id| preview.after.body(id)).map(describe).collect()
        };
        Ok(vdict! {
            "targets" => &self.nodes_of(&targets),
            "removed_voxels" => preview.report.removed_voxels as i64,
            "dust_voxels" => preview.report.dust_voxels as i64,
            "released" => &self.nodes_of(&self.avatars_of(&preview.report.released)),
            "fragments" => &pieces(&preview.report.fragments),
            "islands" => &pieces(&preview.report.islands),
        })
    }

    pub fn describe(&self, hit: &SceneHit) -> VarDictionary {
        let node = self.avatar(hit.body).and_then(|avatar| self.node_on_demand(&avatar));
        let material = node.as_ref().and_then(|node| node.bind().material_at(hit.index));
        vdict! {
            "position" => hit.position.engine(),
            "normal" => hit.normal.engine(),
            "cell" => hit.cell.engine(),
            "index" => hit.index,
            "material" => &material.to_variant(),
            "body" => &node.to_variant(),
            "collider" => &node.to_variant(),
        }
    }

    pub fn raycast(&self, query: &Gd<PhysicsRayQueryParameters3D>) -> Result<VarDictionary, String> {
        let (from, to) = (finite("from", query.get_from())?, finite("to", query.get_to())?);
        self.catch_up();
        let (mask, excluded) = (query.get_collision_mask(), query.get_exclude());
        let admits = |id| {
            self.avatar(id).is_some_and(|avatar| {
                let is_excluded = avatar.node().is_some_and(|node| excluded.contains(node.get_rid()));
                avatar.role.get() != Role::Fading && self.layer_of(&avatar) & mask != 0 && !is_excluded
            })
        };
        let voxel = query
            .is_collide_with_bodies_enabled()
            .then(|| self.scene.borrow().raycast(from, to, admits))
            .flatten();
        let mut ray = PhysicsRayQueryParameters3D::new_gd();
        ray.set_from(from.engine());
        ray.set_to(voxel.map_or(to, |hit| hit.position).engine());
        ray.set_collision_mask(mask);
        ray.set_exclude(&excluded);
        ray.set_collide_with_areas(query.is_collide_with_areas_enabled());
        ray.set_collide_with_bodies(query.is_collide_with_bodies_enabled());
        ray.set_hit_back_faces(query.is_hit_back_faces_enabled());
        ray.set_hit_from_inside(query.is_hit_from_inside_enabled());
        let other = (ray.get_from() != ray.get_to()).then(|| self.space.cast(&mut ray, |_| true)).flatten();
        let with_no_body = |mut entry: VarDictionary| {
            entry.set("body", &Variant::nil());
            entry
        };
        Ok(other.map(with_no_body).or_else(|| voxel.map(|hit| self.describe(&hit))).unwrap_or_default())
    }

    pub fn stats(&self) -> VarDictionary {
        let (mut triangles, mut meshes, mut shapes) = (0, self.rubble.borrow().merged_meshes(), 0);
        for figure in self.avatars.borrow().values().filter_map(|avatar| avatar.figure()) {
            let Ok(figure) = figure.try_borrow() else { continue };
            triangles += figure.view.triangles();
            meshes += figure.view.drawn_meshes();
            shapes += figure.collider.shape_count();
        }
        let (scene, debris) = (self.scene.borrow(), self.debris.borrow());
        let counts = [
            ("voxels", scene.ledger().in_bodies),
            ("dust_voxels", scene.ledger().dust),
            ("retired_voxels", scene.ledger().retired),
            ("pieces", debris.count() as u64),
            ("awake_pieces", debris.awake_count() as u64),
            ("pooled_pieces", self.pooled() as u64),
            ("chips", scene.chips.count() as u64),
            (
                "pending_jobs",
                (self.pending_landings()
                    + scene.stress_jobs()
                    + scene.pending_explosions()
                    + self.unplayed_messages()
                    + self.impacts.borrow().len()) as u64,
            ),
            ("burning_voxels", scene.burning_voxels()),
            ("puffs", self.stage.try_borrow().map_or(0, |stage| stage.puff_count() as u64)),
            ("voices", self.stage.try_borrow().map_or(0, |stage| stage.voice_count() as u64)),
            ("triangles", triangles as u64),
            ("meshes", meshes as u64),
            ("shapes", shapes as u64),
            ("hits", self.hit_count.get()),
            ("frame_usec", self.clock.last_frame().as_micros() as u64),
        ];
        counts.into_iter().map(|(name, count)| (name.to_variant(), (count as i64).to_variant())).collect()
    }

    pub fn validate(&self) -> Result<(), String> {
        self.catch_up();
        let scene = self.scene.borrow();
        scene.validate()?;
        let mut known: Vec<_> = self.avatars.borrow().keys().copied().collect();
        known.sort_unstable();
        let mut ids = scene.body_ids();
        // A replica keeps the bodies whose nodes the game has freed.
        ids.retain(|id| !self.is_replica() || known.binary_search(id).is_ok());
        if known != ids {
            return Err("the bodies and their avatars differ".into());
        }
        let stray =
            self.debris.borrow().ids().find(|&id| self.avatar(id).is_none_or(|avatar| !avatar.is_piece));
        stray.map_or(Ok(()), |id| Err(format!("{id:?} counts as debris, but is no piece")))
    }
}
