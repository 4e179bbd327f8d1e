//! How a body is named, in a scene and outside it.

use serde::{Deserialize, Serialize};

/// A replica's own bodies get ids from here on. No command names them, and no hash counts them.
pub(crate) const FIRST_UNSHARED_ID: u64 = 1 << 62;

/// Never used twice in a scene, so a late result cannot reach another body.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct BodyId(pub u64);

impl BodyId {
    pub fn is_shared(self) -> bool {
        self.0 < FIRST_UNSHARED_ID
    }
}
