//! What a file may ask for. Each limit bounds the time or the memory that a small file can cost.

pub const MAX_FILE_BYTES: usize = 1 << 30;
/// Models, nodes and layers together, shown or not.
pub const MAX_RECORDS: usize = 1 << 19;
/// Groups within groups.
pub const MAX_NESTING: usize = 256;
pub const MAX_INSTANCES: usize = 65_536;
/// Nodes met on the walk through the scene: shared groups multiply them without making an instance.
pub const MAX_NODE_VISITS: usize = 1 << 22;
/// Summed over the instances.
pub const MAX_VOXELS: u64 = 256_000_000;
/// Cells to inflate, empty or not, in the compressed models that are shown. Sides count in whole chunks.
pub const MAX_COMPRESSED_CELLS: u64 = 1 << 30;
/// Chunks in the shown models, and again in the merged one: a chunk of one voxel costs 600 bytes.
pub const MAX_CHUNKS: usize = 1 << 19;
/// Pairs of a chunk of an instance and a merged chunk that it reaches into.
pub const MAX_CHUNK_COPIES: usize = 1 << 22;
