//! A world's counters, and its check of itself.

use godot::prelude::*;

use super::Hub;
use super::avatar::Role;

impl Hub {
    pub fn stats(&self) -> VarDictionary {
        let (mut triangles, mut meshes, mut shapes) = (0, self.rubble.borrow().merged_meshes(), 0);
        for figure in self.avatars.borrow().values().filter_map(|avatar| avatar.figure()) {
            let Ok(figure) = figure.try_borrow() else { continue };
            let counts = figure.counts();
            (triangles, meshes, shapes) = (triangles + counts[0], meshes + counts[1], shapes + counts[2]);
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
        let for_tests = cfg!(debug_assertions).then(|| ("_allocations", self.clock.allocations.get()));
        counts
            .into_iter()
            .chain(for_tests)
            .map(|(name, count)| (name.to_variant(), (count as i64).to_variant()))
            .collect()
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
        if self.has_live_node_in_pool() {
            return Err("the pool holds a node that is in use".into());
        }
        for avatar in self.avatars.borrow().values() {
            let is_known = |node: &crate::twin::AnyBody| {
                node.place().is_some_and(|place| place.id == avatar.id)
                    && self.ids_by_node.borrow().get(&node.instance_id()) == Some(&avatar.id)
            };
            if !avatar.node().map_or(avatar.role.get() == Role::Unborn, |node| is_known(&node)) {
                return Err(format!("{:?} and its node do not know each other", avatar.id));
            }
        }
        let stray =
            self.debris.borrow().ids().find(|&id| self.avatar(id).is_none_or(|avatar| !avatar.is_piece));
        stray.map_or(Ok(()), |id| Err(format!("{id:?} counts as debris, but is no piece")))
    }
}
