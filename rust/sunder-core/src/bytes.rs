//! What all stored forms share.

use serde::Serialize;

/// No LZ4 block grows more than this many times, which bounds the buffer for a block from outside.
pub const LZ4_BEST_RATIO: usize = 255;

pub fn encoded(value: &impl Serialize) -> Vec<u8> {
    postcard::to_allocvec(value).expect("plain data always serializes")
}

/// For `#[serde(with)]` on a shared array of plain bytes, of any length.
pub mod as_bytes {
    use std::sync::Arc;

    use bytemuck::Pod;
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    pub fn serialize<T: Pod, S: Serializer>(value: &Arc<T>, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(bytemuck::bytes_of(&**value))
    }

    pub fn deserialize<'de, T: Pod, D: Deserializer<'de>>(deserializer: D) -> Result<Arc<T>, D::Error> {
        bytemuck::try_pod_read_unaligned(<&[u8]>::deserialize(deserializer)?)
            .map(Arc::new)
            .map_err(D::Error::custom)
    }
}
