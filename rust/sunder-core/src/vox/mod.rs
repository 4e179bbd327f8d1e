//! MagicaVoxel's `.vox` files.
//!
//! Loading goes from bytes to a checked `File`, to the `Scene` that it shows, to a `Layout` of that
//! scene in chunks, and only then to voxels: whatever is refused is refused before they take memory.

mod assembly;
mod error;
mod fields;
mod file;
mod finish;
mod layout;
mod limits;
mod merge;
mod node;
mod options;
mod outline;
mod part;
mod placement;
mod save;
mod scene;

pub use assembly::{Assembly, Member, load_parts};
pub use error::VoxError;
pub use limits::*;
pub use options::{Options, Pivot};
pub use save::{check_savable, save};

use crate::model::Model;
use crate::voxels::MAX_EXTENT;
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
    load_with(bytes, &Options::default())
}

pub fn load_with(bytes: &[u8], options: &Options) -> Result<Loaded, VoxError> {
    let mut warnings = Vec::new();
    let (scene, blank) = read(bytes, options, false, &mut warnings)?;
    let outlines = outline::of_parts(&scene, &mut warnings)?;
    let layout = Layout::plan(&scene, &outlines)?;
    let grid = merge::merge(&scene, &layout)?;
    if grid.is_empty() {
        warnings.push(options.nothing_visible());
    }
    let pivot = options.pivot.in_box(layout.first, layout.first + layout.size.as_i64vec3());
    let mut model = Model { size: layout.size, grid, pivot, ..blank };
    subdivide(std::slice::from_mut(&mut model), options)?;
    Ok(Loaded { model, warnings })
}

/// What a file shows, and an empty model with its palette.
fn read<'a>(
    bytes: &'a [u8],
    options: &Options,
    keeps_branches: bool,
    warnings: &mut Vec<String>,
) -> Result<(Scene<'a>, Model), VoxError> {
    let file = File::read(bytes, options.frame, warnings)?;
    let scene = Scene::of(&file, options, keeps_branches)?;
    Ok((scene, Model { palette: file.palette, finishes: file.finishes, ..Model::default() }))
}

fn subdivide(models: &mut [Model], options: &Options) -> Result<(), VoxError> {
    let parts = i32::from(options.subdivision.get());
    if parts == 1 {
        return Ok(());
    }
    let sum = |of: &dyn Fn(&Model) -> u64| models.iter().map(of).sum::<u64>();
    let too_fine = |limit, unit| Err(VoxError::SubdividedTooFinely { parts, limit, unit });
    if models.iter().any(|model| model.size.max_element() * parts > MAX_EXTENT) {
        return too_fine(MAX_EXTENT as u64, "cells an axis");
    } else if sum(&|model| model.grid.count()) * (parts as u64).pow(3) > MAX_VOXELS {
        return too_fine(MAX_VOXELS, "voxels");
    } else if sum(&|model| model.chunks_when_subdivided(parts)) > MAX_CHUNKS as u64 {
        return too_fine(MAX_CHUNKS as u64, "chunks of 16x16x16 cells");
    }
    models.iter_mut().for_each(|model| model.subdivide(parts));
    Ok(())
}
