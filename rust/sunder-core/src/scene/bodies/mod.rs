//! What a body is, how it enters a scene and leaves it, and how it is found there.

pub(super) mod alike;
pub(super) mod body;
pub(super) mod broad_phase;
mod edit;
pub(super) mod membership;
pub(super) mod traits;
pub(super) mod wear;
