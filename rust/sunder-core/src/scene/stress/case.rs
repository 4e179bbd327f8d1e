//! A frame under load.

use std::sync::atomic::AtomicBool;

use glam::{DVec3, Vec3};

use super::frame::Frame;
use super::loads::PointLoad;
use crate::solver::{Block, Displacement, GROUND, Load, Solver};

/// Material bears this many times its strength in compression.
const COMPRESSION_FACTOR: f32 = 10.0;
/// A load acts on a voxel this many cells away at most: colliders fit loosely, but a load whose
/// footing has fallen must not move on to what is left.
const CONTACT_REACH: f32 = 3.0;

/// What acts on a frame.
#[derive(Default)]
pub struct Loading {
    pub gravity: Vec3,
    /// The angular velocity of a free whole.
    pub spin: Vec3,
    pub points: Vec<PointLoad>,
}

/// A bond's tension or its compression, whichever is nearer to the material's limit. In pascals.
#[derive(Clone, Copy)]
pub struct Demand {
    pub stress: f32,
    pub strength: f32,
}

impl Demand {
    pub fn ratio(self) -> f32 {
        self.stress / self.strength
    }
}

pub struct Case {
    pub frame: Frame,
    pub solver: Solver,
    displacement: Vec<Displacement>,
}

impl Case {
    /// Starts from the displacement that the same voxels have in a similar case.
    pub fn new(frame: Frame, similar: Option<&Self>) -> Self {
        let mut displacement = vec![[0.0; 6]; frame.blocks.len()];
        if let Some(similar) = similar {
            let mut source = None;
            for ((moved, block), &cell) in displacement.iter_mut().zip(&frame.blocks).zip(&frame.cells) {
                // A new block follows the one before it, which is near.
                source = similar.frame.atlas.block_at(cell).or(source);
                let Some(source) = source else { continue };
                let old = &similar.displacement[source];
                let arm = block.center - similar.frame.blocks[source].center
                    + (frame.origin - similar.frame.origin);
                let translation = DVec3::from_slice(old) + DVec3::from_slice(&old[3..]).cross(arm.as_dvec3());
                *moved = *old;
                translation.write_to_slice(moved);
            }
        }
        Self { solver: Solver::new(frame.blocks.clone(), frame.bonds()), frame, displacement }
    }

    /// One demand for each seam, or `None` if there is no answer to trust.
    pub fn solve(&mut self, loading: &Loading, cancel: &AtomicBool) -> Option<Vec<Demand>> {
        let loads = self.loads(loading);
        self.solver.solve(&loads, &mut self.displacement, cancel).converged.then_some(())?;
        let stresses = self.solver.stresses(&self.displacement);
        let demands = stresses.iter().zip(&self.frame.seams).map(|(stress, seam)| {
            let strength = seam.section.strength();
            if stress.compression > COMPRESSION_FACTOR * stress.tension {
                Demand { stress: stress.compression, strength: COMPRESSION_FACTOR * strength }
            } else {
                Demand { stress: stress.tension, strength }
            }
        });
        let (mut demands, forces) =
            (demands.collect::<Vec<_>>(), || self.solver.bond_forces(&self.displacement));
        super::bearing::ease_resting(&self.frame, self.solver.bonds(), forces, loading.gravity, &mut demands);
        Some(demands)
    }

    fn loads(&self, loading: &Loading) -> Vec<Load> {
        let Loading { gravity, spin, ref points } = *loading;
        let frame = &self.frame;
        // Any center serves for the spin: the solver takes out what accelerates a free whole.
        let own = |block: &Block| Load {
            force: (gravity - spin.cross(spin.cross(block.center))) * block.mass,
            torque: Vec3::ZERO,
        };
        let mut loads: Vec<_> = frame.blocks.iter().map(own).collect();
        for &(end, mass) in &frame.burdens {
            frame.atlas.block_at(end).into_iter().for_each(|block| loads[block].force += gravity * mass);
        }
        points.iter().for_each(|point| _ = self.press(point, &mut loads));
        if !frame.structure.values().any(|member| member.body().is_some_and(|body| body.is_free)) {
            self.unload_hanging_sets(&mut loads);
        }
        loads
    }

    /// An engine's contact is a point, where a real one has an area: the blocks around share it.
    fn press(&self, load: &PointLoad, loads: &mut [Load]) -> Option<()> {
        let frame = &self.frame;
        let cell = frame.structure.get(&load.body)?.solid().nearest_within(load.point, CONTACT_REACH)?;
        let blocks = frame.around(frame.atlas.block_at((load.body, cell))?);
        let mass: f32 = blocks.iter().map(|&block| frame.blocks[block].mass).sum();
        let share = |block: usize| frame.blocks[block].mass / mass;
        let center: Vec3 = blocks.iter().map(|&block| frame.blocks[block].center * share(block)).sum();
        let torque = (frame.pose(load.body).transform_point3(load.point) - center).cross(load.force);
        for &block in &blocks {
            loads[block].force += load.force * share(block);
            loads[block].torque += torque * share(block);
        }
        Some(())
    }

    /// What stands without a bond to the ground is held by ties or corners, which never fail.
    fn unload_hanging_sets(&self, loads: &mut [Load]) {
        let Frame { seams, sets, .. } = &self.frame;
        let mut is_grounded = vec![false; sets.len()];
        let footing = seams.iter().filter(|seam| seam.ends.contains(&GROUND)).flat_map(|seam| seam.blocks());
        footing.for_each(|block| is_grounded[sets[block] as usize] = true);
        for (load, _) in loads.iter_mut().zip(sets).filter(|(_, set)| !is_grounded[**set as usize]) {
            *load = Load::default();
        }
    }
}
