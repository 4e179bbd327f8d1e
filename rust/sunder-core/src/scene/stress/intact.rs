//! Art stands as drawn: a place is as strong as its material, or as its intact load asks for.

use std::sync::atomic::AtomicBool;

use glam::Vec3;

use super::case::{Case, Loading};
use super::frame::{Atlas, Frame, Seam};
use super::grain::Grain;
use super::member::{Structure, is_same};

/// A place bears this many times its intact stress. Losing one leg of four doubles the load on two
/// others, which should stand. Losing one pier of two makes a deck's sixfold, which should not.
const MARGIN: f32 = 3.0;
/// However low the strength scale, the margin stays well above the solver's error.
const LEAST_MARGIN: f32 = 1.25;
/// Damage moves a peak of stress to the blocks nearby, so its strength reaches this many bonds far.
const SPREAD_BONDS: usize = 4;
/// The share of a peak that is left after each bond.
const SPREAD_SHARE: f32 = 0.85;

pub fn margin(strength_scale: f32) -> f32 {
    (1.0 + (MARGIN - 1.0) * strength_scale).max(LEAST_MARGIN)
}

pub struct Intact {
    structure: Structure,
    grain: Grain,
    gravity: Vec3,
    atlas: Atlas,
    /// For each block, the highest ratio of stress to strength nearby: in material, then in joints.
    peaks: Vec<[f32; 2]>,
}

impl Intact {
    /// Solves the authored structure, starting from what has become of it.
    pub fn new(structure: Structure, now: &Case, gravity: Vec3, cancel: &AtomicBool) -> Option<Self> {
        let mut case = Case::new(Frame::new(structure, now.frame.grain, &now.frame.atlas), Some(now));
        let demands = case.solve(&Loading { gravity, ..Loading::default() }, cancel)?;
        let Frame { structure, grain, atlas, blocks, seams, .. } = case.frame;
        let mut peaks = vec![[0.0f32; 2]; blocks.len()];
        for (seam, demand) in seams.iter().zip(demands) {
            for block in seam.blocks() {
                let peak = &mut peaks[block][usize::from(seam.joint.is_some())];
                *peak = peak.max(demand.ratio());
            }
        }
        for _ in 0..SPREAD_BONDS {
            let before = peaks.clone();
            for [a, b] in seams.iter().map(|seam| seam.ends.map(|end| end as usize)) {
                for (from, to) in [(a, b), (b, a)] {
                    if let (Some(from), Some(to)) = (before.get(from), peaks.get_mut(to)) {
                        *to = [0, 1].map(|kind| to[kind].max(SPREAD_SHARE * from[kind]));
                    }
                }
            }
        }
        Some(Self { structure, grain, gravity, atlas, peaks })
    }

    pub fn is_of(&self, structure: &Structure, grain: Grain, gravity: Vec3) -> bool {
        (self.grain, self.gravity) == (grain, gravity) && is_same(&self.structure, structure)
    }

    /// For each seam of a frame, the intact ratio of stress to strength around it.
    pub fn peaks_in(&self, frame: &Frame) -> Vec<f32> {
        let of_block = |&(id, cell)| {
            let lineage = frame.structure[&id].body()?.lineage;
            Some(self.peaks[self.atlas.block_at((lineage, cell))?])
        };
        let peaks: Vec<_> = frame.cells.iter().map(|end| of_block(end).unwrap_or_default()).collect();
        let of_seam = |seam: &Seam| {
            seam.blocks().map(|block| peaks[block][usize::from(seam.joint.is_some())]).fold(0.0, f32::max)
        };
        frame.seams.iter().map(of_seam).collect()
    }
}
