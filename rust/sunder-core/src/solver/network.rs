//! The stiffness matrix of one level: nodes joined by links.

use std::ops::Range;

use super::algebra::{Symmetric6, Vec6};

/// The node that stands for the ground. It never moves, and the load on it is ignored.
pub const GROUND_NODE: usize = 0;

/// Each link is stored once, in the row of its higher node.
pub struct Network {
    row_starts: Vec<u32>,
    pub lower_nodes: Vec<u32>,
    pub stiffness: Vec<Symmetric6>,
    /// Area over length: one number for how stiff each link is.
    pub strengths: Vec<f32>,
}

impl Network {
    /// A network of the ground alone.
    pub fn with_capacity(links: usize) -> Self {
        Self {
            row_starts: vec![0, 0],
            lower_nodes: Vec::with_capacity(links),
            stiffness: Vec::with_capacity(links),
            strengths: Vec::with_capacity(links),
        }
    }

    /// Adds a link to the node that the next [`Self::finish_node`] adds.
    #[inline]
    pub fn push_link(&mut self, lower_node: u32, stiffness: Symmetric6, strength: f32) {
        self.lower_nodes.push(lower_node);
        self.stiffness.push(stiffness);
        self.strengths.push(strength);
    }

    pub fn finish_node(&mut self) {
        self.row_starts.push(self.link_count() as u32);
    }

    /// The number of nodes, with the ground.
    pub fn node_count(&self) -> usize {
        self.row_starts.len() - 1
    }

    pub fn link_count(&self) -> usize {
        self.lower_nodes.len()
    }

    #[inline(always)]
    pub fn row(&self, node: usize) -> Range<usize> {
        self.row_starts[node] as usize..self.row_starts[node + 1] as usize
    }

    /// The lower node and the stiffness of each link in a node's row.
    #[inline(always)]
    pub fn links_of(&self, node: usize) -> impl Iterator<Item = (usize, &Symmetric6)> + Clone {
        let row = self.row(node);
        self.lower_nodes[row.clone()].iter().map(|&lower| lower as usize).zip(&self.stiffness[row])
    }

    /// Visits every link with its index, its higher node and its lower node.
    #[inline(always)]
    pub fn for_each_link(&self, mut visit: impl FnMut(usize, usize, usize)) {
        for node in 1..self.node_count() {
            for link in self.row(node) {
                visit(link, node, self.lower_nodes[link] as usize);
            }
        }
    }

    /// Finds the loads that hold `motion`, and returns their work. `link_work` gets each link's part.
    #[inline(always)]
    pub fn resist(&self, motion: &[Vec6], loads: &mut [Vec6], mut link_work: impl FnMut(f64)) -> f64 {
        let mut total_work = 0.0;
        for node in 1..self.node_count() {
            let (own, mut sum) = (motion[node], Vec6::ZERO);
            for (lower, stiffness) in self.links_of(node) {
                let strain = own - motion[lower];
                let force = stiffness * strain;
                sum += force;
                loads[lower] -= force;
                let work = force.dot(strain);
                total_work += work;
                link_work(work);
            }
            loads[node] = sum;
        }
        loads[GROUND_NODE] = Vec6::ZERO;
        total_work
    }

    /// The work that `motion` does on one link in the row of `node`.
    #[inline]
    pub fn energy(&self, node: usize, link: usize, motion: &[Vec6]) -> f64 {
        let strain = motion[node] - motion[self.lower_nodes[link] as usize];
        strain.dot(&self.stiffness[link] * strain)
    }

    /// The network in which the nodes of each aggregate move as one.
    pub fn merge(&self, aggregate_of: &[u32], aggregate_count: usize) -> Self {
        let mut crossing = Vec::with_capacity(self.link_count());
        self.for_each_link(|link, higher, lower| {
            let (a, b) = (aggregate_of[higher], aggregate_of[lower]);
            if a != b {
                crossing.push(([a, b], link as u32));
            }
        });
        let rows = Rows::new(aggregate_count, &crossing);
        let mut merged = Self::with_capacity(crossing.len());
        let mut latest_link_to = vec![usize::MAX; aggregate_count];
        for aggregate in 1..aggregate_count {
            let row_start = merged.link_count();
            for &(lower, link) in rows.of(aggregate) {
                let (stiffness, strength) = (&self.stiffness[link as usize], self.strengths[link as usize]);
                let latest = &mut latest_link_to[lower as usize];
                if (row_start..merged.link_count()).contains(latest) {
                    merged.stiffness[*latest] += stiffness;
                    merged.strengths[*latest] += strength;
                } else {
                    *latest = merged.link_count();
                    merged.push_link(lower, *stiffness, strength);
                }
            }
            merged.finish_node();
        }
        merged
    }
}

/// Tagged pairs of nodes, listed by node.
pub struct Rows {
    starts: Vec<u32>,
    entries: Vec<(u32, u32)>,
}

impl Rows {
    /// Lists each pair under its higher node.
    pub fn new(node_count: usize, pairs: &[([u32; 2], u32)]) -> Self {
        Self::listing(node_count, pairs, |[a, b]| [(a.max(b), a.min(b))])
    }

    /// Lists each pair under both its nodes.
    pub fn both_ways(node_count: usize, pairs: &[([u32; 2], u32)]) -> Self {
        Self::listing(node_count, pairs, |[a, b]| [(a, b), (b, a)])
    }

    fn listing<const WAYS: usize>(
        node_count: usize,
        pairs: &[([u32; 2], u32)],
        ways: impl Fn([u32; 2]) -> [(u32, u32); WAYS],
    ) -> Self {
        let mut starts = vec![0; node_count + 1];
        for &(pair, _) in pairs {
            for (node, _) in ways(pair) {
                starts[node as usize] += 1;
            }
        }
        for node in 0..node_count {
            starts[node + 1] += starts[node];
        }
        let mut entries = vec![(0, 0); WAYS * pairs.len()];
        for &(pair, tag) in pairs.iter().rev() {
            for (node, other) in ways(pair) {
                let start = &mut starts[node as usize];
                *start -= 1;
                entries[*start as usize] = (other, tag);
            }
        }
        Self { starts, entries }
    }

    /// The other node and the tag of each pair that is listed under `node`.
    #[inline]
    pub fn of(&self, node: usize) -> &[(u32, u32)] {
        &self.entries[self.starts[node] as usize..self.starts[node + 1] as usize]
    }
}
