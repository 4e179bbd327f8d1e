//! One connected set of blocks, with its motions and loads taken about its own middle.

use std::iter::once;
use std::sync::atomic::{AtomicBool, Ordering};

use glam::{DVec3, Vec3};

use super::algebra::Vec6;
use super::graph::{Block, Bond, Displacement, GROUND, Load};
use super::inertia_relief::{BlockInertia, Inertia};
use super::multigrid::Multigrid;
use super::network::{GROUND_NODE, Network, Rows};
use super::partition::ConnectedSet;
use super::springs::Springs;
use super::{Outcome, conjugate_gradients, takedown};

pub struct Structure {
    /// Node `n` is block `blocks[n - 1]`.
    blocks: Vec<u32>,
    /// `None` for a block with no bonds.
    system: Option<Box<System>>,
}

struct System {
    origin: DVec3,
    /// From the origin to each block.
    arms: Vec<DVec3>,
    /// The nodes and the bond of each, until `elastic` takes them over.
    links: Vec<([u32; 2], u32)>,
    free_body: Option<FreeBody>,
    /// Made for the first loads that statics alone cannot solve.
    elastic: Option<Elastic>,
}

struct Elastic {
    /// Of each link of the finest network.
    volumes: Vec<f32>,
    multigrid: Multigrid,
}

struct FreeBody {
    inertia: Inertia,
    /// Tied to the ground to fix the body's place. Under balanced loads the tie carries nothing.
    pinned_node: usize,
}

impl Structure {
    pub fn new(set: ConnectedSet, node_of_block: &[u32], blocks: &[Block], bonds: &[Bond]) -> Self {
        let system =
            (!set.bonds.is_empty()).then(|| Box::new(System::new(&set, node_of_block, blocks, bonds)));
        Self { blocks: set.blocks, system }
    }

    pub fn solve(
        &mut self,
        bonds: &[Bond],
        tolerance: f64,
        loads: &[Load],
        displacement: &mut [Displacement],
        cancel: &AtomicBool,
    ) -> Outcome {
        let Some(system) = &mut self.system else {
            self.blocks.iter().for_each(|&block| displacement[block as usize] = [0.0; 6]);
            return Outcome { converged: true, iterations: 0 };
        };
        if cancel.load(Ordering::Relaxed) {
            return Outcome { converged: false, iterations: 0 };
        }
        let System { origin, arms, links, free_body, elastic } = &mut **system;
        let members = || self.blocks.iter().map(|&block| block as usize).zip(arms.iter().copied());
        let load_about_origin = |(block, arm): (usize, DVec3)| {
            let (force, torque) = (loads[block].force.as_dvec3(), loads[block].torque.as_dvec3());
            if (force + torque).is_finite() {
                Vec6::new(force, torque + arm.cross(force))
            } else {
                Vec6::ZERO
            }
        };
        let motion_about_origin = |(block, arm): (usize, DVec3)| {
            let (translation, rotation) = Vec6::from_array(displacement[block]).split();
            Vec6::new(translation - rotation.cross(arm), rotation)
        };
        let mut loads: Vec<Vec6> = once(Vec6::ZERO).chain(members().map(load_about_origin)).collect();
        free_body.iter().for_each(|body| body.inertia.relieve(&mut loads[1..]));
        let springs_of = |bond: u32| Springs::new(&bonds[bond as usize], *origin);
        let by_statics = elastic.is_none().then(|| takedown::solve(links, springs_of, &loads, tolerance));
        let (motion, outcome) = if let Some(motion) = by_statics.flatten() {
            (motion, Outcome { converged: true, iterations: 0 })
        } else {
            let mut motion: Vec<Vec6> = once(Vec6::ZERO).chain(members().map(motion_about_origin)).collect();
            if let Some(body) = free_body {
                let rigid_motion = motion[body.pinned_node];
                motion[1..].iter_mut().for_each(|motion| *motion -= rigid_motion);
            }
            let Elastic { volumes, multigrid } =
                elastic.get_or_insert_with(|| Elastic::new(&std::mem::take(links), springs_of, arms));
            let outcome =
                conjugate_gradients::solve(multigrid, volumes, &loads, &mut motion, tolerance, cancel);
            (motion, outcome)
        };
        for ((block, arm), motion) in members().zip(&motion[1..]) {
            let (translation, rotation) = motion.split();
            displacement[block] = Vec6::new(translation + rotation.cross(arm), rotation).to_array();
        }
        outcome
    }
}

impl System {
    fn new(set: &ConnectedSet, node_of_block: &[u32], blocks: &[Block], bonds: &[Bond]) -> Self {
        let centers = || set.blocks.iter().map(|&block| blocks[block as usize].center);
        let origin = centers().map(Vec3::as_dvec3).sum::<DVec3>() / set.blocks.len() as f64;
        let arms: Vec<DVec3> = centers().map(|center| center.as_dvec3() - origin).collect();
        let node =
            |block: u32| if block == GROUND { GROUND_NODE as u32 } else { node_of_block[block as usize] };
        let mut links: Vec<_> =
            set.bonds.iter().map(|&bond| (bonds[bond as usize].blocks.map(node), bond)).collect();

        let mut free_body = None;
        if links.iter().all(|&([_, second], _)| second as usize != GROUND_NODE) {
            // The tie copies the largest bond, so that it is no softer than what it holds.
            let area = |bond: u32| bonds[bond as usize].area;
            let largest = links.iter().fold(links[0], |a, &b| if area(b.1) > area(a.1) { b } else { a });
            let ([pinned_node, _], bond) = largest;
            links.push(([pinned_node, GROUND_NODE as u32], bond));
            let inertia = inertia(set, node_of_block, blocks, bonds, &arms);
            free_body = Some(FreeBody { inertia, pinned_node: pinned_node as usize });
        }

        Self { origin, arms, links, free_body, elastic: None }
    }
}

impl Elastic {
    fn new(links: &[([u32; 2], u32)], springs_of: impl Fn(u32) -> Springs, arms: &[DVec3]) -> Self {
        let rows = Rows::new(arms.len() + 1, links);
        let (mut network, mut volumes) =
            (Network::with_capacity(links.len()), Vec::with_capacity(links.len()));
        for node in 1..=arms.len() {
            for &(lower, bond) in rows.of(node) {
                let springs = springs_of(bond);
                network.push_link(lower, springs.stiffness(), springs.strength());
                volumes.push(springs.volume() as f32);
            }
            network.finish_node();
        }
        let centers = once(Vec3::ZERO).chain(arms.iter().map(|arm| arm.as_vec3())).collect();
        Self { volumes, multigrid: Multigrid::new(network, centers) }
    }
}

/// Blocks have no shape, so each counts as a cube that reaches as far as its bonds on average.
fn inertia(
    set: &ConnectedSet,
    node_of_block: &[u32],
    blocks: &[Block],
    bonds: &[Bond],
    arms: &[DVec3],
) -> Inertia {
    let mut sums = vec![(0.0, 0.0); arms.len()];
    for bond in set.bonds.iter().map(|&bond| &bonds[bond as usize]) {
        for block in bond.blocks.map(|block| block as usize) {
            let distance_squared = bond.center.as_dvec3().distance_squared(blocks[block].center.as_dvec3());
            let (sum, count) = &mut sums[node_of_block[block] as usize - 1];
            *sum += distance_squared.max(0.25 * f64::from(bond.area));
            *count += 1.0;
        }
    }
    let parts = set.blocks.iter().zip(arms).zip(sums).map(|((&block, &arm), (sum, count))| {
        BlockInertia::new(arm, blocks[block as usize].mass, sum / count)
    });
    Inertia::new(parts.collect())
}
