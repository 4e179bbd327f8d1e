//! Choosing what fails in one round.
//!
//! Each overloaded region cracks once, at its worst bond, as that relieves the rest of it. The crack
//! runs on in its plane, and through the whole section once it has taken a good part of that.

use std::collections::BTreeMap;

use glam::IVec3;

use super::Failure;
use super::case::{Case, Demand};
use super::frame::{Frame, Seam};
use crate::Set;
use crate::solver::GROUND;
use crate::voxels::Grid;

/// A region waits for the next round if it is below this share of the worst in its connected set,
/// whose failure may relieve it.
const SAME_ROUND: f32 = 0.7;
/// A running crack takes bonds at this share of their strength, as they get its load.
const RUNNING: f32 = 0.7;
/// A section that has lost this share of its area has lost over a third of its bending strength.
const THROUGH: f32 = 0.2;

fn is_coplanar(a: &Seam, b: &Seam) -> bool {
    let plane = |seam: &Seam| (seam.section.side, seam.section.cells.min[seam.section.side.axis()]);
    a.body == b.body
        && match (&a.joint, &b.joint) {
            (None, None) => plane(a) == plane(b),
            (Some(a), Some(b)) => a.0 == b.0,
            _ => false,
        }
}

/// The seams that pass a test and are reached from `start` through the same or neighboring blocks.
fn flood(frame: &Frame, start: usize, passes: impl Fn(usize) -> bool) -> Vec<usize> {
    let (mut found, mut next) = (vec![start], 0);
    let (mut seen_seams, mut seen_blocks) = (Set::from_iter([start]), Set::default());
    while let Some(&seam) = found.get(next) {
        next += 1;
        let near = frame.seams[seam].blocks().flat_map(|block| frame.seams_of(block));
        for block in near.flat_map(|seam| frame.seams[seam].blocks()).filter(|&it| seen_blocks.insert(it)) {
            found.extend(frame.seams_of(block).filter(|&seam| passes(seam) && seen_seams.insert(seam)));
        }
    }
    found
}

fn failing_seams(case: &Case, demands: &[Demand]) -> Vec<usize> {
    let Frame { seams, sets, .. } = &case.frame;
    let ratio = |seam: usize| demands[seam].ratio();
    let area = |seams: &[usize]| seams.iter().map(|&seam| case.solver.bonds()[seam].area).sum::<f32>();
    let mut overloaded: Vec<_> = (0..seams.len()).filter(|&seam| ratio(seam) > 1.0).collect();
    overloaded.sort_by(|&a, &b| ratio(b).total_cmp(&ratio(a)));
    let (mut worst_in_set, mut relieved, mut failing) = (BTreeMap::new(), Set::default(), Vec::new());
    for seed in overloaded {
        let set = seams[seed].blocks().map(|block| sets[block]).next();
        let least = (SAME_ROUND * *worst_in_set.entry(set).or_insert(ratio(seed))).max(1.0);
        if ratio(seed) < least || relieved.contains(&seed) {
            continue;
        }
        let in_plane = |seam: usize| is_coplanar(&seams[seed], &seams[seam]);
        let crack = flood(&case.frame, seed, |seam| in_plane(seam) && ratio(seam) > RUNNING);
        let section = flood(&case.frame, seed, |seam| in_plane(seam) && demands[seam].strength.is_finite());
        let crack = if area(&crack) >= THROUGH * area(&section) { section } else { crack };
        for &seam in &crack {
            if relieved.insert(seam) {
                let region = flood(&case.frame, seam, |it| ratio(it) >= least && !relieved.contains(&it));
                relieved.extend(region);
            }
        }
        failing.extend(crack);
    }
    failing
}

/// The weaker voxel at each face of a seam within a body. Anchors go only if nothing else can.
fn cracked_cells(frame: &Frame, seam: &Seam) -> impl Iterator<Item = IVec3> {
    let faces = seam.section.cells.cells().map(|cell| [cell, cell + seam.section.side.normal()]);
    let is_in_seam =
        |cells: &[IVec3; 2]| cells.map(|it| frame.atlas.end_at((seam.body, it))) == seam.ends.map(Some);
    faces.filter(is_in_seam).filter_map(|cells| {
        let strengths = cells.map(|cell| frame.atlas.strength_at((seam.body, cell)));
        let rank = |end: usize| (strengths[end].is_infinite(), seam.ends[end] == GROUND, strengths[end]);
        let weaker = usize::from(rank(1) < rank(0));
        strengths[weaker].is_finite().then_some(cells[weaker])
    })
}

pub fn failures(case: &Case, demands: &[Demand]) -> Vec<Failure> {
    let mut places = BTreeMap::<_, Vec<IVec3>>::new();
    for seam in failing_seams(case, demands).into_iter().map(|seam| &case.frame.seams[seam]) {
        let cells = places.entry((seam.body, seam.joint.as_ref().map(|joint| joint.0))).or_default();
        match &seam.joint {
            Some(joint) => cells.extend(&joint.1),
            None => cells.extend(cracked_cells(&case.frame, seam)),
        }
    }
    let failure = |((body, parts_from), cells)| Failure { body, parts_from, cells: Grid::of_cells(cells) };
    places.into_iter().map(failure).collect()
}
