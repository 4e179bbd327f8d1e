//! The cells whose centers are inside the closed parts, found with a ray along each row.

use std::ops::Range;

use glam::IVec3;

use super::CellSet;
use super::mesh::{Corners, bounds, first_cell_after};
use super::parts::Part;
use super::scanline::Scanline;
use crate::voxels::{CHUNK, Key, Mask};
use crate::workers::Workers;

const LAYERS_WORTH_SHARING: usize = 4;

/// A triangle, the number of its part, and the slices of cells that it crosses.
type Wall<'a> = (&'a Corners, u32, Range<i32>);

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Crossing {
    y: i32,
    /// The first cell past it.
    x: i32,
    part: u32,
    winding: i32,
}

pub fn inside(parts: &[Part], size: IVec3, workers: &Workers) -> CellSet {
    let mut layers: Vec<Vec<Wall>> = vec![Vec::new(); (size.z / CHUNK + 1) as usize];
    for (number, part) in (0..).zip(parts) {
        for corners in &part.hull {
            let (min, max) = bounds(*corners);
            let (mut z, end) = (first_cell_after(min.z), first_cell_after(max.z));
            while z < end {
                let next = end.min((z / CHUNK + 1) * CHUNK);
                layers[(z / CHUNK) as usize].push((corners, number, z..next));
                z = next;
            }
        }
    }
    let filled = workers.map(&layers, LAYERS_WORTH_SHARING, |walls| fill_layer(walls, parts));
    filled.into_iter().flatten().collect()
}

/// One layer of chunks.
fn fill_layer(walls: &[Wall], parts: &[Part]) -> CellSet {
    let mut cells = CellSet::default();
    let Some((_, _, some_slices)) = walls.first() else { return cells };
    let first_z = some_slices.start / CHUNK * CHUNK;
    let (mut crossings, mut windings) = (Vec::new(), vec![0; parts.len()]);
    for z in first_z..first_z + CHUNK {
        crossings.clear();
        for &(corners, part, _) in walls.iter().filter(|wall| wall.2.contains(&z)) {
            let Some(line) = Scanline::of(corners, f64::from(z) + 0.5) else { continue };
            crossings.extend((first_cell_after(line.low.y)..first_cell_after(line.high.y)).map(|y| {
                Crossing {
                    y,
                    x: first_cell_after(line.x_at(f64::from(y) + 0.5)),
                    part,
                    winding: line.winding,
                }
            }));
        }
        crossings.sort_unstable();
        // Hulls are closed, so all counts are back at zero at the end of each row.
        let (mut solids, mut last_x) = (0, 0);
        for crossing in &crossings {
            if solids > 0 {
                fill_run(&mut cells, last_x..crossing.x, crossing.y, z);
            }
            let winding = &mut windings[crossing.part as usize];
            let entered = i32::from(*winding == 0) - i32::from(*winding == -crossing.winding);
            *winding += crossing.winding;
            solids += entered * parts[crossing.part as usize].weight();
            last_x = crossing.x;
        }
    }
    cells
}

fn fill_run(cells: &mut CellSet, mut run: Range<i32>, y: i32, z: i32) {
    while let Some(key) = Key::of_cell(IVec3::new(run.start, y, z)).filter(|_| !run.is_empty()) {
        let origin = key.origin().x;
        let row = (1u32 << (run.end - origin).min(CHUNK)) - (1 << (run.start - origin));
        cells.entry(key).or_insert(Mask::EMPTY).rows_mut()[z as usize & 15][y as usize & 15] |= row as u16;
        run.start = origin + CHUNK;
    }
}
