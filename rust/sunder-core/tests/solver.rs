//! The stress solver against beam theory, statics and its own converged answers.

use std::collections::BTreeMap;
use std::sync::atomic::AtomicBool;

use fastrand::Rng;
use glam::{DVec3, IVec3, Quat, Vec3, ivec3, vec3};
use sunder_core::solver::{
    Block, Bond, Displacement, ELASTIC_MODULUS, GROUND, Load, Outcome, Solver, Stress,
};

const DENSITY: f32 = 2400.0;
const GRAVITY: f32 = 9.81;
const UNIT_WEIGHT: f32 = DENSITY * GRAVITY;
static NEVER: AtomicBool = AtomicBool::new(false);

#[derive(Clone, Default)]
struct Graph {
    blocks: Vec<Block>,
    bonds: Vec<Bond>,
}

struct Solved {
    solver: Solver,
    displacement: Vec<Displacement>,
    outcome: Outcome,
    stresses: Vec<Stress>,
}

fn cells(size: IVec3) -> impl Iterator<Item = IVec3> {
    (0..size.z).flat_map(move |z| (0..size.y).flat_map(move |y| (0..size.x).map(move |x| ivec3(x, y, z))))
}

fn square_bond(blocks: [u32; 2], center: Vec3, normal: Vec3, width: f32, length: f32) -> Bond {
    let (u, v) = normal.any_orthonormal_pair();
    let (area, second_moments, reach) = (width * width, [width.powi(4) / 12.0; 2], [0.5 * width; 2]);
    Bond { blocks, center, axes: [normal, u, v], area, second_moments, reach, length }
}

impl Graph {
    /// Groups voxels of `width` into blocks of `group` cubed. `is_ground` is asked of empty cells.
    fn from_voxels(
        voxels: impl Iterator<Item = IVec3>,
        width: f32,
        group: i32,
        is_ground: impl Fn(IVec3) -> bool,
    ) -> Self {
        let mut members: BTreeMap<[i32; 3], Vec<IVec3>> = BTreeMap::new();
        voxels.for_each(|voxel| members.entry((voxel / group).to_array()).or_default().push(voxel));
        let numbered =
            || members.values().zip(0..).flat_map(|(list, block)| list.iter().map(move |&v| (v, block)));
        let block_of: BTreeMap<[i32; 3], u32> =
            numbered().map(|(voxel, block)| (voxel.to_array(), block)).collect();
        let mean = |list: &[IVec3]| list.iter().sum::<IVec3>().as_vec3() / list.len() as f32;
        let block = |list: &Vec<IVec3>| Block {
            center: (mean(list) + 0.5) * width,
            mass: DENSITY * width.powi(3) * list.len() as f32,
        };
        let mut faces: BTreeMap<([u32; 2], usize, i32), Vec<IVec3>> = BTreeMap::new();
        for (voxel, first) in numbered() {
            for (axis, sign) in (0..3).flat_map(|axis| [(axis, 1), (axis, -1)]) {
                let next = voxel + IVec3::AXES[axis] * sign;
                let second = block_of.get(&next.to_array()).copied().or(is_ground(next).then_some(GROUND));
                if let Some(second) = second.filter(|&second| second > first) {
                    faces.entry(([first, second], axis, sign)).or_default().push(voxel);
                }
            }
        }
        let bond = |((blocks, axis, sign), list): (([u32; 2], usize, i32), Vec<IVec3>)| {
            let (middle, tangents) = (mean(&list), [(axis + 1) % 3, (axis + 2) % 3]);
            let offsets =
                |tangent: usize| list.iter().map(move |voxel| voxel[tangent] as f32 - middle[tangent]);
            let normal = Vec3::AXES[axis] * sign as f32;
            Bond {
                blocks,
                center: (middle + 0.5 + 0.5 * normal) * width,
                axes: [normal, Vec3::AXES[tangents[0]], Vec3::AXES[tangents[1]]],
                area: list.len() as f32 * width * width,
                second_moments: tangents
                    .map(|t| offsets(t).map(|x| x * x + 1.0 / 12.0).sum::<f32>() * width.powi(4)),
                reach: tangents.map(|t| (offsets(t).map(f32::abs).fold(0.0, f32::max) + 0.5) * width),
                length: group as f32 * width * if blocks[1] == GROUND { 0.5 } else { 1.0 },
            }
        };
        Self { blocks: members.values().map(block).collect(), bonds: faces.into_iter().map(bond).collect() }
    }

    fn cantilever(length: i32, thickness: i32, width: f32) -> Self {
        Self::from_voxels(cells(ivec3(length, thickness, thickness)), width, 1, |cell| cell.x < 0)
    }

    fn free_box(size: IVec3, width: f32) -> Self {
        Self::from_voxels(cells(size), width, 1, |_| false)
    }

    fn moved(mut self, rotation: Quat, offset: Vec3) -> Self {
        self.blocks.iter_mut().for_each(|block| block.center = rotation * block.center + offset);
        for bond in &mut self.bonds {
            bond.center = rotation * bond.center + offset;
            bond.axes = bond.axes.map(|axis| rotation * axis);
        }
        self
    }

    /// Returns the new number of the other graph's first block.
    fn append(&mut self, other: Self) -> u32 {
        let first = self.blocks.len() as u32;
        self.blocks.extend(other.blocks);
        let renumber =
            |bond: Bond| Bond { blocks: bond.blocks.map(|block| block.saturating_add(first)), ..bond };
        self.bonds.extend(other.bonds.into_iter().map(renumber));
        first
    }

    fn nearest(&self, point: Vec3) -> u32 {
        let distance = |block: u32| self.blocks[block as usize].center.distance(point);
        (0..self.blocks.len() as u32).min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap()
    }

    fn weight(&self) -> Vec<Load> {
        let weight = |block: &Block| Load { force: Vec3::NEG_Y * GRAVITY * block.mass, torque: Vec3::ZERO };
        self.blocks.iter().map(weight).collect()
    }

    fn at_rest(&self) -> Vec<Displacement> {
        vec![[0.0; 6]; self.blocks.len()]
    }

    fn solver(&self) -> Solver {
        Solver::new(self.blocks.clone(), self.bonds.clone())
    }

    fn solve_from(&self, loads: &[Load], mut displacement: Vec<Displacement>) -> Solved {
        let mut solver = self.solver();
        let outcome = solver.solve(loads, &mut displacement, &NEVER);
        assert!(outcome.converged, "{outcome:?}");
        assert!(displacement.as_flattened().iter().all(|value| value.is_finite()));
        Solved { stresses: solver.stresses(&displacement), solver, displacement, outcome }
    }

    fn solve(&self, loads: &[Load]) -> Solved {
        self.solve_from(loads, self.at_rest())
    }

    fn sag(&self) -> Solved {
        self.solve(&self.weight())
    }
}

impl Solved {
    fn peak_tension(&self) -> f32 {
        self.stresses.iter().map(|stress| stress.tension).fold(0.0, f32::max)
    }

    fn peak_compression(&self) -> f32 {
        self.stresses.iter().map(|stress| stress.compression).fold(0.0, f32::max)
    }

    /// The worst share of a block's load and bond forces, or of the mean of those, left unbalanced.
    fn imbalance(&self, loads: &[Load], width: f32) -> f64 {
        let width = f64::from(width);
        let start =
            |load: &Load| (load.force.as_dvec3(), load.torque.as_dvec3(), f64::from(load.force.length()));
        let mut sums: Vec<_> = loads.iter().map(start).collect();
        for (bond, carried) in self.solver.bonds().iter().zip(self.solver.bond_forces(&self.displacement)) {
            for (block, sign) in
                bond.blocks.into_iter().zip([1.0, -1.0]).filter(|&(block, _)| block != GROUND)
            {
                let (force, torque) = (carried.force.as_dvec3() * sign, carried.torque.as_dvec3() * sign);
                let arm = (bond.center - self.solver.blocks()[block as usize].center).as_dvec3();
                let sum = &mut sums[block as usize];
                sum.0 += force;
                sum.1 += torque + arm.cross(force);
                sum.2 += force.length() + torque.length() / width;
            }
        }
        let mean = sums.iter().map(|sum| sum.2).sum::<f64>() / sums.len() as f64;
        let share = |&(force, torque, size): &(DVec3, DVec3, f64)| {
            (force.length() + torque.length() / width) / size.max(mean)
        };
        sums.iter().map(share).fold(0.0, f64::max)
    }

    /// Checks each bond against a far tighter solve, relative to its own stress or the mean.
    #[track_caller]
    fn assert_converged(&mut self, name: &str, loads: &[Load]) {
        let mut displacement = self.displacement.clone();
        let tight = self.solver.solve_to(1e-5, loads, &mut displacement, &NEVER);
        assert!(tight.converged, "{name}");
        let right = self.solver.stresses(&displacement);
        let size = |stress: &Stress| stress.tension.max(stress.compression);
        let mean = right.iter().map(size).sum::<f32>() / right.len() as f32;
        let error = |(got, right): (&Stress, &Stress)| {
            let difference =
                (got.tension - right.tension).abs().max((got.compression - right.compression).abs());
            difference / size(right).max(mean)
        };
        let worst = self.stresses.iter().zip(&right).map(error).fold(0.0, f32::max);
        assert!(worst < 0.03, "{name}: a stress is off by {worst}");
    }
}

#[track_caller]
fn assert_near(got: f32, right: f32, share: f32) {
    assert!((got - right).abs() <= share * right.abs(), "{got} is not within {share} of {right}");
}

fn random_vector(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Length and thickness in blocks, and the width of a block.
fn beams() -> impl Iterator<Item = (i32, i32, f32)> {
    let sizes = [(10, 0.1), (20, 0.4), (40, 1.6)].into_iter();
    sizes.flat_map(|(slenderness, width)| {
        [1, 2, 4].map(|thickness| (slenderness * thickness, thickness, width))
    })
}

/// The bending stress where `overhang` metres of a square beam `depth` thick stick out.
fn cantilever_stress(overhang: f32, depth: f32) -> f32 {
    3.0 * UNIT_WEIGHT * overhang * overhang / depth
}

#[test]
fn cantilever_follows_beam_theory() {
    for (length, thickness, width) in beams() {
        let solved = Graph::cantilever(length, thickness, width).sag();
        let (span, depth) = (length as f32 * width, thickness as f32 * width);
        assert_near(solved.peak_tension(), cantilever_stress(span, depth), 0.15);
        assert_near(solved.peak_compression(), cantilever_stress(span, depth), 0.15);
        let tip_sag = 1.5 * UNIT_WEIGHT * span.powi(4) / (ELASTIC_MODULUS as f32 * depth * depth);
        assert_near(-solved.displacement.last().unwrap()[1] as f32, tip_sag, 0.1);
    }
}

#[test]
fn simply_supported_beam_follows_beam_theory() {
    for (length, thickness, width) in beams() {
        // Knife edges at the ends: bonds that bear weight and resist little else.
        let mut graph = Graph::free_box(ivec3(length, thickness, thickness), width);
        let (span, depth) = (length as f32 * width, thickness as f32 * width);
        for (x, z) in (0..thickness).flat_map(|z| [(0.0, z), (span, z)]) {
            let center = vec3(x, 0.0, (z as f32 + 0.5) * width);
            let pad = square_bond([graph.nearest(center), GROUND], center, Vec3::NEG_Y, width, width);
            graph.bonds.push(Bond { second_moments: [1e-5 * width.powi(4); 2], reach: [0.0; 2], ..pad });
        }
        assert_near(graph.sag().peak_tension(), 0.75 * UNIT_WEIGHT * span * span / depth, 0.05);
    }
}

#[test]
fn column_is_in_pure_compression() {
    for (height, thickness, width) in beams() {
        let solved =
            Graph::from_voxels(cells(ivec3(thickness, height, thickness)), width, 1, |cell| cell.y < 0).sag();
        assert_near(solved.peak_compression(), UNIT_WEIGHT * height as f32 * width, 0.02);
        assert!(solved.peak_tension() < 0.002 * solved.peak_compression());
    }
}

#[test]
fn statics_alone_solves_a_plain_wall_and_no_other() {
    // The blocks at two of its edges are partly filled.
    let mut graph = Graph::from_voxels(cells(ivec3(41, 40, 6)), 0.125, 4, |cell| cell.y < 0);
    let mut solved = graph.sag();
    assert_eq!(solved.outcome.iterations, 0);
    assert_near(solved.peak_compression(), UNIT_WEIGHT * 5.0, 1e-4);
    assert!(solved.imbalance(&graph.weight(), 0.5) < 1e-5);

    // One more block's weight on top spreads to the columns beside it.
    let mut loads = graph.weight();
    loads[graph.nearest(vec3(2.2, 5.0, 0.2)) as usize].force *= 2.0;
    let outcome = solved.solver.solve(&loads, &mut solved.displacement, &NEVER);
    assert!(outcome.converged && outcome.iterations > 0);
    assert!(solved.imbalance(&loads, 0.5) < 0.01);

    graph.bonds.retain(|bond| bond.center.distance(vec3(2.25, 4.0, 0.25)) > 0.1);
    let mut cracked = graph.sag();
    assert!(cracked.outcome.iterations > 0);
    cracked.assert_converged("cracked", &graph.weight());
}

#[test]
fn flat_bar_bends_and_twists_as_the_handbook_says() {
    let bar = Graph::from_voxels(cells(ivec3(40, 1, 4)), 0.1, 4, |cell| cell.x < 0);
    let (thickness, breadth, torque) = (0.1, 0.4, 100.0);
    let right = [
        torque * (3.0 + 1.8 * thickness / breadth) / (breadth * thickness * thickness),
        6.0 * torque / (thickness * breadth * breadth),
        6.0 * torque / (breadth * thickness * thickness),
    ];
    for (axis, right) in Vec3::AXES.into_iter().zip(right) {
        let mut loads = vec![Load::default(); bar.blocks.len()];
        loads[9].torque = axis * torque;
        bar.solve(&loads).stresses.iter().for_each(|stress| assert_near(stress.tension, right, 0.001));
    }
}

#[test]
fn bond_forces_balance_several_load_cases() {
    let mut rng = Rng::with_seed(1);
    let graph = Graph::from_voxels(cells(ivec3(14, 10, 9)), 0.5, 1, |cell| cell.y < 0 && cell.x < 3);
    let mut solved = graph.sag();
    for _ in 0..3 {
        let load = |_| Load { force: random_vector(&mut rng), torque: random_vector(&mut rng) };
        let loads: Vec<Load> = graph.blocks.iter().map(load).collect();
        assert!(solved.solver.solve(&loads, &mut solved.displacement, &NEVER).converged);
        assert!(solved.imbalance(&loads, 0.5) < 0.01);
    }
}

#[test]
fn falling_body_has_no_stress() {
    let solved = Graph::free_box(ivec3(20, 6, 5), 0.3).moved(Quat::from_rotation_z(0.7), Vec3::ONE).sag();
    assert_eq!(solved.peak_tension() + solved.peak_compression(), 0.0);
}

#[test]
fn free_beam_is_loaded_by_its_own_inertia() {
    for (length, thickness) in [(41, 1), (2001, 1), (101, 5)] {
        let (graph, depth) = (Graph::free_box(ivec3(length, thickness, thickness), 1.0), thickness as f32);
        let push = |at: i32, force: Vec3| {
            let share = |block: &Block| f32::from(block.center.x as i32 == at) / (depth * depth);
            let load = |block| Load { force: force * share(block), torque: Vec3::ZERO };
            graph.solve(&graph.blocks.iter().map(load).collect::<Vec<_>>())
        };
        let (span, section_modulus) = (length as f32, depth.powi(3) / 6.0);
        assert_near(push(0, Vec3::X).peak_compression(), (1.0 - 1.0 / span) / (depth * depth), 0.02);
        assert_near(push(length / 2, Vec3::Y).peak_tension(), span / 8.0 / section_modulus, 0.06);
        // Struck at its first block it also spins, and bends most a third of the way along.
        let (x, lever) = (span / 3.0, span / 2.0 - 0.5);
        let inertial = x * x / (2.0 * span) + lever * x * x * (3.0 * span - 2.0 * x) / span.powi(3);
        assert_near(push(0, Vec3::Y).peak_tension(), (x - 0.5 - inertial) / section_modulus, 0.03);
    }
}

#[test]
fn free_rod_twisted_about_its_own_axis_spins_up_evenly() {
    let graph = Graph::free_box(ivec3(10, 1, 1), 1.0);
    let mut loads = vec![Load::default(); 10];
    loads[0].torque = Vec3::X;
    let solved = graph.solve(&loads);
    for (index, carried) in solved.solver.bond_forces(&solved.displacement).iter().enumerate() {
        assert_near(-carried.torque.x, 0.9 - 0.1 * index as f32, 0.001);
    }
}

#[test]
fn warm_start_takes_fewer_iterations() {
    let mut graph = Graph::from_voxels(cells(ivec3(40, 8, 8)), 0.4, 1, |cell| cell.y < 0 && cell.x < 8);
    let before = graph.sag();
    graph.bonds.retain(|bond| bond.center.distance(vec3(12.0, 3.2, 0.0)) > 0.8);
    let (cold, mut warm) = (graph.sag(), graph.solve_from(&graph.weight(), before.displacement));
    assert!(warm.outcome.iterations < cold.outcome.iterations, "{:?}, {:?}", warm.outcome, cold.outcome);
    warm.assert_converged("warm", &graph.weight());
}

#[test]
fn useless_warm_start_does_no_harm() {
    let graph = Graph::cantilever(40, 5, 0.4);
    let right = graph.sag().stresses;
    for value in [f64::NAN, f64::INFINITY, -1e300, 1e300, 1.0, -1.0] {
        assert_eq!(graph.solve_from(&graph.weight(), vec![[value; 6]; graph.blocks.len()]).stresses, right);
    }
}

#[test]
fn cancelled_solve_says_so_and_can_be_resumed() {
    let graph = Graph::cantilever(40, 5, 0.4);
    let (mut solver, mut displacement) = (graph.solver(), graph.at_rest());
    let outcome = solver.solve(&graph.weight(), &mut displacement, &AtomicBool::new(true));
    assert_eq!(outcome, Outcome { converged: false, iterations: 0 });
    assert!(solver.solve(&graph.weight(), &mut displacement, &NEVER).converged);
    assert_eq!(solver.stresses(&displacement), graph.sag().stresses);
}

#[test]
fn separate_sets_do_not_affect_each_other() {
    assert!(Graph::default().sag().stresses.is_empty());
    let parts = [
        Graph::cantilever(30, 5, 10.0),
        Graph::free_box(IVec3::ONE, 1.0),
        Graph::cantilever(1, 1, 0.5),
        Graph::free_box(ivec3(2, 1, 1), 1.0),
        Graph::cantilever(30, 5, 0.002),
    ];
    let (mut graph, mut right) = (Graph::default(), Vec::new());
    for part in parts {
        right.extend(part.sag().stresses);
        graph.append(part);
    }
    assert_eq!(graph.sag().stresses, right);
}

#[test]
fn unsound_bonds_carry_nothing() {
    let mut graph = Graph::cantilever(8, 1, 1.0);
    let (mut right, good) = (graph.sag().stresses, graph.bonds[3]);
    graph.bonds.extend([
        Bond { area: 0.0, ..good },
        Bond { blocks: [2, 2], ..good },
        Bond { blocks: [2, 99], ..good },
        Bond { blocks: [GROUND, 2], ..good },
        Bond { center: Vec3::NAN, ..good },
        Bond { length: f32::INFINITY, ..good },
        Bond { axes: [Vec3::X; 3], ..good },
    ]);
    right.resize(graph.bonds.len(), Stress::default());
    assert_eq!(graph.sag().stresses, right);
}

#[test]
fn slender_rod_is_right_along_its_length() {
    for (thickness, angle) in [(1, 0.0), (1, 0.6), (2, 0.6), (3, 0.0)] {
        let rod = Graph::cantilever(2000, thickness, 0.1);
        let solved = rod.clone().moved(Quat::from_rotation_y(angle), Vec3::ZERO).sag();
        for (bond, stress) in rod.bonds.iter().zip(&solved.stresses) {
            let depth = thickness as f32 * 0.1;
            if bond.axes[0].x != 0.0 && bond.center.y > depth - 0.1 && bond.center.x < 196.0 {
                assert_near(stress.tension, cantilever_stress(200.0 - bond.center.x, depth), 0.02);
            }
        }
    }
}

#[test]
fn huge_mass_hangs_on_a_thin_neck() {
    for (side, neck) in [(3, 0.1), (16, 0.1), (16, 0.0016)] {
        let mut graph = Graph::from_voxels(cells(IVec3::splat(8)), 1.6, 1, |cell| cell.y < 0);
        let center = vec3(12.8, 12.0, 0.8);
        let holder = graph.nearest(center);
        let hanging = graph.append(
            Graph::free_box(IVec3::splat(side), 1.6).moved(Quat::IDENTITY, center - vec3(0.0, 0.8, 0.8)),
        );
        graph.bonds.push(square_bond([holder, hanging], center, Vec3::X, neck, 1.6));
        let mut solved = graph.sag();
        let size = side as f32 * 1.6;
        let (weight, arm) = (UNIT_WEIGHT * size.powi(3), vec3(size, size - 1.6, size - 1.6) / 2.0);
        let carried = *solved.solver.bond_forces(&solved.displacement).last().unwrap();
        assert_near(carried.force.y, -weight, 0.02);
        assert_near(carried.torque.z, -weight * arm.x, 0.02);
        assert_near(carried.torque.x, weight * arm.z, 0.02);
        assert_near(solved.peak_compression(), 6.0 * weight * arm.x / neck.powi(3), 0.02);
        solved.assert_converged("neck", &graph.weight());
    }
}

#[test]
fn stiffness_ratio_of_a_million_leaves_statics_alone() {
    let mut rng = Rng::with_seed(2);
    for (length, thickness) in [(300, 1), (60, 5)] {
        let mut graph = Graph::cantilever(length, thickness, 1.0);
        let softness: Vec<f32> = (0..=length).map(|_| if rng.u8(..4) == 0 { 1e3 } else { 1e-3 }).collect();
        for bond in graph.bonds.iter_mut().filter(|bond| bond.axes[0].x != 0.0) {
            bond.length = softness[bond.center.x as usize];
        }
        let solved = graph.sag();
        let mut moments = vec![0.0; length as usize];
        for (bond, carried) in graph.bonds.iter().zip(solved.solver.bond_forces(&solved.displacement)) {
            let height = bond.center.y - thickness as f32 / 2.0;
            moments[bond.center.x as usize] += bond.axes[0].x * (height * carried.force.x - carried.torque.z);
        }
        for (x, &moment) in moments.iter().enumerate().take(length as usize - 3) {
            let overhang = (length - x as i32) as f32;
            assert_near(moment, 0.5 * UNIT_WEIGHT * (thickness as f32 * overhang).powi(2), 0.02);
        }
    }
}

#[test]
fn size_and_place_do_not_matter() {
    // At 10 km an f32 is only good to a millimetre, so the smallest blocks stay near the origin.
    for (width, distance) in [(0.002, 0.0), (10.0, 0.0), (0.1, 10_000.0), (10.0, 10_000.0)] {
        for thickness in [1, 5] {
            let graph = Graph::cantilever(60, thickness, width)
                .moved(Quat::from_rotation_y(1.0), Vec3::splat(distance));
            let at_unit_size = Graph::cantilever(60, thickness, 1.0).sag().peak_tension();
            assert_near(graph.sag().peak_tension(), at_unit_size * width, 0.03);
        }
    }
}

#[test]
fn light_rod_on_a_heavy_block_gets_its_own_stress() {
    for width in [0.002, 0.1] {
        let mut graph = Graph::from_voxels(cells(IVec3::splat(10)), 10.0, 1, |cell| cell.y < 0 && cell.x < 5);
        let root = vec3(100.0, 95.0, 5.0);
        let (holder, mut rod) =
            (graph.nearest(root), Graph::cantilever(500, 1, width).moved(Quat::IDENTITY, root));
        let joint = rod.bonds.remove(1);
        assert_eq!(joint.blocks, [0, GROUND]);
        let first = graph.append(rod);
        graph.bonds.push(Bond { blocks: [first, holder], ..joint });
        let solved = graph.sag();
        assert_near(solved.stresses.last().unwrap().tension, cantilever_stress(500.0 * width, width), 0.02);
    }
}

#[test]
fn irregular_shapes_converge_in_every_bond() {
    let mut rng = Rng::with_seed(3);
    let on_ground = |cell: IVec3| cell.y < 0;
    let shell = |cell: &IVec3| (58 * 58..60 * 60).contains(&cell.distance_squared(ivec3(60, 57, 60)));
    let trough =
        |cell: &IVec3| (28 * 28..30 * 30).contains(&cell.with_x(0).distance_squared(ivec3(0, 30, 30)));
    let frame = |cell: &IVec3| (*cell % 12).cmpeq(IVec3::ZERO).bitmask().count_ones() >= 2;
    let mut random_stiffness = Graph::cantilever(20, 9, 0.4);
    random_stiffness.bonds.iter_mut().for_each(|bond| bond.length *= 10.0_f32.powi(rng.i32(-3..=3)));
    let shapes = [
        ("sphere", Graph::from_voxels(cells(IVec3::splat(121)).filter(shell), 0.1, 4, on_ground)),
        ("trough", Graph::from_voxels(cells(ivec3(400, 24, 61)).filter(trough), 0.1, 4, |cell| cell.x < 0)),
        ("sheet", Graph::from_voxels(cells(ivec3(320, 1, 320)), 0.1, 8, |cell| cell.x < 0 && cell.z < 8)),
        ("frame", Graph::from_voxels(cells(IVec3::splat(73)).filter(frame), 0.1, 2, |c| c.y < 0 && c.x < 20)),
        (
            "sponge",
            Graph::from_voxels(cells(IVec3::splat(28)).filter(|_| rng.f32() < 0.38), 0.1, 1, on_ground),
        ),
        (
            "rubble",
            Graph::from_voxels(cells(IVec3::splat(40)).filter(|_| rng.f32() < 0.3), 0.1, 2, on_ground),
        ),
        (
            "turned",
            Graph::cantilever(40, 9, 0.4).moved(Quat::from_scaled_axis(vec3(0.3, 0.5, 0.7)), Vec3::ZERO),
        ),
        ("random stiffness", random_stiffness),
    ];
    for (name, graph) in shapes {
        graph.sag().assert_converged(name, &graph.weight());
    }
}

#[test]
fn random_graphs_reach_equilibrium() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let (count, hub) = (rng.u32(1..400), rng.bool());
        let block = |_| Block { center: random_vector(&mut rng) * 5.0, mass: 1.0 };
        let mut graph = Graph { blocks: (0..count).map(block).collect(), bonds: Vec::new() };
        let tree = (0..count).map(|block| {
            [
                block,
                if block == 0 {
                    GROUND
                } else if hub {
                    0
                } else {
                    rng.u32(..block)
                },
            ]
        });
        let mut pairs: Vec<_> = tree.collect();
        pairs.extend((0..rng.u32(..2 * count)).map(|_| [rng.u32(..count), rng.u32(..count)]));
        for blocks in pairs {
            let center = graph.blocks[blocks[0] as usize].center + random_vector(&mut rng);
            let (normal, width) = (random_vector(&mut rng).normalize(), 0.01 + rng.f32());
            graph.bonds.push(square_bond(blocks, center, normal, width, rng.u8(..4).into()));
        }
        let solved = graph.sag();
        let imbalance = solved.imbalance(&graph.weight(), 1.0);
        assert!(imbalance < 0.02, "seed {seed}: {imbalance}");
    }
}

#[test]
fn long_rod_on_a_thin_neck_is_right_along_its_length() {
    // One voxel thick in blocks of 16, and bent a million times as easily at the wall.
    let mut rod = Graph::from_voxels(cells(ivec3(32_000, 1, 1)), 0.1, 16, |cell| cell.x < 0);
    let neck = rod.bonds.iter_mut().find(|bond| bond.blocks[1] == GROUND).unwrap();
    neck.second_moments = neck.second_moments.map(|moment| moment * 1e-4);
    neck.length *= 200.0;
    let solved = rod.clone().moved(Quat::from_rotation_y(0.6), Vec3::ZERO).sag();
    for (bond, stress) in rod.bonds.iter().zip(&solved.stresses) {
        if (1.0..3150.0).contains(&bond.center.x) {
            assert_near(stress.tension, cantilever_stress(3200.0 - bond.center.x, 0.1), 0.02);
        }
    }
}

#[test]
fn absurd_numbers_give_no_nan() {
    let absurd = [0.0, -1.0, 1e-44, 1e-20, 1e20, f32::MAX, f32::INFINITY, f32::NAN];
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let (size, grounded) = (ivec3(rng.i32(2..9), rng.i32(1..7), rng.i32(1..7)), rng.bool());
        let mut graph = Graph::from_voxels(cells(size), 1.0, 1, |cell| grounded && cell.x < 0);
        let mut loads = graph.weight();
        for _ in 0..3 {
            let (block, bond) = (rng.usize(..loads.len()), rng.usize(..graph.bonds.len()));
            let bond = &mut graph.bonds[bond];
            *match rng.u8(..8) {
                0 => &mut bond.area,
                1 => &mut bond.length,
                2 => &mut bond.center.y,
                3 => &mut bond.second_moments[0],
                4 => &mut bond.reach[1],
                5 => &mut graph.blocks[block].center.x,
                6 => &mut graph.blocks[block].mass,
                _ => &mut loads[block].torque.z,
            } = absurd[rng.usize(..absurd.len())];
        }
        let (mut solver, mut displacement) = (graph.solver(), graph.at_rest());
        solver.solve(&loads, &mut displacement, &NEVER);
        assert!(displacement.as_flattened().iter().all(|value| value.is_finite()), "seed {seed}");
        let is_finite = |stress: &Stress| stress.tension.is_finite() && stress.compression.is_finite();
        assert!(solver.stresses(&displacement).iter().all(is_finite), "seed {seed}");
    }
}
