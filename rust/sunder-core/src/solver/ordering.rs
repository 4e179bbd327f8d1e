//! A minimum-degree order of elimination, given up as soon as it proves too costly.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::network::{GROUND_NODE, Network};

/// The nodes in order of elimination, with the neighbors that each has when its turn comes.
/// The ground is a neighbor like any other, but is never eliminated.
pub struct Elimination {
    pub order: Vec<u32>,
    /// By node.
    pub neighbors: Vec<Vec<u32>>,
}

/// The 6 x 6 products that eliminating a node takes.
fn products(degree: usize) -> usize {
    degree.saturating_mul(degree + 1) / 2
}

/// `None` if factoring would take more than about `budget` 6 x 6 products.
pub fn minimum_degree(network: &Network, mut budget: usize) -> Option<Elimination> {
    let count = network.node_count();
    let mut neighbors: Vec<Vec<u32>> = (0..count).map(|_| Vec::with_capacity(8)).collect();
    network.for_each_link(|_, higher, lower| {
        neighbors[higher].push(lower as u32);
        if lower != GROUND_NODE {
            neighbors[lower].push(higher as u32);
        }
    });
    for list in &mut neighbors {
        list.sort_unstable();
        list.dedup();
    }
    let entry = |degree: usize, node: usize| Reverse(((degree as u64) << 32) | node as u64);
    let mut queue: BinaryHeap<_> = (1..count).map(|node| entry(neighbors[node].len(), node)).collect();
    let mut eliminated = vec![false; count];
    let mut order = Vec::with_capacity(count - 1);
    let (mut seen_at, mut visit) = (vec![0_usize; count], 0);
    while let Some(Reverse(key)) = queue.pop() {
        let (degree, node) = ((key >> 32) as usize, key as u32 as usize);
        if eliminated[node] || degree > neighbors[node].len() {
            continue;
        }
        // Degrees that grew are queued again only now, which saves most of the queue's work.
        if degree < neighbors[node].len() {
            queue.push(entry(neighbors[node].len(), node));
            continue;
        }
        // The least degree seldom falls before the last clique.
        let before_last_clique = (count - order.len()).saturating_sub(degree);
        if products(degree).saturating_mul(before_last_clique) > budget {
            return None;
        }
        budget = budget.saturating_sub(products(degree));
        let clique = std::mem::take(&mut neighbors[node]);
        for &member in clique.iter().filter(|&&member| member as usize != GROUND_NODE) {
            let list = &mut neighbors[member as usize];
            let old_degree = list.len();
            visit += 1;
            seen_at[member as usize] = visit;
            list.retain(|&other| {
                seen_at[other as usize] = visit;
                other as usize != node
            });
            list.extend(clique.iter().filter(|&&other| seen_at[other as usize] != visit));
            if list.len() < old_degree {
                queue.push(entry(list.len(), member as usize));
            }
            // Updating a hub's long list costs time that no product accounts for.
            budget = budget.saturating_sub(old_degree / 64);
        }
        neighbors[node] = clique;
        eliminated[node] = true;
        order.push(node as u32);
    }
    Some(Elimination { order, neighbors })
}
