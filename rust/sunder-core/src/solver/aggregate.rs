//! Choosing which nodes move as one on the next level.
//!
//! Nodes merge within the cells of a grid that doubles at each level. Its straight borders let
//! aggregates hinge against each other, where ragged ones would lock.

use glam::Vec3;

use super::network::{GROUND_NODE, Network};
use crate::sets::DisjointSets;

/// A link weaker than this share of the best on both its sides is a neck, and must stay free to bend.
const NECK_SHARE: f32 = 0.4;
/// In cells. Nearer than a partly filled block comes to a full one.
const NEAR_DISTANCE: f32 = 0.2;
/// Finer cells than this are lost in the rounding of positions.
const MOST_CELL_DIVISIONS: f32 = 65536.0;
/// Limits aggregates where nodes crowd together. A cell usually holds eight.
const MOST_MEMBERS: u32 = 12;
/// Enough links to find the usual distance between blocks.
const SPACING_SAMPLES: usize = 255;

/// Where the nodes of one level lie on the grid.
pub struct Layout {
    /// From the grid's corner, in cells of the next level.
    positions: Vec<Vec3>,
}

impl Layout {
    pub fn new(network: &Network, mut centers: Vec<Vec3>) -> Self {
        // An odd stride does not lock on to one axis of a regular graph as readily.
        let stride = (network.node_count() / SPACING_SAMPLES) | 1;
        let mut spacings = Vec::new();
        for node in (1..network.node_count()).step_by(stride) {
            let neighbors = network.links_of(node).filter(|&(lower, _)| lower != GROUND_NODE);
            let distances = neighbors.map(|(lower, _)| (centers[node] - centers[lower]).abs().max_element());
            spacings.extend(distances.filter(|distance| distance.is_normal()));
        }
        // Partly filled blocks lie nearer together, so the median would be too short.
        let place = spacings.len() * 3 / 4;
        let spacing =
            if spacings.is_empty() { 1.0 } else { *spacings.select_nth_unstable_by(place, f32::total_cmp).1 };
        let corner = centers[1..].iter().fold(Vec3::INFINITY, |corner, &center| corner.min(center));
        for center in &mut centers {
            *center = (*center - corner) * (0.5 / spacing) + 0.25;
        }
        Self { positions: centers }
    }

    /// Gives each node's aggregate and the number of aggregates, and moves on to their level.
    /// The ground stays alone. The network must have two other nodes or more.
    pub fn coarsen(&mut self, network: &Network) -> (Vec<u32>, usize) {
        let mut rules = Rules { neck_share: NECK_SHARE, most_members: MOST_MEMBERS };
        let (aggregate_of, count) = loop {
            let (aggregate_of, count) = self.group(network, rules);
            self.positions.iter_mut().for_each(|position| *position *= 0.5);
            if 3 * (count - 1) <= 2 * (network.node_count() - 1) {
                break (aggregate_of, count);
            }
            // Relaxing every rule ends with the whole network in one aggregate.
            rules.neck_share *= 0.25;
            rules.most_members = rules.most_members.saturating_mul(2);
        };
        let mut sums = vec![(Vec3::ZERO, 0.0); count];
        for (&aggregate, &position) in aggregate_of.iter().zip(&self.positions) {
            let (sum, members) = &mut sums[aggregate as usize];
            *sum += position;
            *members += 1.0;
        }
        self.positions = sums.into_iter().map(|(sum, members)| sum / members).collect();
        (aggregate_of, count)
    }

    fn group(&self, network: &Network, rules: Rules) -> (Vec<u32>, usize) {
        let count = network.node_count();
        let mut groups = Groups {
            sets: DisjointSets::new(count),
            members: vec![1; count],
            best_strength: vec![0.0; count],
            rules,
        };
        let mut best_neighbor = vec![GROUND_NODE; count];
        network.for_each_link(|link, higher, lower| {
            for (node, other) in [(higher, lower), (lower, higher)] {
                if lower != GROUND_NODE && network.strengths[link] > groups.best_strength[node] {
                    groups.best_strength[node] = network.strengths[link];
                    best_neighbor[node] = other;
                }
            }
        });
        network.for_each_link(|link, higher, lower| {
            if lower != GROUND_NODE && share_cell(self.positions[higher], self.positions[lower]) {
                groups.try_join(higher, lower, network.strengths[link]);
            }
        });
        // Nodes left alone would make the next level larger for little gain.
        for (node, &neighbor) in best_neighbor.iter().enumerate() {
            if neighbor != GROUND_NODE && groups.members[groups.sets.find(node as u32) as usize] == 1 {
                groups.try_join(node, neighbor, groups.best_strength[node]);
            }
        }
        groups.sets.labels()
    }
}

/// Neighbors are usually half a cell apart. Those much nearer are small blocks, and get smaller cells.
fn share_cell(a: Vec3, b: Vec3) -> bool {
    let (distance, mut scale) = ((a - b).abs().max_element(), 1.0);
    while distance * scale < NEAR_DISTANCE && scale < MOST_CELL_DIVISIONS {
        scale *= 2.0;
    }
    (a * scale).floor() == (b * scale).floor()
}

#[derive(Clone, Copy)]
struct Rules {
    neck_share: f32,
    most_members: u32,
}

/// Aggregates as they grow. Sizes and strengths are current at the roots.
struct Groups {
    sets: DisjointSets,
    members: Vec<u32>,
    best_strength: Vec<f32>,
    rules: Rules,
}

impl Groups {
    #[inline]
    fn try_join(&mut self, a: usize, b: usize, strength: f32) {
        let (a, b) = (self.sets.find(a as u32) as usize, self.sets.find(b as u32) as usize);
        let members = self.members[a] + self.members[b];
        let is_neck = strength < self.rules.neck_share * self.best_strength[a].min(self.best_strength[b]);
        if a != b && !is_neck && members <= self.rules.most_members {
            let root = self.sets.join_roots(a as u32, b as u32) as usize;
            self.members[root] = members;
            self.best_strength[root] = self.best_strength[a].max(self.best_strength[b]);
        }
    }
}
