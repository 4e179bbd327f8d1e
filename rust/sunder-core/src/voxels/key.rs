//! Addresses: of a chunk in a grid, of a cell in a chunk, of a side of either.

use glam::IVec3;
use serde::{Deserialize, Serialize};

use super::{CHUNK, CellBox, MAX_EXTENT};

/// A chunk's place in its grid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(from = "u32", into = "u32")]
pub struct Key(u32);

impl From<u32> for Key {
    fn from(bits: u32) -> Self {
        Self(bits & ((1 << 30) - 1))
    }
}

impl From<Key> for u32 {
    fn from(key: Key) -> Self {
        key.0
    }
}

impl Key {
    /// `None` outside the cells that a grid can have.
    #[inline]
    pub fn new(chunk: IVec3) -> Option<Self> {
        let inside = ((chunk.x | chunk.y | chunk.z) as u32) < (MAX_EXTENT / CHUNK) as u32;
        inside.then_some(Self((chunk.x | chunk.y << 10 | chunk.z << 20) as u32))
    }

    #[inline]
    pub fn of_cell(cell: IVec3) -> Option<Self> {
        Self::new(cell >> 4)
    }

    #[inline]
    pub fn position(self) -> IVec3 {
        let packed = self.0 as i32;
        IVec3::new(packed & 1023, packed >> 10 & 1023, packed >> 20)
    }

    /// The chunk's first cell.
    #[inline]
    pub fn origin(self) -> IVec3 {
        self.position() * CHUNK
    }

    pub fn cell_box(self) -> CellBox {
        CellBox::CHUNK.moved(self.origin())
    }

    #[inline]
    pub fn beside(self, side: Side) -> Option<Self> {
        Self::new(self.position() + side.normal())
    }

    /// The first chunk of the aligned cube of `1 << shift` chunks that holds this one.
    #[inline]
    pub fn floored(self, shift: u32) -> Self {
        Self(self.0 & !(((1 << shift) - 1) * (1 | 1 << 10 | 1 << 20)))
    }

    /// The chunk's index in its region of 4³ chunks.
    #[inline]
    pub(super) fn slot(self) -> usize {
        (self.0 & 3 | self.0 >> 8 & 12 | self.0 >> 16 & 48) as usize
    }

    #[inline]
    pub(super) fn with_slot(self, slot: usize) -> Self {
        let slot = slot as u32;
        Self(self.0 | slot & 3 | (slot & 12) << 8 | (slot & 48) << 16)
    }
}

/// A cell's place in its chunk.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Spot(u16);

impl Spot {
    /// Takes a cell of the grid or of the chunk alike.
    #[inline]
    pub fn of(cell: IVec3) -> Self {
        Self((cell.x & 15 | (cell.y & 15) << 4 | (cell.z & 15) << 8) as u16)
    }

    /// The opposite of `index`.
    #[inline]
    pub(super) fn at(index: usize) -> Self {
        Self(index as u16)
    }

    #[inline]
    pub fn x(self) -> usize {
        self.index() & 15
    }

    #[inline]
    pub fn y(self) -> usize {
        self.index() >> 4 & 15
    }

    #[inline]
    pub fn z(self) -> usize {
        self.index() >> 8
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 & 4095)
    }

    #[inline]
    pub fn cell_in(self, key: Key) -> IVec3 {
        key.origin() + IVec3::new(self.x() as i32, self.y() as i32, self.z() as i32)
    }
}

/// One of the six directions: -x, +x, -y, +y, -z, +z.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Side(u8);

impl Side {
    pub const ALL: [Self; 6] = [Self(0), Self(1), Self(2), Self(3), Self(4), Self(5)];

    #[inline]
    pub const fn new(axis: usize, positive: bool) -> Self {
        Self(axis as u8 * 2 + positive as u8)
    }

    #[inline]
    pub fn index(self) -> usize {
        self.0.into()
    }

    #[inline]
    pub fn axis(self) -> usize {
        self.index() / 2
    }

    #[inline]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 1
    }

    #[inline]
    pub fn opposite(self) -> Self {
        Self(self.0 ^ 1)
    }

    #[inline]
    pub fn normal(self) -> IVec3 {
        [IVec3::NEG_X, IVec3::X, IVec3::NEG_Y, IVec3::Y, IVec3::NEG_Z, IVec3::Z][self.index()]
    }
}
