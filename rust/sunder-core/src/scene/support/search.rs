//! Finds what has lost its support, at a cost that follows the cut and what falls.
//!
//! A probe starts on each side of a cut, and all advance in turn. Probes that meet become one. A
//! probe that finds an anchor stands; one that runs out has found an island. When a cut has taken
//! no anchor, and all its other probes have found islands, the last one must be what held them, so
//! it stops without looking for an anchor.

use std::collections::VecDeque;

use super::doubts::Doubt;
use super::graph::{Edge, Node};
use crate::scene::{Body, BodyId, Scene};
use crate::sets::DisjointSets;
use crate::{Map, Set};

/// Cuts whose probes have met.
#[derive(Clone, Copy, Default)]
struct Site {
    open_probes: u32,
    needs_proof: bool,
    largest_island: u64,
}

#[derive(Default)]
struct Probe {
    site: u32,
    frontier: VecDeque<Node>,
    nodes: Vec<Node>,
    voxels: u64,
    holders: Vec<Node>,
    dependents: Vec<Node>,
    is_free: bool,
    is_anchored: bool,
    is_exhausted: bool,
}

struct Search<'a> {
    scene: &'a Scene,
    released: Set<Node>,
    owners: Map<Node, u32>,
    probes: Vec<Probe>,
    probe_sets: DisjointSets,
    sites: Vec<Site>,
    site_sets: DisjointSets,
}

impl Scene {
    /// The nodes that no longer stand, or that have parted from their free body. Those in
    /// `released` fall whatever holds them.
    pub(crate) fn find_fallen(&self, doubts: &[Doubt], released: &[Node]) -> Vec<Node> {
        let mut search = Search::new(self, released);
        let site_of_body: Map<_, _> =
            doubts.iter().zip(0..).map(|(doubt, site)| (doubt.body, site)).collect();
        doubts.iter().for_each(|doubt| _ = search.add_site(doubt.needs_proof));
        for (doubt, site) in doubts.iter().zip(0..) {
            // Of two cuts in one body, either may have taken the other's rim.
            search.join_sites(site, site_of_body[&doubt.body]);
            if let Some(body) = self.body(doubt.body) {
                let nodes = doubt.rim.iter().flat_map(|(key, mask)| body.nodes_under(*key, mask));
                nodes.for_each(|(node, _)| search.seed(node, site));
            }
            for &end in &doubt.ends {
                match (self.node_at(end), site_of_body.get(&end.0)) {
                    (Some(node), _) => search.seed(node, site),
                    (None, Some(&other)) => search.join_sites(site, other),
                    (None, None) => {}
                }
            }
        }
        let site = search.add_site(true);
        released
            .iter()
            .for_each(|&node| self.for_each_neighbor(node, |neighbor, _| search.seed(neighbor, site)));
        let mut fallen = search.finish();
        fallen.extend(released);
        fallen
    }

    /// The nodes of some bodies, and of what those hold, that have no path to an anchor.
    pub(crate) fn find_unsupported(&self, ids: impl Iterator<Item = BodyId>) -> Vec<Node> {
        let search = |bodies: &[&Body]| {
            let mut search = Search::new(self, &[]);
            let site = search.add_site(true);
            bodies.iter().flat_map(|body| body.nodes()).for_each(|node| search.seed(node, site));
            search.finish()
        };
        // A search has a probe for each node, so bodies that touch nothing take turns.
        let (lone, linked): (Vec<_>, Vec<_>) =
            ids.map(|id| self.at(id)).filter(|body| !body.is_free).partition(|body| body.links.is_empty());
        lone.chunks(1).chain([&linked[..]]).flat_map(search).collect()
    }
}

impl<'a> Search<'a> {
    fn new(scene: &'a Scene, released: &[Node]) -> Self {
        Self {
            scene,
            released: released.iter().copied().collect(),
            owners: Map::default(),
            probes: Vec::new(),
            probe_sets: DisjointSets::default(),
            sites: Vec::new(),
            site_sets: DisjointSets::default(),
        }
    }

    fn add_site(&mut self, needs_proof: bool) -> u32 {
        self.sites.push(Site { needs_proof, ..Site::default() });
        self.site_sets.add_many(1)
    }

    fn site(&mut self, site: u32) -> &mut Site {
        &mut self.sites[self.site_sets.find(site) as usize]
    }

    fn join_sites(&mut self, a: u32, b: u32) {
        if self.site_sets.find(a) != self.site_sets.find(b) {
            let (first, second) = (*self.site(a), *self.site(b));
            self.site_sets.join(a, b);
            *self.site(a) = Site {
                open_probes: first.open_probes + second.open_probes,
                needs_proof: first.needs_proof || second.needs_proof,
                largest_island: first.largest_island.max(second.largest_island),
            };
        }
    }

    fn probe_at(&mut self, node: Node) -> Option<usize> {
        self.owners.get(&node).map(|&probe| self.probe_sets.find(probe) as usize)
    }

    fn seed(&mut self, node: Node, site: u32) {
        if let Some(probe) = self.probe_at(node) {
            self.join_sites(site, self.probes[probe].site);
        } else if !self.released.contains(&node) {
            self.site(site).open_probes += 1;
            self.probes.push(Probe { site, is_free: self.scene.at(node.body).is_free, ..Probe::default() });
            let probe = self.probe_sets.add_many(1);
            self.claim(probe as usize, node);
        }
    }

    fn claim(&mut self, probe: usize, node: Node) {
        self.owners.insert(node, probe as u32);
        let body = self.scene.at(node.body);
        let (probe, part) = (&mut self.probes[probe], body.part(node));
        probe.frontier.push_back(node);
        probe.nodes.push(node);
        probe.voxels += u64::from(part.count);
        probe.is_anchored |=
            body.anchor_zone().chunk(node.key).is_some_and(|zone| part.overlaps(zone.mask()));
    }

    /// Returns the probe that the two have become.
    fn merge(&mut self, a: usize, b: usize) -> usize {
        let (mut large, mut small) =
            (std::mem::take(&mut self.probes[a]), std::mem::take(&mut self.probes[b]));
        if large.nodes.len() < small.nodes.len() {
            std::mem::swap(&mut large, &mut small);
        }
        self.join_sites(large.site, small.site);
        self.site(large.site).open_probes -= 1;
        large.frontier.append(&mut small.frontier);
        large.nodes.append(&mut small.nodes);
        large.holders.append(&mut small.holders);
        large.dependents.append(&mut small.dependents);
        large.voxels += small.voxels;
        large.is_anchored |= small.is_anchored;
        self.probe_sets.join(a as u32, b as u32);
        self.probes[a.min(b)] = large;
        a.min(b)
    }

    fn is_live(&self, probe: usize) -> bool {
        let probe = &self.probes[probe];
        !probe.nodes.is_empty() && !probe.is_anchored && !probe.is_exhausted
    }

    /// In a free body the last probe goes on until it is the largest, as the largest part stays.
    fn may_rest(&mut self, probe: usize) -> bool {
        let Probe { site, is_free, voxels, .. } = self.probes[probe];
        let site = self.site(site);
        site.open_probes == 1 && if is_free { voxels >= site.largest_island } else { !site.needs_proof }
    }

    fn advance(&mut self, mut probe: usize) {
        let Some(node) = self.probes[probe].frontier.pop_front() else { return self.exhaust(probe) };
        let is_free = self.probes[probe].is_free;
        self.scene.for_each_neighbor(node, |neighbor, edge| {
            match if is_free { Edge::Mutual } else { edge } {
                _ if self.released.contains(&neighbor) => {}
                Edge::HeldBy => self.probes[probe].holders.push(neighbor),
                Edge::Holds => self.probes[probe].dependents.push(neighbor),
                Edge::Mutual => match self.probe_at(neighbor) {
                    None => self.claim(probe, neighbor),
                    Some(other) if other != probe => probe = self.merge(probe, other),
                    Some(_) => {}
                },
            }
        });
    }

    fn exhaust(&mut self, probe: usize) {
        self.probes[probe].is_exhausted = true;
        let Probe { site, voxels, ref holders, .. } = self.probes[probe];
        let holders = holders.clone();
        let totals = self.site(site);
        totals.open_probes -= 1;
        totals.largest_island = totals.largest_island.max(voxels);
        totals.needs_proof |= !holders.is_empty();
        holders.into_iter().for_each(|holder| self.seed(holder, site));
    }

    fn run(&mut self) {
        let (mut live, mut known) = (Vec::new(), 0);
        loop {
            live.extend(known..self.probes.len());
            known = self.probes.len();
            live.retain(|&probe| self.is_live(probe));
            let mut has_advanced = false;
            for &probe in &live {
                if self.is_live(probe) && !self.may_rest(probe) {
                    self.advance(probe);
                    has_advanced = true;
                }
            }
            if !has_advanced {
                return;
            }
        }
    }

    /// The exhausted probes that nothing standing holds.
    fn islands(&mut self) -> Vec<usize> {
        let mut islands: Vec<_> =
            (0..self.probes.len()).filter(|&probe| self.probes[probe].is_exhausted).collect();
        let mut stands: Vec<_> = self.probes.iter().map(|probe| !probe.is_exhausted).collect();
        loop {
            let count = islands.len();
            islands.retain(|&probe| {
                let holders = self.probes[probe].holders.iter().filter_map(|holder| self.owners.get(holder));
                stands[probe] =
                    holders.into_iter().any(|&holder| stands[self.probe_sets.find(holder) as usize]);
                !stands[probe]
            });
            if islands.len() == count {
                return islands;
            }
        }
    }

    fn finish(mut self) -> Vec<Node> {
        loop {
            self.run();
            let islands = self.islands();
            let dependents: Vec<_> = islands
                .iter()
                .flat_map(|&probe| std::mem::take(&mut self.probes[probe].dependents))
                .collect();
            if dependents.is_empty() {
                return islands
                    .into_iter()
                    .flat_map(|probe| std::mem::take(&mut self.probes[probe].nodes))
                    .collect();
            }
            let site = self.add_site(true);
            dependents.into_iter().for_each(|node| self.seed(node, site));
        }
    }
}
