//! A file as a tree of named parts, which share their models.

use glam::{Affine3, Vec3};

use super::error::VoxError;
use super::layout::Layout;
use super::placement::Placement;
use super::scene::{Instance, Scene};
use super::{Options, merge, outline, read, subdivide};
use crate::Map;
use crate::model::Model;

#[derive(Clone, Debug, PartialEq)]
pub struct Assembly {
    /// Each has the pivot about which MagicaVoxel turns it.
    pub models: Vec<Model>,
    /// Parents come before their children.
    pub members: Vec<Member>,
    pub warnings: Vec<String>,
}

/// A group or a part.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    /// Empty if it has none.
    pub name: String,
    pub parent: Option<usize>,
    /// In its parent, in cells. It never mirrors, which physics cannot do: a mirrored part has a
    /// model of its own.
    pub pose: Affine3,
    /// `None` for a group, and for a part without voxels.
    pub model: Option<usize>,
}

/// Every voxel lies where `load_with` puts it.
pub fn load_parts(bytes: &[u8], options: &Options) -> Result<Assembly, VoxError> {
    let mut warnings = Vec::new();
    let (scene, blank) = read(bytes, options, true, &mut warnings)?;
    let outlines = outline::of_parts(&scene, &mut warnings)?;
    let [min, max] = Layout::corners(&scene, &outlines).unwrap_or_default();
    let origin = min.as_dvec3() + options.pivot.in_box(min, max).as_dvec3();

    let (mut models, mut known) = (Vec::new(), Map::default());
    let (mut members, mut placements) = (Vec::new(), Vec::<Placement>::new());
    for branch in &scene.branches {
        let mirror = if branch.placement.is_mirrored() { Placement::MIRROR } else { Placement::IDENTITY };
        let placement = branch.placement.after(&mirror);
        let mut model = None;
        if let Some(instance) = branch.instance.map(|instance| &scene.instances[instance])
            && !outlines[instance.part].bounds.is_empty()
        {
            model = Some(*known.entry((instance.part, mirror.is_mirrored())).or_insert(models.len()));
            if model == Some(models.len()) {
                let placement = placement.inverse().after(&instance.placement);
                let alone = Scene {
                    parts: vec![scene.parts[instance.part]],
                    instances: vec![Instance { part: 0, placement }],
                    ..Scene::default()
                };
                let layout = Layout::plan(&alone, std::slice::from_ref(&outlines[instance.part]))?;
                let (grid, pivot) = (merge::merge(&alone, &layout)?, Vec3::ZERO - layout.first.as_vec3());
                models.push(Model { size: layout.size, grid, pivot, ..blank.clone() });
            }
        }
        let local = branch.parent.map_or(placement, |parent| placements[parent].inverse().after(&placement));
        let offset = local.offset.as_dvec3() - origin * f64::from(u8::from(branch.parent.is_none()));
        let [x, y, z] = local.axes().map(|axis| axis.as_vec3());
        let pose = Affine3::from_cols(x, y, z, (offset * f64::from(options.subdivision.get())).as_vec3());
        let name = String::from_utf8_lossy(branch.name).into_owned();
        members.push(Member { name, parent: branch.parent, pose, model });
        placements.push(placement);
    }
    if models.is_empty() {
        warnings.push(options.nothing_visible());
    }
    subdivide(&mut models, options)?;
    Ok(Assembly { models, members, warnings })
}
