//! The game's own geometry, as Godot's parsers see it.

use glam::Vec3;
use godot::classes::RemoteTransform3D;
use godot::prelude::*;
use sunder_core::navigation::{Obstruction, Scenery};

use super::settings::Settings;
use crate::meshes::MARK;
use crate::nodes::{BodyNode, DestructibleVoxel};

/// Holds the nodes to parse, for as long as that takes.
const GROUP: &str = "_sunder_navigation_source";

// `NavigationMesh.SourceGeometryMode`
const ROOT_NODE_CHILDREN: i32 = 0;
const GROUPS_EXPLICIT: i32 = 2;

/// As the engine gives it, in meters, so that a worker does the unpacking.
#[derive(Default)]
pub struct Parsed {
    coordinates: Vec<f32>,
    indices: Vec<i32>,
    obstructions: Vec<Obstruction>,
}

impl Parsed {
    pub fn in_cells(mut self, cell: Vec3) -> Scenery {
        let points = points_of(&self.coordinates);
        let corner = |index: i32| points.get(index as usize).map_or(Vec3::NAN, |point| point / cell);
        for obstruction in &mut self.obstructions {
            obstruction.outline.iter_mut().for_each(|point| *point /= cell);
            obstruction.height /= cell.y;
        }
        let triangles = self.indices.as_chunks().0.iter().map(|indices| indices.map(corner)).collect();
        Scenery { triangles, obstructions: self.obstructions }
    }
}

fn points_of(coordinates: &[f32]) -> &[Vec3] {
    bytemuck::cast_slice(coordinates.as_chunks::<3>().0)
}

/// Leaves out internal nodes, voxel bodies with all that they carry, and what has become voxels.
fn gather(node: Gd<Node>, with_children: bool, nodes: &mut Vec<Gd<Node>>) {
    if node.clone().try_cast::<DestructibleVoxel>().is_err() && !node.has_meta(MARK) {
        let children = if with_children { node.get_children() } else { Array::new() };
        nodes.push(node);
        children.iter_shared().for_each(|child| gather(child, true, nodes));
    }
}

/// Whether a body has taken the place of an ordinary object, which may be in the scenery.
pub fn is_converted(body: &BodyNode) -> bool {
    let children = body.get_children_ex().include_internal(true).done();
    let mut leashes = children.iter_shared().filter_map(|child| child.try_cast::<RemoteTransform3D>().ok());
    leashes
        .any(|leash| leash.get_node_or_null(&leash.get_remote_node()).is_some_and(|node| node.has_meta(MARK)))
}

/// What the settings select under `root` or in their group, in the space of `region`.
pub fn parse(settings: &Settings, root: Gd<Node>, region: &Gd<Node3D>) -> Parsed {
    let (mode, mut nodes) = (settings.get::<i32>("geometry_source_geometry_mode"), Vec::new());
    if mode == ROOT_NODE_CHILDREN {
        gather(root, true, &mut nodes);
    } else {
        let group: StringName = settings.get("geometry_source_group_name");
        let members = region.get_tree().get_nodes_in_group(&group);
        members.iter_shared().for_each(|node| gather(node, mode != GROUPS_EXPLICIT, &mut nodes));
    }
    let (mut mesh, mut data) =
        (settings.new_mesh(), super::instantiate::<Resource>("NavigationMeshSourceGeometryData3D"));
    mesh.set("geometry_source_geometry_mode", &GROUPS_EXPLICIT.to_variant());
    mesh.set("geometry_source_group_name", &GROUP.to_variant());
    nodes.iter_mut().for_each(|node| node.add_to_group(GROUP));
    super::server().map(|mut server| server.call("parse_source_geometry_data", vslice![mesh, data, *region]));
    nodes.iter_mut().filter(|node| node.is_instance_valid()).for_each(|node| node.remove_from_group(GROUP));

    let obstruction = |entry: Variant| {
        let entry: VarDictionary = entry.try_to().ok()?;
        let (outline, elevation): (PackedFloat32Array, f32) =
            (entry.get("vertices")?.try_to().ok()?, entry.get("elevation")?.try_to().ok()?);
        Some(Obstruction {
            outline: points_of(outline.as_slice()).iter().map(|point| point.with_y(elevation)).collect(),
            height: entry.get("height")?.try_to().ok()?,
            carves: entry.get("carve")?.booleanize(),
        })
    };
    let obstructions: VarArray = data.call("get_projected_obstructions", &[]).to();
    Parsed {
        coordinates: data.call("get_vertices", &[]).to::<PackedFloat32Array>().to_vec(),
        indices: data.call("get_indices", &[]).to::<PackedInt32Array>().to_vec(),
        obstructions: obstructions.iter_shared().filter_map(obstruction).collect(),
    }
}
