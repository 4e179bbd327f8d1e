//! The 16 cells of a chunk's row in one vector. Only operations that round alike on every processor
//! are used, so each set of instructions gives the same bits.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use glam::{Mat3, Vec3};

/// A number for each cell of a chunk, by z, then y, then x.
pub type Field = [[[f32; 16]; 16]; 16];

/// The x, y and z of 16 points.
pub type Points<S> = [f32x16<S>; 3];

/// From zero to 15.
#[inline(always)]
pub fn columns<S: Simd>(simd: S) -> f32x16<S> {
    f32x16::load_array(simd, [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.])
}

/// The cells of one row, where the chunk's first lies at `first` and the others `steps` apart.
#[inline(always)]
pub fn row_points<S: Simd>(simd: S, first: Vec3, steps: &Mat3, y: usize, z: usize) -> Points<S> {
    let (start, step, columns) =
        (first + steps.y_axis * y as f32 + steps.z_axis * z as f32, steps.x_axis, columns(simd));
    [columns * step.x + start.x, columns * step.y + start.y, columns * step.z + start.z]
}

#[inline(always)]
pub fn length_squared<S: Simd>([x, y, z]: Points<S>) -> f32x16<S> {
    x * x + y * y + z * z
}
