//! Keeps the number of pieces bounded: which rest, and which go first.

use std::collections::BTreeSet;

use glam::Vec3;

use crate::Map;
use crate::id::BodyId;

/// A piece this long, in meters, is never retired for a cap while it is in view.
pub const LARGE_ISLAND: f32 = 1.0;
/// A piece shorter than this, in meters, is small debris.
pub const SMALL_DEBRIS: f32 = 0.35;
/// Seconds that a piece lies still before it counts as rubble.
const SETTLING_TIME: f32 = 2.0;
/// Meters a second, of its fastest point, under which a piece lies still.
const STILL_SPEED: f32 = 0.12;
/// A piece that stays within this many meters lies still at any speed: a solver makes heaps tremble.
const TREMBLE: f32 = 0.04;

/// Whether a piece has come to rest or left the level need not be asked in each tick.
pub const TICKS_BETWEEN_LOOKS: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    pub max_awake: usize,
    pub max_pieces: usize,
    /// Seconds. Zero is for ever.
    pub debris_lifetime: f32,
    pub island_lifetime: f32,
}

/// Orders pieces by size, then by age. The bits of a positive float sort as the float does.
type Rank = (u32, BodyId);

struct Record {
    volume: f32,
    length: f32,
    born: f64,
    is_awake: bool,
    still_for: f32,
    /// Where its corners were when it last left a spot.
    spot: [Vec3; 3],
}

impl Record {
    fn rank(&self, id: BodyId) -> Rank {
        (self.volume.to_bits(), id)
    }

    fn is_small(&self) -> bool {
        self.length < SMALL_DEBRIS
    }
}

#[derive(Default)]
pub struct Debris {
    clock: f64,
    ticks: u64,
    records: Map<BodyId, Record>,
    all: BTreeSet<Rank>,
    awake: BTreeSet<Rank>,
    /// Islands, then small debris. Ids grow with time, so the first of each is the oldest.
    by_age: [BTreeSet<BodyId>; 2],
}

impl Debris {
    pub fn count(&self) -> usize {
        self.all.len()
    }

    pub fn awake_count(&self) -> usize {
        self.awake.len()
    }

    pub fn ids(&self) -> impl Iterator<Item = BodyId> {
        self.all.iter().map(|rank| rank.1)
    }

    /// The awake pieces whose turn it is, until the next `advance`.
    pub fn due_ids(&self) -> impl Iterator<Item = BodyId> {
        self.awake
            .iter()
            .map(|rank| rank.1)
            .filter(|id| (id.0 + self.ticks).is_multiple_of(TICKS_BETWEEN_LOOKS))
    }

    pub fn is_awake(&self, id: BodyId) -> bool {
        self.records.get(&id).is_some_and(|record| record.is_awake)
    }

    /// Adds a piece, awake, or gives a known one its new size and wakes it.
    pub fn track(&mut self, id: BodyId, volume: f32, length: f32) {
        let born = self.records.get(&id).map_or(self.clock, |record| record.born);
        self.forget(id);
        let record =
            Record { volume, length, born, is_awake: true, still_for: 0.0, spot: [Vec3::INFINITY; 3] };
        self.all.insert(record.rank(id));
        self.awake.insert(record.rank(id));
        self.by_age[usize::from(record.is_small())].insert(id);
        self.records.insert(id, record);
    }

    /// In seconds.
    pub fn age_of(&self, id: BodyId) -> f32 {
        self.records.get(&id).map_or(0.0, |record| (self.clock - record.born) as f32)
    }

    pub fn set_age(&mut self, id: BodyId, seconds: f32) {
        self.records.entry(id).and_modify(|record| record.born = self.clock - f64::from(seconds));
    }

    pub fn forget(&mut self, id: BodyId) {
        if let Some(record) = self.records.remove(&id) {
            self.all.remove(&record.rank(id));
            self.awake.remove(&record.rank(id));
            self.by_age[usize::from(record.is_small())].remove(&id);
        }
    }

    pub fn set_awake(&mut self, id: BodyId, is_awake: bool) {
        if let Some(record) = self.records.get_mut(&id) {
            (record.is_awake, record.still_for) = (is_awake, 0.0);
            if is_awake {
                self.awake.insert(record.rank(id))
            } else {
                self.awake.remove(&record.rank(id))
            };
        }
    }

    /// Notes how fast an awake piece moves and turns, and where three of its corners are. Returns
    /// whether it has now settled.
    pub fn observe(
        &mut self,
        id: BodyId,
        speed: f32,
        turning: f32,
        corners: [Vec3; 3],
        seconds: f32,
    ) -> bool {
        let Some(record) = self.records.get_mut(&id) else { return false };
        let has_stayed = (0..3).all(|corner| corners[corner].distance(record.spot[corner]) < TREMBLE);
        if !has_stayed {
            record.spot = corners;
        }
        record.still_for = match speed + turning * record.length * 0.5 {
            fastest if has_stayed || fastest < STILL_SPEED => record.still_for + seconds,
            // Godot Physics makes a leaning piece twitch now and then, for ever.
            fastest if fastest < 4.0 * STILL_SPEED => (record.still_for - 4.0 * seconds).max(0.0),
            _ => 0.0,
        };
        record.still_for >= SETTLING_TIME
    }

    /// Moves the clock on, and returns the pieces whose time is up, each once. They still count.
    pub fn advance(&mut self, seconds: f32, limits: &Limits) -> Vec<BodyId> {
        self.clock += f64::from(seconds);
        self.ticks += 1;
        let mut expired = Vec::new();
        for (ids, lifetime) in self.by_age.iter().zip([limits.island_lifetime, limits.debris_lifetime]) {
            expired.extend(
                ids.iter().take_while(|id| {
                    lifetime > 0.0 && self.clock - self.records[*id].born >= lifetime.into()
                }),
            );
        }
        for ids in &mut self.by_age {
            expired.iter().for_each(|id| _ = ids.remove(id));
        }
        expired
    }

    /// Forgets and returns the pieces that must go for the caps to hold: the smallest, then the oldest.
    pub fn over_caps(&mut self, limits: &Limits, mut is_in_view: impl FnMut(BodyId) -> bool) -> Vec<BodyId> {
        let mut surplus = Vec::new();
        for only_awake in [true, false] {
            let (ranks, cap) =
                if only_awake { (&self.awake, limits.max_awake) } else { (&self.all, limits.max_pieces) };
            let may_go = |id: &BodyId| self.records[id].length < LARGE_ISLAND || !is_in_view(*id);
            let going: Vec<_> = ranks
                .iter()
                .map(|rank| rank.1)
                .filter(may_go)
                .take(ranks.len().saturating_sub(cap))
                .collect();
            going.iter().for_each(|&id| self.forget(id));
            surplus.extend(going);
        }
        surplus
    }
}
