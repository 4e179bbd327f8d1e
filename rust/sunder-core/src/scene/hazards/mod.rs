//! What goes on by itself after a hit: fires that spread, and explosives that set each other off.

pub(super) mod explosions;
pub(super) mod fire;
pub(super) mod flames;
