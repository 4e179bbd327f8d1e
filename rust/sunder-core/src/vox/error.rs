//! Why a file is refused.

use glam::{I64Vec3, IVec3};

use super::limits::*;
use crate::voxels::MAX_EXTENT;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum VoxError {
    #[error("the file is empty")]
    Empty,
    #[error("the file is a Git LFS pointer, not the model itself; run `git lfs pull`")]
    GitLfsPointer,
    #[error("the file is in Voxlap/SLAB6 format, which also ends in .vox; convert it to MagicaVoxel's")]
    Voxlap,
    #[error("the file is not a MagicaVoxel file: it does not start with \"VOX \"")]
    NotVox,
    #[error("the file is cut short in {0}; copy or export it again")]
    CutShort(String),
    #[error("the file's first chunk is {0}, not MAIN")]
    NoMain(String),
    #[error("the {0} chunk runs past the end of the MAIN chunk; export the file again")]
    ChunkOverrun(String),
    #[error("the {chunk} chunk is too short for its {field}; export the file again")]
    FieldOverrun { chunk: String, field: &'static str },
    #[error("the file has no models")]
    NoModels,
    #[error("model {0} has no SIZE chunk before its voxels")]
    NoSize(usize),
    #[error("model {model} has the size {size}; each side must be from 1 to {MAX_EXTENT}")]
    BadSize { model: usize, size: IVec3 },
    #[error("the compressed voxels (TDCZ) of model {0} are damaged or do not match its size")]
    BadCompression(usize),
    #[error("node {node} shows model {model}, but the file's last model is {last}")]
    MissingModel { node: i32, model: u32, last: usize },
    #[error("the scene needs node {0}, which the file lacks")]
    MissingNode(i32),
    #[error("two nodes have the id {0}")]
    DuplicateNode(i32),
    #[error("the scene has a cycle: node {0} contains itself")]
    Cycle(i32),
    #[error("node {node} has the rotation \"{text}\", which is none of the 48 valid ones")]
    BadRotation { node: i32, text: String },
    #[error("node {node} has the translation \"{text}\", which is not three 32-bit integers")]
    BadTranslation { node: i32, text: String },
    #[error("the translations down to node {0} add up to more than 32 bits hold")]
    TranslationOverflow(i32),
    #[error("the file is over the limit of {MAX_FILE_BYTES} bytes (1 GiB); split the scene")]
    FileTooLarge,
    #[error("the file is over the limit of {MAX_RECORDS} models, nodes and layers; split the scene")]
    TooManyRecords,
    #[error("the scene is over the limit of {MAX_NESTING} levels of nesting; ungroup some parts")]
    NestedTooDeep,
    #[error("the scene is over the limit of {MAX_INSTANCES} instances; join parts or split the scene")]
    TooManyInstances,
    #[error("the scene is over the limit of {MAX_NODE_VISITS} nodes once shared groups are expanded")]
    TooManyNodeVisits,
    #[error("the scene is over the limit of {MAX_VOXELS} voxels once instances are placed; split it")]
    TooManyVoxels,
    #[error("the scene is over the limit of {MAX_COMPRESSED_CELLS} cells in compressed models; split it")]
    TooManyCompressedCells,
    #[error("the scene is over the limit of {MAX_CHUNKS} chunks of 16x16x16 cells with voxels; split it")]
    TooManyChunks,
    #[error("placing the instances is over the limit of {MAX_CHUNK_COPIES} chunk copies; use fewer of them")]
    TooManyChunkCopies,
    #[error("the scene spans {0} cells, over the limit of {MAX_EXTENT} an axis; move its parts closer")]
    TooWide(I64Vec3),
    #[error("subdivided by {parts}, the scene is over the limit of {limit} {unit}; subdivide it less")]
    SubdividedTooFinely { parts: i32, limit: u64, unit: &'static str },
}

/// Bytes from a file, made short and safe to print.
pub(super) fn printable(bytes: &[u8]) -> String {
    bytes[..bytes.len().min(40)].escape_ascii().to_string()
}
