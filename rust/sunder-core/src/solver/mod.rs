//! Static stress in a graph of rigid blocks joined by elastic bonds.
//!
//! Each connected set of blocks is solved by itself. All its motions and loads are taken about one
//! origin, so blocks that move rigidly together have equal unknowns, and the stiffness matrix is a
//! graph Laplacian with a 6 x 6 weight on each link. Merging blocks is then a sum of weights, and
//! forces come from differences, which stay accurate when a structure sways far more than it strains.
//!
//! Statics alone is tried first. Where loads share their ways to the ground, conjugate gradients run
//! on that matrix, preconditioned by a hierarchy of ever larger rigid aggregates whose last level is
//! factored. Small or slender sets are factored whole.

mod aggregate;
mod algebra;
mod conjugate_gradients;
mod convergence;
mod factor;
mod graph;
mod inertia_relief;
mod multigrid;
mod network;
mod ordering;
mod partition;
mod springs;
mod structure;
mod takedown;

use std::sync::atomic::AtomicBool;

pub use graph::{Block, Bond, BondForce, Displacement, GROUND, Load, Stress};
pub use springs::ELASTIC_MODULUS;
use structure::Structure;

/// The stress error that [`Solver::solve`] aims for, as a share: see [`Solver::solve_to`].
pub const DEFAULT_TOLERANCE: f32 = 0.02;

/// How a solve ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Outcome {
    /// False after a cancel or at the iteration limit. The displacement is then a good warm start,
    /// but its stresses are not to be trusted.
    pub converged: bool,
    /// The most iterations that any connected set took. Statics alone takes none.
    pub iterations: u32,
}

/// A graph prepared for any number of load cases.
pub struct Solver {
    blocks: Vec<Block>,
    bonds: Vec<Bond>,
    /// Whether each bond carries load.
    sound: Vec<bool>,
    structures: Vec<Structure>,
}

impl Solver {
    /// Finds the connected sets. Each gets its preconditioner in the first solve that needs one.
    ///
    /// A bond carries nothing if it has no area, names a missing block or one block twice, has axes
    /// that are not a frame, or holds a number that is not finite.
    pub fn new(blocks: Vec<Block>, bonds: Vec<Bond>) -> Self {
        let sound: Vec<bool> = bonds.iter().map(|bond| bond.is_sound(&blocks)).collect();
        let (sets, node_of_block) = partition::connected_sets(blocks.len(), &bonds, &sound);
        let structures =
            sets.into_iter().map(|set| Structure::new(set, &node_of_block, &blocks, &bonds)).collect();
        Self { blocks, bonds, sound, structures }
    }

    pub fn blocks(&self) -> &[Block] {
        &self.blocks
    }

    pub fn bonds(&self) -> &[Bond] {
        &self.bonds
    }

    /// [`Self::solve_to`] at [`DEFAULT_TOLERANCE`].
    pub fn solve(
        &mut self,
        loads: &[Load],
        displacement: &mut [Displacement],
        cancel: &AtomicBool,
    ) -> Outcome {
        self.solve_to(DEFAULT_TOLERANCE, loads, displacement, cancel)
    }

    /// Finds the displacement that balances `loads`, starting from the one given unless zero is
    /// nearer. A set with no bond to the ground is balanced by its own inertia.
    ///
    /// It stops when the estimated stress error of every bond is within `tolerance` of that bond's
    /// own stress, or of the typical stress of its set if that is larger.
    ///
    /// # Panics
    /// If `loads` or `displacement` does not have one entry for each block.
    pub fn solve_to(
        &mut self,
        tolerance: f32,
        loads: &[Load],
        displacement: &mut [Displacement],
        cancel: &AtomicBool,
    ) -> Outcome {
        assert_eq!(loads.len(), self.blocks.len(), "one load for each block");
        assert_eq!(displacement.len(), self.blocks.len(), "one displacement for each block");
        let mut all = Outcome { converged: true, iterations: 0 };
        for structure in &mut self.structures {
            let outcome = structure.solve(&self.bonds, tolerance.into(), loads, displacement, cancel);
            all.converged &= outcome.converged;
            all.iterations = all.iterations.max(outcome.iterations);
        }
        all
    }

    /// What each bond applies to its first block, in the order of the bonds.
    pub fn bond_forces(&self, displacement: &[Displacement]) -> Vec<BondForce> {
        self.map_bonds(displacement, springs::SectionForces::in_graph_axes)
    }

    /// The peak stresses of each bond, in the order of the bonds.
    pub fn stresses(&self, displacement: &[Displacement]) -> Vec<Stress> {
        self.map_bonds(displacement, springs::SectionForces::stress)
    }

    fn map_bonds<T: Default>(
        &self,
        displacement: &[Displacement],
        read: impl Fn(&springs::SectionForces) -> T,
    ) -> Vec<T> {
        let forces = |bond| springs::SectionForces::new(bond, &self.blocks, displacement);
        let bonds = self.bonds.iter().zip(&self.sound);
        bonds.map(|(bond, &sound)| if sound { read(&forces(bond)) } else { T::default() }).collect()
    }
}
