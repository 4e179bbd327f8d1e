//! Pooled instances of the user's own effect scenes.

use godot::classes::node::InternalMode;
use godot::prelude::*;
use sunder_core::scene::Plume;

use crate::convert::ToEngine;
use crate::tree::descendants;

/// Of each scene. When all are playing, the oldest starts over.
const MOST_INSTANCES: usize = 32;
/// How long an instance stays visible after it was played, in seconds.
const PLAYING_TIME: f32 = 4.0;

struct Instance {
    scene: Gd<PackedScene>,
    node: Gd<Node3D>,
    seconds_left: f32,
}

#[derive(Default)]
pub struct Scenes {
    instances: Vec<Instance>,
    /// Scenes whose root is no `Node3D`, each reported once.
    refused: Vec<InstanceId>,
}

impl Scenes {
    pub fn is_idle(&self) -> bool {
        self.instances.iter().all(|instance| instance.seconds_left <= 0.0)
    }

    fn instantiate(&mut self, parent: &mut Gd<Node>, scene: &Gd<PackedScene>) -> Option<Gd<Node3D>> {
        match scene.instantiate().map(Gd::try_cast::<Node3D>) {
            Some(Ok(node)) => {
                parent.add_child_ex(&node).internal(InternalMode::BACK).done();
                Some(node)
            }
            other => {
                other.into_iter().filter_map(Result::err).for_each(Gd::free);
                godot_error!(
                    "DestructionWorld: the root of the effect scene {} must be a Node3D.",
                    scene.get_path()
                );
                self.refused.push(scene.instance_id());
                None
            }
        }
    }

    /// Restarts the particles in an instance, and calls its `play(size, color)` if it has one.
    pub fn play(&mut self, parent: &mut Gd<Node>, scene: &Gd<PackedScene>, place: Plume, color: Color) {
        self.instances
            .retain(|instance| instance.node.is_instance_valid() && !instance.node.is_queued_for_deletion());
        let own = || self.instances.iter().enumerate().filter(|(_, instance)| instance.scene == *scene);
        let reusable =
            own().next().filter(|(_, oldest)| oldest.seconds_left <= 0.0 || own().count() >= MOST_INSTANCES);
        let node = match reusable.map(|(index, _)| index) {
            Some(index) => Some(self.instances.remove(index).node),
            None if self.refused.contains(&scene.instance_id()) => None,
            None => self.instantiate(parent, scene),
        };
        let Some(mut node) = node.filter(Gd::is_instance_valid) else { return };
        self.instances.push(Instance {
            scene: scene.clone(),
            node: node.clone(),
            seconds_left: PLAYING_TIME,
        });
        node.set_position(place.position.engine());
        node.reset_physics_interpolation();
        node.show();
        let parts = descendants(&node, "Node");
        let is_particles =
            |part: &Gd<Node>| part.is_class("GPUParticles3D") || part.is_class("CPUParticles3D");
        parts
            .iter_shared()
            .chain([node.clone().upcast()])
            .filter(is_particles)
            .for_each(|mut part| _ = part.call("restart", &[]));
        if node.has_method("play") {
            node.call("play", &[place.size.to_variant(), color.to_variant()]);
        }
    }

    pub fn step(&mut self, seconds: f32) {
        for instance in self.instances.iter_mut().filter(|instance| instance.seconds_left > 0.0) {
            instance.seconds_left -= seconds;
            if instance.seconds_left <= 0.0 && instance.node.is_instance_valid() {
                instance.node.hide();
            }
        }
    }
}
