//! What holds for all bodies of a scene.

use serde::{Deserialize, Serialize};

use crate::checks::{Checked, all_within, within};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub collapse_enabled: bool,
    pub diagonal_connections: bool,
    /// The widest gap, in meters, across which two bodies touch.
    pub connection_leniency: f32,
    /// The most new pieces of one hit, unless they are large islands.
    pub small_pieces_per_hit: usize,
    /// The most new pieces of one hit, of any size.
    pub pieces_per_hit: usize,
    /// Scales how many fragments and chips a hit makes.
    pub detail: f32,
    /// By `DamageKind as usize`.
    pub damage_multipliers: [f32; 6],
    pub bullet_marks: bool,
    /// Scales the energy of collisions.
    pub impact_damage: f32,
    /// The radius of a blast's crater for each meter of its own.
    pub crater_scale: f32,
    pub fire_enabled: bool,
    /// The longest that a voxel burns.
    pub fire_seconds: f32,
    /// How long smoke rises where a fire has gone out.
    pub smoke_seconds: f32,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            collapse_enabled: true,
            diagonal_connections: false,
            connection_leniency: 0.01,
            small_pieces_per_hit: 400,
            pieces_per_hit: 2500,
            detail: 1.0,
            damage_multipliers: [1.0, 2.0, 0.2, 0.6, 1.0, 1.0],
            bullet_marks: true,
            impact_damage: 1.0,
            crater_scale: 0.4,
            fire_enabled: true,
            fire_seconds: 30.0,
            smoke_seconds: 12.0,
        }
    }
}

impl Settings {
    pub fn check(&self) -> Checked {
        within(0.0..=1.0, "connection_leniency", self.connection_leniency)?;
        within(0.0..=2.0, "detail", self.detail)?;
        all_within(0.0..=1e9, &self.damage_multipliers.map(|value| ("a damage multiplier", value)))?;
        all_within(
            0.0..=1e9,
            &[
                ("impact_damage", self.impact_damage),
                ("crater_scale", self.crater_scale),
                ("fire_seconds", self.fire_seconds),
                ("smoke_seconds", self.smoke_seconds),
            ],
        )
    }
}
