//! The cells that a triangle touches, found by slicing it into rows and columns.
//! Neighboring slices share their cut, so the cells are connected by faces.

use std::ops::RangeInclusive;

use glam::{DVec3, IVec3};

use super::mesh::{Corners, area_vector};
use crate::voxels::CellBox;

/// A triangle, and one more corner for each of the four sides of a column.
#[derive(Default)]
struct Polygon {
    points: [DVec3; 8],
    len: usize,
}

/// The cells that points count toward.
#[derive(Clone, Copy)]
pub struct Window {
    /// What lies beyond these cells counts for the nearest of them.
    pub limits: CellBox,
    /// Only these are visited.
    pub wanted: CellBox,
}

impl Polygon {
    fn points(&self) -> &[DVec3] {
        &self.points[..self.len]
    }

    #[inline]
    fn push(&mut self, point: DVec3) {
        if let Some(slot) = self.points.get_mut(self.len) {
            *slot = point;
            self.len += 1;
        }
    }

    /// Becomes the piece of `whole` between two planes.
    #[inline]
    fn cut_from<const AXIS: usize>(&mut self, whole: &[DVec3], low: f64, high: f64) {
        self.len = 0;
        let Some(&(mut from)) = whole.last() else { return };
        for &to in whole {
            let (start, end) = (from[AXIS], to[AXIS]);
            for plane in if start < end { [low, high] } else { [high, low] } {
                if (start < plane) != (end < plane) {
                    self.push(from + (to - from) * ((plane - start) / (end - start)));
                }
            }
            if low <= end && end < high {
                self.push(to);
            }
            from = to;
        }
    }
}

impl Window {
    #[inline]
    fn cells_along<const AXIS: usize>(&self, points: &[DVec3]) -> (i32, i32) {
        let cell = |point: &DVec3| point[AXIS] as i32;
        let (min, max) =
            points.iter().map(cell).fold((i32::MAX, 0), |(min, max), at| (min.min(at), max.max(at)));
        let limited = |at: i32| at.max(self.limits.min[AXIS]).min(self.limits.max[AXIS] - 1);
        (limited(min), limited(max))
    }

    #[inline]
    fn wanted_of<const AXIS: usize>(&self, (first, last): (i32, i32)) -> RangeInclusive<i32> {
        first.max(self.wanted.min[AXIS])..=last.min(self.wanted.max[AXIS] - 1)
    }

    #[inline]
    fn for_each_slice<const AXIS: usize>(&self, whole: &[DVec3], mut visit: impl FnMut(i32, &[DVec3])) {
        let (first, last) = self.cells_along::<AXIS>(whole);
        let mut slice = Polygon::default();
        for cell in self.wanted_of::<AXIS>((first, last)) {
            let low = if cell == first { f64::NEG_INFINITY } else { cell.into() };
            let high = if cell == last { f64::INFINITY } else { (cell + 1).into() };
            slice.cut_from::<AXIS>(whole, low, high);
            if slice.len > 0 {
                visit(cell, slice.points());
            }
        }
    }

    fn for_each_in_columns<const U: usize, const V: usize, const DEPTH: usize>(
        &self,
        corners: &Corners,
        mut visit: impl FnMut(IVec3, DVec3),
    ) {
        self.for_each_slice::<U>(corners, |u, row| {
            self.for_each_slice::<V>(row, |v, column| {
                let middle = column.iter().sum::<DVec3>() * (1.0 / column.len() as f64);
                for depth in self.wanted_of::<DEPTH>(self.cells_along::<DEPTH>(column)) {
                    let mut cell = IVec3::ZERO;
                    (cell[U], cell[V], cell[DEPTH]) = (u, v, depth);
                    visit(cell, middle);
                }
            });
        });
    }

    /// Visits each cell once, with a point of the triangle that is in or near it.
    pub fn for_each_touched(&self, corners: &Corners, visit: impl FnMut(IVec3, DVec3)) {
        match area_vector(corners).abs().max_position() {
            0 => self.for_each_in_columns::<1, 2, 0>(corners, visit),
            1 => self.for_each_in_columns::<2, 0, 1>(corners, visit),
            _ => self.for_each_in_columns::<0, 1, 2>(corners, visit),
        }
    }
}
