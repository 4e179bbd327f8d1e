//! From physics to the core: what has collided, and what rests on what.

pub mod impacts;
pub mod stress;
pub mod visitors;
