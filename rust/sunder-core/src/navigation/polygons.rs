//! Joins triangles into large convex polygons, across seams too. A path search that steps from tile
//! to tile finds detours on open ground, and gives up sooner.

use glam::{Vec3, Vec3Swizzles};

use super::Surface;
use crate::Map;

/// The sine of an angle that counts as none.
const STRAIGHT: f32 = 1e-4;

/// Convex and flat. The second corner of each is a true one, so that the first three give its normal.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Polygons {
    pub vertices: Vec<Vec3>,
    pub corners: Vec<Vec<u32>>,
}

/// One polygon's side of an edge. Edge `i` begins as that of triangle `i / 3`.
#[derive(Clone, Copy)]
struct Edge {
    from: u32,
    next: usize,
    previous: usize,
    twin: Option<usize>,
    is_gone: bool,
}

struct Net<'a> {
    vertices: &'a [Vec3],
    normals: Vec<Vec3>,
    edges: Vec<Edge>,
}

impl<'a> Net<'a> {
    fn of(Surface { vertices, triangles }: &'a Surface) -> Self {
        let (mut edges, mut unpaired) = (Vec::<Edge>::new(), Map::default());
        for (index, &from) in triangles.as_flattened().iter().enumerate() {
            let [next, previous] = [1, 2].map(|step| index / 3 * 3 + (index + step) % 3);
            let to = triangles.as_flattened()[next];
            let twin = unpaired.remove(&[to, from]);
            match twin {
                Some(twin) => edges[twin as usize].twin = Some(index),
                None => _ = unpaired.insert([from, to], index as u32),
            }
            edges.push(Edge { from, next, previous, twin: twin.map(|twin| twin as usize), is_gone: false });
        }
        let normal = |triangle: &[u32; 3]| {
            let [a, b, c] = triangle.map(|index| vertices[index as usize]);
            (b - a).cross(c - a).normalize_or_zero()
        };
        Self { vertices, normals: triangles.iter().map(normal).collect(), edges }
    }

    fn span(&self, edge: usize) -> Vec3 {
        let [from, to] =
            [edge, self.edges[edge].next].map(|edge| self.vertices[self.edges[edge].from as usize]);
        to - from
    }

    /// Whether a polygon that goes along one edge and then another is convex there.
    fn is_convex(&self, first: usize, second: usize) -> bool {
        let [along, onward] = [first, second].map(|edge| self.span(edge).xz().normalize_or_zero());
        let turn = onward.perp_dot(along) * self.normals[first / 3].y.signum();
        turn > STRAIGHT || (turn >= -STRAIGHT && along.dot(onward) > 0.0)
    }

    fn goes_straight_on(&self, edge: usize) -> bool {
        let [along, onward] = [edge, self.edges[edge].next].map(|edge| self.span(edge).normalize_or_zero());
        along.distance(onward) <= STRAIGHT
    }

    fn link(&mut self, first: usize, second: usize) {
        (self.edges[first].next, self.edges[second].previous) = (second, first);
    }

    /// Drops the vertex at the end of an edge if it is a corner of no polygon.
    fn lengthen(&mut self, edge: usize) {
        let Edge { next, twin, is_gone, .. } = self.edges[edge];
        let far_twin = self.edges[next].twin;
        if is_gone || far_twin.map(|far| self.edges[far].next) != twin || !self.goes_straight_on(edge) {
            return;
        }
        self.edges[next].is_gone = true;
        self.link(edge, self.edges[next].next);
        if let Some((twin, far)) = twin.zip(far_twin) {
            self.edges[twin].is_gone = true;
            self.link(far, self.edges[twin].next);
            (self.edges[edge].twin, self.edges[far].twin) = (Some(far), Some(edge));
        }
    }

    /// Joins the polygons on either side of an edge, if they make a flat, convex one.
    fn dissolve(&mut self, edge: usize) -> bool {
        let own = self.edges[edge];
        let Some(twin) = own.twin.filter(|_| !own.is_gone) else { return false };
        let joints = [(own.previous, self.edges[twin].next), (self.edges[twin].previous, own.next)];
        if self.normals[edge / 3].distance(self.normals[twin / 3]) > STRAIGHT
            || !joints.iter().all(|&(first, second)| self.is_convex(first, second))
        {
            return false;
        }
        (self.edges[edge].is_gone, self.edges[twin].is_gone) = (true, true);
        joints.iter().for_each(|&(first, second)| self.link(first, second));
        joints.iter().for_each(|&(first, _)| self.lengthen(first));
        true
    }

    fn into_polygons(mut self) -> Polygons {
        let (mut polygons, mut kept) = (Polygons::default(), vec![None; self.vertices.len()]);
        for first in 0..self.edges.len() {
            if self.edges[first].is_gone || self.goes_straight_on(first) {
                continue;
            }
            let (mut edge, mut corners) = (first, Vec::new());
            while !std::mem::replace(&mut self.edges[edge].is_gone, true) {
                let vertex = self.edges[edge].from as usize;
                corners.push(*kept[vertex].get_or_insert_with(|| {
                    polygons.vertices.push(self.vertices[vertex]);
                    polygons.vertices.len() as u32 - 1
                }));
                edge = self.edges[edge].next;
            }
            polygons.corners.push(corners);
        }
        polygons
    }
}

impl From<&Surface> for Polygons {
    fn from(surface: &Surface) -> Self {
        let mut net = Net::of(surface);
        let mut edges: Vec<_> = (0..net.edges.len()).collect();
        loop {
            edges.retain(|&edge| !net.edges[edge].is_gone && net.edges[edge].twin.is_some());
            // The longest first, which leaves the fewest slivers.
            edges.sort_by_cached_key(|&edge| std::cmp::Reverse(net.span(edge).length_squared().to_bits()));
            if edges.iter().filter(|&&edge| net.dissolve(edge)).count() == 0 {
                return net.into_polygons();
            }
        }
    }
}
