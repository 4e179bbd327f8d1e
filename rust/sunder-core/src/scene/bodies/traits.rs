//! What a body is made of, and how it behaves.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use crate::checks::{Checked, all_within, within};
use crate::fracture::FragSettings;
use crate::geometry::Tiling;
use crate::material::Materials;
use crate::model::{Finishes, Palette, default_palette};
use crate::scene::{BodyId, BreakMode, MAX_RADIUS};

/// What a body passes on to its pieces.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Traits {
    #[serde(with = "crate::bytes::as_bytes")]
    pub palette: Arc<Palette>,
    pub finishes: Arc<Finishes>,
    pub materials: Materials,
    pub frag: Arc<FragSettings>,
    /// One layer of cells in the plane z = 0, which its pieces and chips never leave.
    pub is_flat: bool,
    pub structural: bool,
    pub breakable: bool,
    pub destroyed_below: f32,
    /// The lineages that the body may touch. `None` allows all.
    pub attach_only_to: Option<Vec<BodyId>>,
    /// This and those below are for authored bodies: pieces have them, but ignore them.
    pub break_mode: BreakMode,
    /// Zero takes toughness times cubic meters.
    pub max_health: f32,
    /// Of the blast that the body sets off when it is destroyed. Zero for none.
    pub explosion_radius: f32,
    /// m/s of a collision that shatters the body. Zero for none.
    pub impact_break_speed: f32,
    /// The same in N·s.
    pub impact_break_impulse: f32,
}

impl Traits {
    pub(super) fn tiling(&self, fits_one_tile: bool) -> Tiling {
        match (self.is_flat, fits_one_tile) {
            (true, _) => Tiling::Squares,
            (false, true) => Tiling::Whole,
            (false, false) => Tiling::Cubes,
        }
    }

    pub fn check(&self) -> Checked {
        self.materials.check().map_err(|cause| format!("in a material, {cause}"))?;
        self.frag.check().map_err(|cause| format!("in `frag_settings`, {cause}"))?;
        within(0.0..=f32::INFINITY, "max_health", self.max_health)?;
        within(0.0..=MAX_RADIUS, "explosion_radius", self.explosion_radius)?;
        all_within(
            0.0..=f32::MAX,
            &[
                ("impact_break_speed", self.impact_break_speed),
                ("impact_break_impulse", self.impact_break_impulse),
            ],
        )
    }
}

impl Default for Traits {
    fn default() -> Self {
        static DEFAULT_PALETTE: LazyLock<Arc<Palette>> = LazyLock::new(|| Arc::new(default_palette()));
        Self {
            palette: DEFAULT_PALETTE.clone(),
            finishes: Arc::default(),
            materials: Materials::default(),
            frag: Arc::default(),
            is_flat: false,
            structural: true,
            breakable: true,
            destroyed_below: 0.25,
            attach_only_to: None,
            break_mode: BreakMode::Carve,
            max_health: 0.0,
            explosion_radius: 0.0,
            impact_break_speed: 0.0,
            impact_break_impulse: 0.0,
        }
    }
}
