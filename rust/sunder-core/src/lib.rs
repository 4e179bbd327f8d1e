//! The rules of voxel destruction, free of any engine.
#![forbid(unsafe_code)]

pub mod model;
pub mod vox;
pub mod voxels;

/// Hash maps are for look-up only: their order differs between platforms.
pub type Map<K, V> = hashbrown::HashMap<K, V, rustc_hash::FxBuildHasher>;
pub type Set<K> = hashbrown::HashSet<K, rustc_hash::FxBuildHasher>;
