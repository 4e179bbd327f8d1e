//! A chunk in as few bits a cell as its palette indices need.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::ModelError;
use crate::voxels::{Chunk, Colors, DenseCells};

/// Depends only on the voxels, never on how the chunk came to hold them.
#[derive(Serialize, Deserialize)]
pub(super) struct PackedChunk {
    /// The palette indices that occur, ascending, with zero if a cell is empty.
    #[serde(with = "serde_bytes")]
    indices: Vec<u8>,
    /// Each cell's place in `indices`, in 0, 1, 2, 4 or 8 bits, low bits first.
    #[serde(with = "serde_bytes")]
    places: Vec<u8>,
}

impl PackedChunk {
    pub fn of(chunk: &Chunk) -> Self {
        if let (true, &Colors::One(index)) = (chunk.is_full(), chunk.colors()) {
            return Self { indices: vec![index], places: Vec::new() };
        }
        let cells = chunk.dense();
        let mut occurs = [false; 256];
        cells.iter().for_each(|&index| occurs[usize::from(index)] = true);
        let indices: Vec<u8> = (0..=255).filter(|&index| occurs[usize::from(index)]).collect();
        let mut place_of = [0; 256];
        indices.iter().enumerate().for_each(|(place, &index)| place_of[usize::from(index)] = place as u8);
        let places = match indices.len() {
            1 => Vec::new(),
            2 => pack::<8>(&cells, &place_of),
            3..=4 => pack::<4>(&cells, &place_of),
            5..=16 => pack::<2>(&cells, &place_of),
            _ => pack::<1>(&cells, &place_of),
        };
        Self { indices, places }
    }

    /// The palette index in every cell, if they all have the same.
    pub fn only_index(&self) -> Option<u8> {
        (self.indices.len() == 1 && self.places.is_empty()).then(|| self.indices[0])
    }

    pub fn unpack(&self) -> Result<Arc<Chunk>, ModelError> {
        let mut index_at = [0; 256];
        index_at.iter_mut().zip(&self.indices).for_each(|(entry, &index)| *entry = index);
        let cells = match (self.indices.len(), self.places.len()) {
            (1, 0) => [index_at[0]; 4096],
            (2, 512) => unpack::<8>(&self.places, &index_at),
            (3..=4, 1024) => unpack::<4>(&self.places, &index_at),
            (5..=16, 2048) => unpack::<2>(&self.places, &index_at),
            (17..=256, 4096) => unpack::<1>(&self.places, &index_at),
            _ => return Err(ModelError::Damaged("a chunk has the wrong length")),
        };
        Chunk::from_dense(&cells).ok_or(ModelError::Damaged("a chunk is empty"))
    }
}

fn pack<const PER_BYTE: usize>(cells: &DenseCells, place_of: &[u8; 256]) -> Vec<u8> {
    let byte_of = |cells: &[u8; PER_BYTE]| {
        (0..PER_BYTE).fold(0, |byte, n| byte | place_of[usize::from(cells[n])] << (n * 8 / PER_BYTE))
    };
    cells.as_chunks().0.iter().map(byte_of).collect()
}

fn unpack<const PER_BYTE: usize>(places: &[u8], index_at: &[u8; 256]) -> DenseCells {
    let width = 8 / PER_BYTE;
    let mut cells = [0; 4096];
    for (cells, &byte) in cells.as_chunks_mut::<PER_BYTE>().0.iter_mut().zip(places) {
        for (n, cell) in cells.iter_mut().enumerate() {
            *cell = index_at[usize::from(byte) >> (n * width) & ((1 << width) - 1)];
        }
    }
    cells
}
