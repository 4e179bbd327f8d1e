//! Bodies one cell deep, for 2D. Every rule is the scene's own; only the geometry is made here.
//!
//! A `picture` gives the cells. A tile's `window` of them is drawn as rectangles, and collides as
//! the `convex` parts of its simplified `outline`s.

mod convex;
mod outline;
mod picture;
mod window;

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};

pub use picture::{Picture, opaque_cells};

use super::look::brightness;
use super::{Fit, TileJob};
use crate::voxels::{Key, Spot, bits};
use window::Window;

/// How deep a flat body is, in meters. With its area this gives its mass.
pub const DEPTH: f32 = 0.1;
/// A tile is `1 << TILE_SHIFT` chunks wide.
pub(crate) const TILE_SHIFT: u32 = 3;
/// The shade of the cells along a crack.
const CRACK_SHADE: u8 = 7;

/// A convex polygon in cell space, counterclockwise.
pub type Part = Vec<Vec2>;

/// Cells that are drawn as one, from `min` up to, but without, `max`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Patch {
    pub min: IVec2,
    pub max: IVec2,
    /// In percent. Damage darkens.
    pub brightness: u8,
}

#[derive(Clone, Debug, Default)]
pub struct FlatTile {
    pub patches: Vec<Patch>,
    pub parts: Vec<Part>,
}

impl FlatTile {
    pub(crate) fn of(job: &TileJob, tile: Key) -> Self {
        let mut parts = Vec::new();
        if job.fit != Fit::None {
            parts = convex::parts(&outline::outlines(&Window::of(&job.solid, tile)));
            parts.iter_mut().flatten().for_each(|point| *point += tile.origin().truncate().as_vec2());
        }
        Self { patches: patches(job, tile), parts }
    }
}

fn patches(job: &TileJob, tile: Key) -> Vec<Patch> {
    let (mut plain, origin) = (Window::of(&job.shown, tile).rows, tile.origin().truncate());
    let (shades, cracks) = (&job.look.shades, &job.look.cracks);
    let mut by_shade = BTreeMap::new();
    for (marks, fixed) in [(cracks, Some(CRACK_SHADE)), (shades, None)] {
        for (key, chunk) in marks.chunks_in(Window::cells(tile)) {
            let first = (key.origin().truncate() - origin).as_usizevec2();
            for (y, _, row) in chunk.mask().filled_rows() {
                for x in bits(row) {
                    let spot = Spot::of(glam::ivec3(x as i32, y as i32, 0));
                    let (row, shade) = (first.y + y, fixed.unwrap_or_else(|| chunk.get(spot)));
                    let bit = plain[row] & 1 << (first.x + x);
                    plain[row] &= !bit;
                    by_shade.entry(shade).or_insert([0; window::SIDE])[row] |= bit;
                }
            }
        }
    }
    let mut patches = Vec::new();
    for (shade, rows) in [(0, plain)].into_iter().chain(by_shade) {
        let brightness = brightness(shade) as u8;
        window::cover(rows, |min, max| {
            patches.push(Patch { min: origin + min, max: origin + max, brightness })
        });
    }
    patches
}
