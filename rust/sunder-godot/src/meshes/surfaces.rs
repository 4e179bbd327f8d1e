//! Reads a mesh's triangles and colors for the voxelizer.

use glam::{Affine3, Vec2, Vec3, Vec3Swizzles};
use godot::classes::base_material_3d::{Flags, TextureParam};
use godot::classes::image::Format;
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::{ArrayMesh, BaseMaterial3D, Material, Mesh};
use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::space::Aabb;
use sunder_core::voxelize::{Surface, Texture, voxelize};
use sunder_core::workers::Workers;

use crate::convert::{ToCore, plain_image};

struct Owned {
    positions: Vec<Vec3>,
    indices: Vec<u32>,
    uvs: Vec<Vec2>,
    colors: Vec<[u8; 4]>,
    base_color: [u8; 4],
    texture: Option<(Vector2i, Vec<u8>)>,
}

#[derive(Default)]
pub struct Surfaces {
    surfaces: Vec<Owned>,
    /// The names of the materials, which hint at what the thing is.
    pub material_names: String,
}

fn opaque(color: Color) -> [u8; 4] {
    color.with_alpha(1.0).core()
}

fn triangles(primitive: PrimitiveType, indices: Vec<u32>) -> Vec<u32> {
    match primitive {
        PrimitiveType::TRIANGLES => indices,
        PrimitiveType::TRIANGLE_STRIP => {
            let turned = |(number, corners): (usize, &[u32])| {
                [corners[number % 2], corners[1 - number % 2], corners[2]]
            };
            indices.windows(3).enumerate().flat_map(turned).collect()
        }
        _ => Vec::new(),
    }
}

pub fn bare_mesh(mesh: &Gd<Mesh>) -> Result<Surfaces, String> {
    let mut surfaces = Surfaces::default();
    surfaces.add(mesh, &Affine3::IDENTITY, |surface| mesh.surface_get_material(surface))?;
    Ok(surfaces)
}

impl Surfaces {
    pub fn add(
        &mut self,
        mesh: &Gd<Mesh>,
        transform: &Affine3,
        material_of: impl Fn(i32) -> Option<Gd<Material>>,
    ) -> Result<(), String> {
        for surface in 0..mesh.get_surface_count() {
            let (arrays, material) = (mesh.surface_get_arrays(surface), material_of(surface));
            let array = |kind: ArrayType| arrays.get(kind.ord() as usize).unwrap_or_default();
            material.iter().for_each(|material| self.material_names += &format!(" {}", material.get_name()));
            let material = material.and_then(|material| material.try_cast::<BaseMaterial3D>().ok());

            let points: PackedVector3Array = array(ArrayType::VERTEX).try_to().unwrap_or_default();
            let indices = array(ArrayType::INDEX)
                .try_to::<PackedInt32Array>()
                .ok()
                .filter(|indices| !indices.is_empty());
            let indices = indices.map_or_else(
                || (0..points.len() as u32).collect(),
                |indices| bytemuck::cast_slice(indices.as_slice()).to_vec(),
            );
            let primitive = mesh
                .clone()
                .try_cast::<ArrayMesh>()
                .map_or(PrimitiveType::TRIANGLES, |mesh| mesh.surface_get_primitive_type(surface));

            let (scale, offset) = material.as_ref().map_or((Vec2::ONE, Vec2::ZERO), |it| {
                (it.get_uv1_scale().core().xy(), it.get_uv1_offset().core().xy())
            });
            let uvs: PackedVector2Array = array(ArrayType::TEX_UV).try_to().unwrap_or_default();
            let has_flag = |flag| material.as_ref().is_none_or(|material| material.get_flag(flag));
            let colors = array(ArrayType::COLOR)
                .try_to::<PackedColorArray>()
                .ok()
                .filter(|_| has_flag(Flags::ALBEDO_FROM_VERTEX_COLOR));
            let is_srgb = has_flag(Flags::SRGB_VERTEX_COLOR);
            let image = material
                .as_ref()
                .and_then(|material| material.get_texture(TextureParam::ALBEDO)?.get_image());
            self.surfaces.push(Owned {
                positions: points
                    .as_slice()
                    .iter()
                    .map(|point| transform.transform_point3(point.core()))
                    .collect(),
                indices: triangles(primitive, indices),
                uvs: uvs.as_slice().iter().map(|uv| Vec2::new(uv.x, uv.y) * scale + offset).collect(),
                colors: colors
                    .unwrap_or_default()
                    .as_slice()
                    .iter()
                    .map(|&color| opaque(if is_srgb { color } else { color.linear_to_srgb() }))
                    .collect(),
                base_color: opaque(material.as_ref().map_or(Color::WHITE, |material| material.get_albedo())),
                texture: image
                    .map(|image| plain_image(&image, Format::RGBA8))
                    .transpose()?
                    .map(|image| (image.get_size(), image.get_data().to_vec())),
            });
        }
        Ok(())
    }

    pub fn bounds(&self) -> Aabb {
        let points = self.surfaces.iter().flat_map(|surface| &surface.positions);
        points.fold(Aabb::default(), |bounds, &point| bounds.union(Aabb { min: point, max: point }))
    }

    pub fn voxelize(&self, voxel_size: f32) -> Result<Model, String> {
        self.voxelize_on(voxel_size, &crate::workers::workers_for_this_thread())
    }

    pub fn voxelize_on(&self, voxel_size: f32, workers: &Workers) -> Result<Model, String> {
        let surfaces = self.surfaces.iter().filter(|owned| !owned.indices.is_empty()).map(|owned| Surface {
            positions: &owned.positions,
            indices: &owned.indices,
            uvs: Some(&owned.uvs[..]).filter(|uvs| !uvs.is_empty()),
            colors: Some(&owned.colors[..]).filter(|colors| !colors.is_empty()),
            base_color: owned.base_color,
            texture: owned.texture.as_ref().map(|(size, pixels)| Texture {
                width: size.x as u32,
                height: size.y as u32,
                pixels: pixels.as_slice(),
            }),
        });
        voxelize(&surfaces.collect::<Vec<_>>(), voxel_size, workers).map_err(|cause| cause.to_string())
    }
}
