//! What a file shows: its scene graph flattened to parts and their instances.

use super::error::VoxError;
use super::file::File;
use super::limits::{MAX_INSTANCES, MAX_NESTING, MAX_NODE_VISITS, MAX_RECORDS};
use super::node::{Kind, Node};
use super::options::Options;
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
    /// The groups and parts that MagicaVoxel's outline shows, parents first. Kept only on demand.
    pub branches: Vec<Branch<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Branch<'a> {
    pub name: &'a [u8],
    pub parent: Option<usize>,
    /// In the scene, in Godot's axes.
    pub placement: Placement,
    pub instance: Option<usize>,
}

pub(super) struct Instance {
    /// An index into the scene's parts.
    pub part: usize,
    /// From the part's cells to the scene's, which are in Godot's axes.
    pub placement: Placement,
}

impl<'a> Scene<'a> {
    pub fn of(file: &File<'a>, options: &Options, keeps_branches: bool) -> Result<Self, VoxError> {
        let mut walk = Walk {
            file,
            scene: Self::default(),
            shown: Map::default(),
            ancestors: Set::default(),
            visits: 0,
            includes_hidden: options.includes_hidden,
            keeps_branches,
            branch: None,
        };
        if file.nodes.is_empty() {
            // Without a graph, the models are the frames of an animation.
            walk.show(
                &file.parts[(options.frame as usize).min(file.parts.len() - 1)],
                &Placement::IDENTITY,
                false,
            )?;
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
    includes_hidden: bool,
    keeps_branches: bool,
    /// The one that is being walked.
    branch: Option<usize>,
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
        if self.is_hidden(node) {
            return Ok(());
        }
        if !self.ancestors.insert(id) {
            return Err(VoxError::Cycle(id));
        }
        match node.kind {
            Kind::Transform { child, ref placement, .. } => {
                let placement = outer.after(placement);
                if placement.offset != placement.offset.as_ivec3().as_i64vec3() {
                    return Err(VoxError::TranslationOverflow(id));
                }
                let parent = self.branch;
                // The root is the scene itself.
                if id != ROOT || !node.name.is_empty() {
                    self.branch = self.add_branch(node.name, &placement)?;
                }
                let branch = self.branch.filter(|_| self.branch != parent);
                // A chain of transforms nests like groups do, or nothing would bound the stack.
                self.visit(child, &placement, level + usize::from(in_transform), true)?;
                // One that shows nothing is left out.
                let branches = &mut self.scene.branches;
                if branch.is_some_and(|own| own + 1 == branches.len() && branches[own].instance.is_none()) {
                    branches.pop();
                }
                self.branch = parent;
            }
            Kind::Group { children } => {
                for &child in children {
                    self.visit(i32::from_le_bytes(child), outer, level + 1, false)?;
                }
            }
            Kind::Shape { part: Some(model) } => {
                let missing = VoxError::MissingModel { node: id, model, last: file.parts.len() - 1 };
                self.show(file.parts.get(model as usize).ok_or(missing)?, outer, in_transform)?;
            }
            Kind::Shape { part: None } => {}
        }
        self.ancestors.remove(&id);
        Ok(())
    }

    fn is_hidden(&self, node: &Node) -> bool {
        let is_layer_hidden =
            matches!(node.kind, Kind::Transform { layer, .. } if self.file.hidden_layers.contains(&layer));
        (node.hidden || is_layer_hidden) && !self.includes_hidden
    }

    fn add_branch(&mut self, name: &'a [u8], placement: &Placement) -> Result<Option<usize>, VoxError> {
        let branches = &mut self.scene.branches;
        if branches.len() == MAX_RECORDS {
            return Err(VoxError::TooManyRecords);
        }
        Ok(self.keeps_branches.then(|| {
            let placement =
                Placement::VOX_TO_GODOT.after(placement).after(&Placement::VOX_TO_GODOT.inverse());
            branches.push(Branch { name, parent: self.branch, placement, instance: None });
            branches.len() - 1
        }))
    }

    fn show(&mut self, part: &Part<'a>, placement: &Placement, in_transform: bool) -> Result<(), VoxError> {
        let branch = if in_transform && self.branch.is_some() {
            self.branch
        } else {
            self.add_branch(b"", placement)?
        };
        let Scene { parts, instances, branches } = &mut self.scene;
        branch.into_iter().for_each(|branch| branches[branch].instance = Some(instances.len()));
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
