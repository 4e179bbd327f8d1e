//! The preconditioner: Gauss-Seidel sweeps on ever coarser networks, and a factor of the last.

use std::sync::atomic::{AtomicBool, Ordering};

use glam::Vec3;

use super::aggregate::Layout;
use super::algebra::{Symmetric6, Vec6, add_scaled, dot};
use super::factor::Factor;
use super::network::{GROUND_NODE, Network};
use super::ordering::minimum_degree;

/// Rigid aggregates are stiffer than what they stand for, so their motion is scaled up.
const OVERCORRECTION: f64 = 1.3;
/// The 6 x 6 products, for each link, that cost as much as iterating would.
const WHOLE_FACTOR_BUDGET: usize = 20;
/// The same for factoring a coarse level: a small part of a solve.
const COARSE_FACTOR_BUDGET: usize = 2;
/// Any network may take this many products, a few microseconds.
const LEAST_FACTOR_BUDGET: usize = 200;
/// The first coarse level is cycled twice if that visits at most this share of the fine links.
const FIRST_WORK_SHARE: f64 = 1.1;
/// Each further level is allowed this share of the one above, which bounds the cost of a cycle.
const WORK_DECAY: f64 = 0.8;

pub struct Multigrid {
    /// From fine to coarse. There is one more than there are `levels`.
    networks: Vec<Network>,
    levels: Vec<Level>,
    /// Of the last network.
    factor: Factor,
}

/// What a cycle needs to smooth one network and to visit the next.
struct Level {
    aggregate_of: Vec<u32>,
    inverse_diagonal: Vec<Symmetric6>,
    residual: Vec<Vec6>,
    coarse: CoarseVectors,
    cycle_coarse_twice: bool,
}

struct CoarseVectors {
    loads: Vec<Vec6>,
    motions: [Vec<Vec6>; 2],
    resistance: Vec<Vec6>,
}

impl Multigrid {
    /// Every node of `fine` must have a path to the ground.
    pub fn new(fine: Network, centers: Vec<Vec3>) -> Self {
        let fine_links = fine.link_count();
        let mut layout = Layout::new(&fine, centers);
        let (mut networks, mut levels) = (vec![fine], Vec::new());
        let (mut visits, mut allowed_work) = (1.0, FIRST_WORK_SHARE * fine_links as f64);
        loop {
            let network = &networks[levels.len()];
            let per_link = if levels.is_empty() { WHOLE_FACTOR_BUDGET } else { COARSE_FACTOR_BUDGET };
            let budget = LEAST_FACTOR_BUDGET + per_link * fine_links;
            if (network.node_count() <= 2 || likely_factor_cost(network) <= budget)
                && let Some(elimination) = minimum_degree(network, budget)
                && let Some(factor) = Factor::new(network, elimination, || false)
            {
                return Self { networks, levels, factor };
            }
            let (aggregate_of, count) = layout.coarsen(network);
            let coarse = network.merge(&aggregate_of, count);
            let twice = 2.0 * visits * coarse.link_count() as f64 <= allowed_work;
            allowed_work *= WORK_DECAY;
            visits *= if twice { 2.0 } else { 1.0 };
            levels.push(Level::new(network, aggregate_of, count, twice));
            networks.push(coarse);
        }
    }

    pub fn fine(&self) -> &Network {
        &self.networks[0]
    }

    /// Factors the finest level that `budget` 6 x 6 products allow, and drops those below it.
    pub fn factor_finer(&mut self, budget: usize, cancel: &AtomicBool) {
        let cancelled = || cancel.load(Ordering::Relaxed);
        for depth in (0..self.levels.len()).take_while(|_| !cancelled()) {
            if let Some(elimination) = minimum_degree(&self.networks[depth], budget)
                && let Some(factor) = Factor::new(&self.networks[depth], elimination, cancelled)
            {
                self.factor = factor;
                self.networks.truncate(depth + 1);
                self.levels.truncate(depth);
                return;
            }
        }
    }

    /// Estimates the motion that `loads` cause.
    pub fn apply(&mut self, loads: &[Vec6], motion: &mut [Vec6]) {
        cycle(&self.networks, &mut self.levels, &self.factor, loads, motion);
    }
}

/// A low guess, from the number of loops, that saves ordering a network far too large to factor.
fn likely_factor_cost(network: &Network) -> usize {
    let loops = network.link_count().saturating_sub(network.node_count());
    let is_nearly_a_tree = loops < network.node_count() / 3;
    if is_nearly_a_tree { loops } else { loops.saturating_mul(4 * loops.isqrt()) }
}

fn cycle(networks: &[Network], levels: &mut [Level], factor: &Factor, loads: &[Vec6], motion: &mut [Vec6]) {
    let Some((level, deeper)) = levels.split_first_mut() else {
        motion.copy_from_slice(loads);
        factor.solve(motion);
        return;
    };
    level.sweep_up(&networks[0], loads, motion);
    let CoarseVectors { loads, motions: [first, second], resistance } = &mut level.coarse;
    cycle(&networks[1..], deeper, factor, loads, first);
    let (mut first_scale, mut second_scale) = (1.0, 0.0);
    if !deeper.is_empty() {
        // One or two steps of conjugate gradients keep the errors of the levels from multiplying.
        let quotient = |work: f64, energy: f64| if energy > 0.0 { work / energy } else { 0.0 };
        let first_energy = networks[1].resist(first, resistance, |_| ());
        first_scale = quotient(dot(first, loads), first_energy);
        if level.cycle_coarse_twice {
            add_scaled(loads, resistance, -first_scale);
            cycle(&networks[1..], deeper, factor, loads, second);
            let overlap = quotient(dot(second, resistance), first_energy);
            add_scaled(second, first, -overlap);
            second_scale = quotient(dot(second, loads), networks[1].resist(second, resistance, |_| ()));
        }
    }
    for (first, second) in first.iter_mut().zip(second) {
        *first = *first * (first_scale * OVERCORRECTION) + *second * (second_scale * OVERCORRECTION);
    }
    level.sweep_down(&networks[0], motion);
}

impl Level {
    fn new(
        network: &Network,
        aggregate_of: Vec<u32>,
        aggregate_count: usize,
        cycle_coarse_twice: bool,
    ) -> Self {
        let mut inverse_diagonal = vec![Symmetric6::default(); network.node_count()];
        for node in (1..network.node_count()).rev() {
            let mut diagonal = inverse_diagonal[node];
            for (lower, stiffness) in network.links_of(node) {
                diagonal += stiffness;
                inverse_diagonal[lower] += stiffness;
            }
            inverse_diagonal[node] = diagonal.inverse();
        }
        let vector = || vec![Vec6::ZERO; aggregate_count];
        Self {
            aggregate_of,
            inverse_diagonal,
            residual: vec![Vec6::ZERO; network.node_count()],
            coarse: CoarseVectors { loads: vector(), motions: [vector(), vector()], resistance: vector() },
            cycle_coarse_twice,
        }
    }

    /// Relaxes the nodes in rising order, from rest, and sums what is left over each aggregate.
    fn sweep_up(&mut self, network: &Network, loads: &[Vec6], motion: &mut [Vec6]) {
        let residual = self.residual.as_mut_slice();
        motion[GROUND_NODE] = Vec6::ZERO;
        for node in 1..network.node_count() {
            let (links, mut load) = (network.links_of(node), loads[node]);
            for (lower, stiffness) in links.clone() {
                load += stiffness * motion[lower];
            }
            let relaxed = &self.inverse_diagonal[node] * load;
            motion[node] = relaxed;
            residual[node] = Vec6::ZERO;
            for (lower, stiffness) in links {
                residual[lower] += stiffness * relaxed;
            }
        }
        residual[GROUND_NODE] = Vec6::ZERO;
        self.coarse.loads.fill(Vec6::ZERO);
        for (&aggregate, &residual) in self.aggregate_of.iter().zip(&*residual) {
            self.coarse.loads[aggregate as usize] += residual;
        }
    }

    /// Adds the motion of the aggregates, and relaxes the nodes in falling order.
    fn sweep_down(&mut self, network: &Network, motion: &mut [Vec6]) {
        let (residual, coarse) = (self.residual.as_mut_slice(), self.coarse.motions[0].as_slice());
        for node in (1..network.node_count()).rev() {
            let (links, aggregate) = (network.links_of(node), self.aggregate_of[node]);
            let (shift, mut load) = (coarse[aggregate as usize], residual[node]);
            for (lower, stiffness) in links.clone() {
                let other = self.aggregate_of[lower];
                if other != aggregate {
                    let force = stiffness * (shift - coarse[other as usize]);
                    load -= force;
                    residual[lower] += force;
                }
            }
            let relaxed = &self.inverse_diagonal[node] * load;
            motion[node] += shift + relaxed;
            for (lower, stiffness) in links {
                residual[lower] += stiffness * relaxed;
            }
        }
    }
}
