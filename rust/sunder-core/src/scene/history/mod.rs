//! What lets a scene be saved, and its changes be run again elsewhere.
//!
//! The `journal` notes each change as a `command`. `stored` is a whole scene as plain data, and the
//! `digest` tells whether two scenes agree.

pub(super) mod command;
pub(super) mod digest;
pub(super) mod journal;
pub(super) mod stored;
