//! A bond as a short Timoshenko beam: its six springs, and the stress that their forces cause.

use glam::{DMat3, DVec3};

use super::algebra::{Symmetric6, Vec6};
use super::graph::{Block, Bond, BondForce, Displacement, GROUND, Stress};

/// Young's modulus of every bond, in pascals. It scales displacements and leaves stresses alone.
pub const ELASTIC_MODULUS: f64 = 3e10;
/// From a Poisson's ratio of 0.2, as in concrete and stone.
const SHEAR_MODULUS: f64 = ELASTIC_MODULUS / 2.4;
/// Keeps a section without thickness from being a hinge. A strip 80,000 times as wide as it is
/// thick has this second moment, as a share of its area squared.
const LEAST_SECOND_MOMENT: f64 = 1e-6;
/// Keeps a bond without length from being infinitely stiff, as a share of its width.
const LEAST_LENGTH: f64 = 1e-3;

/// A bond's measures, made safe to divide by.
struct Section {
    axes: [DVec3; 3],
    area: f64,
    length: f64,
    second_moments: [f64; 2],
}

impl Section {
    #[inline]
    fn new(bond: &Bond) -> Self {
        let area = f64::from(bond.area);
        let [normal, u, v] = bond.axes;
        let second_moment =
            |axis: usize| f64::from(bond.second_moments[axis]).max(LEAST_SECOND_MOMENT * area * area);
        Self {
            axes: [normal.as_dvec3(), u.as_dvec3(), v.as_dvec3()],
            area,
            length: f64::from(bond.length).max(LEAST_LENGTH * f64::from(bond.area.sqrt())),
            second_moments: [second_moment(0), second_moment(1)],
        }
    }

    /// The spring rates along each axis, then about each axis.
    #[inline]
    fn rates(&self) -> (DVec3, DVec3) {
        let [along_u, along_v] = self.second_moments;
        let per_length = 1.0 / self.length;
        // The beam's own bending softens its shear. Without that, thin walls are far too stiff in
        // twist, and slow to solve.
        let shear = |second_moment: f64| {
            let (sliding, bending) = (SHEAR_MODULUS * self.area, 12.0 * ELASTIC_MODULUS * second_moment);
            sliding * bending / (bending + sliding * self.length * self.length)
        };
        // Saint-Venant's constant: exact for an ellipse and for a thin strip.
        let torsion = 4.0 * along_u * along_v / (along_u + along_v);
        (
            DVec3::new(ELASTIC_MODULUS * self.area, shear(along_u), shear(along_v)) * per_length,
            DVec3::new(SHEAR_MODULUS * torsion, ELASTIC_MODULUS * along_v, ELASTIC_MODULUS * along_u)
                * per_length,
        )
    }

    #[inline]
    fn along_axes(&self, vector: DVec3) -> DVec3 {
        DVec3::from_array(self.axes.map(|axis| axis.dot(vector)))
    }
}

/// A bond's springs, for motions and loads about an origin.
pub struct Springs {
    section: Section,
    /// From the origin.
    center: DVec3,
}

impl Springs {
    #[inline]
    pub fn new(bond: &Bond, origin: DVec3) -> Self {
        Self { section: Section::new(bond), center: bond.center.as_dvec3() - origin }
    }

    #[inline]
    pub fn volume(&self) -> f64 {
        self.section.area * self.section.length
    }

    /// One number for how stiff they are.
    #[inline]
    pub fn strength(&self) -> f32 {
        ((self.section.area / self.section.length) as f32).max(f32::MIN_POSITIVE)
    }

    #[inline]
    pub fn stiffness(&self) -> Symmetric6 {
        let (linear, angular) = self.section.rates();
        let mut stiffness = Symmetric6::default();
        for (index, &axis) in self.section.axes.iter().enumerate() {
            stiffness.add_outer(Vec6::new(axis, self.center.cross(axis)), linear[index]);
            stiffness.add_outer(Vec6::new(DVec3::ZERO, axis), angular[index]);
        }
        stiffness
    }

    /// The work that a motion of one end does on them.
    #[inline]
    pub fn energy(&self, strain: Vec6) -> f64 {
        let ((linear, angular), (translation, rotation)) = (self.section.rates(), strain.split());
        let stretch = self.section.along_axes(translation + rotation.cross(self.center));
        let turn = self.section.along_axes(rotation);
        linear.dot(stretch * stretch) + angular.dot(turn * turn)
    }

    /// How far a load moves one end, and its work.
    #[inline]
    pub fn give_under(&self, load: Vec6) -> (Vec6, f64) {
        let ((linear, angular), (force, torque)) = (self.section.rates(), load.split());
        // The transpose would not do: stiff springs magnify the rounding of the axes.
        let [normal, u, v] = self.section.axes;
        let onto_axes = DMat3::from_cols(normal, u, v).inverse();
        let (force, torque) = (onto_axes * force, onto_axes * (torque - self.center.cross(force)));
        let (stretch, turn) = (force / linear, torque / angular);
        let rotation = onto_axes.transpose() * turn;
        let translation = onto_axes.transpose() * stretch - rotation.cross(self.center);
        (Vec6::new(translation, rotation), force.dot(stretch) + torque.dot(turn))
    }
}

/// The force and torque in a bond, along its own axes.
pub struct SectionForces {
    section: Section,
    reach: [f32; 2],
    force: DVec3,
    torque: DVec3,
}

impl SectionForces {
    #[inline]
    pub fn new(bond: &Bond, blocks: &[Block], displacement: &[Displacement]) -> Self {
        let motion_at_bond = |block: u32| {
            if block == GROUND {
                return Vec6::ZERO;
            }
            let (translation, rotation) = Vec6::from_array(displacement[block as usize]).split();
            let arm = bond.center.as_dvec3() - blocks[block as usize].center.as_dvec3();
            Vec6::new(translation + rotation.cross(arm), rotation)
        };
        let (stretch, turn) = (motion_at_bond(bond.blocks[1]) - motion_at_bond(bond.blocks[0])).split();
        let section = Section::new(bond);
        let (linear, angular) = section.rates();
        let (force, torque) = (linear * section.along_axes(stretch), angular * section.along_axes(turn));
        Self { section, reach: bond.reach, force, torque }
    }

    #[inline]
    pub fn in_graph_axes(&self) -> BondForce {
        let [normal, u, v] = self.section.axes;
        let combine = |parts: DVec3| (normal * parts.x + u * parts.y + v * parts.z).as_vec3();
        BondForce { force: combine(self.force), torque: combine(self.torque) }
    }

    #[inline]
    pub fn stress(&self) -> Stress {
        let Self { section, reach, force, torque } = self;
        let per_moment = |axis: usize| f64::from(reach[axis].abs()) / section.second_moments[axis];
        let (along_u, along_v) = (per_moment(0), per_moment(1));
        let axial = force.x / section.area;
        let bending = torque.z.abs() * along_u + torque.y.abs() * along_v;
        // For a rectangle b by t this is the handbook's T (3 + 1.8 t / b) / (b t²).
        let torsion = torque.x.abs() * (0.5 * along_u.max(along_v) + 0.3 * along_u.min(along_v));
        let shear = (force.y * force.y + force.z * force.z).sqrt() / section.area + torsion;
        let half_fiber = 0.5 * (axial + bending);
        let tension = half_fiber + (half_fiber * half_fiber + shear * shear).sqrt();
        let narrow = |stress: f64| (stress.max(0.0) as f32).min(f32::MAX);
        Stress { tension: narrow(tension), compression: narrow(bending - axial) }
    }
}
