//! Splitting a graph into its connected sets.

use super::graph::{Bond, GROUND};
use crate::sets::DisjointSets;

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
        joined.join(bond.blocks[0], bond.blocks[1]);
    }
    let (set_of_block, count) = joined.labels();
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
