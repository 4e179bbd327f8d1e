//! Cuts outlines into convex parts: into upright trapezoids, joined for as long as they stay convex.
//! That needs no special care for holes, nor for outlines that simplifying has made touch.

use glam::{IVec2, Vec2};

use super::Part;

/// In cells. Physics finds no normal for a shorter side.
const LEAST_SIDE: f32 = 1e-3;

/// From left to right.
#[derive(Clone, Copy, PartialEq)]
struct Edge {
    from: IVec2,
    to: IVec2,
    has_cells_above: bool,
}

impl Edge {
    fn at(&self, x: i32) -> Vec2 {
        let way = self.to - self.from;
        Vec2::new(x as f32, (self.from.y * way.x + way.y * (x - self.from.x)) as f32 / way.x as f32)
    }

    /// Positive if `next` climbs more steeply.
    fn bend_to(&self, next: &Self) -> i32 {
        (self.to - self.from).perp_dot(next.to - next.from)
    }
}

/// A part that may still grow to the right. Its lower side comes first.
struct Growing {
    edges: [Edge; 2],
    sides: [Vec<Vec2>; 2],
}

impl Growing {
    fn goes_on_with(&self, edges: &[Edge; 2], x: i32) -> bool {
        let meets = |side: usize| self.edges[side].at(x) == edges[side].at(x);
        meets(0) && meets(1) && self.edges[0].bend_to(&edges[0]) >= 0 && self.edges[1].bend_to(&edges[1]) <= 0
    }

    fn grow(&mut self, edges: [Edge; 2], x: i32) {
        for ((side, old), new) in self.sides.iter_mut().zip(self.edges).zip(edges) {
            if side.len() > 1 && old.bend_to(&new) == 0 {
                side.pop();
            }
            side.push(new.at(x));
        }
        self.edges = edges;
    }

    fn finish(self) -> Option<Part> {
        let [mut part, upper] = self.sides;
        part.extend(upper.into_iter().rev());
        part.dedup_by(|a, b| a.abs_diff_eq(*b, LEAST_SIDE));
        let first = part[0];
        part.pop_if(|last| last.abs_diff_eq(first, LEAST_SIDE));
        (part.len() > 2).then_some(part)
    }
}

pub fn parts(outlines: &[Vec<IVec2>]) -> Vec<Part> {
    let sides = outlines.iter().flat_map(|points| points.iter().zip(points.iter().cycle().skip(1)));
    let edge = |(&a, &b): (&IVec2, &IVec2)| {
        let (from, to) = if a.x < b.x { (a, b) } else { (b, a) };
        (a.x != b.x).then_some(Edge { from, to, has_cells_above: a.x < b.x })
    };
    let mut waiting: Vec<_> = sides.filter_map(edge).collect();
    waiting.sort_by_key(|edge| -edge.from.x);
    let mut stops: Vec<_> = waiting.iter().flat_map(|edge| [edge.from.x, edge.to.x]).collect();
    stops.sort_unstable();
    stops.dedup();

    let (mut crossed, mut growing, mut parts) = (Vec::<Edge>::new(), Vec::<Growing>::new(), Vec::new());
    for (&left, &right) in stops.iter().zip(stops.iter().skip(1)) {
        crossed.retain(|edge| edge.to.x > left);
        crossed.extend(std::iter::from_fn(|| waiting.pop_if(|edge| edge.from.x == left)));
        let height = |edge: &Edge| edge.at(left).y + edge.at(right).y;
        crossed.sort_by(|a, b| height(a).total_cmp(&height(b)));
        let mut ended = std::mem::take(&mut growing);
        for edges in filled_between(&crossed) {
            let room = [left, right].map(|x| edges[1].at(x).y - edges[0].at(x).y);
            if room[0].min(room[1]) < 0.0 || room[0].max(room[1]) < LEAST_SIDE {
                parts.extend(uncrossed(edges, [left, right], room));
                continue;
            }
            let mut part = match ended.iter().position(|part| part.goes_on_with(&edges, left)) {
                Some(index) => ended.swap_remove(index),
                None => Growing { edges, sides: edges.map(|edge| vec![edge.at(left)]) },
            };
            part.grow(edges, right);
            growing.push(part);
        }
        parts.extend(ended.into_iter().filter_map(Growing::finish));
    }
    parts.extend(growing.into_iter().filter_map(Growing::finish));
    parts
}

/// Of edges from the lowest to the highest, the pairs that have cells between them.
fn filled_between(edges: &[Edge]) -> impl Iterator<Item = [Edge; 2]> {
    let (mut depth, mut lower) = (0, None);
    edges.iter().filter_map(move |&edge| {
        depth += if edge.has_cells_above { 1 } else { -1 };
        if depth > 0 {
            lower.get_or_insert(edge);
        }
        lower.take_if(|_| depth <= 0).map(|lower| [lower, edge])
    })
}

/// The triangle that two edges enclose before they cross.
fn uncrossed(edges: [Edge; 2], ends: [i32; 2], room: [f32; 2]) -> Option<Part> {
    let wide = usize::from(room[1] > room[0]);
    let tip = edges[0].at(ends[0]).lerp(edges[0].at(ends[1]), room[0] / (room[0] - room[1]));
    let [lower, upper] = edges.map(|edge| edge.at(ends[wide]));
    (room[wide] > LEAST_SIDE)
        .then(|| if wide == 0 { vec![lower, tip, upper] } else { vec![lower, upper, tip] })
}
