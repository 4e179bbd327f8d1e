//! What damage and fire have done to the voxels of a body that are still there.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fearless_simd::prelude::*;
use fearless_simd::{dispatch, f32x16};
use glam::IVec3;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::checks::{Checked, ensure};
use crate::geometry::Look;
use crate::lanes::{Field, level};
use crate::scene::Body;
use crate::voxels::{Allowance, Chunk, Grid, Key, Mask, PackedGrid, Spot, digest_of, digest_of_set};

/// The share of a voxel that has taken all the damage that it can.
const WHOLE: u32 = u16::MAX as u32;

/// Damage as shares of toughness. Only those under the mask count, so pieces can share the array.
#[derive(Clone, Debug)]
struct Shares {
    mask: Mask,
    values: Arc<[u16; 4096]>,
    digest: OnceLock<u64>,
}

impl Shares {
    fn new(mask: Mask, values: Arc<[u16; 4096]>) -> Self {
        Self { mask, values, digest: OnceLock::new() }
    }

    /// Those of the damaged voxels, in their order.
    fn listed(&self) -> impl Iterator<Item = u16> {
        self.mask.spots().map(|spot| self.values[spot.index()])
    }

    fn digest(&self) -> u64 {
        *self.digest.get_or_init(|| {
            let values: Vec<_> = self.listed().flat_map(u16::to_le_bytes).collect();
            digest_of([xxh3_64(bytemuck::bytes_of(&self.mask)), xxh3_64(&values)])
        })
    }

    #[inline]
    fn get(&self, spot: Spot) -> u16 {
        if self.mask.get(spot) { self.values[spot.index()] } else { 0 }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Wear {
    shares: BTreeMap<Key, Shares>,
    pub(crate) look: Look,
    pub(crate) burning: Grid,
}

/// What some damage does to one chunk.
pub(crate) struct Wound {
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

/// The voxels that gain all that they can take, and those that gain less.
#[inline(always)]
fn broken_and_grazed<S: Simd>(simd: S, voxels: &Mask, gains: &Field) -> [Mask; 2] {
    let (mut broken, mut grazed) = (Mask::EMPTY, Mask::EMPTY);
    for (y, z, row) in voxels.filled_rows() {
        let gains = f32x16::load_array(simd, gains[z][y]);
        let whole = gains.simd_ge(1.0).to_bitmask() as u16;
        broken.rows_mut()[z][y] = row & whole;
        grazed.rows_mut()[z][y] = row & !whole & gains.simd_gt(0.0).to_bitmask() as u16;
    }
    [broken, grazed]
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

    pub(crate) fn digest(&self) -> u64 {
        let shares =
            self.shares.iter().map(|(key, shares)| digest_of([u32::from(*key).into(), shares.digest()]));
        digest_of([digest_of_set(shares), self.burning.digest()])
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.shares.is_empty()
            && self.burning.is_empty()
            && self.look.shades.is_empty()
            && self.look.cracks.is_empty()
    }

    /// Adds `gains`, as shares of toughness, to some voxels. `shade_of` tells how a total looks.
    pub(crate) fn wound(
        &self,
        key: Key,
        voxels: &Mask,
        gains: &Field,
        shade_of: impl Fn(f32) -> u8,
    ) -> Wound {
        let (old, old_shades) = (self.shares.get(&key), self.look.shades.chunk(key));
        let [mut broken, grazed] = dispatch!(level(), simd => broken_and_grazed(simd, voxels, gains));
        if grazed.is_empty() {
            return Wound { key, broken, shares: None, darkened: None };
        }
        let mut values = old.map_or([0; 4096], |old| *old.values);
        let (mut hurt, mut shades) = (Mask::EMPTY, [0; 4096]);
        for spot in grazed.spots() {
            // Rounding up lets three thirds break a voxel.
            let gained = (gains[spot.z()][spot.y()][spot.x()] * WHOLE as f32).ceil() as u32;
            let total = gained.saturating_add(old.map_or(0, |old| old.get(spot).into()));
            if total >= WHOLE {
                broken.set(spot);
            } else {
                hurt.set(spot);
                values[spot.index()] = total as u16;
                let shade = shade_of(total as f32 / WHOLE as f32);
                if shade > old_shades.map_or(0, |shades| shades.get(spot)) {
                    shades[spot.index()] = shade;
                }
            }
        }
        let shares = (!hurt.is_empty())
            .then(|| Shares::new(old.map_or(hurt, |old| &old.mask | &hurt), Arc::new(values)));
        Wound { key, broken, darkened: shares.as_ref().and_then(|_| Chunk::from_dense(&shades)), shares }
    }

    pub(crate) fn suffer(&mut self, wound: Wound) {
        self.shares.extend(wound.shares.map(|shares| (wound.key, shares)));
        self.look.shades.paint(wound.key, wound.darkened);
    }

    /// Takes out the wear of some voxels, for the piece that they become. Cracks have opened by then.
    pub(crate) fn take(&mut self, voxels: &Grid) -> Self {
        let mut shares = BTreeMap::new();
        for (key, chunk) in voxels.chunks() {
            let Some(own) = self.shares.get_mut(&key).filter(|own| own.mask.overlaps(chunk.mask())) else {
                continue;
            };
            shares.insert(key, Shares::new(&own.mask & chunk.mask(), own.values.clone()));
            *own = Shares::new(&own.mask - chunk.mask(), own.values.clone());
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

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct StoredWear {
    damaged: PackedGrid,
    /// Of the damaged voxels, in their order.
    shares: Vec<u16>,
    shades: PackedGrid,
    cracks: PackedGrid,
    burning: PackedGrid,
    intact: Option<PackedGrid>,
}

impl StoredWear {
    pub fn of(body: &Body, model: &Grid) -> Option<Box<Self>> {
        let (wear, none) = (&body.wear, &Grid::default());
        (!wear.is_empty() || wear.look.intact.is_some()).then(|| {
            let damaged = wear.damaged();
            // A piece shows only what lay next to its own voxels.
            let intact = wear.look.intact.as_ref().map(|intact| match body.is_piece() {
                true => PackedGrid::of_set(&intact.among(&body.grid().grown(false)), model),
                false => PackedGrid::of_set(intact, model),
            });
            Box::new(Self {
                shares: damaged.chunks().flat_map(|(key, _)| wear.shares[&key].listed()).collect(),
                damaged: PackedGrid::of_set(&damaged, none),
                shades: PackedGrid::of(&wear.look.shades, none),
                cracks: PackedGrid::of(&wear.look.cracks, none),
                burning: PackedGrid::of_set(&wear.burning, none),
                intact,
            })
        })
    }

    pub fn give_to(&self, body: &mut Body, model: &Grid, allowance: &mut Allowance) -> Checked {
        let (wear, none) = (&mut body.wear, &Grid::default());
        let (damaged, mut listed) = (self.damaged.to_grid(none, allowance)?, self.shares.iter());
        ensure!(damaged.count() == self.shares.len() as u64, "the damage does not fit its voxels");
        allowance.spend(damaged.chunk_count())?;
        for (key, chunk) in damaged.chunks() {
            let mut values = [0; 4096];
            chunk.mask().spots().zip(&mut listed).for_each(|(spot, &share)| values[spot.index()] = share);
            wear.shares.insert(key, Shares::new(*chunk.mask(), Arc::new(values)));
        }
        wear.look.shades = self.shades.to_grid(none, allowance)?;
        wear.look.cracks = self.cracks.to_grid(none, allowance)?;
        wear.burning = self.burning.to_grid(none, allowance)?;
        wear.look.intact =
            self.intact.as_ref().map(|it| it.to_grid(model, allowance)).transpose()?.map(Arc::new);
        Ok(())
    }
}
