//! Hands a mesh to the engine as packed bytes, in the form in which Godot stores meshes in files.
//! That is ten times as fast as going through arrays, and every later Godot reads it.

use bytemuck::cast_slice;
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayFormat, PrimitiveType};
use godot::prelude::*;
use sunder_core::geometry::Mesh;

use super::assets::with_packer;
use crate::convert::ToEngine;

const FORMAT_VERSION_2: u64 = 1 << 35;
const CORNERS: [u32; 6] = [0, 1, 2, 0, 2, 3];
/// Up to here the engine takes indices to be 16 bits wide.
const MOST_SHORT_VERTICES: usize = 1 << 16;

/// Keeps what is the same for every mesh.
pub(super) struct Packer {
    property: StringName,
    surface: VarDictionary,
    surfaces: Variant,
    keys: [Variant; 6],
    short_indices: Vec<u16>,
}

fn indices(quads: usize) -> impl Iterator<Item = u32> {
    (0..quads as u32).flat_map(|quad| CORNERS.map(|corner| quad * 4 + corner))
}

impl Packer {
    pub fn new() -> Self {
        let format = ArrayFormat::VERTEX | ArrayFormat::NORMAL | ArrayFormat::COLOR | ArrayFormat::INDEX;
        let surface = vdict! { "format" => (format.ord() | FORMAT_VERSION_2) as i64, "primitive" => PrimitiveType::TRIANGLES.ord() };
        Self {
            property: "_surfaces".into(),
            surfaces: varray![&surface].to_variant(),
            surface,
            keys: ["vertex_data", "attribute_data", "index_data", "vertex_count", "index_count", "aabb"]
                .map(Variant::from),
            short_indices: indices(MOST_SHORT_VERTICES / 4).map(|index| index as u16).collect(),
        }
    }

    fn pack(&mut self, mesh: &Mesh, mut resource: Gd<ArrayMesh>) -> Gd<ArrayMesh> {
        let quads = mesh.quad_count();
        let (positions, normals): (&[u8], &[u8]) = (cast_slice(&mesh.positions), cast_slice(&mesh.normals));
        let mut vertices = PackedByteArray::new();
        vertices.resize(positions.len() + normals.len());
        let (first, second) = vertices.as_mut_slice().split_at_mut(positions.len());
        first.copy_from_slice(positions);
        second.copy_from_slice(normals);
        let indices = match self.short_indices.get(..quads * 6) {
            Some(indices) => PackedByteArray::from(cast_slice(indices)),
            None => PackedByteArray::from(cast_slice(&indices(quads).collect::<Vec<_>>())),
        };
        let values = [
            vertices.to_variant(),
            PackedByteArray::from(cast_slice(&mesh.colors)).to_variant(),
            indices.to_variant(),
            (quads as i64 * 4).to_variant(),
            (quads as i64 * 6).to_variant(),
            mesh.bounds.engine().to_variant(),
        ];
        self.keys.iter().zip(&values).for_each(|(key, value)| self.surface.set(key, value));
        resource.set(&self.property, &self.surfaces);
        resource
    }
}

/// `None` for a mesh without faces.
pub fn upload(mesh: &Mesh) -> Option<Gd<ArrayMesh>> {
    upload_into(mesh, None)
}

/// `blank` must not be on show yet.
pub fn upload_into(mesh: &Mesh, blank: Option<Gd<ArrayMesh>>) -> Option<Gd<ArrayMesh>> {
    (mesh.quad_count() > 0)
        .then(|| with_packer(|packer| packer.pack(mesh, blank.unwrap_or_else(ArrayMesh::new_gd))))
}
