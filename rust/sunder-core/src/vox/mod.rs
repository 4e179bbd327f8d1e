//! MagicaVoxel's `.vox` files.
//!
//! Loading goes from bytes to a checked `File`, to the `Scene` that it shows, to a `Layout` of that
//! scene in chunks, and only then to voxels: whatever is refused is refused before they take memory.

mod error;
mod fields;
mod file;
mod layout;
mod limits;
mod merge;
mod node;
mod outline;
mod part;
mod placement;
mod save;
mod scene;

use glam::Vec3;

pub use error::VoxError;
pub use limits::*;
pub use save::{check_savable, save};

use crate::model::Model;
use file::File;
use layout::Layout;
use scene::Scene;

#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub model: Model,
    /// What was odd about the file, but did not stop it from loading.
    pub warnings: Vec<String>,
}

/// Every visible part of the first frame, placed, merged and cropped to its voxels, in Godot's axes,
/// with the pivot at the bottom center.
pub fn load(bytes: &[u8]) -> Result<Loaded, VoxError> {
    let mut warnings = Vec::new();
    let (scene, palette) = {
        let file = File::read(bytes, &mut warnings)?;
        (Scene::first_frame(&file)?, file.palette)
    };
    let outlines = outline::of_parts(&scene, &mut warnings)?;
    let layout = Layout::plan(&scene, &outlines)?;
    let grid = merge::merge(&scene, &layout)?;
    if grid.is_empty() {
        warnings.push("the first frame has no visible voxels, so the model is empty".into());
    }
    let pivot = layout.size.as_vec3() * Vec3::new(0.5, 0.0, 0.5);
    Ok(Loaded { model: Model { size: layout.size, grid, palette, pivot }, warnings })
}
