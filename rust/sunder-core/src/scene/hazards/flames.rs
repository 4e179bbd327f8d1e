//! Where an engine should draw flames and smoke.

use std::collections::VecDeque;

use glam::{IVec3, Vec3};

use super::fire::{Hearth, TICKS_PER_SECOND};
use crate::geometry::covered;
use crate::scene::{Body, Scene};
use crate::voxels::{CHUNK, CellBox, Key, Mask, Side};

/// The most flames, and the most plumes of smoke. A larger fire is thinned out evenly.
pub const MOST_PLUMES: usize = 256;

/// A flame or a source of smoke, in world space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Plume {
    pub position: Vec3,
    /// Meters across.
    pub size: f32,
}

/// For each eighth of a chunk that burns in the open: a burning cell, and the meters that burn.
pub(crate) type Flames = Vec<(IVec3, f32)>;

/// Where fires have gone out, each with the ticks at which its smoke began and will end.
#[derive(Clone, Default)]
pub(crate) struct Smoke(VecDeque<(Plume, [u64; 2])>);

impl Smoke {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn clear_before(&mut self, tick: u64) {
        self.0.retain(|(_, [_, end])| *end > tick);
    }
}

fn thinned(mut plumes: Vec<Plume>) -> Vec<Plume> {
    if plumes.len() > MOST_PLUMES {
        plumes = (0..MOST_PLUMES).map(|slot| plumes[slot * plumes.len() / MOST_PLUMES]).collect();
    }
    plumes
}

impl Body {
    pub(crate) fn flames_in(&self, key: Key) -> Flames {
        let buried =
            Side::ALL.into_iter().fold(Mask::FULL, |all, side| &all & &covered(self.grid(), key, side));
        let open = self.wear.burning.mask(key) - &buried;
        let eighths = CellBox::new(IVec3::ZERO, IVec3::splat(2)).cells();
        let flame = |eighth: IVec3| {
            let mask = &open & &Mask::of_box(CellBox::new(eighth * (CHUNK / 2), (eighth + 1) * (CHUNK / 2)));
            let bounds = mask.bounds_in(key);
            let middle = (bounds.min + bounds.max) / 2;
            let cell = mask
                .spots()
                .map(|spot| spot.cell_in(key))
                .min_by_key(|cell| cell.distance_squared(middle))?;
            Some((cell, self.length_of(bounds)))
        };
        eighths.filter_map(flame).collect()
    }

    fn plume(&self, &(cell, size): &(IVec3, f32)) -> Plume {
        Plume { position: self.center_of(cell), size }
    }
}

impl Scene {
    /// Finds a hearth's flames anew, or leaves smoke where it has gone out.
    pub(crate) fn renew_flames(&mut self, hearth: Hearth) {
        let (body, key, fire) = (&self.bodies[&hearth.1], hearth.2, &mut self.fire);
        let old = fire.hearths.remove(&hearth).unwrap_or_default();
        if body.wear.burning.chunk(key).is_some() {
            fire.hearths.insert(body.hearth(key), body.flames_in(key));
        } else if let Some(flame) = old.first().filter(|_| !self.hidden.contains(&body.id)) {
            let end = fire.tick.saturating_add((self.settings.smoke_seconds * TICKS_PER_SECOND) as u64);
            if fire.smoke.0.len() == MOST_PLUMES {
                fire.smoke.0.pop_front();
            }
            let size = body.length_of(key.cell_box()) / 2.0;
            fire.smoke.0.push_back((Plume { size, ..body.plume(flame) }, [fire.tick, end]));
        }
    }

    fn hearths(&self) -> impl Iterator<Item = (&Body, Key, &Flames)> {
        self.fire.hearths.iter().filter_map(|(&(_, id, key), flames)| Some((self.body(id)?, key, flames)))
    }

    fn seen_hearths(&self) -> impl Iterator<Item = (&Body, Key, &Flames)> {
        self.hearths().filter(|(body, ..)| !self.is_hidden(body.id))
    }

    pub fn flames(&self) -> Vec<Plume> {
        thinned(
            self.seen_hearths()
                .flat_map(|(body, _, flames)| flames.iter().map(|flame| body.plume(flame)))
                .collect(),
        )
    }

    /// Over what burns, and dwindling for `smoke_seconds` where a fire has gone out.
    pub fn smoke(&self) -> Vec<Plume> {
        let largest = |flames: &'_ Flames| flames.iter().copied().max_by(|a, b| a.1.total_cmp(&b.1));
        let fresh = self.seen_hearths().filter_map(|(body, _, flames)| Some(body.plume(&largest(flames)?)));
        let lingering = self.fire.smoke.0.iter().map(|&(plume, [start, end])| Plume {
            size: plume.size * (end - self.fire.tick) as f32 / (end - start) as f32,
            ..plume
        });
        thinned(fresh.chain(lingering).collect())
    }

    pub fn burning_voxels(&self) -> u64 {
        let count = |(body, key, _): (&Body, Key, _)| {
            body.wear.burning.chunk(key).map(|chunk| u64::from(chunk.count()))
        };
        self.hearths().filter_map(count).sum()
    }
}
