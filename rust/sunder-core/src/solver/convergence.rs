//! Deciding when the stress in every link is right.
//!
//! A link's energy over its volume is its mean square stress, up to the modulus. The error left is
//! taken to be the last step, times what the rate of convergence says is still to come.

use super::algebra::{Vec6, dot};
use super::network::Network;

/// The share of the error taken to survive an iteration until there is a history to measure it by.
const ASSUMED_RATE: f64 = 0.8;
/// Keeps the estimate finite when steps fail to shrink.
const SLOWEST_RATE: f64 = 0.97;
/// Enough nodes to find the typical stress.
const SAMPLED_NODES: usize = 127;
/// Where most links carry nothing, this share of the mean square stress counts as typical.
const LEAST_TYPICAL_SHARE: f64 = 1e-6;

pub struct Convergence<'a> {
    volumes: &'a [f32],
    total_volume: f64,
    tolerance: f64,
    /// Each link's energy in the latest search direction.
    direction_energies: Vec<f64>,
    step_energies: Vec<f64>,
}

impl<'a> Convergence<'a> {
    pub fn new(volumes: &'a [f32], tolerance: f64) -> Self {
        Self {
            volumes,
            total_volume: volumes.iter().map(|&volume| f64::from(volume)).sum(),
            tolerance,
            direction_energies: vec![0.0; volumes.len()],
            step_energies: Vec::new(),
        }
    }

    /// Takes the energy of each link in a new search direction, in order.
    pub fn direction_recorder(&mut self) -> impl FnMut(f64) {
        let mut slots = self.direction_energies.iter_mut();
        move |energy| {
            if let Some(slot) = slots.next() {
                *slot = energy;
            }
        }
    }

    /// Call once after each `step` along the recorded direction.
    pub fn is_reached(
        &mut self,
        network: &Network,
        loads: &[Vec6],
        motion: &[Vec6],
        step: f64,
        direction_energy: f64,
    ) -> bool {
        let error_size = step * self.error_per_step(step * step * direction_energy) / self.tolerance;
        let (error_scale, energy) = (error_size * error_size, dot(loads, motion));
        if error_scale * direction_energy > energy {
            return false;
        }
        let typical = self.typical_density(network, motion, energy / self.total_volume);
        (1..network.node_count()).all(|node| {
            network.row(node).all(|link| {
                let error = error_scale * self.direction_energies[link];
                error <= typical * f64::from(self.volumes[link])
                    || error <= network.energy(node, link, motion)
            })
        })
    }

    /// Records a step, and gives the size of all steps to come as a multiple of it, one at least.
    fn error_per_step(&mut self, energy: f64) -> f64 {
        let rate = match self.step_energies[..] {
            [.., before_last, last] => (energy / before_last).sqrt().sqrt().max((energy / last).sqrt()),
            _ => ASSUMED_RATE,
        };
        self.step_energies.push(energy);
        let rate = rate.min(SLOWEST_RATE);
        (rate / (1.0 - rate)).max(1.0)
    }

    /// The upper quartile of energy over volume. The mean would let one overloaded neck excuse
    /// errors everywhere else, and the median of a column is nothing.
    fn typical_density(&self, network: &Network, motion: &[Vec6], mean: f64) -> f64 {
        let mut densities = Vec::new();
        // From the last node, which always has a link.
        for node in (1..network.node_count()).rev().step_by((network.node_count() / SAMPLED_NODES) | 1) {
            let density = |link| network.energy(node, link, motion) / f64::from(self.volumes[link]);
            densities.extend(network.row(node).map(density));
        }
        let place = densities.len() * 3 / 4;
        let quartile = *densities.select_nth_unstable_by(place, f64::total_cmp).1;
        quartile.max(LEAST_TYPICAL_SHARE * mean).min(mean)
    }
}
