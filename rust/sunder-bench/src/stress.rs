//! The stress solver beside NVIDIA Blast's, as the crate `blast-stress-solver` builds it (scalar).
//!
//! Both get the same blocks, bonds and gravity, on one thread, from a cold start. Most structures have
//! a hole in them, since a solve follows a hit. The two model bonds differently, so each is judged
//! against its own converged answer: the root-mean-square error of the bond forces and torques
//! must be within 1%, with torques divided by the width of a block.
//!
//! Blast is given the fewest iterations that reach this, found beforehand, and the settings of its
//! own high-level solver. Sunder has no such help: it runs to its default tolerance, and its error
//! is checked and printed. A time covers set-up, the solve and the bond forces, and is the best of
//! several runs, taken in turns.
//!
//! The intact cubes show both at their best. Every column is alike, so Blast is exact after one
//! iteration for each layer, and Sunder needs statics alone.
//!
//! The last row is Sunder alone: set-up, a warm solve and stresses after a second hit.

use std::collections::HashMap;
use std::sync::atomic::AtomicBool;
use std::time::Instant;

use blast_stress_solver as blast;
use glam::{IVec3, Vec3, ivec3};
use sunder_core::solver::{Block, Bond, BondForce, Displacement, GROUND, Load, Solver};

use crate::report::Row;

const ACCURACY: f64 = 0.01;
const RUNS: usize = 5;
/// Four voxels of 0.1 m.
const WIDTH: f32 = 0.4;
const BLOCK_MASS: f32 = 2400.0 * WIDTH * WIDTH * WIDTH;
const GRAVITY: Vec3 = Vec3::new(0.0, -9.81, 0.0);
static NEVER: AtomicBool = AtomicBool::new(false);

pub fn run() {
    let cases = [
        ("solid", solid(13)),
        ("solid", solid(22)),
        ("solid", solid(29)),
        ("building", building(2, 3)),
        ("building", building(4, 4)),
        ("building", building(5, 6)),
        ("bridge", bridge(2, 8)),
        ("bridge", bridge(6, 14)),
        ("bridge", bridge(10, 18)),
        ("intact cube", intact(13)),
        ("intact cube", intact(22)),
    ];
    for (name, cells) in cases {
        let at_least = if cells.len() < 5000 { 1.0 } else { 2.0 };
        compare(name, &Graph::new(&cells)).at_least("speedup", at_least).print();
    }
    solve_again(building(5, 6));
}

/// The cells of a box that `filled` keeps, less a ball.
fn cells(size: IVec3, hole: IVec3, radius: i32, filled: impl Fn(IVec3) -> bool) -> Vec<IVec3> {
    let all =
        (0..size.z).flat_map(|z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec3(x, y, z))));
    all.filter(|&cell| filled(cell) && cell.distance_squared(hole) > radius * radius).collect()
}

fn intact(side: i32) -> Vec<IVec3> {
    cells(IVec3::splat(side), IVec3::NEG_ONE, 0, |_| true)
}

/// A cube with a bite out of its foot.
fn solid(side: i32) -> Vec<IVec3> {
    cells(IVec3::splat(side), ivec3(0, 0, side / 3), side / 3, |_| true)
}

/// Floors and walls one block thick, with a doorway in each wall, and a corner shot away.
fn building(rooms: i32, storeys: i32) -> Vec<IVec3> {
    let size = ivec3(9 * rooms + 1, 7 * storeys, 9 * rooms + 1);
    cells(size, ivec3(0, 2, 0), 4, |cell| {
        let (x, y, z) = (cell.x % 9, cell.y % 7, cell.z % 9);
        let doorway = y < 4 && ((4..6).contains(&x) || (4..6).contains(&z));
        y == 6 || ((x == 0 || z == 0) && !doorway)
    })
}

/// A deck two blocks thick with parapets, on piers 40 blocks apart, with a hole in the first span.
fn bridge(spans: i32, width: i32) -> Vec<IVec3> {
    cells(ivec3(40 * spans + 3, 13, width), ivec3(15, 11, 0), 3, |cell| match cell.y {
        ..10 => cell.x % 40 < 3,
        10..12 => true,
        _ => cell.z == 0 || cell.z == width - 1,
    })
}

struct Graph {
    blocks: Vec<Block>,
    bonds: Vec<Bond>,
    loads: Vec<Load>,
}

impl Graph {
    /// A block in each cell, with the lowest layer on the ground.
    fn new(cells: &[IVec3]) -> Self {
        let index_of: HashMap<IVec3, u32> = cells.iter().copied().zip(0..).collect();
        let (mut blocks, mut bonds) = (Vec::new(), Vec::new());
        for (&cell, index) in cells.iter().zip(0..) {
            let center = cell.as_vec3() * WIDTH;
            blocks.push(Block { center, mass: BLOCK_MASS });
            for step in IVec3::AXES.map(|axis| -axis) {
                let ground = ((cell + step).y < 0).then_some(GROUND);
                let Some(other) = index_of.get(&(cell + step)).copied().or(ground) else { continue };
                let normal = step.as_vec3();
                let (u, v) = normal.any_orthonormal_pair();
                bonds.push(Bond {
                    blocks: [index, other],
                    center: center + normal * (0.5 * WIDTH),
                    axes: [normal, u, v],
                    area: WIDTH * WIDTH,
                    second_moments: [WIDTH.powi(4) / 12.0; 2],
                    reach: [0.5 * WIDTH; 2],
                    length: if other == GROUND { 0.5 * WIDTH } else { WIDTH },
                });
            }
        }
        let loads = vec![Load { force: GRAVITY * BLOCK_MASS, torque: Vec3::ZERO }; blocks.len()];
        Self { blocks, bonds, loads }
    }

    fn at_rest(&self) -> Vec<Displacement> {
        vec![[0.0; 6]; self.blocks.len()]
    }

    fn solver(&self) -> Solver {
        Solver::new(self.blocks.clone(), self.bonds.clone())
    }
}

/// A graph in Blast's terms, where the ground is a node without mass.
struct BlastGraph {
    nodes: Vec<blast::StressNodeDesc>,
    bonds: Vec<blast::StressBondDesc>,
    velocities: Vec<blast::StressVelocity>,
}

impl BlastGraph {
    fn new(graph: &Graph) -> Self {
        let vector = |vector: Vec3| blast::Vec3::new(vector.x, vector.y, vector.z);
        let node = |block: &Block| blast::StressNodeDesc {
            com: vector(block.center),
            mass: block.mass,
            inertia: block.mass * WIDTH * WIDTH / 6.0,
        };
        let ground = graph.blocks.len() as u32;
        let bond = |bond: &Bond| blast::StressBondDesc {
            centroid: vector(bond.center),
            node0: bond.blocks[0],
            node1: bond.blocks[1].min(ground),
        };
        let falling = blast::StressVelocity { lin: vector(GRAVITY), ..Default::default() };
        Self {
            nodes: graph.blocks.iter().map(node).chain([Default::default()]).collect(),
            bonds: graph.bonds.iter().map(bond).collect(),
            velocities: graph.blocks.iter().map(|_| falling).chain([Default::default()]).collect(),
        }
    }

    fn start(&self) -> BlastRun<'_> {
        let settings = blast::StressDataParams { equalize_masses: true, center_bonds: true };
        let processor =
            blast::StressProcessor::new(&self.nodes, &self.bonds, settings).expect("a graph with bonds");
        BlastRun {
            graph: self,
            processor,
            impulses: vec![Default::default(); self.bonds.len()],
            iterations: 0,
        }
    }

    /// The converged forces, and the fewest iterations that come within `ACCURACY` of them.
    fn calibrate(&self) -> (Vec<BondForce>, u32) {
        const STRIDE: u32 = 25;
        let mut run = self.start();
        let mut history = vec![run.forces()];
        // Converged: the latter quarter of the run changed the forces by a tenth of the accuracy.
        while history.len() < 3
            || error(&history[history.len() * 3 / 4 - 1], &history[history.len() - 1]) > 0.1 * ACCURACY
        {
            assert!(run.iterations < 20_000, "Blast does not converge");
            run.iterate(STRIDE);
            history.push(run.forces());
        }
        let converged = run.forces();
        let too_few = history.iter().take_while(|forces| error(forces, &converged) > ACCURACY).count() - 1;
        let mut run = self.start();
        run.iterate((too_few as u32 * STRIDE).max(1));
        while error(&run.forces(), &converged) > ACCURACY {
            run.iterate(1);
        }
        (converged, run.iterations)
    }
}

struct BlastRun<'a> {
    graph: &'a BlastGraph,
    processor: blast::StressProcessor,
    impulses: Vec<blast::StressImpulse>,
    iterations: u32,
}

impl BlastRun<'_> {
    /// Goes on from where the last call stopped, with no loss of search directions.
    fn iterate(&mut self, iterations: u32) {
        let resume = self.iterations > 0;
        let settings =
            blast::StressSolverParams { max_iterations: iterations, tolerance: 1e-6, warm_start: resume };
        // The crate reports reaching the iteration limit as an error, and fills the impulses anyway.
        let _ = self.processor.solve(&mut self.impulses, &self.graph.velocities, settings, resume);
        self.iterations += iterations;
    }

    fn forces(&self) -> Vec<BondForce> {
        let vector = |vector: blast::Vec3| Vec3::new(vector.x, vector.y, vector.z);
        self.impulses
            .iter()
            .map(|impulse| BondForce { force: vector(impulse.lin), torque: vector(impulse.ang) })
            .collect()
    }
}

fn error(forces: &[BondForce], converged: &[BondForce]) -> f64 {
    let square =
        |force: Vec3, torque: Vec3| f64::from(force.length_squared() + (torque / WIDTH).length_squared());
    let differences =
        forces.iter().zip(converged).map(|(a, b)| square(a.force - b.force, a.torque - b.torque));
    let sizes = converged.iter().map(|bond| square(bond.force, bond.torque));
    (differences.sum::<f64>() / sizes.sum::<f64>()).sqrt()
}

/// Runs `work`, and lowers `best` to its time in milliseconds.
fn time<T>(best: &mut f64, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = work();
    *best = best.min(start.elapsed().as_secs_f64() * 1e3);
    result
}

fn compare(name: &str, graph: &Graph) -> Row {
    let (mut solver, mut displacement) = (graph.solver(), graph.at_rest());
    assert!(solver.solve_to(1e-6, &graph.loads, &mut displacement, &NEVER).converged);
    let converged = solver.bond_forces(&displacement);
    drop(solver);
    let peer = BlastGraph::new(graph);
    let (peer_converged, peer_iterations) = peer.calibrate();

    let (mut own_time, mut peer_time) = (f64::INFINITY, f64::INFINITY);
    let (mut own_error, mut peer_error, mut own_iterations) = (0.0, 0.0, 0);
    for _ in 0..RUNS {
        let forces = time(&mut own_time, || {
            let (mut solver, mut displacement) = (graph.solver(), graph.at_rest());
            own_iterations = solver.solve(&graph.loads, &mut displacement, &NEVER).iterations;
            solver.bond_forces(&displacement)
        });
        own_error = error(&forces, &converged);
        let run = time(&mut peer_time, || {
            let mut run = peer.start();
            run.iterate(peer_iterations);
            run
        });
        peer_error = error(&run.forces(), &peer_converged);
    }
    assert!(own_error <= ACCURACY, "{name}: Sunder is off by {own_error}");
    Row::new("stress", &format!("{name}, {} nodes", graph.blocks.len()))
        .race(own_time, "blast", peer_time)
        .figure("sunder iterations", own_iterations.into(), "")
        .figure("blast iterations", peer_iterations.into(), "")
        .figure("sunder error", 100.0 * own_error, "%")
        .figure("blast error", 100.0 * peer_error, "%")
}

fn solve_again(cells: Vec<IVec3>) {
    let before = Graph::new(&cells);
    let mut displacement = before.at_rest();
    assert!(before.solver().solve(&before.loads, &mut displacement, &NEVER).converged);
    let survives = |(cell, _): &(IVec3, Displacement)| cell.distance_squared(ivec3(18, 3, 0)) > 9;
    let (cells, start): (Vec<_>, Vec<_>) = cells.into_iter().zip(displacement).filter(survives).unzip();
    let after = Graph::new(&cells);
    let (mut best, mut iterations) = (f64::INFINITY, 0);
    for _ in 0..RUNS {
        std::hint::black_box(time(&mut best, || {
            let (mut solver, mut displacement) = (after.solver(), start.clone());
            let outcome = solver.solve(&after.loads, &mut displacement, &NEVER);
            assert!(outcome.converged);
            iterations = outcome.iterations;
            solver.stresses(&displacement)
        }));
    }
    Row::new("stress", &format!("building after a second hit, {} nodes", cells.len()))
        .figure("sunder", best, "ms")
        .figure("sunder iterations", iterations.into(), "")
        .at_most("sunder", 100.0)
        .print();
}
