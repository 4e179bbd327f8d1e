//! Tells a cavity from a solid that is merely wound the other way.

use glam::DVec3;

use super::mesh::{Corners, bounds};
use super::parts::Part;
use super::scanline::Scanline;

/// How many of a part's corners, besides the outermost, must be found inside another.
const PROBES: usize = 32;

/// A part takes the opposite role to the smallest one that encloses it and is wound against it.
pub fn mark(parts: &mut [Part]) {
    parts.sort_by(|a, b| b.volume.abs().total_cmp(&a.volume.abs()));
    let mut larger_by_winding: [Vec<usize>; 2] = Default::default();
    for index in 0..parts.partition_point(|part| part.volume != 0.0) {
        let winding = usize::from(parts[index].volume < 0.0);
        let mut opposed = larger_by_winding[1 - winding].iter().rev().map(|&larger| &parts[larger]);
        parts[index].is_cavity =
            opposed.find(|outer| encloses(outer, &parts[index])).is_some_and(|outer| !outer.is_cavity);
        larger_by_winding[winding].push(index);
    }
}

fn encloses(outer: &Part, inner: &Part) -> bool {
    if inner.min.cmple(outer.min).any() || inner.max.cmpge(outer.max).any() {
        return false;
    }
    let is_in_line = |corners: &&Corners| {
        let (min, max) = bounds(**corners);
        (1..3).all(|axis| min[axis] <= inner.max[axis] && max[axis] >= inner.min[axis])
    };
    let in_line: Vec<_> = outer.hull.iter().filter(is_in_line).collect();
    let corners = inner.hull.as_flattened();
    let outermost = (0..3)
        .flat_map(|axis| [inner.min, inner.max].map(|end| corners.iter().find(|at| at[axis] == end[axis])))
        .flatten();
    let spread = corners.iter().step_by(corners.len().div_ceil(PROBES));
    outermost.chain(spread).all(|&point| winding_at(&in_line, point) != 0)
}

fn winding_at(triangles: &[&Corners], point: DVec3) -> i32 {
    let lines = triangles.iter().filter_map(|corners| Scanline::of(corners, point.z));
    lines
        .filter(|line| (line.low.y..line.high.y).contains(&point.y) && line.x_at(point.y) < point.x)
        .map(|line| line.winding)
        .sum()
}
