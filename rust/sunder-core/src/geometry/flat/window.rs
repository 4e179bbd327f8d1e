//! The cells of one tile, and of the ring around it, as bits.

use glam::{IVec2, IVec3};

use crate::voxels::{CHUNK, CellBox, Grid, Key};

pub const SIDE: usize = (CHUNK as usize) << super::TILE_SHIFT;
const END: i32 = SIDE as i32;

pub type Rows = [u128; SIDE];

pub struct Window {
    pub rows: Rows,
    /// The lines of cells to the left, to the right, below and above.
    ring: [u128; 4],
}

impl Window {
    pub fn cells(tile: Key) -> CellBox {
        CellBox::new(tile.origin(), tile.origin() + IVec3::new(END, END, 1))
    }

    pub fn of(grid: &Grid, tile: Key) -> Self {
        let mut window = Self { rows: [0; SIDE], ring: [0; 4] };
        for (key, chunk) in grid.chunks_in(Self::cells(tile).grown(1)) {
            let (first, rows) = (key.origin() - tile.origin(), &chunk.mask().rows()[0]);
            let column =
                |x: u32| (0..).zip(rows).fold(0, |all, (y, row)| all | u128::from(row >> x & 1) << y);
            match ((0..END).contains(&first.x), (0..END).contains(&first.y)) {
                (true, true) => {
                    let own = window.rows[first.y as usize..].iter_mut().zip(rows);
                    own.for_each(|(own, &row)| *own |= u128::from(row) << first.x);
                }
                (false, true) if first.x < 0 => window.ring[0] |= column(15) << first.y,
                (false, true) => window.ring[1] |= column(0) << first.y,
                (true, false) if first.y < 0 => window.ring[2] |= u128::from(rows[15]) << first.x,
                (true, false) => window.ring[3] |= u128::from(rows[0]) << first.x,
                (false, false) => {}
            }
        }
        window
    }

    /// Whether a cell is filled, and the tile's own.
    #[inline]
    pub fn has(&self, cell: IVec2) -> bool {
        ((cell.x | cell.y) as usize) < SIDE && self.rows[cell.y as usize] >> cell.x & 1 == 1
    }

    /// Whether a cell beside one of the tile's own is filled, and another tile's.
    #[inline]
    pub fn goes_on_at(&self, cell: IVec2) -> bool {
        let (line, place) = match (cell.x, cell.y) {
            (-1, y) => (0, y),
            (END, y) => (1, y),
            (x, -1) => (2, x),
            (x, END) => (3, x),
            _ => return false,
        };
        self.ring[line] >> place & 1 == 1
    }
}

/// Tells of rectangles that together are exactly the filled cells.
pub fn cover(mut rows: Rows, mut tell: impl FnMut(IVec2, IVec2)) {
    for y in 0..SIDE {
        while rows[y] != 0 {
            let x = rows[y].trailing_zeros();
            let width = (rows[y] >> x).trailing_ones();
            let run = u128::MAX >> (u128::BITS - width) << x;
            let height = rows[y..].iter().take_while(|&&row| row & run == run).count();
            rows[y..y + height].iter_mut().for_each(|row| *row &= !run);
            tell(IVec2::new(x as i32, y as i32), IVec2::new((x + width) as i32, (y + height) as i32));
        }
    }
}
