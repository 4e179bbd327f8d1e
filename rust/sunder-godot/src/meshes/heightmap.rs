//! Terrain from an image.

use godot::classes::Image;
use godot::classes::image::Format;
use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::voxels::MAX_EXTENT;

use crate::convert::{ToCore, plain_image};

/// Palette indices 1 to this run from the lowest ground to the highest.
pub const SHADES: u8 = 8;
const LOWLAND: Color = Color::from_rgb(0.29, 0.45, 0.2);
const HIGHLAND: Color = Color::from_rgb(0.5, 0.56, 0.3);

/// A column for each pixel, from one cell high for black to `height` for white.
pub fn terrain(image: &Gd<Image>, height: i32) -> Result<Model, String> {
    if !(1..=MAX_EXTENT).contains(&height) {
        return Err(format!("the height is {height}, but must be from 1 to {MAX_EXTENT}"));
    }
    let image = plain_image(image, Format::RF)?;
    let levels: Vec<f32> = bytemuck::pod_collect_to_vec(image.get_data().as_slice());
    let heights: Vec<_> =
        levels.iter().map(|level| ((level * height as f32).round() as i32).clamp(1, height) as u16).collect();
    let indices: Vec<_> =
        levels.iter().map(|level| ((level * f32::from(SHADES)) as u8).min(SHADES - 1) + 1).collect();
    let mut model = Model::from_heights(image.get_width(), image.get_height(), &heights, &indices)
        .map_err(|cause| cause.to_string())?;
    model.size.y = height;
    for shade in 0..SHADES {
        model.palette[usize::from(shade) + 1] =
            LOWLAND.lerp(HIGHLAND, f64::from(shade) / f64::from(SHADES - 1)).core();
    }
    Ok(model)
}
