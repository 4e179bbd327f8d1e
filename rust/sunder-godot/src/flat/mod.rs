//! The classes of 2D, and what the hub needs to draw them and to ask their physics.
//!
//! A sprite is a body one cell deep in the plane z = 0. It lives in the same hub as any other, which
//! reaches it through `twin`.

mod caller;
mod heritage;
mod request;
mod sprite;
mod sprite_methods;
mod sprite_traits;
mod world;

pub use heritage::Likeness;
pub use request::{DestructionRequest2D, DestructionResult2D};
pub use sprite::DestructibleSprite;
pub use world::DestructionWorld2D;
