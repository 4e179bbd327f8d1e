//! Gives each filled cell the color of a nearby point of the surface.

use std::collections::VecDeque;
use std::sync::Arc;

use glam::IVec3;

use super::quantize::Quantizer;
use super::skin::SkinChunk;
use super::{CHUNKS_WORTH_SHARING, CellSet};
use crate::Map;
use crate::voxels::{CHUNK, Chunk, Colors, Grid, Key, Mask, Side, Spot};
use crate::workers::Workers;

/// A distance in cells in the high byte and a palette index in the low one: the least is the nearest.
type Source = u16;
const ONE_CELL: Source = 256;

pub fn grid(filled: &CellSet, skin: &[SkinChunk], quantizer: &Quantizer, workers: &Workers) -> Grid {
    let indexed = workers.map(skin, CHUNKS_WORTH_SHARING, |chunk| {
        (chunk.key, Vec::from_iter(chunk.samples.iter().map(|at| (at.spot, quantizer.index(at.color)))))
    });
    let indexed = Map::from_iter(indexed);
    let mut keys: Vec<Key> = filled.keys().copied().collect();
    keys.sort_unstable();
    let painted =
        workers.map(&keys, CHUNKS_WORTH_SHARING, |key| paint(&filled[key], &sources(*key, &indexed)));
    let mut grid: Grid = keys.iter().copied().zip(painted).collect();
    paint_depths(&mut grid, filled, &keys);
    grid
}

/// The chunk's own samples, and those just across its sides, which may be all that a face has.
fn sources(key: Key, indexed: &Map<Key, Vec<(Spot, u8)>>) -> Vec<(Spot, Source)> {
    let samples = |key| indexed.get(&key).into_iter().flatten();
    let mut sources: Vec<_> = samples(key).map(|&(spot, index)| (spot, index.into())).collect();
    for (side, next) in Side::ALL.into_iter().filter_map(|side| Some((side, key.beside(side)?))) {
        let (shift, border) = (4 * side.axis(), if side.is_positive() { 0 } else { 15 });
        for &(spot, index) in samples(next).filter(|(spot, _)| spot.index() >> shift & 15 == border) {
            sources.push((Spot::of(spot.cell_in(next) - side.normal()), ONE_CELL + Source::from(index)));
        }
    }
    sources
}

/// `None` without sources.
fn paint(mask: &Mask, sources: &[(Spot, Source)]) -> Option<Arc<Chunk>> {
    let first = sources.first()?.1 as u8;
    if sources.iter().all(|&(_, source)| source as u8 == first) {
        return Chunk::new(*mask, Colors::One(first));
    }
    let mut nearest = [Source::MAX; 4096];
    sources.iter().for_each(|&(spot, source)| nearest[spot.index()] = source.min(nearest[spot.index()]));
    spread_along::<1>(&mut nearest);
    spread_along::<16>(&mut nearest);
    spread_along::<256>(&mut nearest);
    Chunk::from_dense(&nearest.map(|source| source as u8))?.within(mask)
}

/// Both ways along the axis on which neighbors are `STRIDE` apart.
fn spread_along<const STRIDE: usize>(nearest: &mut [Source; 4096]) {
    for lines in nearest.as_chunks_mut::<STRIDE>().0.as_chunks_mut::<16>().0 {
        let mut step = |from: usize, to: usize| {
            let offers = lines[from];
            for (own, offer) in lines[to].iter_mut().zip(offers) {
                *own = offer.saturating_add(ONE_CELL).min(*own);
            }
        };
        (1..16).for_each(|to| step(to - 1, to));
        (0..15).rev().for_each(|to| step(to + 1, to));
    }
}

/// Chunks away from the surface take one color from the nearest painted one, and so cost no memory.
fn paint_depths(grid: &mut Grid, filled: &CellSet, keys: &[Key]) {
    let mut full_chunks = Map::default();
    let mut plain = |key: Key, index: u8| {
        let new = || Chunk::new(filled[&key], Colors::One(index));
        if filled[&key] == Mask::FULL { full_chunks.entry(index).or_insert_with(new).clone() } else { new() }
    };
    let mut waiting: VecDeque<_> = grid.chunks().map(|(key, chunk)| (key, chunk.colors().clone())).collect();
    while let Some((key, colors)) = waiting.pop_front() {
        for (side, next) in Side::ALL.into_iter().filter_map(|side| Some((side, key.beside(side)?))) {
            if filled.contains_key(&next) && grid.chunk(next).is_none() {
                let middle_of_side =
                    (CHUNK / 2 + side.normal() * CHUNK).clamp(IVec3::ZERO, IVec3::splat(CHUNK - 1));
                let index = colors.get(Spot::of(middle_of_side));
                grid.put(next, plain(next, index));
                waiting.push_back((next, Colors::One(index)));
            }
        }
    }
    // Cells that only the lid of a hole encloses may be cut off from every sample.
    for &key in keys {
        if grid.chunk(key).is_none() {
            grid.put(key, plain(key, 1));
        }
    }
}
