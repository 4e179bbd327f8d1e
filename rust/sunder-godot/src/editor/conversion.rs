//! "Make breakable": voxelizes objects one after the other in the background, and changes nothing
//! in the scene.

use godot::classes::GeometryInstance3D;
use godot::prelude::*;
use sunder_core::model::Model;
use sunder_core::preset::Preset;
use sunder_core::workers::{Task, Workers};

use super::draft::nodes_in;
use crate::meshes::{Scope, Thing};
use crate::nodes::DestructibleVoxel;
use crate::workers::workers_for_this_thread;

struct Job {
    thing: Thing,
    voxel_size: f32,
    preset: Preset,
}

#[derive(GodotClass)]
#[class(base = RefCounted, no_init, tool, internal)]
pub struct SunderConversion {
    preset: Option<Preset>,
    voxel_size: f32,
    /// Last first.
    waiting: Vec<Thing>,
    running: Option<(Job, Task<Result<Model, String>>)>,
    done: Vec<(Job, Model)>,
    /// Of the bodies in the scene, and of those to come.
    originals: Vec<Gd<Node3D>>,
    /// How many objects it began with.
    #[var]
    total: i64,
    /// Why objects were left as they were.
    #[var]
    refusals: PackedStringArray,
}

impl SunderConversion {
    pub fn of(root: &Gd<Node>, nodes: &Array<Gd<Node>>, preset: Option<Preset>, voxel_size: f32) -> Self {
        let bodies = nodes_in::<DestructibleVoxel>(root);
        let mut originals: Vec<_> = bodies.iter().filter_map(|body| body.bind().get_original()).collect();
        let (mut waiting, mut refusals) = (Vec::new(), PackedStringArray::new());
        for (things, reasons) in nodes.iter_shared().map(|node| Thing::find(&node, Scope::AllMeshes)) {
            refusals.extend(reasons.iter().map(GString::from));
            for thing in things {
                if !originals.contains(&thing.root) {
                    originals.push(thing.root.clone());
                    waiting.push(thing);
                }
            }
        }
        waiting.reverse();
        let total = waiting.len() as i64;
        Self { preset, voxel_size, waiting, running: None, done: Vec::new(), originals, total, refusals }
    }

    fn start(&mut self, thing: Thing) {
        match thing.recipe(self.preset, self.voxel_size) {
            Ok((surfaces, voxel_size, preset)) => {
                let voxelize = move || surfaces.voxelize_on(voxel_size, &Workers::default());
                self.running =
                    Some((Job { thing, voxel_size, preset }, workers_for_this_thread().spawn(voxelize)));
            }
            Err(cause) => self.refusals.push(&thing.refusal(&cause)),
        }
    }
}

#[godot_api]
impl SunderConversion {
    /// Works for a moment, and returns how many objects are left.
    #[func]
    fn advance(&mut self) -> i64 {
        const MOMENT: std::time::Duration = std::time::Duration::from_millis(15);
        let start = std::time::Instant::now();
        while start.elapsed() < MOMENT {
            if let Some((job, task)) = self.running.take() {
                match task.wait_for(MOMENT).map(|it| it.unwrap_or_else(|failure| Err(failure.to_string()))) {
                    None => self.running = Some((job, task)),
                    Some(_) if !job.thing.is_alive() => {}
                    Some(Ok(model)) => self.done.push((job, model)),
                    Some(Err(cause)) => self.refusals.push(&job.thing.refusal(&cause)),
                }
            } else if let Some(thing) = self.waiting.pop() {
                thing.is_alive().then(|| self.start(thing));
            } else {
                break;
            }
        }
        self.waiting.len() as i64 + i64::from(self.running.is_some())
    }

    /// Each new body, with the node of the scene `root` that it belongs under.
    #[func]
    fn take_bodies(&mut self, root: Gd<Node>) -> VarDictionary {
        // Not inside an instanced scene, nor under what is hidden or moved for a body.
        let is_fit = |node: &Gd<Node>| {
            node.get_owner().as_ref() == Some(&root)
                && node.clone().try_cast::<GeometryInstance3D>().is_err()
                && !self.originals.iter().any(|it| it.instance_id_unchecked() == node.instance_id())
        };
        let mut bodies = VarDictionary::new();
        for (Job { thing, voxel_size, preset }, model) in
            self.done.drain(..).filter(|it| it.0.thing.is_alive())
        {
            let parent = thing.ancestors().find(is_fit).unwrap_or_else(|| root.clone());
            let mut body = thing.body_under(&parent, model, voxel_size, &preset);
            body.bind_mut().original = Some(thing.root);
            bodies.set(&body, &parent);
        }
        bodies
    }
}
