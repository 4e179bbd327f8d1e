//! A model as bytes: a signature, a version, a checksum, then the body and any finishes in postcard form.

use glam::Vec3;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteArray;

use super::{Finish, Finishes, Model, ModelError, StoredGrid};
use crate::bytes::encoded;

const SIGNATURE: &[u8] = b"SNDM";
/// Any change to `Body` or `StoredGrid` needs a new version, and a reader for the old one.
const VERSION: u8 = 1;

#[derive(Serialize, Deserialize)]
struct Body {
    size: [i32; 3],
    pivot: [f32; 3],
    palette: ByteArray<1024>,
    grid: StoredGrid,
}

impl Model {
    /// Equal models give equal bytes. Voxels outside `size` are left out, and a pivot that is not
    /// finite becomes zero, as `from_bytes` would refuse either.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Adding zero makes -0.0 into 0.0, which it equals.
        let pivot = if self.pivot.is_finite() { self.pivot + 0.0 } else { Vec3::ZERO };
        let body = Body {
            size: self.size.into(),
            pivot: pivot.into(),
            palette: ByteArray::new(bytemuck::cast(self.palette)),
            grid: StoredGrid::from(&self.grid.within(self.cell_box())),
        };
        let body = match self.finishes.entries().collect::<Vec<_>>() {
            finishes if finishes.is_empty() => encoded(&body),
            finishes => encoded(&(body, finishes)),
        };
        [SIGNATURE, &[VERSION], &crc32fast::hash(&body).to_le_bytes(), &body].concat()
    }

    /// Safe on any input.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, ModelError> {
        const CUT_SHORT: ModelError = ModelError::Damaged("it ends inside its header");
        let rest = bytes.strip_prefix(SIGNATURE).ok_or(ModelError::NotAModel)?;
        let (&version, rest) = rest.split_first().ok_or(CUT_SHORT)?;
        if version != VERSION {
            return Err(ModelError::UnknownVersion(version));
        }
        let (&checksum, body) = rest.split_first_chunk().ok_or(CUT_SHORT)?;
        if u32::from_le_bytes(checksum) != crc32fast::hash(body) {
            return Err(ModelError::Damaged("its checksum does not match"));
        }
        let unreadable = |_| ModelError::Damaged("its fields are unreadable");
        let (body, rest): (Body, _) = postcard::take_from_bytes(body).map_err(unreadable)?;
        let mut finishes = Finishes::MATTE;
        if !rest.is_empty() {
            let entries: Vec<(u8, Finish)> = postcard::from_bytes(rest).map_err(unreadable)?;
            entries.into_iter().for_each(|(index, finish)| finishes.set(index, finish));
        }
        let pivot = Vec3::from(body.pivot);
        if !pivot.is_finite() {
            return Err(ModelError::Damaged("its pivot is not finite"));
        }
        let empty = Self::new(body.size.into())?;
        let grid = body.grid.to_grid(empty.cell_box())?;
        Ok(Self { grid, palette: bytemuck::cast(body.palette.into_array()), finishes, pivot, ..empty })
    }
}
