//! Finds bodies by their bounds. Each lies in one cell of a grid whose cells fit its size, so
//! moving it is a single update.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use crate::Map;
use crate::scene::{Body, BodyId};
use crate::space::Aabb;
use crate::voxels::CellBox;

/// Looking into a cell costs as much as testing so many bounds.
const BOUNDS_PER_CELL: u64 = 8;

/// The power of two that a cell's side is, and the cell.
type Place = (i32, IVec3);

#[derive(Clone, Default)]
struct Layer {
    /// With no gaps, so that a wide query can run through them all.
    entries: Vec<(BodyId, Aabb)>,
    levels: BTreeMap<i32, Map<IVec3, Vec<u32>>>,
    places: Map<BodyId, (u32, Place)>,
}

/// What stands is kept apart, so that it is found without passing the debris around it.
#[derive(Clone, Default)]
pub struct BroadPhase {
    standing: Layer,
    free: Layer,
}

fn cell_of(point: Vec3, level: i32) -> IVec3 {
    const FARTHEST: f32 = (1 << 20) as f32 - 1.0;
    (point / (1 << level) as f32).floor().clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST)).as_ivec3()
}

impl Layer {
    fn cell(&mut self, (level, cell): Place) -> &mut Vec<u32> {
        self.levels.entry(level).or_default().entry(cell).or_insert_with(|| Vec::with_capacity(1))
    }

    /// Returns whether it has come to another cell.
    fn put(&mut self, id: BodyId, bounds: Aabb) -> bool {
        let side = (bounds.size().max_element() as u32).saturating_add(1).clamp(2, 1 << 30);
        let level = side.next_power_of_two().ilog2() as i32;
        let place = (level, cell_of(bounds.min, level));
        if let Some(&(slot, _)) = self.places.get(&id).filter(|known| known.1 == place) {
            self.entries[slot as usize].1 = bounds;
            return false;
        }
        self.remove(id);
        let slot = self.entries.len() as u32;
        self.entries.push((id, bounds));
        self.places.insert(id, (slot, place));
        self.cell(place).push(slot);
        true
    }

    fn remove(&mut self, id: BodyId) {
        let Some((slot, place)) = self.places.remove(&id) else { return };
        self.cell(place).retain(|&other| other != slot);
        if self.cell(place).is_empty() {
            self.levels.entry(place.0).or_default().remove(&place.1);
        }
        self.entries.swap_remove(slot as usize);
        if let Some(known) = self.entries.get(slot as usize).and_then(|moved| self.places.get_mut(&moved.0)) {
            let (old, place) = (std::mem::replace(&mut known.0, slot), known.1);
            self.cell(place).iter_mut().filter(|other| **other == old).for_each(|other| *other = slot);
        }
    }

    fn find(&self, bounds: Aabb, found: &mut Vec<BodyId>) {
        let reach_at = |level| CellBox::new(cell_of(bounds.min, level) - 1, cell_of(bounds.max, level) + 1);
        let mut take = |(id, other): &(BodyId, Aabb)| found.extend(other.overlaps(&bounds).then_some(id));
        let cells = self.levels.keys().map(|&level| reach_at(level).volume()).fold(0, u64::saturating_add);
        if cells > self.entries.len() as u64 / BOUNDS_PER_CELL {
            return self.entries.iter().for_each(take);
        }
        for (&level, cells) in &self.levels {
            let slots = reach_at(level).cells().filter_map(|cell| cells.get(&cell)).flatten();
            slots.for_each(|&slot| take(&self.entries[slot as usize]));
        }
    }
}

impl BroadPhase {
    /// Call it when a body has moved, changed its size, or come to stand.
    pub fn put(&mut self, body: &Body) {
        let (bounds, Self { standing, free }) = (body.world_bounds(), &mut *self);
        let (own, other) = if body.is_free { (free, standing) } else { (standing, free) };
        if bounds.is_empty() {
            self.remove(body.id);
        } else if own.put(body.id, bounds) {
            other.remove(body.id);
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        self.standing.remove(id);
        self.free.remove(id);
    }

    pub fn bounds_of_free(&self, id: BodyId) -> Option<Aabb> {
        Some(self.free.entries[self.free.places.get(&id)?.0 as usize].1)
    }

    /// Sorted by id.
    pub fn overlapping(&self, bounds: Aabb) -> Vec<BodyId> {
        let mut found = self.standing_in(bounds);
        self.free.find(bounds, &mut found);
        found.sort_unstable();
        found
    }

    /// In no order. Some of them may have come loose since they were put.
    pub fn standing_in(&self, bounds: Aabb) -> Vec<BodyId> {
        let mut found = Vec::new();
        self.standing.find(bounds, &mut found);
        found
    }
}
