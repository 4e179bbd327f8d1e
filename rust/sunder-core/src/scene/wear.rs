//! What damage and fire have done to the voxels of a body that are still there.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;

use crate::geometry::Look;
use crate::voxels::{Chunk, Grid, Key, Mask, Spot};

/// The share of a voxel that has taken all the damage that it can.
const WHOLE: u32 = u16::MAX as u32;

/// Damage as shares of toughness. Only those under the mask count, so pieces can share the array.
#[derive(Clone, Debug)]
struct Shares {
    mask: Mask,
    values: Arc<[u16; 4096]>,
}

impl Shares {
    #[inline]
    fn get(&self, spot: Spot) -> u16 {
        if self.mask.get(spot) { self.values[spot.index()] } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Wear {
    shares: BTreeMap<Key, Shares>,
    pub(super) look: Look,
    pub(super) burning: Grid,
}

/// What some damage does to one chunk.
pub(super) struct Wound {
    pub key: Key,
    pub broken: Mask,
    shares: Option<Shares>,
    darkened: Option<Arc<Chunk>>,
}

impl Wound {
    /// Whether a voxel took damage and held.
    pub fn is_felt(&self) -> bool {
        self.shares.is_some()
    }

    pub fn is_seen(&self) -> bool {
        self.darkened.is_some()
    }
}

impl Wear {
    /// A voxel's damage as a share of its toughness.
    pub fn damage_at(&self, cell: IVec3) -> f32 {
        let shares = Key::of_cell(cell).and_then(|key| self.shares.get(&key));
        shares.map_or(0.0, |shares| f32::from(shares.get(Spot::of(cell))) / WHOLE as f32)
    }

    /// The voxels that have damage, as a set.
    pub fn damaged(&self) -> Grid {
        let mut damaged = Grid::default();
        self.shares.iter().for_each(|(key, shares)| damaged.mark(*key, &shares.mask));
        damaged
    }

    pub fn look(&self) -> &Look {
        &self.look
    }

    pub fn burning(&self) -> &Grid {
        &self.burning
    }

    pub(super) fn is_empty(&self) -> bool {
        self.shares.is_empty()
            && self.burning.is_empty()
            && self.look.shades.is_empty()
            && self.look.cracks.is_empty()
    }

    /// Adds `gain`, a share of toughness, to some voxels. `shade_of` tells how a total looks.
    pub(super) fn wound(
        &self,
        key: Key,
        voxels: &Mask,
        gain: impl Fn(Spot) -> f32,
        shade_of: impl Fn(f32) -> u8,
    ) -> Wound {
        let (old, old_shades) = (self.shares.get(&key), self.look.shades.chunk(key));
        let mut values = old.map_or([0; 4096], |old| *old.values);
        let (mut broken, mut hurt, mut shades) = (Mask::EMPTY, Mask::EMPTY, [0; 4096]);
        for spot in voxels.spots() {
            // Rounding up lets three thirds break a voxel.
            let gained = (gain(spot) * WHOLE as f32).ceil() as u32;
            let total = gained.saturating_add(old.map_or(0, |old| old.get(spot).into()));
            if total >= WHOLE {
                broken.set(spot);
            } else if gained > 0 {
                hurt.set(spot);
                values[spot.index()] = total as u16;
                let shade = shade_of(total as f32 / WHOLE as f32);
                if shade > old_shades.map_or(0, |shades| shades.get(spot)) {
                    shades[spot.index()] = shade;
                }
            }
        }
        let shares = (!hurt.is_empty())
            .then(|| Shares { mask: old.map_or(hurt, |old| &old.mask | &hurt), values: Arc::new(values) });
        Wound { key, broken, darkened: shares.as_ref().and_then(|_| Chunk::from_dense(&shades)), shares }
    }

    pub(super) fn suffer(&mut self, wound: Wound) {
        self.shares.extend(wound.shares.map(|shares| (wound.key, shares)));
        self.look.shades.paint(wound.key, wound.darkened);
    }

    /// Takes out the wear of some voxels, for the piece that they become. Cracks have opened by then.
    pub(super) fn take(&mut self, voxels: &Grid) -> Self {
        let mut shares = BTreeMap::new();
        for (key, chunk) in voxels.chunks() {
            let Some(own) = self.shares.get_mut(&key).filter(|own| own.mask.overlaps(chunk.mask())) else {
                continue;
            };
            shares.insert(key, Shares { mask: &own.mask & chunk.mask(), values: own.values.clone() });
            own.mask = &own.mask - chunk.mask();
            if own.mask.is_empty() {
                self.shares.remove(&key);
            }
        }
        self.look.cracks.take_all(voxels);
        let look = Look {
            shades: self.look.shades.take_all(voxels),
            cracks: Grid::default(),
            intact: self.look.intact.clone(),
            inside_colors: self.look.inside_colors.clone(),
        };
        Self { shares, look, burning: self.burning.take_all(voxels) }
    }
}
