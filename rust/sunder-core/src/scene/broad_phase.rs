//! Finds bodies by their bounds. Each lies in one cell of a grid whose cells fit its size, so
//! moving it is a single update.

use std::collections::BTreeMap;

use glam::{IVec3, Vec3};

use super::BodyId;
use crate::Map;
use crate::space::Aabb;
use crate::voxels::CellBox;

type Level = Map<IVec3, Vec<(BodyId, Aabb)>>;

#[derive(Clone, Default)]
pub struct BroadPhase {
    /// By the power of two that the cells' side is.
    levels: BTreeMap<i32, Level>,
    places: Map<BodyId, (i32, IVec3)>,
}

fn cell_of(point: Vec3, level: i32) -> IVec3 {
    const FARTHEST: f32 = (1 << 20) as f32 - 1.0;
    (point / (1 << level) as f32).floor().clamp(Vec3::splat(-FARTHEST), Vec3::splat(FARTHEST)).as_ivec3()
}

impl BroadPhase {
    pub fn put(&mut self, id: BodyId, bounds: Aabb) {
        if bounds.is_empty() {
            return self.remove(id);
        }
        let level =
            (bounds.size().max_element() as u32).saturating_add(1).min(1 << 30).next_power_of_two().ilog2()
                as i32;
        let place = (level, cell_of(bounds.min, level));
        if self.places.get(&id) != Some(&place) {
            self.remove(id);
            self.places.insert(id, place);
        }
        let cell =
            self.levels.entry(level).or_default().entry(place.1).or_insert_with(|| Vec::with_capacity(1));
        match cell.iter_mut().find(|entry| entry.0 == id) {
            Some(entry) => entry.1 = bounds,
            None => cell.push((id, bounds)),
        }
    }

    pub fn remove(&mut self, id: BodyId) {
        let Some((level, place)) = self.places.remove(&id) else { return };
        let cells = self.levels.entry(level).or_default();
        let cell = cells.entry(place).or_default();
        cell.retain(|entry| entry.0 != id);
        if cell.is_empty() {
            cells.remove(&place);
        }
    }

    /// Sorted by id.
    pub fn overlapping(&self, bounds: Aabb) -> Vec<BodyId> {
        let mut found = Vec::new();
        let mut take = |cell: &Vec<(BodyId, Aabb)>| {
            found.extend(cell.iter().filter(|entry| entry.1.overlaps(&bounds)).map(|entry| entry.0));
        };
        for (&level, cells) in &self.levels {
            let reach = CellBox::new(cell_of(bounds.min, level) - 1, cell_of(bounds.max, level) + 1);
            if reach.volume() > cells.len() as u64 {
                cells.values().for_each(&mut take);
            } else {
                reach.cells().filter_map(|place| cells.get(&place)).for_each(&mut take);
            }
        }
        found.sort_unstable();
        found
    }
}
