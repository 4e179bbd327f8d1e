//! Statics alone: each block hands its load to a neighbor that is nearer to the ground.
//!
//! That is the answer if the links left out are not strained by it, as in a structure without loops,
//! or a wall that only bears its own weight. Their energy bounds the error of every link (Prager and
//! Synge), so any other structure is found out at its first strained one.

use super::algebra::Vec6;
use super::network::{GROUND_NODE, Rows};
use super::springs::Springs;

/// The motion that `loads` cause, if statics finds it within `tolerance` of the least stress on any
/// load's way. Each link is two nodes and a tag that `springs_of` knows.
pub fn solve(
    links: &[([u32; 2], u32)],
    springs_of: impl Fn(u32) -> Springs,
    loads: &[Vec6],
    tolerance: f64,
) -> Option<Vec<Vec6>> {
    let neighbors = Rows::both_ways(loads.len(), links);
    let steps = steps_from_ground(&neighbors, loads.len());
    let mut carried = loads.to_vec();
    for step in steps[1..].iter().rev() {
        let load = carried[step.node];
        carried[step.bearer] += load;
    }

    let (mut motion, mut is_placed) = (vec![Vec6::ZERO; loads.len()], vec![false; loads.len()]);
    is_placed[GROUND_NODE] = true;
    let (mut error, mut least_density, mut least_volume) = (0.0, f64::INFINITY, f64::INFINITY);
    for &Step { node, bearer, link } in &steps[1..] {
        let springs = springs_of(link);
        let (strain, energy) = springs.give_under(carried[node]);
        (motion[node], is_placed[node]) = (motion[bearer] + strain, true);
        least_density = least_density.min(energy / springs.volume());
        least_volume = least_volume.min(springs.volume());
        for &(other, other_link) in neighbors.of(node) {
            if is_placed[other as usize] && (other as usize, other_link) != (bearer, link) {
                let springs = springs_of(other_link);
                error += springs.energy(motion[node] - motion[other as usize]);
                least_volume = least_volume.min(springs.volume());
            }
        }
        let is_right = error <= tolerance * tolerance * least_density * least_volume;
        if !(is_right && energy.is_finite()) {
            return None;
        }
    }
    Some(motion)
}

/// A node, and the link by which another bears it.
struct Step {
    node: usize,
    bearer: usize,
    link: u32,
}

/// Breadth first, starting with the ground itself.
fn steps_from_ground(neighbors: &Rows, node_count: usize) -> Vec<Step> {
    let (mut steps, mut is_reached) = (Vec::with_capacity(node_count), vec![false; node_count]);
    steps.push(Step { node: GROUND_NODE, bearer: GROUND_NODE, link: 0 });
    is_reached[GROUND_NODE] = true;
    let mut next = 0;
    while let Some(&Step { node: bearer, .. }) = steps.get(next) {
        next += 1;
        for &(node, link) in neighbors.of(bearer) {
            if !std::mem::replace(&mut is_reached[node as usize], true) {
                steps.push(Step { node: node as usize, bearer, link });
            }
        }
    }
    steps
}
