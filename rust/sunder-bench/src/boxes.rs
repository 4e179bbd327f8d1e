//! The collider of a whole model on one thread: our merged boxes, and parry's voxel shape.

use parry3d::math::{IVector, Vector};
use parry3d::shape::Voxels;
use sunder_core::geometry::exact_boxes;

use crate::models::samples;
use crate::report::{Row, best_ms, print_means};

pub fn run() {
    let mut speedups = Vec::new();
    for sample in samples() {
        let own_ms = best_ms(|| (), |()| exact_boxes(&sample.grid));
        let cells: Vec<_> = sample.grid.voxels().map(|(cell, _)| IVector::from(cell.to_array())).collect();
        let peer_ms = best_ms(|| (), |()| Voxels::new(Vector::splat(0.1), &cells));
        let count = exact_boxes(&sample.grid).len();
        Row::new("boxes", sample.name)
            .race(own_ms, "parry3d", peer_ms)
            .figure("boxes", count as f64, "")
            .print();
        speedups.push((sample.is_generated, peer_ms / own_ms));
    }
    print_means("boxes", &speedups, 20.0);
}
