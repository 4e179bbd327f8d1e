//! Vectors and matrices of six dimensions, in pairs of lanes.

use std::array::from_fn;
use std::ops::{Add, AddAssign, Mul, Sub, SubAssign};

use glam::DVec3;
use wide::f64x2;

/// A pivot below this share of its diagonal entry is rounding noise.
const SMALLEST_PIVOT: f64 = 1e-15;

/// A motion or a load: the linear part, then the angular.
#[derive(Clone, Copy, Default)]
pub struct Vec6([f64x2; 3]);

impl Vec6 {
    pub const ZERO: Self = Self([f64x2::ZERO; 3]);

    #[inline(always)]
    pub fn new(linear: DVec3, angular: DVec3) -> Self {
        Self::from_array([linear.x, linear.y, linear.z, angular.x, angular.y, angular.z])
    }

    #[inline(always)]
    pub fn from_array([a, b, c, d, e, f]: [f64; 6]) -> Self {
        Self([f64x2::from_array([a, b]), f64x2::from_array([c, d]), f64x2::from_array([e, f])])
    }

    #[inline(always)]
    pub fn to_array(self) -> [f64; 6] {
        bytemuck::cast(self.0)
    }

    #[inline(always)]
    pub fn split(self) -> (DVec3, DVec3) {
        let [a, b, c, d, e, f] = self.to_array();
        (DVec3::new(a, b, c), DVec3::new(d, e, f))
    }

    #[inline(always)]
    pub fn dot(self, other: Self) -> f64 {
        let [low, high] =
            (self.0[0] * other.0[0] + self.0[1] * other.0[1] + self.0[2] * other.0[2]).to_array();
        low + high
    }
}

impl Add for Vec6 {
    type Output = Self;
    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1], self.0[2] + other.0[2]])
    }
}

impl Sub for Vec6 {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self([self.0[0] - other.0[0], self.0[1] - other.0[1], self.0[2] - other.0[2]])
    }
}

impl Mul<f64> for Vec6 {
    type Output = Self;
    #[inline(always)]
    fn mul(self, scale: f64) -> Self {
        let scale = f64x2::splat(scale);
        Self([self.0[0] * scale, self.0[1] * scale, self.0[2] * scale])
    }
}

impl AddAssign for Vec6 {
    #[inline(always)]
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl SubAssign for Vec6 {
    #[inline(always)]
    fn sub_assign(&mut self, other: Self) {
        *self = *self - other;
    }
}

pub fn dot(a: &[Vec6], b: &[Vec6]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a.dot(*b)).sum()
}

pub fn add_scaled(sum: &mut [Vec6], term: &[Vec6], scale: f64) {
    for (sum, term) in sum.iter_mut().zip(term) {
        *sum += *term * scale;
    }
}

#[inline(always)]
fn swap(pair: f64x2) -> f64x2 {
    let [low, high] = pair.to_array();
    f64x2::from_array([high, low])
}

/// A symmetric matrix, as the six 2 x 2 tiles on and above its diagonal.
///
/// A tile is kept as its diagonal and its antidiagonal, so that it and its transpose both multiply
/// a pair with no broadcasts.
#[derive(Clone, Copy, Default)]
pub struct Symmetric6([[f64x2; 2]; 6]);

/// The row and column of each tile.
const TILES: [(usize, usize); 6] = [(0, 0), (0, 1), (0, 2), (1, 1), (1, 2), (2, 2)];

impl Symmetric6 {
    /// Adds `scale` times the outer product of `vector` with itself.
    #[inline(always)]
    pub fn add_outer(&mut self, vector: Vec6, scale: f64) {
        let scaled = vector * scale;
        for (tile, (row, column)) in self.0.iter_mut().zip(TILES) {
            tile[0] += scaled.0[row] * vector.0[column];
            tile[1] += scaled.0[row] * swap(vector.0[column]);
        }
    }

    #[inline(always)]
    pub fn to_matrix(self) -> Matrix6 {
        let mut entries = [[0.0; 6]; 6];
        for ([diagonal, antidiagonal], (row, column)) in self.0.into_iter().zip(TILES) {
            for lane in 0..2 {
                let (i, j, k) = (2 * row + lane, 2 * column + lane, 2 * column + 1 - lane);
                entries[i][j] = diagonal.to_array()[lane];
                entries[j][i] = entries[i][j];
                entries[i][k] = antidiagonal.to_array()[lane];
                entries[k][i] = entries[i][k];
            }
        }
        Matrix6(entries.map(Vec6::from_array))
    }

    pub fn inverse(&self) -> Self {
        let mut inverse = Self::default();
        for row in self.to_matrix().inverse_root().0 {
            inverse.add_outer(row, 1.0);
        }
        inverse
    }
}

impl AddAssign<&Self> for Symmetric6 {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        for (sum, term) in self.0.as_flattened_mut().iter_mut().zip(other.0.as_flattened()) {
            *sum += *term;
        }
    }
}

impl Mul<Vec6> for &Symmetric6 {
    type Output = Vec6;
    #[inline(always)]
    fn mul(self, Vec6([x, y, z]): Vec6) -> Vec6 {
        let [xx, xy, xz, yy, yz, zz] = &self.0;
        let (y_swapped, z_swapped) = (swap(y), swap(z));
        Vec6([
            (xx[0] * x + xx[1] * swap(x)) + (xy[0] * y + xy[1] * y_swapped) + (xz[0] * z + xz[1] * z_swapped),
            (xy[0] * x + yy[0] * y) + swap(xy[1] * x + yy[1] * y) + (yz[0] * z + yz[1] * z_swapped),
            (xz[0] * x + yz[0] * y) + swap(xz[1] * x + yz[1] * y) + (zz[0] * z + zz[1] * z_swapped),
        ])
    }
}

/// A general matrix, by rows.
#[derive(Clone, Copy, Default)]
pub struct Matrix6([Vec6; 6]);

impl Matrix6 {
    #[inline(always)]
    pub fn times(&self, vector: Vec6) -> Vec6 {
        let [a, b, c, d, e, f] = &self.0;
        Vec6::from_array([
            a.dot(vector),
            b.dot(vector),
            c.dot(vector),
            d.dot(vector),
            e.dot(vector),
            f.dot(vector),
        ])
    }

    #[inline(always)]
    pub fn transpose_times(&self, vector: Vec6) -> Vec6 {
        let ([a, b, c, d, e, f], weights) = (self.0, vector.to_array());
        (a * weights[0] + b * weights[1])
            + (c * weights[2] + d * weights[3])
            + (e * weights[4] + f * weights[5])
    }

    #[inline(always)]
    pub fn transpose(&self) -> Self {
        let entries = self.0.map(Vec6::to_array);
        Self(from_fn(|row| Vec6::from_array(from_fn(|column| entries[column][row]))))
    }

    #[inline(always)]
    pub fn add_product(&mut self, left: &Self, right: &Self) {
        for (sum, row) in self.0.iter_mut().zip(&left.0) {
            *sum += right.transpose_times(*row);
        }
    }

    /// The inverse `R` of the Cholesky factor of this matrix's symmetric part, whose inverse is
    /// then `RᵀR`. Pivots lost to rounding are raised, so the result is always positive definite.
    #[inline(always)]
    pub fn inverse_root(&self) -> Self {
        let transpose = self.transpose();
        let mut rows: [Vec6; 6] = from_fn(|row| (self.0[row] + transpose.0[row]) * 0.5);
        let floors: [f64; 6] =
            from_fn(|row| rows[row].to_array()[row].abs() * SMALLEST_PIVOT + f64::MIN_POSITIVE);
        let mut root: [Vec6; 6] = from_fn(|row| Vec6::from_array(from_fn(|column| f64::from(row == column))));
        for pivot in 0..6 {
            let entries = rows[pivot].to_array();
            let reciprocal = 1.0 / entries[pivot].abs().max(floors[pivot]);
            for row in pivot + 1..6 {
                let share = entries[row] * reciprocal;
                rows[row] -= rows[pivot] * share;
                root[row] -= root[pivot] * share;
            }
            root[pivot] = root[pivot] * reciprocal.sqrt();
        }
        Self(root)
    }
}

impl AddAssign<&Self> for Matrix6 {
    #[inline(always)]
    fn add_assign(&mut self, other: &Self) {
        for (sum, term) in self.0.iter_mut().zip(other.0) {
            *sum += term;
        }
    }
}
