//! The serde form of a grid.

use std::sync::Arc;

use glam::U16Vec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::ModelError;
use super::packed_chunk::PackedChunk;
use crate::bytes::LZ4_BEST_RATIO;
use crate::voxels::{CellBox, Chunk, Grid, Key, MAX_STORED_CHUNKS};

/// Chunks are compressed in batches, so that reading never holds the whole grid twice.
const BATCH_CHUNKS: usize = 128;
/// A chunk's position, indices, places and their lengths come to less than 4,400 bytes.
const MAX_BATCH_BYTES: usize = BATCH_CHUNKS * 4400;

const UNREADABLE: ModelError = ModelError::Damaged("a batch of chunks is unreadable");

/// A chunk and its position, in chunks.
type Entry = ([u16; 3], PackedChunk);

/// Compressed voxels, to be a field of anything that is stored. Equal grids give equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredGrid {
    chunk_count: u64,
    /// Each is an LZ4 block of entries in postcard form. Keys ascend throughout.
    batches: Vec<ByteBuf>,
}

impl From<&Grid> for StoredGrid {
    fn from(grid: &Grid) -> Self {
        let chunks = grid.chunks_in(CellBox::ALL);
        Self {
            chunk_count: chunks.len() as u64,
            batches: chunks.chunks(BATCH_CHUNKS).map(compress).collect(),
        }
    }
}

fn compress(chunks: &[(Key, &Arc<Chunk>)]) -> ByteBuf {
    let bytes = chunks.iter().fold(Vec::new(), |bytes, (key, chunk)| {
        let entry: Entry = (key.position().as_u16vec3().into(), PackedChunk::of(chunk));
        postcard::to_extend(&entry, bytes).expect("plain data always serializes")
    });
    lz4_flex::block::compress(&bytes).into()
}

fn decompress(batch: &[u8], count: usize) -> Result<Vec<Entry>, ModelError> {
    let mut bytes = vec![0; batch.len().saturating_mul(LZ4_BEST_RATIO).min(MAX_BATCH_BYTES)];
    let length = lz4_flex::block::decompress_into(batch, &mut bytes).map_err(|_| UNREADABLE)?;
    let mut reader = postcard::Deserializer::from_bytes(&bytes[..length]);
    (0..count).map(|_| Entry::deserialize(&mut reader).map_err(|_| UNREADABLE)).collect()
}

impl StoredGrid {
    /// Checks everything, so the value may come from anywhere. No voxel may lie outside `allowed`.
    pub fn to_grid(&self, allowed: CellBox) -> Result<Grid, ModelError> {
        if self.chunk_count > MAX_STORED_CHUNKS as u64 {
            return Err(ModelError::TooManyChunks(self.chunk_count));
        }
        let chunk_count = self.chunk_count as usize;
        if self.batches.len() != chunk_count.div_ceil(BATCH_CHUNKS) {
            return Err(ModelError::Damaged("the count of chunks is wrong"));
        }
        let mut grid = Grid::default();
        let mut solid_chunks: [Option<Arc<Chunk>>; 256] = [const { None }; 256];
        let mut last_key = None;
        for batch in &self.batches {
            for (position, packed) in decompress(batch, BATCH_CHUNKS.min(chunk_count - grid.chunk_count()))? {
                let key = Key::new(U16Vec3::from(position).as_ivec3())
                    .filter(|&key| Some(key) > last_key)
                    .ok_or(ModelError::Damaged("a chunk is out of place"))?;
                let chunk = match packed.only_index().map(|index| &mut solid_chunks[usize::from(index)]) {
                    Some(Some(shared)) => shared.clone(),
                    Some(unset) => unset.insert(packed.unpack()?).clone(),
                    None => packed.unpack()?,
                };
                let filled = chunk.mask().bounds_in(key);
                if filled.intersection(allowed) != filled {
                    return Err(ModelError::Damaged("a voxel lies outside the size"));
                }
                grid.put(key, Some(chunk));
                last_key = Some(key);
            }
        }
        Ok(grid)
    }
}
