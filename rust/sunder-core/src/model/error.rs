//! Why a model cannot be made or read.

use glam::IVec3;

use super::MAX_STORED_CHUNKS;
use crate::voxels::MAX_EXTENT;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ModelError {
    #[error("the size {0} is negative on an axis")]
    NegativeSize(IVec3),
    #[error("the size {0} is over the limit of {MAX_EXTENT} cells an axis")]
    TooLarge(IVec3),
    #[error("the size {size} needs {needed} cells, one byte each, but {given} were given")]
    WrongLength { size: IVec3, needed: u64, given: usize },
    #[error("the data is not a stored Sunder model")]
    NotAModel,
    #[error("the model is stored in format {0}, which this release does not know; update Sunder")]
    UnknownVersion(u8),
    #[error("the stored voxels fill {0} chunks, over the limit of {MAX_STORED_CHUNKS}")]
    TooManyChunks(u64),
    #[error("the stored data is damaged ({0}); import it again or restore a copy")]
    Damaged(&'static str),
}
