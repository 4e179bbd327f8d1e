//! The work that one command leaves for a later one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use glam::{IVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::support::doubts::Doubt;
use super::{BodyId, Rule};

/// Forks and saves take all of it, so a change here is a change of the format.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Pending {
    /// Bodies whose anchors and contacts have not been looked for since they entered, or whose
    /// rule has changed their anchors.
    pub unsettled: BTreeSet<BodyId>,
    /// Bodies whose anchors and contacts are found again when more of the scene is known.
    pub provisional: BTreeSet<BodyId>,
    /// Bodies that have left the place where their contacts were found.
    pub displaced: BTreeSet<BodyId>,
    /// Places where support may have been lost.
    pub doubts: Vec<Doubt>,
    /// Cable voxels whose run may have lost a support.
    pub slack_cables: Vec<(BodyId, IVec3)>,
    /// Each is checked again whenever its body's group is shaken.
    pub rules: BTreeMap<BodyId, Rule>,
    /// Groups in which attachments have changed since their rules were checked.
    pub shaken_groups: BTreeSet<u64>,
    /// The blasts that destroyed bodies have set off, with their centers and radii.
    pub explosions: VecDeque<(BodyId, Vec3, f32)>,
}
