//! A body that stands on another needs no strength in their joint: its weight and friction hold it.

use std::collections::BTreeMap;

use glam::Vec3;

use super::case::Demand;
use super::frame::Frame;
use crate::solver::{Bond, BondForce};

const FRICTION: f32 = 0.6;
/// The cosine of the steepest slope on which that friction holds.
const LEVEL: f32 = 0.85;
/// Of its strength: the most that such a joint shows, and too little for a crack to run into it.
const MOST_SHOWN: f32 = 0.5;

/// Whether the sum of the forces in a joint presses on its footprint, and does not slide.
fn is_at_rest(joint: &[(&Bond, &BondForce)], up: Vec3) -> bool {
    let (origin, [_, u, v]) = (joint[0].0.center, joint[0].0.axes);
    let (mut force, mut torque) = (Vec3::ZERO, Vec3::ZERO);
    for (bond, on_first) in joint {
        let on_upper = -bond.axes[0].dot(up).signum();
        force += on_first.force * on_upper;
        torque += (on_first.torque + (bond.center - origin).cross(on_first.force)) * on_upper;
    }
    let pressure = force.dot(up);
    let center_of_pressure = up.cross(torque) / pressure;
    let is_within = |way: Vec3| {
        let edge = |(bond, _): &(&Bond, _)| {
            (bond.center - origin).dot(way)
                + bond.reach[0] * bond.axes[1].dot(way).abs()
                + bond.reach[1] * bond.axes[2].dot(way).abs()
        };
        joint.iter().any(|part| edge(part) >= center_of_pressure.dot(way))
    };
    force.reject_from_normalized(up).length() < FRICTION * pressure
        && [u, v, u + v, u - v].into_iter().all(|way| is_within(way) && is_within(-way))
}

/// Eases the demands on each joint that is at rest as a whole. A linear solver finds tension at the
/// edge of any, and that crack would run under a whole building.
pub fn ease_resting(
    frame: &Frame,
    bonds: &[Bond],
    forces: impl FnOnce() -> Vec<BondForce>,
    gravity: Vec3,
    demands: &mut [Demand],
) {
    let (up, mut joints) = (-gravity.normalize_or_zero(), BTreeMap::<_, Vec<_>>::new());
    for (index, seam) in frame.seams.iter().enumerate() {
        if let Some(joint) = seam.joint.as_ref().filter(|_| bonds[index].axes[0].dot(up).abs() > LEVEL) {
            joints.entry((seam.body, joint.0, seam.section.side)).or_default().push(index);
        }
    }
    joints.retain(|_, seams| seams.iter().any(|&seam| demands[seam].ratio() > MOST_SHOWN));
    let forces = if joints.is_empty() { Vec::new() } else { forces() };
    for seams in joints.into_values() {
        if is_at_rest(&seams.iter().map(|&seam| (&bonds[seam], &forces[seam])).collect::<Vec<_>>(), up) {
            for seam in seams {
                demands[seam].stress = demands[seam].stress.min(MOST_SHOWN * demands[seam].strength);
            }
        }
    }
}
