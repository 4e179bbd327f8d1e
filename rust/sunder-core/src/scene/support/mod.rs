//! What holds a body up, and what falls when that is gone.
//!
//! `settle` gives a body its `anchors`, and `links` where it is in `contact` with others. They make
//! the `graph`. A cut leaves `doubts`, from which `search` finds what has no path to an anchor, and
//! `collapse` frees it. `hanging`, `cables` and `rigs` are the special ways to be held.

pub(super) mod anchors;
pub(super) mod cables;
pub(super) mod collapse;
pub(super) mod contact;
pub(super) mod doubts;
pub(super) mod graph;
pub(super) mod hanging;
pub(super) mod links;
pub(super) mod rigs;
pub(super) mod search;
pub(super) mod settle;
