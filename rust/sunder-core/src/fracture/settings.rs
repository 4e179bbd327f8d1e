//! What a user says about how things break.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use crate::checks::{Checked, all_within, finite, within};

/// The most fragments that one break makes of one body.
pub const MAX_FRAGMENTS: u32 = 4096;
/// In m/s and rad/s. Godot Physics has no limit of its own, and would throw a piece out of its range.
const FASTEST: f32 = 1000.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Pattern {
    /// That of the commonest material.
    #[default]
    Material,
    None,
    Chunks,
    Radial,
    Slabs,
    Splinters,
    Clusters,
    Shards,
    Bricks,
    Points,
}

/// Lengths are in meters. `points` and `impact_point` are in the body's own space.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FragSettings {
    pub pattern: Pattern,
    pub points: Vec<Vec3>,
    pub seed: u64,
    pub impact_point: Vec3,
    pub min_size: f32,
    pub max_size: f32,
    pub max_fragments: u32,
    pub impact_focus: f32,
    pub dust_share: f32,
    pub min_speed: f32,
    pub max_speed: f32,
    pub spin: f32,
    pub chip_amount: f32,
    pub break_depth: u32,
    pub child_threshold_scale: f32,
}

impl Default for FragSettings {
    fn default() -> Self {
        Self {
            pattern: Pattern::Material,
            points: Vec::new(),
            seed: 0,
            impact_point: Vec3::ZERO,
            min_size: 0.16,
            max_size: 3.0,
            max_fragments: 20,
            impact_focus: 0.5,
            dust_share: 0.15,
            min_speed: 2.0,
            max_speed: 6.0,
            spin: 6.0,
            chip_amount: 1.0,
            break_depth: 2,
            child_threshold_scale: 1.5,
        }
    }
}

impl FragSettings {
    pub fn check(&self) -> Checked {
        if self.pattern == Pattern::Points {
            within(1.0..=MAX_FRAGMENTS as f32, "points.size()", self.points.len() as f32)?;
        }
        self.points.iter().try_for_each(|&point| finite("points", point).map(drop))?;
        finite("impact_point", self.impact_point)?;
        within(0.0..=MAX_FRAGMENTS as f32, "max_fragments", self.max_fragments as f32)?;
        all_within(0.0..=1.0, &[("impact_focus", self.impact_focus), ("dust_share", self.dust_share)])?;
        all_within(
            0.0..=f32::MAX,
            &[
                ("min_size", self.min_size),
                ("max_size", self.max_size),
                ("chip_amount", self.chip_amount),
                ("child_threshold_scale", self.child_threshold_scale),
            ],
        )?;
        all_within(
            0.0..=FASTEST,
            &[("min_speed", self.min_speed), ("max_speed", self.max_speed), ("spin", self.spin)],
        )?;
        within(0.0..=self.max_size, "min_size", self.min_size).map(drop)
    }
}
