//! The ranges of all numbers that come from outside: from a script, a save or a packet.

use std::ops::RangeInclusive;

use glam::{Affine3, Vec3};

use crate::fracture::{FragSettings, MAX_FRAGMENTS, Pattern};
use crate::material::Material;
use crate::scene::{Hit, MAX_RADIUS, Settings, Traits};

/// In m/s and rad/s. Godot Physics has no limit of its own, and would throw a piece out of its range.
const FASTEST: f32 = 1000.0;

/// The error names the cause.
pub type Checked<T = ()> = Result<T, String>;

macro_rules! ensure {
    ($condition:expr, $($message:tt)+) => {
        let holds: bool = $condition;
        if !holds {
            return Err(format!($($message)+));
        }
    };
}
pub(crate) use ensure;

/// `value`, if it lies in `range`.
pub fn within(range: RangeInclusive<f32>, property: &str, value: f32) -> Checked<f32> {
    let limits = match (*range.start(), *range.end()) {
        _ if range.contains(&value) => return Ok(value),
        (f32::MIN, _) => "finite".into(),
        (least, f32::MAX) => format!("finite and at least {least}"),
        (least, f32::INFINITY) => format!("at least {least}"),
        (least, most) => format!("from {least} to {most}"),
    };
    Err(format!("`{property}` is {value}, but must be {limits}"))
}

pub fn not_negative(property: &str, value: f32) -> Checked<f32> {
    within(0.0..=f32::MAX, property, value)
}

/// Zero stays, and means none. Past the limits, the densities that it scales would overflow or vanish.
pub fn mass_override(mass: f32) -> Checked<f32> {
    within(0.0..=1e9, "mass_override", mass).map(|mass| if mass > 0.0 { mass.max(1e-3) } else { mass })
}

pub fn finite(property: &str, point: Vec3) -> Checked<Vec3> {
    let Vec3 { x, y, z } = point;
    ensure!(point.is_finite(), "`{property}` is ({x:?}, {y:?}, {z:?}), but must be finite");
    Ok(point)
}

/// Whether a pose is finite and has a volume, at a scale that the rules can work with.
pub fn is_usable(pose: &Affine3) -> bool {
    let sides = crate::space::cell_size(pose);
    pose.is_finite()
        && pose.matrix3.determinant().is_normal()
        && sides.min_element() > 1e-7
        && sides.max_element() < 1e7
}

fn all_within(range: RangeInclusive<f32>, values: &[(&str, f32)]) -> Checked {
    values.iter().try_for_each(|&(property, value)| within(range.clone(), property, value).map(drop))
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

impl Material {
    /// Any density passes here, as `mass_override` scales it.
    pub fn check(&self) -> Checked {
        all_within(0.0..=f32::MAX, &[("density", self.density), ("strength", self.strength)])?;
        within(0.0..=f32::INFINITY, "toughness", self.toughness)?;
        within(0.0..=1.0, "crack_share", self.crack_share).map(drop)
    }
}

impl Traits {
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

impl Hit {
    pub fn check(&self) -> Checked {
        let Vec3 { x, y, z } = self.shape.half_size * 2.0;
        within(0.0..=MAX_RADIUS, "radius", self.shape.radius)?;
        all_within(0.0..=2.0 * MAX_RADIUS, &[("size.x", x), ("size.y", y), ("size.z", z)])?;
        finite("position", self.transform.translation)?;
        finite("direction", self.direction)?;
        within(f32::MIN..=f32::MAX, "impulse", self.impulse)?;
        within(0.0..=f32::INFINITY, "damage", self.damage)?;
        within(0.0..=1.0, "falloff", self.falloff)?;
        self.frag
            .iter()
            .try_for_each(|frag| frag.check())
            .map_err(|cause| format!("in `frag_settings`, {cause}"))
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
