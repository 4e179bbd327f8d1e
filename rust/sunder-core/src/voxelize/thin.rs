//! Shells for what is too thin to be found by the centers of cells.
//!
//! A slab that holds a block of 2³ centers has no gaps at any slope, so the surface near such a
//! block needs no shell.

use super::CellSet;
use super::skin::SkinChunk;
use crate::voxels::{Key, Mask, Side};

/// How far the sharp edges of a thick solid stand out from its blocks, in cells.
const EDGE_REACH: usize = 2;

pub fn add_shells(filled: &mut CellSet, skin: &[SkinChunk]) {
    // A block reaches one cell further up each axis than its first cell does.
    let near_blocks = spread(first_cells_of_blocks(filled), EDGE_REACH, EDGE_REACH + 1);
    let far =
        skin.iter().map(|chunk| (chunk.key, &(&chunk.bare - &chunk.shell) - mask(&near_blocks, chunk.key)));
    // Spreading back joins a thin feature to the solid that it grows from.
    let thin = spread(far.filter(|(_, mask)| !mask.is_empty()).collect(), EDGE_REACH + 1, EDGE_REACH + 1);
    for chunk in skin {
        add(filled, chunk.key, &(&chunk.shell | &(&chunk.bare & mask(&thin, chunk.key))));
    }
}

fn mask(cells: &CellSet, key: Key) -> &Mask {
    cells.get(&key).unwrap_or(&Mask::EMPTY)
}

fn add(cells: &mut CellSet, key: Key, mask: &Mask) {
    if !mask.is_empty() {
        *cells.entry(key).or_insert(Mask::EMPTY) |= mask;
    }
}

/// What a step toward `side` moves into each chunk from the one before it.
fn spills(cells: &CellSet, side: Side) -> CellSet {
    let spills = cells.iter().filter_map(|(key, mask)| Some((key.beside(side)?, mask.spilled(side))));
    spills.filter(|(_, mask)| !mask.is_empty()).collect()
}

fn first_cells_of_blocks(filled: &CellSet) -> CellSet {
    let mut cells = filled.clone();
    for side in (0..3).map(|axis| Side::new(axis, false)) {
        let spills = spills(&cells, side);
        cells.iter_mut().for_each(|(&key, own)| *own = &*own & &(&own.stepped(side) | mask(&spills, key)));
    }
    cells
}

/// Grows the set by so many cells down and up each axis.
fn spread(mut cells: CellSet, down: usize, up: usize) -> CellSet {
    for side in Side::ALL {
        for _ in 0..if side.is_positive() { up } else { down } {
            let spills = spills(&cells, side);
            cells.values_mut().for_each(|own| *own |= &own.stepped(side));
            spills.iter().for_each(|(&key, spill)| add(&mut cells, key, spill));
        }
    }
    cells
}
