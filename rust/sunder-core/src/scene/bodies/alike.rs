//! Lets the instances of a model share what each works out for itself when it enters.

use std::sync::Arc;

use crate::Map;
use crate::scene::Traits;
use crate::voxels::Grid;

/// So many recent values are remembered. They outlive their bodies, so large ones are not.
const KEPT: usize = 32;
const MOST_CHUNKS: usize = 256;

#[derive(Default)]
pub(crate) struct Alike {
    grids: Map<u64, Grid>,
    traits: Vec<Arc<Traits>>,
}

impl Alike {
    pub fn grid(&mut self, grid: Grid) -> Grid {
        if grid.is_empty() || grid.chunk_count() > MOST_CHUNKS {
            return grid;
        }
        if self.grids.len() > KEPT {
            self.grids.clear();
        }
        self.grids.entry(grid.digest()).or_insert(grid).clone()
    }

    pub fn traits(&mut self, traits: Arc<Traits>) -> Arc<Traits> {
        if let Some(known) = self.traits.iter().rfind(|known| **known == traits) {
            return known.clone();
        }
        if self.traits.len() > KEPT {
            self.traits.clear();
        }
        self.traits.push(traits.clone());
        traits
    }
}
