//! Turns what has lost its support into free bodies.

use std::collections::BTreeMap;

use super::graph::{Cluster, Node};
use super::links::Pair;
use crate::Set;
use crate::debris::LARGE_ISLAND;
use crate::material::{Behavior, Material};
use crate::scene::{BodyId, EffectKind, MOST_EFFECTS_OF_KIND, Report, Scene};
use crate::voxels::Grid;

fn voxel_count(cluster: &Cluster) -> u64 {
    cluster.values().map(Grid::count).sum()
}

impl Scene {
    /// Settles every doubt: drops what stands no more, and then what that held.
    pub(crate) fn collapse(&mut self, report: &mut Report) {
        if !self.settings.collapse_enabled {
            self.pending.doubts.clear();
            self.pending.slack_cables.clear();
            self.pending.shaken_groups.clear();
            return;
        }
        loop {
            if !self.pending.doubts.is_empty() {
                self.drop_nodes(Vec::new(), report);
            } else if !self.pending.slack_cables.is_empty() {
                let cables = self.fallen_cables();
                self.split_off(cables, report);
            } else {
                let released = self.nodes_against_rules();
                if released.is_empty() {
                    return;
                }
                self.drop_nodes(released, report);
            }
        }
    }

    /// Drops `released`, and whatever the doubts turn out to have cut loose.
    pub(crate) fn drop_nodes(&mut self, released: Vec<Node>, report: &mut Report) {
        let doubts = std::mem::take(&mut self.pending.doubts);
        let mut fallen = self.find_fallen(&doubts, &released);
        let is_fragile = |material: &Material| material.behavior == Behavior::Fragile;
        let may_burst =
            |node: &Node| !self.at(node.body).is_free && self.at(node.body).traits.materials.any(is_fragile);
        if fallen.iter().any(may_burst) {
            let falling = self.voxels_of(fallen);
            for (&id, voxels) in &falling {
                let fragile = self.at(id).traits.materials.select(voxels, is_fragile);
                if !fragile.is_empty() && !self.at(id).is_free {
                    self.crumble(id, &fragile, report);
                }
            }
            fallen = falling.iter().flat_map(|(&id, voxels)| self.at(id).nodes_among(voxels)).collect();
        }
        let clusters = self.connected_sets(&fallen).into_iter().map(|nodes| self.voxels_of(nodes)).collect();
        self.split_off(clusters, report);
    }

    /// Turns voxels that hold nothing standing into dust.
    fn crumble(&mut self, id: BodyId, cells: &Grid, report: &mut Report) {
        let lost = self.unlink_cells(id, cells);
        let dust = self.take(id, cells, &lost);
        self.scatter(id, &dust, None, report);
    }

    /// Makes each cluster one rigid whole. A body keeps what is in no cluster, or else its largest part.
    fn split_off(&mut self, mut clusters: Vec<Cluster>, report: &mut Report) {
        for (&id, voxels) in clusters.iter_mut().flatten() {
            *voxels = self.with_riding_decor(id, std::mem::take(voxels));
        }
        clusters.sort_by_cached_key(|cluster| std::cmp::Reverse(voxel_count(cluster)));
        // For each body: the voxels that leave, and the size and cluster of the largest part.
        let mut shares = BTreeMap::<BodyId, (u64, u64, usize)>::new();
        for (index, cluster) in clusters.iter().enumerate() {
            for (&id, voxels) in cluster {
                let (leaving, largest, home) = shares.entry(id).or_default();
                *leaving += voxels.count();
                if voxels.count() > *largest {
                    (*largest, *home) = (voxels.count(), index);
                }
            }
        }
        shares.retain(|&id, (leaving, ..)| *leaving == self.at(id).grid().count());

        let (mut wholes, mut kept) = (Vec::new(), 0);
        for (index, cluster) in clusters.into_iter().enumerate() {
            let keeps = |id: BodyId| shares.get(&id).is_some_and(|share| share.2 == index);
            if cluster.keys().any(|&id| keeps(id)) || self.has_room_for(&cluster, report) {
                if report.islands.len() + report.released.len() + kept < MOST_EFFECTS_OF_KIND
                    && let Some((&id, voxels)) = cluster.iter().find(|(id, _)| !self.at(**id).is_free)
                {
                    self.show(EffectKind::Collapse, id, voxels);
                }
                kept += usize::from(cluster.keys().any(|&id| keeps(id)));
                wholes.push(self.free_cluster(&cluster, keeps, report));
            } else {
                cluster.iter().for_each(|(&id, voxels)| self.crumble(id, voxels, report));
            }
        }
        // Not before now: a body's pieces take over its state as it was.
        wholes.into_iter().for_each(|members| self.form_whole(members, report));
    }

    fn has_room_for(&self, cluster: &Cluster, report: &Report) -> bool {
        let is_large =
            || cluster.iter().any(|(&id, voxels)| self.at(id).length_of(voxels.bounds()) >= LARGE_ISLAND);
        if cluster.iter().all(|(&id, voxels)| self.at(id).is_ash(voxels)) {
            return false;
        }
        let made = report.islands.len();
        made < self.settings.small_pieces_per_hit.min(self.settings.pieces_per_hit)
            || (made < self.settings.pieces_per_hit && is_large())
    }

    /// Gives each body's share of a cluster a body of its own, linked to the others alone.
    fn free_cluster(
        &mut self,
        cluster: &Cluster,
        keeps: impl Fn(BodyId) -> bool,
        report: &mut Report,
    ) -> Vec<BodyId> {
        let (mut inner, mut new_ids) = (Vec::new(), BTreeMap::new());
        let is_entire =
            |(id, voxels): &(&BodyId, &Grid)| keeps(**id) && voxels.count() == self.at(**id).grid().count();
        // The links among these stay as they are.
        let entire: Set<_> = cluster.iter().filter(is_entire).map(|(&id, _)| id).collect();
        for (&id, voxels) in cluster {
            let is_inner =
                |pair: &Pair| cluster.get(&pair.other.0).is_some_and(|voxels| voxels.get(pair.other.1) > 0);
            let pairs = if entire.contains(&id) {
                self.unlink_bodies(id, |other| !entire.contains(&other))
            } else {
                self.unlink_cells(id, voxels)
            };
            let (kept, lost): (Vec<_>, Vec<_>) = pairs.into_iter().partition(is_inner);
            inner.extend(kept);
            if keeps(id) {
                self.note_slack_cables(id, &Grid::default(), &lost);
                new_ids.insert(id, id);
            } else {
                let piece = self.part_from(id, voxels, &lost);
                report.islands.push(piece);
                new_ids.insert(id, piece);
            }
        }
        for pair in &mut inner {
            (pair.own.0, pair.other.0) = (new_ids[&pair.own.0], new_ids[&pair.other.0]);
        }
        self.link(&inner);
        new_ids.into_values().collect()
    }
}
