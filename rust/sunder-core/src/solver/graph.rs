//! What goes into the solver and what comes out. Units are SI, and all vectors share one frame.

use glam::Vec3;

/// Stands for the immovable world as the second block of a bond.
pub const GROUND: u32 = u32::MAX;

/// A block's translation at its center, then its rotation vector.
///
/// Stress comes from small differences between these, which `f32` loses on a slender structure.
pub type Displacement = [f64; 6];

/// A rigid piece of a structure.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Block {
    pub center: Vec3,
    /// Used only to balance a free body. Weight is a [`Load`].
    pub mass: f32,
}

/// The section that two blocks share.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bond {
    /// The second may be [`GROUND`].
    pub blocks: [u32; 2],
    /// The centroid of the section.
    pub center: Vec3,
    /// The unit normal from the first block to the second, then two unit tangents, of either hand.
    pub axes: [Vec3; 3],
    pub area: f32,
    /// The integrals of u² and v² over the section, measured from its center along the tangents.
    pub second_moments: [f32; 2],
    /// The distance to the farthest fiber along each tangent.
    pub reach: [f32; 2],
    /// The length of material that the bond stands for, usually from center to center.
    pub length: f32,
}

impl Bond {
    pub(super) fn is_sound(&self, blocks: &[Block]) -> bool {
        let [first, second] = self.blocks;
        let exists = |block: u32| blocks.get(block as usize).is_some_and(|block| block.center.is_finite());
        let [normal, u, v] = self.axes;
        let sizes = self.area + self.length + self.second_moments.iter().chain(&self.reach).sum::<f32>();
        first != second
            && exists(first)
            && (second == GROUND || exists(second))
            && self.area > 0.0
            && sizes.is_finite()
            && self.center.is_finite()
            && (0.5..2.0).contains(&normal.dot(u.cross(v)).abs())
    }
}

/// What acts on a block from outside, at its center. One that is not finite counts as none.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Load {
    pub force: Vec3,
    pub torque: Vec3,
}

/// What a bond applies to its first block, at the bond's center. The second gets the opposite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BondForce {
    pub force: Vec3,
    pub torque: Vec3,
}

/// The peak stresses in a bond, in pascals. Neither is negative.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Stress {
    /// Tension, bending, shear and torsion together: the largest principal stress.
    pub tension: f32,
    /// The stress in the most compressed fiber.
    pub compression: f32,
}
