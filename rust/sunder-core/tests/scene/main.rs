//! Scenes under seeded random fire, held to plain reference versions.

mod bodies;
mod breaking;
mod islands;
mod setup;
