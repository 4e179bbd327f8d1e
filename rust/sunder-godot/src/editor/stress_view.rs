//! `show_stress` in the editor: solves the edited scene as it would start.

use godot::prelude::*;
use sunder_core::Map;
use sunder_core::scene::stress::load_mesh;

use super::draft::Draft;
use crate::figure::upload;

/// Colors the bodies by their load, or shows them as they are again.
pub fn show(draft: &Draft, is_shown: bool) {
    let solve = || {
        // A draft of its own, since the solver hands out each view once.
        let mut scene = Draft::of(draft.reading.clone()).scene;
        scene.finish_stress();
        scene.take_stress_views().into_iter().collect::<Map<_, _>>()
    };
    let views = is_shown.then(solve).unwrap_or_default();
    for (id, node) in draft.nodes() {
        let (mesh, figure) =
            (views.get(&id).and_then(|it| upload(&load_mesh(it))), node.bind().figure.clone());
        figure.borrow_mut().set_overlay(&mut node.upcast::<Node>(), mesh);
    }
}
