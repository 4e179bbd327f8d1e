//! The support graph. Its nodes are the parts of chunks; its edges are worked out as they are needed.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::IVec3;

use super::links::{End, Link, LinkKind};
use crate::Set;
use crate::scene::{Body, BodyId, Scene};
use crate::voxels::{Chunk, Grid, Key, Mask, Part, Side, Spot};

/// Valid until its body is next carved.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub body: BodyId,
    pub key: Key,
    pub part: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edge {
    Mutual,
    HeldBy,
    Holds,
}

/// Voxels of several bodies that belong together.
pub type Cluster = BTreeMap<BodyId, Grid>;

impl Body {
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node> {
        let parts = |(key, chunk): (Key, &Arc<Chunk>)| {
            let body = self.id;
            (0..chunk.part_count()).map(move |part| Node { body, key, part: part as u16 })
        };
        self.solid().chunks().flat_map(parts)
    }

    pub(crate) fn nodes_under(&self, key: Key, mask: &Mask) -> impl Iterator<Item = (Node, Part<'_>)> {
        self.solid().chunk(key).into_iter().flat_map(move |chunk| {
            let indices = chunk.parts_under(mask).into_iter();
            indices.map(move |part| (Node { body: self.id, key, part }, chunk.part(part.into())))
        })
    }

    /// The nodes that have some of `voxels`.
    pub(super) fn nodes_among(&self, voxels: &Grid) -> impl Iterator<Item = Node> {
        voxels.chunks().flat_map(|(key, chunk)| self.nodes_under(key, chunk.mask())).map(|(node, _)| node)
    }

    pub(crate) fn node_at(&self, cell: IVec3) -> Option<Node> {
        let key = Key::of_cell(cell)?;
        Some(Node { body: self.id, key, part: self.solid().chunk(key)?.part_at(Spot::of(cell))? as u16 })
    }

    pub(crate) fn part(&self, node: Node) -> Part<'_> {
        self.solid().chunk(node.key).expect("a node lies in a chunk").part(node.part.into())
    }

    pub(crate) fn has_hanging_near(&self, key: Key) -> bool {
        !self.hanging.is_empty()
            && key.cell_box().grown(1).keys().any(|key| self.hanging.chunk(key).is_some())
    }

    pub(crate) fn edge_to(&self, other: &Body, kind: LinkKind) -> Edge {
        match (kind, self.traits.structural, other.traits.structural) {
            (LinkKind::HangsOn, ..) | (LinkKind::Contact, false, true) => Edge::HeldBy,
            (LinkKind::Carries, ..) | (LinkKind::Contact, true, false) => Edge::Holds,
            (LinkKind::Contact, ..) => Edge::Mutual,
        }
    }
}

impl Scene {
    pub(crate) fn node_at(&self, (id, cell): End) -> Option<Node> {
        self.body(id)?.node_at(cell)
    }

    /// A neighbor may come up more than once, and the node itself may too.
    pub(crate) fn for_each_neighbor(&self, node: Node, mut visit: impl FnMut(Node, Edge)) {
        let body = self.at(node.body);
        let part = body.part(node);
        for (side, chunk) in Side::ALL.into_iter().zip(body.solid().neighbors(node.key)) {
            let Some((chunk, key)) = chunk.filter(|_| part.reaches(side)).zip(node.key.beside(side)) else {
                continue;
            };
            chunk.for_each_meeting(&part, side, |part| visit(Node { key, part, ..node }, Edge::Mutual));
        }
        let diagonals = self.settings.diagonal_connections;
        if diagonals || body.has_hanging_near(node.key) {
            let hangs = part.overlaps(body.hanging.mask(node.key));
            Grid::for_each_grown(node.key, &part.to_mask(), true, |key, grown| {
                for (next, other) in body.nodes_under(key, grown) {
                    match (hangs || diagonals, other.overlaps(body.hanging.mask(key)) || diagonals) {
                        (true, true) => visit(next, Edge::Mutual),
                        (true, false) => visit(next, Edge::HeldBy),
                        (false, true) => visit(next, Edge::Holds),
                        (false, false) => {}
                    }
                }
            });
        }
        for link in body.links.in_chunk(node.key) {
            self.follow(body, &part, link, &mut visit);
        }
    }

    fn follow(&self, body: &Body, part: &Part, link: &Link, visit: &mut impl FnMut(Node, Edge)) {
        let other = self.at(link.other);
        let Some(chunk) = other.solid().chunk(link.other_key) else { return };
        let mut last = None;
        for index in link
            .spots
            .iter()
            .filter(|spots| part.contains(spots[0]))
            .filter_map(|spots| chunk.part_at(spots[1]))
        {
            if last.replace(index) != Some(index) {
                visit(
                    Node { body: link.other, key: link.other_key, part: index as u16 },
                    body.edge_to(other, link.kind),
                );
            }
            if chunk.part_count() == 1 {
                break;
            }
        }
    }

    /// All that edges of any direction reach from `start`, through nodes that `enters` lets in.
    pub(crate) fn flood(&self, start: Node, mut enters: impl FnMut(Node) -> bool) -> Vec<Node> {
        let mut reached: Vec<_> = enters(start).then_some(start).into_iter().collect();
        let mut next = 0;
        while let Some(&node) = reached.get(next) {
            self.for_each_neighbor(node, |neighbor, _| reached.extend(enters(neighbor).then_some(neighbor)));
            next += 1;
        }
        reached
    }

    /// Sorts nodes into the sets that edges among them connect.
    pub(crate) fn connected_sets(&self, nodes: &[Node]) -> Vec<Vec<Node>> {
        let mut rest: Set<_> = nodes.iter().copied().collect();
        nodes
            .iter()
            .map(|&node| self.flood(node, |node| rest.remove(&node)))
            .filter(|set| !set.is_empty())
            .collect()
    }

    pub(crate) fn voxels_of(&self, mut nodes: Vec<Node>) -> Cluster {
        nodes.sort_unstable();
        let mut cluster = Cluster::new();
        for nodes in nodes.chunk_by(|a, b| (a.body, a.key) == (b.body, b.key)) {
            let (body, key) = (self.at(nodes[0].body), nodes[0].key);
            let mut mask = Mask::EMPTY;
            nodes.iter().for_each(|&node| body.part(node).add_to(&mut mask));
            cluster
                .entry(body.id)
                .or_default()
                .put(key, body.solid().chunk(key).and_then(|chunk| chunk.within(&mask)));
        }
        cluster
    }
}
