//! Quads of a whole model on one thread. Each side starts from its own prepared storage, masks
//! included, and writes packed quads into buffers that it reuses. Only ours also finds the voxels that
//! shade each quad's corners.

use std::collections::{BTreeMap, BTreeSet};

use binary_greedy_meshing::{Mesher, compute_opaque_mask, pad_linearize};
use glam::IVec3;
use sunder_core::geometry::{Quad, chunk_quads};
use sunder_core::voxels::{CellBox, Chunk, Grid};

use crate::models::samples;
use crate::report::{Row, best_ms, print_means};

struct Timing {
    ms: f64,
    quads: usize,
    faces: u64,
}

fn mesh_grid(grid: &Grid, quads: &mut Vec<Quad>) {
    quads.clear();
    grid.chunks().for_each(|(key, chunk)| chunk_quads(grid, key, chunk, quads));
}

fn time_own(grid: &Grid) -> Timing {
    let mut quads = Vec::new();
    let ms = best_ms(|| (), |()| mesh_grid(grid, &mut quads));
    Timing {
        ms,
        quads: quads.len(),
        faces: quads.iter().map(|quad| quad.size().element_product() as u64).sum(),
    }
}

/// Newly loaded chunks, whose masks of equal colors are still to be made. Cuts keep those masks.
fn first_time_ms(grid: &Grid) -> f64 {
    let dense = |chunk: &Chunk| {
        let mut cells = [0; 4096];
        chunk.mask().spots().for_each(|spot| cells[spot.index()] = chunk.get(spot));
        cells
    };
    let chunks: Vec<_> = grid.chunks().map(|(key, chunk)| (key, dense(chunk))).collect();
    let mut quads = Vec::new();
    best_ms(
        || -> Grid { chunks.iter().map(|(key, cells)| (*key, Chunk::from_dense(cells))).collect() },
        |grid| mesh_grid(grid, &mut quads),
    )
}

/// The peer gets only the chunks that hold voxels.
fn time_peer<const SIDE: usize>(grid: &Grid) -> Timing {
    let side = SIDE as i32;
    let places: BTreeMap<_, _> =
        grid.voxels().map(|(cell, _)| ((cell / side).to_array(), cell / side)).collect();
    let padded = |place: IVec3| {
        let mut cells = vec![0u16; Mesher::<SIDE>::CS_P3];
        let first = place * side - 1;
        for (cell, index) in grid.within(CellBox::new(first, first + side + 2)).voxels() {
            let [x, y, z] = (cell - first).to_array().map(|along| along as usize);
            cells[pad_linearize::<SIDE>(x, y, z) - pad_linearize::<SIDE>(0, 0, 0)] = index.into();
        }
        let opaque = compute_opaque_mask::<SIDE>(&cells, &BTreeSet::new());
        (cells, opaque)
    };
    let chunks: Vec<_> = places.into_values().map(padded).collect();
    let no_glass = vec![0; Mesher::<SIDE>::CS_P2];
    let mut mesher = Mesher::<SIDE>::new();
    let mut mesh_all = |meshed: &mut dyn FnMut(&Mesher<SIDE>)| {
        for (cells, opaque) in &chunks {
            mesher.clear();
            mesher.fast_mesh(cells, opaque, &no_glass);
            meshed(&mesher);
        }
    };
    let ms = best_ms(|| (), |()| mesh_all(&mut |mesher| _ = std::hint::black_box(&mesher.quads)));
    let mut timing = Timing { ms, quads: 0, faces: 0 };
    mesh_all(&mut |mesher| {
        timing.quads += mesher.quads.iter().flatten().count();
        timing.faces += mesher.quads.iter().flatten().map(|quad| quad.width() * quad.height()).sum::<u64>();
    });
    timing
}

pub fn run() {
    let mut speedups = Vec::new();
    for sample in samples() {
        let own = time_own(&sample.grid);
        let sizes = [
            time_peer::<14>,
            time_peer::<16>,
            time_peer::<30>,
            time_peer::<32>,
            time_peer::<46>,
            time_peer::<62>,
        ];
        let peer = sizes
            .map(|time| time(&sample.grid))
            .into_iter()
            .min_by(|a, b| a.ms.total_cmp(&b.ms))
            .expect("a size");
        assert_eq!(own.faces, peer.faces, "both must cover the same faces of {}", sample.name);
        Row::new("meshing", sample.name)
            .race(own.ms, "binary-greedy-meshing", peer.ms)
            .figure("our first time", first_time_ms(&sample.grid), "ms")
            .figure("our quads", own.quads as f64, "")
            .figure("its quads", peer.quads as f64, "")
            .at_least("speedup", 2.0)
            .print();
        speedups.push((sample.is_generated, peer.ms / own.ms));
    }
    print_means("meshing", &speedups, 5.0);
}
