//! Hands a mesh to the engine as packed bytes, in the form in which Godot stores meshes in files.
//! That is ten times as fast as going through arrays, and every later Godot reads it.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use godot::classes::ArrayMesh;
use godot::classes::mesh::{ArrayCustomFormat, ArrayFormat, PrimitiveType};
use godot::prelude::*;
use sunder_core::geometry::Mesh;

use super::assets::with_packer;
use crate::convert::ToEngine;

const FORMAT_VERSION_2: u64 = 1 << 35;
const CORNERS: [u32; 6] = [0, 1, 2, 0, 2, 3];
/// Up to here the engine takes indices to be 16 bits wide.
const MOST_SHORT_VERTICES: usize = 1 << 16;
/// Marks a mesh whose last surface is glass.
const GLASS: &str = "_has_glass";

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
        let custom = ArrayFormat::CUSTOM0.ord()
            | (ArrayCustomFormat::RGBA_FLOAT.ord() as u64) << ArrayFormat::CUSTOM0_SHIFT.ord();
        let surface = vdict! { "format" => (format.ord() | custom | FORMAT_VERSION_2) as i64, "primitive" => PrimitiveType::TRIANGLES.ord() };
        Self {
            property: "_surfaces".into(),
            surfaces: varray![&surface].to_variant(),
            surface,
            keys: ["vertex_data", "attribute_data", "index_data", "vertex_count", "index_count", "aabb"]
                .map(Variant::from),
            short_indices: indices(MOST_SHORT_VERTICES / 4).map(|index| index as u16).collect(),
        }
    }

    fn pack(&mut self, mesh: &Mesh, blank: Option<Gd<ArrayMesh>>) -> Gd<ArrayMesh> {
        let Some(glass) = &mesh.glass else {
            let mut resource = blank.unwrap_or_else(ArrayMesh::new_gd);
            self.describe(mesh);
            resource.set(&self.property, &self.surfaces);
            return resource;
        };
        // An instance counts the surfaces of its mesh only when it is given it, so `blank` will not do.
        let (mut resource, mut surfaces) = (ArrayMesh::new_gd(), VarArray::new());
        for part in [mesh, glass].into_iter().filter(|part| !part.faces.is_empty()) {
            self.describe(part);
            surfaces.push(&self.surface.duplicate_shallow());
        }
        resource.set(&self.property, &surfaces.to_variant());
        resource.set_meta(GLASS, &true.to_variant());
        resource
    }

    /// Fills `surface` with a mesh's own quads.
    fn describe(&mut self, mesh: &Mesh) {
        let (quads, positions): (_, &[u8]) = (mesh.faces.len(), cast_slice(&mesh.positions));
        let (mut vertices, mut attributes) = (PackedByteArray::new(), PackedByteArray::new());
        vertices.resize(positions.len() + 4 * size_of_val(&*mesh.normals));
        let (first, second) = vertices.as_mut_slice().split_at_mut(positions.len());
        first.copy_from_slice(positions);
        copy_to_corners(mesh.normals.iter().copied(), second);
        attributes.resize(4 * quads * size_of::<[u32; 5]>());
        copy_to_corners(mesh.faces.iter().map(|face| face.attributes()), attributes.as_mut_slice());
        let indices = match self.short_indices.get(..quads * 6) {
            Some(indices) => PackedByteArray::from(cast_slice(indices)),
            None => PackedByteArray::from(cast_slice(&indices(quads).collect::<Vec<_>>())),
        };
        let values = [
            vertices.to_variant(),
            attributes.to_variant(),
            indices.to_variant(),
            (quads as i64 * 4).to_variant(),
            (quads as i64 * 6).to_variant(),
            mesh.bounds.engine().to_variant(),
        ];
        self.keys.iter().zip(&values).for_each(|(key, value)| self.surface.set(key, value));
    }
}

fn copy_to_corners<T: Pod>(quads: impl Iterator<Item = T>, vertices: &mut [u8]) {
    cast_slice_mut::<_, [T; 4]>(vertices)
        .iter_mut()
        .zip(quads)
        .for_each(|(corners, value)| *corners = [value; 4]);
}

pub(super) fn has_glass(mesh: &Gd<godot::classes::Mesh>) -> bool {
    mesh.has_meta(GLASS)
}

/// `None` for a mesh without faces.
pub fn upload(mesh: &Mesh) -> Option<Gd<ArrayMesh>> {
    upload_into(mesh, None)
}

/// `blank` must not be on show yet.
pub fn upload_into(mesh: &Mesh, blank: Option<Gd<ArrayMesh>>) -> Option<Gd<ArrayMesh>> {
    (mesh.quad_count() > 0).then(|| with_packer(|packer| packer.pack(mesh, blank)))
}
