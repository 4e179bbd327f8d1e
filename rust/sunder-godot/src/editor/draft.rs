//! The edited scene as the core would have it at the start of a game.

use std::sync::Arc;

use glam::Affine3;
use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::stress::StressSettings;
use sunder_core::scene::{Body, BodyId, BodySpec, Rule, Scene, Settings, Support, Traits};
use sunder_core::space::Aabb;

use crate::convert::ToCore;
use crate::figure::{ColliderMode, Look};
use crate::hub::{Options, spec_of};
use crate::nodes::{BodyNode, DestructionWorld, VoxelGroup};
use crate::physics::{Foreign, Space};
use crate::tree::{ancestor, descendants};
use crate::twin::SOLID;
use crate::workers::workers_for_this_thread;

/// The nodes of a class in a scene, in the order in which they enter it.
pub fn nodes_in<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let under = descendants(root, &T::class_id().to_string());
    [root.clone()].into_iter().chain(under.iter_shared()).filter_map(|node| node.try_cast().ok()).collect()
}

/// All that the editor's view of one body depends on.
#[derive(Clone, PartialEq)]
pub struct Entry {
    pub node: InstanceId,
    /// With its revision.
    pub model: Option<(InstanceId, u64)>,
    pose: Affine3,
    support: Support,
    group: u64,
    traits: Traits,
    rule: Option<Rule>,
    mass: Option<f32>,
    collider: (ColliderMode, f32),
    look: Look,
    original: Option<InstanceId>,
    is_visible: bool,
}

/// What a draft is made from. It is cheap to read and to compare.
#[derive(Clone, PartialEq)]
pub struct Reading {
    pub entries: Vec<Entry>,
    settings: Settings,
    pub stress: StressSettings,
    seed: u64,
    /// The game's colliders now and at the last reading, since the physics engine lags a frame.
    ground: [u32; 2],
}

fn ground_hash(root: &Gd<Node>) -> u32 {
    let mut facts = VarArray::new();
    for class in ["CollisionShape3D", "CollisionPolygon3D", "CSGShape3D", "GridMap"] {
        for mut node in descendants(root, class).iter_shared() {
            let shape = node.get("shape").try_to::<Gd<Resource>>().ok();
            facts.extend(["global_transform", "shape", "disabled", "use_collision"].map(|it| node.get(it)));
            facts.extend(shape.iter().flat_map(|shape| ["size", "radius", "height"].map(|it| shape.get(it))));
            facts.extend((class == "CSGShape3D").then(|| node.call("get_aabb", &[])));
            facts.extend((class == "GridMap").then(|| node.call("get_used_cells", &[])));
        }
    }
    facts.hash_u32()
}

/// Bodies have ids in the order of their entries.
fn id_at(place: usize) -> BodyId {
    BodyId(place as u64 + 1)
}

fn ids_of(nodes: impl Iterator<Item = InstanceId>) -> Map<InstanceId, BodyId> {
    nodes.enumerate().map(|(place, node)| (node, id_at(place))).collect()
}

/// The settings that a game would have in this scene.
pub fn options_of(worlds: &[Gd<DestructionWorld>]) -> Options {
    worlds.last().map_or_else(DestructionWorld::default_options, |world| world.bind().options())
}

impl Reading {
    pub fn of(root: &Gd<Node>, bodies: &[BodyNode], options: &Options, last: Option<&Self>) -> Self {
        let pose_of = |node: &BodyNode| {
            node.get_global_transform().core() * node.bind().frame_about(node.bind().pivot())
        };
        let mut placed: Vec<_> = bodies.iter().map(|node| (node, pose_of(node))).collect();
        placed.retain(|(_, pose)| pose.is_finite() && pose.matrix3.determinant().is_normal());
        let ids = ids_of(placed.iter().map(|(node, _)| node.instance_id()));
        let id_of = |node: &BodyNode| ids.get(&node.instance_id()).copied();
        let entry = |(node, pose): (&BodyNode, Affine3)| {
            let (body, group) = (node.bind(), ancestor::<VoxelGroup>(node));
            Entry {
                node: node.instance_id(),
                model: body.model().map(|model| (model.instance_id(), model.bind().revision)),
                pose,
                support: body.support_mode(),
                group: group.map_or(0, |group| group.instance_id().to_i64() as u64),
                traits: body.traits(1.0, id_of).unwrap_or_else(|_| body.usable_traits()),
                rule: body.rule(id_of),
                mass: body.mass_override(),
                collider: body.collider(),
                look: body.look(),
                original: body.get_original().map(|original| original.instance_id()),
                is_visible: node.is_visible_in_tree(),
            }
        };
        Self {
            entries: placed.into_iter().map(entry).collect(),
            settings: options.scene.clone(),
            stress: options.stress,
            seed: options.seed,
            ground: [ground_hash(root), last.map_or(0, |last| last.ground[0])],
        }
    }
}

pub struct Draft {
    pub reading: Reading,
    pub scene: Scene,
    ids: Map<InstanceId, BodyId>,
}

impl Draft {
    /// The nodes of the reading must all be alive.
    pub fn of(reading: Reading) -> Self {
        let ids = ids_of(reading.entries.iter().map(|entry| entry.node));
        let mut scene = Scene::new(workers_for_this_thread());
        (scene.settings, scene.stress.settings) = (reading.settings.clone(), reading.stress);
        scene.reseed(reading.seed);
        for entry in &reading.entries {
            let node = BodyNode::from_instance_id(entry.node);
            let spec = spec_of(&node, entry.traits.clone());
            let id = scene.add(BodySpec { pose: entry.pose, group: entry.group, ..spec });
            scene.set_rule(id, entry.rule.clone());
            let own_mass = || scene.body(id).map(|body| body.mass_properties().mass).filter(|it| *it > 0.0);
            let scale = entry.mass.and_then(|mass| Some(mass / own_mass()?));
            let id_of = |node: &BodyNode| ids.get(&node.instance_id()).copied();
            if let Some(Ok(traits)) = scale.map(|scale| node.bind().traits(scale, id_of)) {
                scene.set_traits(id, Arc::new(traits));
            }
        }
        let mut draft = Self { reading, scene, ids };
        if let Some(space) = draft.space() {
            let replaced: Vec<_> = draft.ground(&space).1.iter().map(|shape| shape.rid).collect();
            draft.scene.stress.settings.gravity = space.gravity();
            draft.scene.settle(true, &mut |body: &_, settings: &_| {
                space.voxels_on_ground(body, settings, replaced.clone())
            });
        }
        draft
    }

    pub fn space(&self) -> Option<Space> {
        let (_, node) = self.nodes().next()?;
        // Godot Physics shows moved shapes to queries only after a step or an impulse.
        godot::classes::PhysicsServer3D::singleton()
            .body_apply_central_impulse(node.get_rid(), Vector3::ZERO);
        Some(Space::new(node.get_world_3d()?.get_space(), SOLID))
    }

    pub fn bounds(&self) -> Aabb {
        let bodies = self.ids.values().filter_map(|&id| self.scene.body(id));
        bodies
            .filter(|it| !it.grid().is_empty())
            .fold(Aabb::default(), |all, it| all.union(it.world_bounds()))
    }

    /// The static shapes around the bodies: those that the game keeps, and those of originals.
    pub fn ground(&self, space: &Space) -> (Vec<Foreign>, Vec<Foreign>) {
        /// How far debris may fly.
        const REACH: f32 = 30.0;
        if self.bounds().is_empty() {
            return Default::default();
        }
        let originals = self.nodes().filter_map(|(_, node)| node.bind().get_original());
        let replaced: Vec<_> = originals.filter_map(|it| crate::meshes::Thing::at(&it)?.solid()).collect();
        let shapes =
            space.shapes_in(self.bounds().grown(REACH), u32::MAX, &mut Vec::new(), Foreign::is_ground);
        shapes.into_iter().partition(|shape| shape.as_a().is_none_or(|node| !replaced.contains(&node)))
    }

    /// Those that are still in the tree.
    pub fn nodes(&self) -> impl Iterator<Item = (BodyId, BodyNode)> {
        (0..self.reading.entries.len()).map(id_at).filter_map(|id| Some((id, self.node(id)?)))
    }

    pub fn node(&self, id: BodyId) -> Option<BodyNode> {
        let entry = self.reading.entries.get(id.0 as usize - 1)?;
        BodyNode::try_from_instance_id(entry.node).ok().filter(|node| node.is_inside_tree())
    }

    pub fn id_of(&self, node: &BodyNode) -> Option<BodyId> {
        self.ids.get(&node.instance_id()).copied()
    }

    pub fn body_of(&self, node: &BodyNode) -> Option<&Body> {
        self.scene.body(self.id_of(node)?)
    }

    /// The bodies that should stand, and fall at the start.
    pub fn unheld(&self) -> impl Iterator<Item = InstanceId> {
        let falls = |body: &Body| body.is_free && !body.grid().is_empty();
        let entries = self.reading.entries.iter().filter(|entry| entry.support != Support::None);
        entries.map(|entry| entry.node).filter(move |node| self.scene.body(self.ids[node]).is_some_and(falls))
    }
}
