mod frag_settings;
mod material;
mod model;

pub use frag_settings::FragSettings;
pub use material::DestructibleMaterial;
pub use model::DestructibleModel;
