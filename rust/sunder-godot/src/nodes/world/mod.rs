//! `DestructionWorld`.

mod advice;
mod damage;
mod defaults;
mod methods;
mod properties;

pub use defaults::take_project_settings;
pub use properties::DestructionWorld;
