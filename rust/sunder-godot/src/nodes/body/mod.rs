//! `DestructibleVoxel`.

mod advice;
mod damage;
mod heritage;
mod life;
mod look;
mod methods;
mod properties;
mod traits;

pub(super) use damage::preset_named;
pub use heritage::Heritage;
pub(crate) use heritage::inherited_properties;
pub use properties::{BREAK_MODES, BodyNode, DestructibleVoxel, Place, SUPPORTS};
