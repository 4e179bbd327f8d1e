//! A sparse Cholesky factorization that keeps rigid motions free of force.
//!
//! A general one finds each pivot by subtraction, and its rounding acts as springs to the ground
//! that outweigh a long rod or a thin neck. Here eliminating a node only adds links between its
//! neighbors, and a pivot is the sum of the links that remain, as in the Grassmann-Taksar-Heyman
//! algorithm for Markov chains.

use std::ops::Range;

use super::algebra::{Matrix6, Vec6};
use super::network::{GROUND_NODE, Network};
use super::ordering::Elimination;

pub struct Factor {
    /// In order of elimination.
    pivots: Vec<Pivot>,
    /// Each pivot's neighbors, in order of elimination, the ground last.
    neighbors: Vec<u32>,
    /// The link to each of those, times the pivot's `inverse_root`.
    links: Vec<Matrix6>,
}

struct Pivot {
    node: usize,
    /// Never empty, since every node has a path to the ground.
    row: Range<usize>,
    inverse_root: Matrix6,
}

impl Factor {
    /// `None` if `stop` says so, which it is asked once for each node.
    pub fn new(network: &Network, mut elimination: Elimination, stop: impl Fn() -> bool) -> Option<Self> {
        let mut turn_of = vec![usize::MAX; network.node_count()];
        for (turn, &node) in elimination.order.iter().enumerate() {
            turn_of[node as usize] = turn;
        }
        let (mut pivots, mut neighbors) = (Vec::with_capacity(elimination.order.len()), Vec::new());
        for &node in &elimination.order {
            let list = &mut elimination.neighbors[node as usize];
            list.sort_unstable_by_key(|&other| turn_of[other as usize]);
            let row = neighbors.len()..neighbors.len() + list.len();
            neighbors.extend_from_slice(list);
            pivots.push(Pivot { node: node as usize, row, inverse_root: Matrix6::default() });
        }
        let mut links = vec![Matrix6::default(); neighbors.len()];
        network.for_each_link(|link, higher, lower| {
            let (a, b) = (turn_of[higher], turn_of[lower]);
            let row = pivots[a.min(b)].row.clone();
            let place = neighbors[row.clone()].partition_point(|&other| turn_of[other as usize] < a.max(b));
            links[row.start + place] += &network.stiffness[link].to_matrix();
        });
        let mut factor = Self { pivots, neighbors, links };
        for turn in 0..factor.pivots.len() {
            if stop() {
                return None;
            }
            factor.eliminate(turn, &turn_of);
        }
        Some(factor)
    }

    fn eliminate(&mut self, turn: usize, turn_of: &[usize]) {
        let row = self.pivots[turn].row.clone();
        let (done, later) = self.links.split_at_mut(row.end);
        let (links, neighbors) = (&mut done[row.start..], &self.neighbors[row.clone()]);
        let mut sum = Matrix6::default();
        links.iter().for_each(|link| sum += link);
        let inverse_root = sum.inverse_root();
        self.pivots[turn].inverse_root = inverse_root;
        for link in links.iter_mut() {
            let unscaled = std::mem::take(link);
            link.add_product(&inverse_root, &unscaled);
        }
        for first in 0..links.len() - 1 {
            let transpose = links[first].transpose();
            let mut place = self.pivots[turn_of[neighbors[first] as usize]].row.start;
            for (link, &second) in links.iter().zip(neighbors).skip(first + 1) {
                while self.neighbors[place] != second {
                    place += 1;
                }
                later[place - row.end].add_product(&transpose, link);
            }
        }
    }

    /// Turns loads into the motion that they cause.
    ///
    /// A node hands its load to its first neighbor, less the shares of the others, and moves
    /// relative to that neighbor. So no load is lost to rounding, and no sway becomes strain.
    pub fn solve(&self, values: &mut [Vec6]) {
        for pivot in &self.pivots {
            let mut rest = values[pivot.node];
            let scaled = pivot.inverse_root.times(rest);
            values[pivot.node] = scaled;
            for (other, link) in self.other_links(pivot) {
                let share = link.transpose_times(scaled);
                values[other] += share;
                rest -= share;
            }
            values[self.neighbors[pivot.row.start] as usize] += rest;
        }
        values[GROUND_NODE] = Vec6::ZERO;
        for pivot in self.pivots.iter().rev() {
            let base = values[self.neighbors[pivot.row.start] as usize];
            let mut scaled = values[pivot.node];
            for (other, link) in self.other_links(pivot) {
                scaled += link.times(values[other] - base);
            }
            values[pivot.node] = base + pivot.inverse_root.transpose_times(scaled);
        }
    }

    fn other_links(&self, pivot: &Pivot) -> impl Iterator<Item = (usize, &Matrix6)> {
        let others = pivot.row.start + 1..pivot.row.end;
        self.neighbors[others.clone()].iter().map(|&other| other as usize).zip(&self.links[others])
    }
}
