//! A run of cable hangs while it has two separate supports.

use super::graph::Cluster;
use super::links::Pair;
use crate::scene::{Body, BodyId, Scene, Support};
use crate::voxels::Grid;

impl Scene {
    /// Notes the cables that were next to, or linked to, voxels that have left a body.
    pub(crate) fn note_slack_cables(&mut self, id: BodyId, gone: &Grid, lost: &[Pair]) {
        let is_cable = |(id, cell)| self.at(id).cables().is_some_and(|cables| cables.get(cell) > 0);
        let mut ends: Vec<_> = lost.iter().map(|pair| pair.other).filter(|&end| is_cable(end)).collect();
        if let Some(cables) = self.at(id).cables() {
            ends.extend(cables.among(&gone.grown(true)).voxels().map(|(cell, _)| (id, cell)));
        }
        self.pending.slack_cables.extend(ends);
    }

    pub(crate) fn note_all_cables(&mut self, id: BodyId) {
        let cables = self.bodies[&id].cables().into_iter().flat_map(Grid::voxels);
        self.pending.slack_cables.extend(cables.map(|(cell, _)| (id, cell)));
    }

    /// The noted runs that have fewer than two supports.
    pub(crate) fn fallen_cables(&mut self) -> Vec<Cluster> {
        let (mut seen, mut fallen) = (Cluster::new(), Vec::new());
        for (id, cell) in std::mem::take(&mut self.pending.slack_cables) {
            let Some((body, cables)) = self.body(id).and_then(|body| Some((body, body.cables()?))) else {
                continue;
            };
            let seen = seen.entry(id).or_default();
            if cables.get(cell) > 0 && seen.get(cell) == 0 {
                let run = cables.run_at(cell);
                seen.paint_all(&run);
                if !self.has_two_supports(body, &run) {
                    fallen.push(Cluster::from([(id, run)]));
                }
            }
        }
        fallen
    }

    fn has_two_supports(&self, body: &Body, run: &Grid) -> bool {
        if body.support == Support::Fixed {
            return true;
        }
        let mut held = body.solid().among(&run.grown(true)).grown(true).among(run);
        held.paint_all(&body.anchor_zone().among(run));
        let links =
            run.chunks().flat_map(|(key, _)| body.links.in_chunk(key).iter().map(move |link| (key, link)));
        let pairs =
            links.flat_map(|(key, link)| link.spots.iter().map(move |&spots| link.pair(body.id, key, spots)));
        let linked = pairs
            .filter(|pair| self.node_at(pair.other).is_some() && self.at(pair.other.0).traits.structural);
        held.paint_all(&Grid::of_cells(linked.map(|pair| pair.own.1).collect()).among(run));
        held.first_cell().is_some_and(|cell| held.run_at(cell).count() < held.count())
    }
}
