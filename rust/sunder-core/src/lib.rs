//! The rules of voxel destruction, free of any engine.
//!
//! Dependencies point one way. `share` uses `scene`, which holds the bodies. That uses `fracture`,
//! `geometry`, `chips`, `solver` and the other parts, which know no scene. `voxels` lies under them.
#![forbid(unsafe_code)]

mod bytes;
pub mod checks;
pub mod chips;
pub mod cut;
pub mod debris;
pub mod fracture;
pub mod geometry;
mod id;
mod lanes;
pub mod mass;
pub mod material;
pub mod model;
pub mod navigation;
pub mod placement;
pub mod preset;
pub mod scene;
mod sets;
pub mod share;
pub mod solver;
pub mod space;
pub mod stacks;
pub mod vox;
pub mod voxelize;
pub mod voxels;
pub mod workers;

pub use geometry::flat;

/// Hash maps are for look-up only: their order differs between platforms.
pub type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
pub type Set<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;
