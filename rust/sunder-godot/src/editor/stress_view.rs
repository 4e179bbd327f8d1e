//! `show_stress` in the editor, where no world runs: solves the edited scene as it would start.

use std::hash::{BuildHasher, RandomState};

use godot::prelude::*;
use sunder_core::scene::stress::load_mesh;
use sunder_core::scene::{BodySpec, Scene};

use crate::convert::ToCore;
use crate::figure::upload;
use crate::hub::{Options, Space, descendants, spec_of, workers_for_this_thread};
use crate::nodes::BodyNode;

/// Seconds between looks at the scene.
const INTERVAL: f32 = 0.5;

#[derive(Default)]
pub struct StressView {
    seconds: f32,
    hasher: RandomState,
    /// Of all that the shown view depends on. `None` while none is shown.
    shown: Option<u64>,
}

fn bodies_under(root: &Gd<Node>) -> Vec<BodyNode> {
    let found = descendants(root, "DestructibleVoxel");
    found.iter_shared().chain([root.clone()]).filter_map(|node| node.try_cast().ok()).collect()
}

fn spec_in_place(node: &BodyNode) -> BodySpec {
    let traits = node.bind().usable_traits();
    let spec = spec_of(node, sunder_core::scene::Traits { attach_only_to: None, ..traits });
    BodySpec { pose: node.get_global_transform().core() * node.bind().frame_about(spec.pivot), ..spec }
}

impl StressView {
    pub fn update(&mut self, root: &Gd<Node>, options: &Options, seconds: f32) {
        self.seconds += seconds;
        if self.seconds < INTERVAL || (!options.stress.is_shown && self.shown.is_none()) {
            return;
        }
        self.seconds = 0.0;
        let bodies = bodies_under(root);
        let specs: Vec<_> = bodies.iter().map(spec_in_place).collect();
        let describe = |spec: &BodySpec| {
            format!(
                "{:?}",
                (spec.pose, spec.grid.count(), spec.support, &spec.traits.materials, spec.traits.structural)
            )
        };
        let state = (specs.iter().map(describe).collect::<Vec<_>>(), options.stress.strength_scale.to_bits());
        let wanted = options.stress.is_shown.then(|| self.hasher.hash_one(state));
        if std::mem::replace(&mut self.shown, wanted) == wanted {
            return;
        }
        let mut scene = Scene::new(workers_for_this_thread());
        (scene.settings, scene.stress.settings) = (options.scene.clone(), options.stress);
        let is_solved = |spec: &BodySpec| wanted.is_some() && spec.pose.matrix3.determinant().is_normal();
        let ids: Vec<_> = specs.into_iter().map(|spec| is_solved(&spec).then(|| scene.add(spec))).collect();
        if let Some(space) =
            bodies.first().and_then(|body| body.get_world_3d()).map(|world| Space::new(world.get_space()))
        {
            scene.settle(true, &mut |body: &_, settings: &_| {
                space.voxels_on_ground(body, settings, Vec::new())
            });
        }
        scene.finish_stress();
        let views = scene.take_stress_views();
        for (node, id) in bodies.into_iter().zip(ids) {
            let mesh =
                views.iter().find(|view| Some(view.0) == id).and_then(|(_, view)| upload(&load_mesh(view)));
            let figure = node.bind().figure.clone();
            figure.borrow_mut().set_overlay(&mut node.upcast(), mesh);
        }
    }
}
