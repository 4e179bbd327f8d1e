//! Tests for numbers that come from outside: from a script, a save or a packet. A type that holds
//! such numbers has a `check` made of these.

use std::ops::RangeInclusive;

use glam::Vec3;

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

/// In cells. From farther away, single cells cannot be told apart.
pub fn pivot(property: &str, pivot: Vec3) -> Checked<Vec3> {
    const FARTHEST: f32 = 1e6;
    let farthest = finite(property, pivot)?[pivot.abs().max_position()];
    within(-FARTHEST..=FARTHEST, property, farthest).map(|_| pivot)
}

pub(crate) fn all_within(range: RangeInclusive<f32>, values: &[(&str, f32)]) -> Checked {
    values.iter().try_for_each(|&(property, value)| within(range.clone(), property, value).map(drop))
}
