//! Boxes of whole cells.

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::{CHUNK, Key, MAX_EXTENT};

/// The cells from `min` up to, but without, `max`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct CellBox {
    pub min: IVec3,
    pub max: IVec3,
}

impl CellBox {
    /// Holds nothing, and changes nothing in a union.
    pub const EMPTY: Self = Self { min: IVec3::splat(MAX_EXTENT), max: IVec3::ZERO };
    pub const ALL: Self = Self { min: IVec3::ZERO, max: IVec3::splat(MAX_EXTENT) };
    pub const CHUNK: Self = Self { min: IVec3::ZERO, max: IVec3::splat(CHUNK) };

    pub fn new(min: IVec3, max: IVec3) -> Self {
        Self { min, max }
    }

    pub fn of_cell(cell: IVec3) -> Self {
        Self::new(cell, cell + 1)
    }

    /// The valid cells that the range between two points in cell space reaches into.
    pub fn covering(min: Vec3, max: Vec3) -> Self {
        let clamped = |point: Vec3| point.as_ivec3().clamp(Self::ALL.min, Self::ALL.max);
        Self::new(clamped(min), clamped(max + 1.0))
    }

    pub fn size(&self) -> IVec3 {
        (self.max - self.min).max(IVec3::ZERO)
    }

    pub fn center(&self) -> Vec3 {
        (self.min + self.max).as_vec3() * 0.5
    }

    pub fn volume(&self) -> u64 {
        self.size().as_u64vec3().element_product()
    }

    pub fn is_empty(&self) -> bool {
        self.max.cmple(self.min).any()
    }

    pub fn contains(&self, cell: IVec3) -> bool {
        cell.cmpge(self.min).all() && cell.cmplt(self.max).all()
    }

    pub fn union(&self, other: Self) -> Self {
        Self::new(self.min.min(other.min), self.max.max(other.max))
    }

    pub fn intersection(&self, other: Self) -> Self {
        Self::new(self.min.max(other.min), self.max.min(other.max))
    }

    pub fn grown(&self, cells: i32) -> Self {
        Self::new(self.min - cells, self.max + cells)
    }

    pub fn moved(&self, by: IVec3) -> Self {
        Self::new(self.min + by, self.max + by)
    }

    /// The two parts on either side of the plane where `axis` is `at`.
    pub fn split(&self, axis: usize, at: i32) -> [Self; 2] {
        let (mut low, mut high) = (*self, *self);
        low.max[axis] = at.min(self.max[axis]);
        high.min[axis] = at.max(self.min[axis]);
        [low, high]
    }

    /// The cubes of `1 << shift` cells that the box reaches into.
    pub fn coarsened(&self, shift: u32) -> Self {
        if self.is_empty() {
            return Self::EMPTY;
        }
        Self::new(self.min >> shift, ((self.max - 1) >> shift) + 1)
    }

    /// X fastest, then y, then z.
    pub fn cells(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.z..max.z).flat_map(move |z| {
            (min.y..max.y).flat_map(move |y| (min.x..max.x).map(move |x| IVec3::new(x, y, z)))
        })
    }

    pub fn keys(self) -> impl Iterator<Item = Key> {
        self.intersection(Self::ALL).coarsened(4).cells().filter_map(Key::new)
    }
}
