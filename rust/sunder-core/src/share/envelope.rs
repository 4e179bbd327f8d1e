//! What lies around a save or a recording: a signature, a version, two lengths and a checksum.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Fault;
use crate::bytes::{LZ4_BEST_RATIO, encoded};

/// Before compression.
pub const MAX_CONTENT_BYTES: usize = 256 << 20;
/// Any change to a type that is stored needs a new version, and a reader for the old one.
pub(super) const VERSION: u8 = 1;

#[derive(Clone, Copy)]
pub(super) struct Kind {
    pub name: &'static str,
    pub signature: &'static [u8; 4],
}

pub(super) fn decoded<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Result<T, Fault> {
    postcard::from_bytes(bytes).map_err(|_| "its fields are unreadable".into())
}

pub(super) fn ensure_within(bytes: usize, limit: usize) -> Result<(), Fault> {
    if bytes <= limit { Ok(()) } else { Err(Fault::TooLarge { bytes, limit }) }
}

pub(super) fn ensure_version(version: u8) -> Result<(), Fault> {
    match version {
        VERSION => Ok(()),
        0 => Err("it has no version".into()),
        _ => Err(Fault::Newer(version)),
    }
}

pub(super) fn ensure_checksum(checksum: [u8; 4], bytes: &[u8]) -> Result<(), Fault> {
    let matches = u32::from_le_bytes(checksum) == crc32fast::hash(bytes);
    if matches { Ok(()) } else { Err("its checksum does not match".into()) }
}

/// `history` is what the bytes may refer back to.
pub(super) fn decompressed(bytes: &[u8], length: usize, history: &[u8]) -> Result<Vec<u8>, Fault> {
    ensure_within(length, MAX_CONTENT_BYTES)?;
    let mut content = vec![0; length.min(bytes.len().saturating_mul(LZ4_BEST_RATIO))];
    match lz4_flex::block::decompress_into_with_dict(bytes, &mut content, history) {
        Ok(written) if written == length => Ok(content),
        _ => Err("it does not decompress".into()),
    }
}

impl Kind {
    pub fn seal(self, value: &impl Serialize) -> Result<Vec<u8>, Fault> {
        let content = encoded(value);
        ensure_within(content.len(), MAX_CONTENT_BYTES)?;
        let packed = lz4_flex::block::compress(&content);
        let numbers =
            [content.len() as u32, packed.len() as u32, crc32fast::hash(&packed)].map(u32::to_le_bytes);
        Ok([self.signature, &[VERSION][..], numbers.as_flattened(), &packed].concat())
    }

    pub fn open<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, Fault> {
        if bytes.is_empty() {
            return Err(Fault::Empty);
        } else if !self.signature.starts_with(&bytes[..bytes.len().min(4)]) {
            return Err(Fault::Foreign(self.name));
        }
        let (header, packed) = bytes.split_first_chunk::<17>().ok_or(Fault::Truncated)?;
        ensure_version(header[4])?;
        let numbers = header[5..].as_chunks().0;
        let [length, packed_length] =
            [numbers[0], numbers[1]].map(|number| u32::from_le_bytes(number) as usize);
        ensure_within(length, MAX_CONTENT_BYTES)?;
        let packed = packed.get(..packed_length).ok_or(Fault::Truncated)?;
        ensure_checksum(numbers[2], packed)?;
        decoded(&decompressed(packed, length, &[])?)
    }
}
