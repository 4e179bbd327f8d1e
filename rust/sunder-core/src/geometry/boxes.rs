//! Boxes that fill exactly the voxels, merged in windows of 32³ cells.

use glam::IVec3;

use crate::voxels::{CellBox, Grid, Mask, bits};

const WINDOW: i32 = 32;

/// Indexed by z, then y. The last entry each way stays empty, and ends every run.
type Rows = [[u32; 33]; 33];

/// Appends the boxes of the 32³ cells that start at `origin`.
pub fn boxes_in_window(grid: &Grid, origin: IVec3, boxes: &mut Vec<CellBox>) {
    let window = CellBox::new(origin, origin + WINDOW);
    let mut rows: Rows = [[0; 33]; 33];
    let mut used_rows = [0u32; 32];
    for (key, chunk) in window.keys().filter_map(|key| Some((key, grid.chunk(key)?))) {
        let offset = key.origin() - origin;
        let shared = key.cell_box().intersection(window).moved(-origin);
        let (ys, own_ys) =
            (shared.min.y as usize..shared.max.y as usize, (shared.min.y - offset.y) as usize..);
        let (left, right) = (offset.x.max(0), (-offset.x).max(0));
        for z in shared.min.z..shared.max.z {
            let own_z = (z - offset.z) as usize;
            let used = Mask::used_rows(chunk.mask().0[own_z]);
            if used != 0 {
                used_rows[z as usize] |= used << offset.y.max(0) >> (-offset.y).max(0);
                for (row, &own) in
                    rows[z as usize][ys.clone()].iter_mut().zip(&chunk.mask().rows()[own_z][own_ys.clone()])
                {
                    *row |= u32::from(own) << left >> right;
                }
            }
        }
    }
    for (z, used) in used_rows.into_iter().enumerate() {
        for y in bits(used) {
            while rows[z][y] != 0 {
                boxes.push(take_box(&mut rows, y, z).moved(origin));
            }
        }
    }
}

/// Grows the first run of a row along y, then along z, and clears it.
#[inline(always)]
fn take_box(rows: &mut Rows, y: usize, z: usize) -> CellBox {
    let row = rows[z][y];
    let run = row & !row.wrapping_add(row & row.wrapping_neg());
    let mut y_end = y;
    while rows[z][y_end] & run == run {
        rows[z][y_end] ^= run;
        y_end += 1;
    }
    let mut z_end = z + 1;
    while rows[z_end][y..y_end].iter().fold(run, |all, row| all & row) == run {
        rows[z_end][y..y_end].iter_mut().for_each(|row| *row ^= run);
        z_end += 1;
    }
    let x = run.trailing_zeros();
    CellBox::new(
        IVec3::new(x as i32, y as i32, z as i32),
        IVec3::new((x + run.count_ones()) as i32, y_end as i32, z_end as i32),
    )
}

/// The boxes of a whole grid. Windows start at its corner, so a small piece has no seam.
pub fn exact_boxes(grid: &Grid) -> Vec<CellBox> {
    let bounds = grid.bounds();
    let windows_of = |cells: CellBox| cells.intersection(bounds).moved(-bounds.min).coarsened(5).cells();
    let mut windows: Vec<_> = grid.chunks().flat_map(|(key, _)| windows_of(key.cell_box())).collect();
    windows.sort_unstable_by_key(IVec3::to_array);
    windows.dedup();
    let mut boxes = Vec::new();
    windows.into_iter().for_each(|window| boxes_in_window(grid, bounds.min + window * WINDOW, &mut boxes));
    boxes
}
