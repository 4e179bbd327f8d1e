//! What a file shows: its scene graph flattened to parts and their instances.

use super::error::VoxError;
use super::file::File;
use super::limits::{MAX_INSTANCES, MAX_NESTING, MAX_NODE_VISITS};
use super::node::Kind;
use super::part::Part;
use super::placement::Placement;
use crate::{Map, Set};

const ROOT: i32 = 0;

#[derive(Default)]
pub(super) struct Scene<'a> {
    /// Only those that an instance shows.
    pub parts: Vec<Part<'a>>,
    /// In the order of the graph.
    pub instances: Vec<Instance>,
}

pub(super) struct Instance {
    /// An index into the scene's parts.
    pub part: usize,
    /// From the part's cells to the scene's, which are in Godot's axes.
    pub placement: Placement,
}

impl<'a> Scene<'a> {
    pub fn first_frame(file: &File<'a>) -> Result<Self, VoxError> {
        let mut walk = Walk {
            file,
            scene: Self::default(),
            shown: Map::default(),
            ancestors: Set::default(),
            visits: 0,
        };
        if file.nodes.is_empty() {
            // Without a graph, the models are the frames of an animation.
            walk.show(&file.parts[0], &Placement::IDENTITY)?;
        } else {
            walk.visit(ROOT, &Placement::IDENTITY, 0, false)?;
        }
        Ok(walk.scene)
    }
}

struct Walk<'f, 'a> {
    file: &'f File<'a>,
    scene: Scene<'a>,
    /// From a part's number in the file to its index in the scene.
    shown: Map<usize, usize>,
    ancestors: Set<i32>,
    visits: usize,
}

impl<'a> Walk<'_, 'a> {
    fn visit(
        &mut self,
        id: i32,
        outer: &Placement,
        level: usize,
        in_transform: bool,
    ) -> Result<(), VoxError> {
        self.visits += 1;
        if self.visits > MAX_NODE_VISITS {
            return Err(VoxError::TooManyNodeVisits);
        }
        if level > MAX_NESTING {
            return Err(VoxError::NestedTooDeep);
        }
        let file = self.file;
        let node = file.nodes.get(&id).ok_or(VoxError::MissingNode(id))?;
        if node.hidden {
            return Ok(());
        }
        if !self.ancestors.insert(id) {
            return Err(VoxError::Cycle(id));
        }
        match node.kind {
            Kind::Transform { child, layer, ref placement } if !file.hidden_layers.contains(&layer) => {
                let placement = outer.after(placement);
                if placement.offset != placement.offset.as_ivec3().as_i64vec3() {
                    return Err(VoxError::TranslationOverflow(id));
                }
                // A chain of transforms nests like groups do, or nothing would bound the stack.
                self.visit(child, &placement, level + usize::from(in_transform), true)?;
            }
            Kind::Group { children } => {
                for &child in children {
                    self.visit(i32::from_le_bytes(child), outer, level + 1, false)?;
                }
            }
            Kind::Shape { part: Some(model) } => {
                let missing = VoxError::MissingModel { node: id, model, last: file.parts.len() - 1 };
                self.show(file.parts.get(model as usize).ok_or(missing)?, outer)?;
            }
            Kind::Transform { .. } | Kind::Shape { part: None } => {}
        }
        self.ancestors.remove(&id);
        Ok(())
    }

    fn show(&mut self, part: &Part<'a>, placement: &Placement) -> Result<(), VoxError> {
        let Scene { parts, instances } = &mut self.scene;
        if instances.len() == MAX_INSTANCES {
            return Err(VoxError::TooManyInstances);
        }
        let index = *self.shown.entry(part.number).or_insert_with(|| {
            parts.push(*part);
            parts.len() - 1
        });
        let centered = Placement::translation(-(part.size / 2).as_i64vec3());
        instances.push(Instance {
            part: index,
            placement: Placement::VOX_TO_GODOT.after(placement).after(&centered),
        });
        Ok(())
    }
}
