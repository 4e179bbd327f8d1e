//! Balancing the loads on a free body with the forces of its own acceleration.

use glam::DVec3;

use super::algebra::{Symmetric6, Vec6};

/// What is left of a load below this share is the rounding of its `f32` input.
const ROUNDING_SHARE: f64 = 1e-6;
/// Makes a body without mass behave as one of equal blocks.
const LEAST_MASS: f64 = 1e-30;

/// One block's part in the inertia of a body.
pub struct BlockInertia {
    arm: DVec3,
    mass: f64,
    /// About any axis through the block's center.
    moment: f64,
}

impl BlockInertia {
    /// A cube at `arm` from the origin.
    pub fn new(arm: DVec3, mass: f32, half_width_squared: f64) -> Self {
        let mass = if mass.is_finite() { f64::from(mass).max(LEAST_MASS) } else { LEAST_MASS };
        Self { arm, mass, moment: mass * half_width_squared * (2.0 / 3.0) }
    }

    fn load_for(&self, acceleration: Vec6) -> Vec6 {
        let (linear, angular) = acceleration.split();
        let force = (linear + angular.cross(self.arm)) * self.mass;
        Vec6::new(force, self.arm.cross(force) + angular * self.moment)
    }
}

pub struct Inertia {
    blocks: Vec<BlockInertia>,
    inverse: Symmetric6,
}

impl Inertia {
    pub fn new(blocks: Vec<BlockInertia>) -> Self {
        let mut total = Symmetric6::default();
        for block in &blocks {
            for axis in DVec3::AXES {
                total.add_outer(Vec6::new(axis, block.arm.cross(axis)), block.mass);
                total.add_outer(Vec6::new(DVec3::ZERO, axis), block.moment);
            }
        }
        Self { blocks, inverse: total.inverse() }
    }

    /// Takes from each block's load what accelerates it, so that the loads sum to nothing.
    pub fn relieve(&self, loads: &mut [Vec6]) {
        let applied = loads.to_vec();
        // The second pass removes the rounding of the first.
        for _ in 0..2 {
            let acceleration = &self.inverse * loads.iter().fold(Vec6::ZERO, |sum, &load| sum + load);
            for (load, block) in loads.iter_mut().zip(&self.blocks) {
                *load -= block.load_for(acceleration);
            }
        }
        // A body in free fall has nothing to solve.
        let is_rounding = |((left, applied), block): ((&Vec6, &Vec6), &BlockInertia)| {
            let ((force, torque), limit) = (left.split(), ROUNDING_SHARE * applied.split().0.length());
            let own_torque = torque - block.arm.cross(force);
            force.length() <= limit && own_torque.length() <= limit * (block.moment / block.mass).sqrt()
        };
        if loads.iter().zip(&applied).zip(&self.blocks).all(is_rounding) {
            loads.fill(Vec6::ZERO);
        }
    }
}
