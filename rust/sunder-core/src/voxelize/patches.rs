//! Triangles joined by the edges that exactly two of them share, and wound alike.

use super::mesh::Mesh;
use crate::sets::DisjointSets;

/// From one point to another.
pub type Edge = [u32; 2];

#[derive(Clone, Default)]
pub struct Patch {
    /// Each with whether it is wound against most of the others.
    pub triangles: Vec<(u32, bool)>,
    /// The edges that no opposite edge cancels.
    pub rim: Vec<Edge>,
}

/// An edge as one triangle has it.
#[derive(Clone, Copy)]
struct HalfEdge {
    /// The lower point in the high bits, and the higher in the low ones.
    ends: u64,
    triangle: u32,
    descends: bool,
}

pub fn is_collapsed([a, b, c]: [u32; 3]) -> bool {
    a == b || b == c || c == a
}

/// A collapsed triangle is a patch of its own, without a rim.
pub fn find(mesh: &Mesh) -> Vec<Patch> {
    let half_edges = sorted_half_edges(mesh);
    let edges = || half_edges.chunk_by(|a, b| a.ends == b.ends);
    // Each triangle has a front and a back, and a patch has two sides.
    let mut sides = DisjointSets::new(mesh.triangles.len() * 2);
    for edge in edges() {
        if let [a, b] = edge {
            let disagree = u32::from(a.descends == b.descends);
            (0..2).for_each(|side| sides.join(a.triangle * 2 + side, b.triangle * 2 + (side ^ disagree)));
        }
    }
    let (sides, side_count) = sides.labels();
    let sides: &[[u32; 2]] = sides.as_chunks().0;
    let mut fronts = vec![0; side_count];
    sides.iter().for_each(|&[front, _]| fronts[front as usize] += 1);
    let patch_and_flip = |triangle: u32| {
        let [front, back] = sides[triangle as usize].map(|side| side as usize);
        (front.min(back), (fronts[front], back) < (fronts[back], front))
    };

    let mut patches = vec![Patch::default(); side_count];
    for triangle in 0..sides.len() as u32 {
        let (patch, is_flipped) = patch_and_flip(triangle);
        patches[patch].triangles.push((triangle, is_flipped));
    }
    let descends = |half: &HalfEdge| half.descends != patch_and_flip(half.triangle).1;
    for half in edges().filter(|edge| !matches!(edge, [a, b] if descends(a) != descends(b))).flatten() {
        let (low, high) = ((half.ends >> 32) as u32, half.ends as u32);
        let edge = if descends(half) { [high, low] } else { [low, high] };
        patches[patch_and_flip(half.triangle).0].rim.push(edge);
    }
    patches.retain(|patch| !patch.triangles.is_empty());
    patches.iter_mut().for_each(|patch| cancel_opposites(&mut patch.rim));
    patches
}

fn sorted_half_edges(mesh: &Mesh) -> Vec<HalfEdge> {
    let mut half_edges = Vec::with_capacity(mesh.triangles.len() * 3);
    for (triangle, &[a, b, c]) in (0..).zip(&mesh.triangles).filter(|(_, points)| !is_collapsed(**points)) {
        half_edges.extend([(a, b), (b, c), (c, a)].map(|(from, to)| HalfEdge {
            ends: u64::from(from.min(to)) << 32 | u64::from(from.max(to)),
            triangle,
            descends: from > to,
        }));
    }
    half_edges.sort_unstable_by_key(|half| half.ends);
    half_edges
}

pub fn cancel_opposites(edges: &mut Vec<Edge>) {
    let ends = |&[from, to]: &Edge| [from.min(to), from.max(to)];
    edges.sort_unstable_by_key(ends);
    let mut left: Vec<Edge> = Vec::new();
    for &[from, to] in &*edges {
        if left.pop_if(|last| *last == [to, from]).is_none() {
            left.push([from, to]);
        }
    }
    *edges = left;
}
