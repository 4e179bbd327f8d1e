mod frag_settings;
mod material;
mod model;
mod model_palette;
pub mod sheet;

pub use frag_settings::FragSettings;
pub use material::DestructibleMaterial;
pub use model::{DEFAULT_VOXEL_SIZE, DestructibleModel, VOXEL_SIZES, read_vox, report_warnings};
