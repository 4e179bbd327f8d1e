//! Lids for the holes and cracks of a solid, so that every ray that enters it also leaves it.

use glam::DVec3;

use super::mesh::{Corners, Mesh, area_vector};
use super::patches::Edge;
use crate::Map;
use crate::sets::DisjointSets;

/// Openings over this share of the area are meant, as a bowl's is.
const LARGEST_HOLE_SHARE: f64 = 0.02;

/// A fan over each loop of the rim, or `None` if the openings are too large for holes.
pub fn lids(mesh: &Mesh, rim: &[Edge], surface_area: f64) -> Option<Vec<Corners>> {
    let (mut loops, mut edge_at) = (DisjointSets::new(rim.len()), Map::default());
    for (edge, ends) in (0..).zip(rim) {
        ends.iter().for_each(|&point| loops.join(edge, *edge_at.entry(point).or_insert(edge)));
    }
    let mut edges: Vec<_> = (0..)
        .zip(rim)
        .map(|(edge, ends)| (loops.find(edge), ends.map(|point| mesh.points[point as usize])))
        .collect();
    edges.sort_by_key(|(of_loop, _)| *of_loop);

    let (mut lids, mut hole_area) = (Vec::new(), 0.0);
    for edges in edges.chunk_by(|a, b| a.0 == b.0) {
        let center = edges.iter().map(|(_, [from, _])| from).sum::<DVec3>() / edges.len() as f64;
        let fan = edges.iter().map(|&(_, [from, to])| [to, from, center]);
        // Summed as vectors, the two sides of a crack cancel however it bends.
        hole_area += fan.clone().map(|corners| area_vector(&corners)).sum::<DVec3>().length();
        lids.extend(fan);
    }
    (hole_area <= surface_area * LARGEST_HOLE_SHARE).then_some(lids)
}
