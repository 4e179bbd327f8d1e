//! Splitting a graph into its connected sets.

use super::graph::{Bond, GROUND};

/// Union-find in which the lowest member of a set is its root.
pub struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    #[inline]
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] as usize != member {
            self.0[member] = self.0[self.0[member] as usize];
            member = self.0[member] as usize;
        }
        member
    }

    /// Joins the sets of two roots, and returns the root of the whole.
    #[inline]
    pub fn join(&mut self, a: usize, b: usize) -> usize {
        self.0[a.max(b)] = a.min(b) as u32;
        a.min(b)
    }

    /// Each member's set, numbered in the order of their roots, and the number of sets.
    pub fn into_labels(self) -> (Vec<u32>, usize) {
        let (mut labels, mut count) = (self.0, 0);
        for member in 0..labels.len() {
            let parent = labels[member] as usize;
            labels[member] = if parent == member { count } else { labels[parent] };
            count += u32::from(parent == member);
        }
        (labels, count as usize)
    }
}

/// Blocks that bonds connect. The ground connects nothing.
#[derive(Clone, Default)]
pub struct ConnectedSet {
    pub blocks: Vec<u32>,
    pub bonds: Vec<u32>,
}

/// The connected sets, and each block's number within its set, counted from one.
pub fn connected_sets(block_count: usize, bonds: &[Bond], sound: &[bool]) -> (Vec<ConnectedSet>, Vec<u32>) {
    let sound_bonds = || bonds.iter().enumerate().filter(|&(index, _)| sound[index]);
    let mut joined = DisjointSets::new(block_count);
    for (_, bond) in sound_bonds().filter(|(_, bond)| bond.blocks[1] != GROUND) {
        let (first, second) = (joined.root(bond.blocks[0] as usize), joined.root(bond.blocks[1] as usize));
        joined.join(first, second);
    }
    let (set_of_block, count) = joined.into_labels();
    let mut sets = vec![ConnectedSet::default(); count];
    let mut node_of_block = Vec::with_capacity(block_count);
    for (block, &set) in set_of_block.iter().enumerate() {
        let blocks = &mut sets[set as usize].blocks;
        blocks.push(block as u32);
        node_of_block.push(blocks.len() as u32);
    }
    for (index, bond) in sound_bonds() {
        sets[set_of_block[bond.blocks[0] as usize] as usize].bonds.push(index as u32);
    }
    (sets, node_of_block)
}
