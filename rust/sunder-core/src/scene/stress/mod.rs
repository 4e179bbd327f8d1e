//! Structures that fall under their own weight.

use std::collections::BTreeSet;

use super::BodyId;

#[derive(Default)]
pub struct Stress {
    /// Bodies whose voxels, links, anchors, materials or state have changed, or that are gone.
    pub(super) changed: BTreeSet<BodyId>,
}
