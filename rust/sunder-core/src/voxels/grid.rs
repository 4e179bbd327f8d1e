//! The chunks of one model or body.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, OnceLock};

use glam::IVec3;

use super::digest::{digest_of, digest_of_set};
use super::{CellBox, Chunk, Colors, Key, Mask, Side, Spot, bits};

/// 4³ chunks. Grids share whole regions, so a copy of a huge grid is quick.
#[derive(Clone, Debug)]
struct Region {
    chunks: [Option<Arc<Chunk>>; 64],
    used: u64,
    digest: OnceLock<u64>,
}

impl Region {
    fn chunks(&self, first: Key) -> impl Iterator<Item = (Key, &Arc<Chunk>)> {
        bits(self.used)
            .filter_map(move |slot| Some((first.with_slot(slot), self.chunks[slot & 63].as_ref()?)))
    }
}

/// A copy shares the map too, so that the many grids of a model's instances take no memory of their own.
#[derive(Clone, Debug, Default)]
struct Regions(Option<Arc<BTreeMap<Key, Arc<Region>>>>);

impl Deref for Regions {
    type Target = BTreeMap<Key, Arc<Region>>;

    #[inline]
    fn deref(&self) -> &Self::Target {
        static NONE: BTreeMap<Key, Arc<Region>> = BTreeMap::new();
        self.0.as_deref().unwrap_or(&NONE)
    }
}

/// Voxels in the cells from zero to `MAX_EXTENT`. A clone shares them until it is written to.
/// Chunks are visited in an order that depends only on their keys.
#[derive(Clone, Debug, Default)]
pub struct Grid {
    regions: Regions,
    count: u64,
    chunk_count: usize,
}

impl Grid {
    /// Asks `index_at` for every cell of the box.
    pub fn from_fn(cells: CellBox, mut index_at: impl FnMut(IVec3) -> u8) -> Self {
        let mut grid = Self::default();
        for key in cells.keys() {
            let mut dense = [0; 4096];
            key.cell_box()
                .intersection(cells)
                .cells()
                .for_each(|cell| dense[Spot::of(cell).index()] = index_at(cell));
            grid.put(key, Chunk::from_dense(&dense));
        }
        grid
    }

    /// Some cells, as a set.
    pub fn of_cells(mut cells: Vec<IVec3>) -> Self {
        cells.sort_by_key(|&cell| Key::of_cell(cell));
        let mut grid = Self::default();
        for cells in cells.chunk_by(|a, b| a >> 4 == b >> 4) {
            let mut mask = Mask::EMPTY;
            cells.iter().for_each(|&cell| mask.set(Spot::of(cell)));
            Key::of_cell(cells[0]).into_iter().for_each(|key| grid.mark(key, &mask));
        }
        grid
    }

    #[inline]
    pub fn count(&self) -> u64 {
        self.count
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.count == 0
    }

    pub fn chunk_count(&self) -> usize {
        self.chunk_count
    }

    #[inline]
    pub fn chunk(&self, key: Key) -> Option<&Arc<Chunk>> {
        self.regions.get(&key.floored(2))?.chunks[key.slot()].as_ref()
    }

    #[inline]
    pub fn chunk_beside(&self, key: Key, side: Side) -> Option<(Key, &Arc<Chunk>)> {
        let key = key.beside(side)?;
        Some((key, self.chunk(key)?))
    }

    /// The six chunks around one, by side.
    #[inline]
    pub fn neighbors(&self, key: Key) -> [Option<&Chunk>; 6] {
        let first = key.floored(2);
        let own_region = self.regions.get(&first);
        Side::ALL.map(|side| {
            let next = key.beside(side)?;
            let region =
                if next.floored(2) == first { own_region } else { self.regions.get(&next.floored(2)) };
            region?.chunks[next.slot()].as_deref()
        })
    }

    /// A chunk and the 26 around it: x fastest, then y, then z.
    #[inline]
    pub fn around(&self, key: Key) -> [Option<&Chunk>; 27] {
        let (position, mut regions) = (key.position(), [None; 8]);
        // Along each axis, at most one of the two neighbors is in another region.
        let outward = (position & 3).map(|place| i32::from(place == 3) - i32::from(place == 0));
        let crossing = outward.cmpne(IVec3::ZERO).bitmask() as i32;
        for pick in (0..8).filter(|pick| pick & !crossing == 0) {
            let next = Key::new(position + outward * (IVec3::new(pick, pick >> 1, pick >> 2) & 1));
            regions[pick as usize] = next.and_then(|next| self.regions.get(&next.floored(2)));
        }
        // A chunk's slot, under three bits for its region.
        let [x, y, z] = [0, 1, 2].map(|axis| {
            [-1, 0, 1].map(|step| {
                let place = ((position[axis] & 3) + step) as usize;
                (place & 3) << (2 * axis) | usize::from(place > 3) << (6 + axis)
            })
        });
        let mut around = [None; 27];
        for (plane, z) in around.as_chunks_mut::<9>().0.iter_mut().zip(z) {
            for (row, y) in plane.as_chunks_mut::<3>().0.iter_mut().zip(y) {
                for (chunk, x) in row.iter_mut().zip(x) {
                    let address = x | y | z;
                    *chunk =
                        regions[address >> 6 & 7].and_then(|region| region.chunks[address & 63].as_deref());
                }
            }
        }
        around
    }

    #[inline]
    pub fn mask(&self, key: Key) -> &Mask {
        self.chunk(key).map_or(&Mask::EMPTY, |chunk| chunk.mask())
    }

    pub fn chunks(&self) -> impl Iterator<Item = (Key, &Arc<Chunk>)> {
        self.regions.iter().flat_map(|(&first, region)| region.chunks(first))
    }

    /// The chunks that reach into a box, at a cost that follows the smaller of box and grid.
    pub fn chunks_in(&self, cells: CellBox) -> Vec<(Key, &Arc<Chunk>)> {
        let wanted = cells.intersection(CellBox::ALL).coarsened(4);
        if wanted.volume() > self.chunk_count as u64 {
            let mut found: Vec<_> =
                self.chunks().filter(|(key, _)| wanted.contains(key.position())).collect();
            found.sort_unstable_by_key(|(key, _)| *key);
            found
        } else {
            cells.keys().filter_map(|key| Some((key, self.chunk(key)?))).collect()
        }
    }

    /// The palette index in a cell, or zero.
    #[inline]
    pub fn get(&self, cell: IVec3) -> u8 {
        Key::of_cell(cell).and_then(|key| self.chunk(key)).map_or(0, |chunk| chunk.get(Spot::of(cell)))
    }

    /// Each voxel with its palette index.
    pub fn voxels(&self) -> impl Iterator<Item = (IVec3, u8)> {
        self.chunks().flat_map(|(key, chunk)| {
            chunk.mask().spots().map(move |spot| (spot.cell_in(key), chunk.colors().get(spot)))
        })
    }

    pub fn first_cell(&self) -> Option<IVec3> {
        self.voxels().next().map(|(cell, _)| cell)
    }

    /// Replaces a chunk.
    pub fn put(&mut self, key: Key, chunk: Option<Arc<Chunk>>) {
        let first = key.floored(2);
        if chunk.is_none() && self.chunk(key).is_none() {
            return;
        }
        let regions = Arc::make_mut(self.regions.0.get_or_insert_default());
        let region = regions.entry(first).or_insert_with(|| {
            Arc::new(Region { chunks: [const { None }; 64], used: 0, digest: OnceLock::new() })
        });
        let region = Arc::make_mut(region);
        region.digest.take();
        if let Some(old) = region.chunks[key.slot()].take() {
            self.count -= u64::from(old.count());
            self.chunk_count -= 1;
            region.used &= !(1 << key.slot());
        }
        if let Some(chunk) = chunk {
            self.count += u64::from(chunk.count());
            self.chunk_count += 1;
            region.used |= 1 << key.slot();
            region.chunks[key.slot()] = Some(chunk);
        } else if region.used == 0 {
            regions.remove(&first);
        }
    }

    /// Lays a chunk's voxels over those that are there.
    pub fn paint(&mut self, key: Key, top: Option<Arc<Chunk>>) {
        if let Some(top) = top {
            let merged = self.chunk(key).map(|old| old.under(&top));
            self.put(key, merged.or(Some(top)));
        }
    }

    pub fn paint_all(&mut self, top: &Grid) {
        top.chunks().for_each(|(key, chunk)| self.paint(key, Some(chunk.clone())));
    }

    /// Marks cells in a grid that serves as a set.
    pub fn mark(&mut self, key: Key, mask: &Mask) {
        self.paint(key, Chunk::new(*mask, Colors::One(1)));
    }

    /// Takes the voxels under `mask` out of a chunk, and returns them.
    pub fn take(&mut self, key: Key, mask: &Mask) -> Option<Arc<Chunk>> {
        let chunk = self.chunk(key)?;
        let taken = chunk.within(mask)?;
        self.put(key, Chunk::new(chunk.mask() - mask, chunk.colors().clone()));
        Some(taken)
    }

    /// Takes out the voxels that lie in the filled cells of `cells`, and returns them.
    pub fn take_all(&mut self, cells: &Grid) -> Grid {
        if self.is_empty() || self.is_clone_of(cells) {
            return std::mem::take(self);
        }
        cells.chunks().map(|(key, chunk)| (key, self.take(key, chunk.mask()))).collect()
    }

    /// The voxels that lie in the filled cells of `cells`. The cost follows `cells`.
    pub fn among(&self, cells: &Grid) -> Grid {
        if self.is_empty() || self.is_clone_of(cells) {
            return self.clone();
        }
        cells.chunks().filter_map(|(key, chunk)| Some((key, self.chunk(key)?.within(chunk.mask())))).collect()
    }

    /// Fills a box with one palette index, or empties it with zero.
    pub fn fill(&mut self, cells: CellBox, index: u8) {
        let mask_in = |key: Key| Mask::of_box_in(cells, key);
        if index == 0 {
            let keys: Vec<_> = self.chunks_in(cells).into_iter().map(|(key, _)| key).collect();
            for key in keys {
                self.take(key, &mask_in(key));
            }
            return;
        }
        let full = Chunk::new(Mask::FULL, Colors::One(index));
        for key in cells.keys() {
            let is_covered = key.cell_box().intersection(cells) == key.cell_box();
            self.paint(
                key,
                if is_covered { full.clone() } else { Chunk::new(mask_in(key), Colors::One(index)) },
            );
        }
    }

    pub fn set(&mut self, cell: IVec3, index: u8) {
        self.fill(CellBox::of_cell(cell), index);
    }

    /// The voxels in a box.
    pub fn within(&self, cells: CellBox) -> Grid {
        let chunks = self.chunks_in(cells).into_iter();
        chunks.map(|(key, chunk)| (key, chunk.within(&Mask::of_box_in(cells, key)))).collect()
    }

    pub fn bounds(&self) -> CellBox {
        self.chunks().fold(CellBox::EMPTY, |bounds, (key, chunk)| {
            let adds_nothing = key.cell_box().union(bounds) == bounds;
            if adds_nothing { bounds } else { bounds.union(chunk.mask().bounds_in(key)) }
        })
    }

    /// Whether this is a clone of `other`, with neither written to since. Far quicker than `==`.
    pub fn is_clone_of(&self, other: &Self) -> bool {
        self.regions.len() == other.regions.len()
            && self.regions.iter().zip(&*other.regions).all(|(a, b)| a.0 == b.0 && Arc::ptr_eq(a.1, b.1))
    }

    /// Equal grids have equal digests.
    pub fn digest(&self) -> u64 {
        let of_chunk = |(key, chunk): (Key, &Arc<Chunk>)| digest_of([u32::from(key).into(), chunk.digest()]);
        let of_region = |(&first, region): (&Key, &Arc<Region>)| {
            *region.digest.get_or_init(|| digest_of_set(region.chunks(first).map(of_chunk)))
        };
        digest_of_set(self.regions.iter().map(of_region))
    }

    /// Bytes in memory, counting what is shared as if it were not.
    pub fn memory(&self) -> usize {
        self.regions.len() * size_of::<Region>()
            + self.chunks().map(|(_, chunk)| chunk.memory()).sum::<usize>()
    }
}

impl FromIterator<(Key, Option<Arc<Chunk>>)> for Grid {
    fn from_iter<T: IntoIterator<Item = (Key, Option<Arc<Chunk>>)>>(chunks: T) -> Self {
        let mut grid = Self::default();
        chunks.into_iter().for_each(|(key, chunk)| grid.paint(key, chunk));
        grid
    }
}

impl PartialEq for Grid {
    fn eq(&self, other: &Self) -> bool {
        self.count == other.count && self.voxels().eq(other.voxels())
    }
}
