//! The outlines of a tile's cells, with stairs made slopes. Where cells go on in the next tile, both
//! outlines keep the same points, so a surface has no step there.

use glam::IVec2;

use super::window::{SIDE, Window};

/// The start of a straight stretch, which has the cells on its left.
#[derive(Clone, Copy)]
struct Stretch {
    start: IVec2,
    heading: IVec2,
    length: i32,
    /// It runs between two tiles, through the inside of the body.
    is_seam: bool,
}

/// The cell that has a corner at `point`, and lies toward `diagonal` from it.
fn cell_toward(point: IVec2, diagonal: IVec2) -> IVec2 {
    point + (diagonal >> 1)
}

/// Counterclockwise around cells, and clockwise around holes.
pub fn outlines(window: &Window) -> Vec<Vec<IVec2>> {
    let below = |y: usize| y.checked_sub(1).map_or(0, |y| window.rows[y]);
    let mut undersides: [u128; SIDE] = std::array::from_fn(|y| window.rows[y] & !below(y));
    let mut outlines = Vec::new();
    for y in 0..SIDE {
        while undersides[y] != 0 {
            let start = IVec2::new(undersides[y].trailing_zeros() as i32, y as i32);
            outlines.push(simplified(&traced(window, start, &mut undersides)));
        }
    }
    outlines
}

/// From the left end of an underside. Strikes out the `undersides` that it passes.
fn traced(window: &Window, start: IVec2, undersides: &mut [u128; SIDE]) -> Vec<Stretch> {
    let (mut point, mut heading, mut stretches) = (start, IVec2::X, Vec::<Stretch>::new());
    loop {
        if heading == IVec2::X {
            undersides[point.y as usize] &= !(1 << point.x);
        }
        let is_seam = window.goes_on_at(cell_toward(point, heading - heading.perp()));
        match stretches.last_mut() {
            Some(last) if (last.heading, last.is_seam) == (heading, is_seam) => last.length += 1,
            _ => stretches.push(Stretch { start: point, heading, length: 1, is_seam }),
        }
        point += heading;
        if !window.has(cell_toward(point, heading + heading.perp())) {
            heading = heading.perp();
        } else if window.has(cell_toward(point, heading - heading.perp())) {
            heading = -heading.perp();
        }
        if (point, heading) == (start, IVec2::X) {
            return stretches;
        }
    }
}

fn simplified(stretches: &[Stretch]) -> Vec<IVec2> {
    let count = stretches.len();
    let around = |index: usize| [count - 1, 0, 1].map(|step| stretches[(index + step) % count]);
    // The top of a hill or the end of a thin line. Keeping these keeps a shape's extent.
    let is_tip = |index| {
        let [before, own, after] = around(index);
        let turns_back = before.heading.perp() == own.heading && own.heading.perp() == after.heading;
        turns_back && !(before.is_seam || own.is_seam || after.is_seam)
    };
    let must_stay = |&index: &usize| {
        let [before, own, _] = around(index);
        // In the stairs of a straight line, every other stretch is one cell long.
        let is_corner = before.length > 1 && own.length > 1;
        before.is_seam || own.is_seam || is_corner || is_tip(index) || is_tip(index + count - 1)
    };
    let mut kept: Vec<_> = (0..count).filter(must_stay).collect();
    kept.extend(kept.is_empty().then_some(0));
    kept.push(kept[0] + count);
    let (point, mut points) = (|index: usize| stretches[index % count].start, Vec::new());
    for ends in kept.windows(2) {
        straighten(&point, ends[0], ends[1], &mut points);
    }
    points
}

/// Douglas and Peucker's method, from `first` up to, but without, `last`. Its tolerance is the width
/// of a straight line's stairs: at most a cell along each axis.
fn straighten(point: &impl Fn(usize) -> IVec2, first: usize, last: usize, points: &mut Vec<IVec2>) {
    let (from, chord) = (point(first), point(last) - point(first));
    let strays_by = |index: usize| {
        let way = point(index) - from;
        let past_ends = (way - way.clamp(chord.min(IVec2::ZERO), chord.max(IVec2::ZERO))).abs().max_element();
        chord.perp_dot(way).abs().max(past_ends * chord.abs().element_sum().max(1))
    };
    match (first + 1..last).max_by_key(|&index| strays_by(index)) {
        Some(farthest) if strays_by(farthest) > chord.abs().element_sum() => {
            straighten(point, first, farthest, points);
            straighten(point, farthest, last, points);
        }
        _ => points.push(from),
    }
}
