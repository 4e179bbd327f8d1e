//! Scenes under seeded random fire, held to plain reference versions.

mod bodies;
mod breaking;
mod chips;
mod damage;
mod demolition;
mod fire;
mod ground;
mod health;
mod impacts;
mod islands;
mod looks;
mod mayhem;
mod replicas;
mod saves;
mod setup;
