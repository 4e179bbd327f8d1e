use godot::prelude::*;
use godot::register::info::PropertyInfo;
use sunder_core::fracture::{self, MAX_FRAGMENTS, Pattern};

use crate::advice::hide_unused;
use crate::convert::{ToCore, ToEngine, choice, not_negative, within};

pub const PATTERNS: [Pattern; 10] = [
    Pattern::Material,
    Pattern::None,
    Pattern::Chunks,
    Pattern::Radial,
    Pattern::Slabs,
    Pattern::Splinters,
    Pattern::Clusters,
    Pattern::Shards,
    Pattern::Bricks,
    Pattern::Points,
];

fn defaults() -> fracture::FragSettings {
    fracture::FragSettings::default()
}

/// How voxels break into fragments, and how those fly.
///
/// Set it on a [DestructibleVoxel], or on a [DestructionCaller], whose settings win.
#[derive(GodotClass)]
#[class(base = Resource, init, tool)]
pub struct FragSettings {
    /// The shape of the fragments: one of the `PATTERN_` constants.
    #[export(enum = (Material, None, Chunks, Radial, Slabs, Splinters, Clusters, Shards, Bricks, Points))]
    pattern: i32,
    /// For `PATTERN_POINTS`: the middle of each fragment, in the body's own space.
    #[export]
    points: PackedVector3Array,
    /// The same seed gives the same fragments. Zero takes the world's next seed.
    #[export]
    seed: i64,
    /// Where `fracture()` starts, in the body's own space. A hit uses its own center.
    #[export(range = (-10.0, 10.0, 0.01, or_greater, or_less, hide_slider, suffix = "m"))]
    impact_point: Vector3,

    #[export_group(name = "Size")]
    /// What is smaller than a cube of this side becomes chips. Fragments average twice this size.
    #[export(range = (0.0, 2.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = defaults().min_size)]
    min_size: f32,
    /// No fragment of a hit is longer. `fracture()` keeps to it as far as `max_fragments` allows.
    #[export(range = (0.0, 10.0, 0.01, or_greater, suffix = "m"))]
    #[init(val = defaults().max_size)]
    max_size: f32,
    /// The most fragments of one hit, up to 4,096. Each is a rigid body.
    #[export(range = (0.0, 256.0, 1.0, or_greater))]
    #[init(val = defaults().max_fragments as i32)]
    max_fragments: i32,
    /// Zero spreads fragments evenly. One crowds small ones at the impact.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = defaults().impact_focus)]
    impact_focus: f32,
    /// The share of a cut, nearest to the impact, that becomes chips.
    #[export(range = (0.0, 1.0, 0.01))]
    #[init(val = defaults().dust_share)]
    dust_share: f32,

    #[export_group(name = "Flight")]
    /// The least speed at which a fragment leaves.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = defaults().min_speed)]
    min_speed: f32,
    /// The greatest speed at which a fragment leaves. It wins over `min_speed`.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "m/s"))]
    #[init(val = defaults().max_speed)]
    max_speed: f32,
    /// The fastest that a fragment turns as it leaves.
    #[export(range = (0.0, 30.0, 0.1, or_greater, suffix = "rad/s"))]
    #[init(val = defaults().spin)]
    spin: f32,
    /// Chips for each voxel that turns to dust.
    #[export(range = (0.0, 4.0, 0.01, or_greater))]
    #[init(val = defaults().chip_amount)]
    chip_amount: f32,

    #[export_group(name = "Landing")]
    /// How many generations of pieces break again on a hard landing.
    #[export(range = (0.0, 8.0, 1.0))]
    #[init(val = defaults().break_depth as i32)]
    break_depth: i32,
    /// How much harder each generation must land to break again.
    #[export(range = (1.0, 4.0, 0.01, or_greater))]
    #[init(val = defaults().child_threshold_scale)]
    child_threshold_scale: f32,
}

#[godot_api]
impl IResource for FragSettings {
    fn on_validate_property(&self, property: &mut PropertyInfo) {
        let of_fragments = ["min_size", "max_size", "max_fragments", "impact_focus", "dust_share", "spin"];
        hide_unused(
            property,
            &["pattern"],
            &[
                (self.pattern != Self::PATTERN_POINTS, &["points"]),
                (self.pattern == Self::PATTERN_POINTS, &["impact_focus"]),
                (self.pattern == Self::PATTERN_NONE, &of_fragments),
            ],
        );
    }
}

#[godot_api]
impl FragSettings {
    /// The pattern of the commonest material in the cut.
    #[constant]
    const PATTERN_MATERIAL: i32 = 0;
    /// No fragments: the whole cut becomes chips.
    #[constant]
    const PATTERN_NONE: i32 = 1;
    /// Voronoi cells.
    #[constant]
    const PATTERN_CHUNKS: i32 = 2;
    /// Wedges and rings around the impact.
    #[constant]
    const PATTERN_RADIAL: i32 = 3;
    /// Flat layers across the body's y axis.
    #[constant]
    const PATTERN_SLABS: i32 = 4;
    /// Long pieces along the body's long axis.
    #[constant]
    const PATTERN_SPLINTERS: i32 = 5;
    /// Rough lumps.
    #[constant]
    const PATTERN_CLUSTERS: i32 = 6;
    /// Thin spikes across a pane, pointing at the impact.
    #[constant]
    const PATTERN_SHARDS: i32 = 7;
    /// Staggered courses.
    #[constant]
    const PATTERN_BRICKS: i32 = 8;
    /// A cell around each of `points`.
    #[constant]
    const PATTERN_POINTS: i32 = 9;
}

impl FragSettings {
    pub fn of(settings: &fracture::FragSettings) -> Gd<Self> {
        Gd::from_object(Self {
            pattern: settings.pattern as i32,
            points: settings.points.iter().map(|point| point.engine()).collect(),
            seed: settings.seed as i64,
            impact_point: settings.impact_point.engine(),
            min_size: settings.min_size,
            max_size: settings.max_size,
            max_fragments: settings.max_fragments as i32,
            impact_focus: settings.impact_focus,
            dust_share: settings.dust_share,
            min_speed: settings.min_speed,
            max_speed: settings.max_speed,
            spin: settings.spin,
            chip_amount: settings.chip_amount,
            break_depth: settings.break_depth as i32,
            child_threshold_scale: settings.child_threshold_scale,
        })
    }

    pub fn to_core(&self) -> Result<fracture::FragSettings, String> {
        let settings = fracture::FragSettings {
            pattern: choice(&PATTERNS, "pattern", self.pattern)?,
            points: self.points.as_slice().iter().map(|point| point.core()).collect(),
            seed: self.seed as u64,
            impact_point: self.impact_point.core(),
            min_size: not_negative("min_size", self.min_size)?.min(not_negative("max_size", self.max_size)?),
            max_size: self.max_size,
            max_fragments: within(0.0..=MAX_FRAGMENTS as f32, "max_fragments", self.max_fragments as f32)?
                as u32,
            impact_focus: self.impact_focus,
            dust_share: self.dust_share,
            min_speed: self.min_speed,
            max_speed: self.max_speed,
            spin: self.spin,
            chip_amount: self.chip_amount,
            break_depth: not_negative("break_depth", self.break_depth as f32)? as u32,
            child_threshold_scale: self.child_threshold_scale,
        };
        settings.check().map(|()| settings)
    }
}
